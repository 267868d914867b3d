//! Writes RLE as Golly does.

use std::io::{self, Write};

use crate::life::{Area, Cells, Edges, Offset, Pos, Ruleset, Run, Size};

const LONGEST_LINE: usize = 70;

/// The line that must come first for Golly to restore position and generation.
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

pub fn write(out: &mut impl Write, cells: &Cells, ruleset: Ruleset) -> io::Result<()> {
    let bounds = cells.bounds();
    let Size { width, height } = bounds.map(Area::size).unwrap_or_default();
    writeln!(out, "x = {width}, y = {height}, rule = {ruleset}")?;

    let mut column = 0;
    let mut put = |mut count: u64, symbol: u8| {
        if count == 0 {
            return Ok(());
        }
        // Built backwards by hand: formatting machinery would dominate a large soup's save.
        let mut token = [symbol; 22];
        let mut start = token.len() - 1;
        count = if count == 1 { 0 } else { count };
        while count > 0 {
            start -= 1;
            token[start] = b'0' + (count % 10) as u8;
            count /= 10;
        }
        column += token.len() - start;
        if column > LONGEST_LINE {
            column = token.len() - start;
            start -= 1;
            token[start] = b'\n';
        }
        out.write_all(&token[start..])
    };
    let corner = bounds.map_or(Pos::ORIGIN, |bounds| bounds.min);
    let mut at = corner;
    cells.for_each_run(|Run { start, length }| {
        if start.y > at.y {
            put(start.y.abs_diff(at.y), b'$')?;
            at.x = corner.x;
        }
        put(start.x.abs_diff(at.x), b'b')?;
        at = start + Offset::new(length as i64, 0);
        put(length, b'o')
    })?;
    put(1, b'!')?;
    writeln!(out)
}
