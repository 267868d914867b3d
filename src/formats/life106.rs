//! Reads and writes Life 1.06, which has one `x y` line for each live cell.

use std::io::{self, Write};

use super::{
    body::{
        BodyLines, Grammar, LineRole, TextSpan, is_mostly, strip_trailing_comment, symbol_groups,
    },
    builder::{DocumentBuilder, parse_position},
    characters::{normalise, strip_keyword},
    error::{ReadError, ReadErrorKind},
    lines::{Line, Lines},
};
use crate::life::Cells;

/// The characters that may surround or separate the two numbers.
const DELIMITERS: [char; 8] = [' ', '\t', ',', ';', '(', ')', '[', ']'];

/// Returns the version, such as `1.06`, if `text` is a `#Life 1.0x` header.
pub fn header_version(text: &str) -> Option<&str> {
    strip_keyword(text, "#Life")?.trim_start().get(..4).filter(|version| version.starts_with("1.0"))
}

/// Returns the words of `text`, if there are exactly two.
fn two_words(text: &str) -> Option<(&str, &str)> {
    let mut words = strip_trailing_comment(text).split(DELIMITERS).filter(|word| !word.is_empty());
    words.next().zip(words.next()).filter(|_| words.next().is_none())
}

/// Returns whether `text` is two whole numbers, even ones that are out of range.
pub fn is_pair(text: &str) -> bool {
    two_words(text).is_some_and(|(x, y)| parse_position(x, y) != Ok(None))
}

#[derive(Clone, Copy)]
pub struct CoordinateGrammar;

impl Grammar for CoordinateGrammar {
    const HAS_HEADER: bool = true;

    fn classify(&self, text: &str) -> LineRole {
        let is_symbol = |c: char| c.is_ascii_digit() || c == '-' || DELIMITERS.contains(&c);
        let numbers = |text: &str| symbol_groups(text, |c| c.is_ascii_digit()).count();
        if is_pair(text) {
            LineRole::Cells
        } else if numbers(text) > 0 && is_mostly(text, is_symbol) {
            LineRole::Damaged
        } else if symbol_groups(text, is_symbol).any(|group| numbers(group.text) >= 2) {
            LineRole::CellsInProse
        } else {
            LineRole::Prose
        }
    }

    fn starts_another_pattern(&self, line: Line) -> bool {
        header_version(line.text).is_some()
    }
}

pub fn read<'a>(
    builder: &mut DocumentBuilder,
    lines: Lines<'a>,
) -> Result<TextSpan<'a>, ReadError> {
    let mut cells = builder.cells_builder();
    let mut body = BodyLines::after_header(CoordinateGrammar, lines)?;
    for item in &mut body {
        let (line, role) = item?;
        if role == LineRole::Comment {
            builder.read_comment(line)?;
        } else if role.is_cell_data() {
            let text = normalise(line.text);
            builder.note_unread_text_if(strip_trailing_comment(&text).len() < text.len());
            let cell = two_words(&text).map_or(Ok(None), |(x, y)| parse_position(x, y));
            let cell = cell.map_err(|error| line.error(error))?.ok_or_else(|| {
                line.error(ReadErrorKind::unexpected("two whole numbers, x and y", line.text))
            })?;
            cells.add_cell(cell).map_err(|error| line.error(error))?;
        }
    }
    builder.place_absolute(cells.finish()?.into());
    Ok(body.span)
}

pub fn write(out: &mut impl Write, cells: &Cells) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    cells.for_each_run(|run| {
        (0..run.length as i64)
            .try_for_each(|dx| writeln!(out, "{} {}", run.start.x + dx, run.start.y))
    })
}
