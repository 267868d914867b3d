//! Reads apgcodes, which are Catagolue's names for objects, such as `xq4_153`.
//!
//! After the `_`, the object is cut into strips five cells high. Each character from `0` to `v` is
//! the five bits of one column. `w` and `x` are two and three empty columns, `y` is four more than
//! the character after it says, and `z` starts the next strip.

use super::{
    body::TextSpan,
    builder::DocumentBuilder,
    characters::normalise,
    error::{ReadError, ReadErrorKind},
    lines::Lines,
};
use crate::{
    life::{Area, Offset, Pos},
    text::excerpt,
};

/// Returns the first apgcode in `text`, and the text after it.
pub fn find(text: &str) -> Option<(&str, &str)> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut end = 0;
    text.split_inclusive(|c| !is_part(c)).find_map(|piece| {
        let start = end;
        let word = piece.trim_end_matches(|c| !is_part(c));
        end += piece.len();
        is_apgcode(word).then(|| (word, &text[start + word.len()..]))
    })
}

fn is_apgcode(word: &str) -> bool {
    let Some((prefix, _)) = word.split_once('_') else { return false };
    match prefix.to_ascii_lowercase().split_at_checked(2) {
        Some(("xs" | "xp" | "xq" | "yl", number)) => number.parse::<u64>().is_ok(),
        Some(("zz" | "ov", rest)) => rest.is_empty(),
        _ => false,
    }
}

pub fn read<'a>(
    builder: &mut DocumentBuilder,
    mut lines: Lines<'a>,
) -> Result<TextSpan<'a>, ReadError> {
    let start = lines.offset();
    let line = lines.next().ok_or(ReadErrorKind::NoPattern(None))?;
    let text = normalise(line.text);
    let (code, after) = find(&text).ok_or(ReadErrorKind::NoPattern(None))?;
    // A code with a stray character in it would otherwise be read as a shorter code.
    let (delimiter, later) = after.split_at(after.ceil_char_boundary(1));
    if !["/", " ", "\t", ","].contains(&delimiter) && later.starts_with(char::is_alphanumeric) {
        return Err(
            line.error(ReadErrorKind::unexpected("only letters and digits in an apgcode", after))
        );
    }
    // A Catagolue URL names the rule after the code.
    if let Some(rule) = after
        .strip_prefix('/')
        .and_then(|rest| rest.split(['/', ' ', ')']).next())
        .filter(|rule| !rule.is_empty())
    {
        builder.set_rule(rule).map_err(|error| line.error(error))?;
    }
    decode(builder, &code.to_ascii_lowercase()).map_err(|kind| line.error(kind))?;
    if find(after).is_some() {
        builder.note_another_pattern(line.number);
    }
    Ok(TextSpan { start, rest: lines })
}

fn decode(builder: &mut DocumentBuilder, code: &str) -> Result<(), ReadErrorKind> {
    let (prefix, strips) = code.split_once('_').ok_or(ReadErrorKind::NoPattern(None))?;
    if !prefix.starts_with('x') {
        return Err(ReadErrorKind::ApgcodeWithoutCells(excerpt(code)));
    }
    let mut cells = builder.cells_builder();
    let mut at = Pos::ORIGIN;
    let mut digits = strips.chars().map(|c| c.to_digit(36).map(i64::from));
    while let Some(digit) = digits.next() {
        match digit.ok_or(ReadErrorKind::MultiStateApgcode)? {
            32 => at.x += 2,
            33 => at.x += 3,
            34 => {
                at.x +=
                    4 + digits.next().flatten().ok_or(ReadErrorKind::CutOff("it ends with y"))?
            }
            35 => at = Pos::new(0, at.y + 5),
            column => {
                for dy in (0..5).filter(|dy| column >> dy & 1 == 1) {
                    cells.add_cell(at + Offset::new(0, dy))?;
                }
                at.x += 1;
            }
        }
    }
    let cells = cells.finish()?;
    let found = cells.population();
    if let Some(promised) =
        prefix.strip_prefix("xs").and_then(|n| n.parse().ok()).filter(|&n| n != found)
    {
        return Err(ReadErrorKind::ApgcodePopulation { promised, found });
    }
    let size = cells.bounds().map(Area::size).unwrap_or_default();
    Ok(builder.place(cells, Pos::ORIGIN, size)?)
}
