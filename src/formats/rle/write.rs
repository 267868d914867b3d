//! Writes RLE as Golly does.

use std::io::{self, Write};

use super::reader::STATES_PER_PREFIX;
use crate::{
    formats::embedded_table,
    life::{Area, BitPlanes, CellRun, Edges, Offset, Pos, Ruleset, Size},
};

const MAX_LINE_LENGTH: usize = 70;

/// Writes the `#CXRLE` line if one is needed. It must come first in the file for Golly to restore
/// the position and generation.
pub fn write_position(
    out: &mut impl Write,
    bounds: Option<Area>,
    edges: Edges,
    generation: u64,
) -> io::Result<()> {
    let corner = bounds.map_or(Pos::ORIGIN, |bounds| bounds.min);
    match generation {
        0 if corner == Pos::ORIGIN && edges == Edges::OPEN => Ok(()),
        0 => writeln!(out, "#CXRLE Pos={},{}", corner.x, corner.y),
        _ => writeln!(out, "#CXRLE Pos={},{} Gen={generation}", corner.x, corner.y),
    }
}

/// Returns a state's prefix and letter. A prefix of 0 means that there is none.
fn symbol_of(state: u8, ruleset: Ruleset) -> [u8; 2] {
    match state.checked_sub(1) {
        _ if !ruleset.rule.has_extra_states() => [0, if state == 0 { b'b' } else { b'o' }],
        None => [0, b'.'],
        Some(index @ ..STATES_PER_PREFIX) => [0, b'A' + index],
        Some(index) => [b'o' + index / STATES_PER_PREFIX, b'A' + index % STATES_PER_PREFIX],
    }
}

/// Writes the header, the body, and any rule table.
pub fn write(out: &mut impl Write, cells: &BitPlanes, ruleset: Ruleset) -> io::Result<()> {
    let bounds = cells.bounds();
    let Size { width, height } = bounds.map(Area::size).unwrap_or_default();
    writeln!(out, "x = {width}, y = {height}, rule = {ruleset}")?;

    let mut column = 0;
    let mut write_run = |mut count: u64, [prefix, symbol]: [u8; 2]| {
        if count == 0 {
            return Ok(());
        }
        // The token is built backwards by hand, because `write!` would dominate saving a large
        // soup.
        let mut token = [symbol; 23];
        token[21] = prefix;
        let mut start = token.len() - 1 - usize::from(prefix != 0);
        count = if count == 1 { 0 } else { count };
        while count > 0 {
            start -= 1;
            token[start] = b'0' + (count % 10) as u8;
            count /= 10;
        }
        column += token.len() - start;
        if column > MAX_LINE_LENGTH {
            column = token.len() - start;
            start -= 1;
            token[start] = b'\n';
        }
        out.write_all(&token[start..])
    };
    let corner = bounds.map_or(Pos::ORIGIN, |bounds| bounds.min);
    let mut at = corner;
    cells.for_each_run(|CellRun { start, length }, cell_state| {
        if start.y > at.y {
            write_run(start.y.abs_diff(at.y), [0, b'$'])?;
            at.x = corner.x;
        }
        write_run(start.x.abs_diff(at.x), symbol_of(0, ruleset))?;
        at = start + Offset::new(length as i64, 0);
        write_run(length, symbol_of(cell_state.number(), ruleset))
    })?;
    write_run(1, [0, b'!'])?;
    writeln!(out)?;
    embedded_table::write(out, ruleset.rule, "")
}
