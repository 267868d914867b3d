//! Life 1.05: blocks of `.` and `*`, each placed by a `#P x y` line.

use super::{
    Fault, ReadError,
    draft::{Draft, parse_position},
    lines::{Lines, strip_keyword},
    plaintext,
};
use crate::life::{Pos, engine::Body};

/// Whether `text`, which follows `#P`, belongs to that keyword rather than to a word.
pub fn is_block_corner(text: &str) -> bool {
    !text.starts_with(char::is_alphabetic)
}

pub fn read(draft: &mut Draft, lines: Lines) -> Result<(), ReadError> {
    let mut cells = draft.builder();
    let mut at = Pos::ORIGIN;
    for line in lines.body(plaintext::resembles_row).filter(|line| !line.text.is_empty()) {
        if let Some(corner) = strip_keyword(line.text, "#P").filter(|rest| is_block_corner(rest)) {
            let words: Vec<&str> = corner.split_whitespace().take(3).collect();
            let corner = match words[..] {
                [] => Some(Pos::ORIGIN),
                [x, y] => parse_position(x, y).map_err(|error| line.error(error))?,
                _ => None,
            };
            at = corner.ok_or_else(|| line.error(Fault::unexpected("#P x y", line.text)))?;
        } else if !line.is_comment() {
            plaintext::read_row(&mut cells, line, at, false)?;
            at.y += 1;
        } else if strip_keyword(line.text, "#Life").is_none() {
            draft.read_comment(line)?;
        }
    }
    draft.place_absolute(Body::Flat(cells.finish()?));
    Ok(())
}
