//! Life 1.06: one `x y` pair for each live cell.

use std::io::{self, Write};

use super::{
    Fault, ReadError,
    draft::{Draft, parse_position},
    lines::Lines,
};
use crate::life::{Cells, engine::Body};

fn resembles_pair(text: &str) -> bool {
    text.strip_prefix(['-', '+']).unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
}

pub fn read(draft: &mut Draft, mut lines: Lines) -> Result<(), ReadError> {
    let mut cells = draft.builder();
    lines.next();
    for line in lines.body(resembles_pair).filter(|line| !line.text.is_empty()) {
        if line.is_comment() {
            draft.read_comment(line)?;
            continue;
        }
        let mut words = line.text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
        let cell = match (words.next(), words.next(), words.next()) {
            (Some(x), Some(y), None) => parse_position(x, y).map_err(|error| line.error(error))?,
            _ => None,
        };
        let cell = cell.ok_or_else(|| {
            line.error(Fault::unexpected("two whole numbers, x and y", line.text))
        })?;
        cells.add_cell(cell).map_err(|error| line.error(error))?;
    }
    draft.place_absolute(Body::Flat(cells.finish()?));
    Ok(())
}

pub fn write(out: &mut impl Write, cells: &Cells) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    cells.for_each_run(|run| {
        (0..run.length as i64)
            .try_for_each(|dx| writeln!(out, "{} {}", run.start.x + dx, run.start.y))
    })
}
