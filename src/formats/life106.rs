//! Life 1.06: one `x y` pair for each live cell.

use std::io::{self, Write};

use super::{
    body::{Body, Extent, Grammar, Role, is_mostly, stretches, without_remark},
    characters::{plain, strip_keyword},
    draft::{Draft, parse_position},
    error::{Fault, ReadError},
    lines::{Line, Lines},
};
use crate::life::Cells;

const AROUND_NUMBERS: [char; 8] = [' ', '\t', ',', ';', '(', ')', '[', ']'];

/// The version, if `text` is the header of this format or an earlier one.
pub fn version_in(text: &str) -> Option<&str> {
    strip_keyword(text, "#Life")?.trim_start().get(..4).filter(|version| version.starts_with("1.0"))
}

fn two_words(text: &str) -> Option<(&str, &str)> {
    let mut words = without_remark(text).split(AROUND_NUMBERS).filter(|word| !word.is_empty());
    words.next().zip(words.next()).filter(|_| words.next().is_none())
}

pub fn is_pair(text: &str) -> bool {
    two_words(text).is_some_and(|(x, y)| parse_position(x, y) != Ok(None))
}

#[derive(Clone, Copy)]
pub struct Pairs;

impl Grammar for Pairs {
    const HAS_HEADER: bool = true;

    fn judge(&self, text: &str) -> Role {
        let is_symbol = |c: char| c.is_ascii_digit() || c == '-' || AROUND_NUMBERS.contains(&c);
        let numbers = |text: &str| stretches(text, |c| c.is_ascii_digit()).count();
        if is_pair(text) {
            Role::Cells
        } else if numbers(text) > 0 && is_mostly(text, is_symbol) {
            Role::Damaged
        } else if stretches(text, is_symbol).any(|stretch| numbers(stretch.text) >= 2) {
            Role::AmidWords
        } else {
            Role::Prose
        }
    }

    fn begins_another(&self, line: Line) -> bool {
        version_in(line.text).is_some()
    }
}

pub fn read<'a>(draft: &mut Draft, lines: Lines<'a>) -> Result<Extent<'a>, ReadError> {
    let mut cells = draft.builder();
    let mut body = Body::after_header(Pairs, lines)?;
    for item in &mut body {
        let (line, role) = item?;
        if role == Role::Comment {
            draft.read_comment(line)?;
        } else if role.is_for_the_reader() {
            let text = plain(line.text);
            draft.leave_out_text_if(without_remark(&text).len() < text.len());
            let cell = two_words(&text).map_or(Ok(None), |(x, y)| parse_position(x, y));
            let cell = cell.map_err(|error| line.error(error))?.ok_or_else(|| {
                line.error(Fault::unexpected("two whole numbers, x and y", line.text))
            })?;
            cells.add_cell(cell).map_err(|error| line.error(error))?;
        }
    }
    draft.place_absolute(cells.finish()?.into());
    Ok(body.extent)
}

pub fn write(out: &mut impl Write, cells: &Cells) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    cells.for_each_run(|run| {
        (0..run.length as i64)
            .try_for_each(|dx| writeln!(out, "{} {}", run.start.x + dx, run.start.y))
    })
}
