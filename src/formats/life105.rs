//! Life 1.05: blocks of `.` and `*`, each placed by a `#P x y` line.

use super::{
    body::{Body, Extent, Grammar, Role},
    characters::{plain, strip_keyword},
    draft::{Draft, parse_position},
    error::{Fault, ReadError},
    life106::version_in,
    lines::{Line, Lines},
    plaintext::{Rows, is_evenly_spaced},
};
use crate::life::Pos;

/// What follows `#P`, if `text` starts with that keyword rather than with a word.
fn corner_in(text: &str) -> Option<&str> {
    strip_keyword(text, "#P").filter(|rest| !rest.starts_with(char::is_alphabetic))
}

/// Where the blocks start, if `picture` is some that have lost their header.
pub fn start_of_blocks<'a>(text: &Lines<'a>, picture: &Body<'a, Rows>) -> Option<Lines<'a>> {
    let is_corner = |line: Line| corner_in(line.text).is_some();
    let mut above = text.places().take_while(|place| place.1.offset < picture.extent.start);
    let mut within = picture.clone().map_while(Result::ok);
    let corner_above = above.find(|place| is_corner(place.1)).map(|place| place.0);
    corner_above
        .or_else(|| within.any(|(line, _)| is_corner(line)).then(|| picture.extent.rest.clone()))
}

#[derive(Clone, Copy)]
struct Blocks;

impl Grammar for Blocks {
    const HAS_HEADER: bool = true;

    fn judge(&self, text: &str) -> Role {
        match Rows::STARS.judge(text) {
            Role::Prose if text.contains("#P") => Role::AmidWords,
            role => role,
        }
    }

    fn begins_another(&self, line: Line) -> bool {
        version_in(line.text).is_some()
    }
}

pub fn read<'a>(draft: &mut Draft, lines: Lines<'a>) -> Result<Extent<'a>, ReadError> {
    let has_header = lines.clone().next().is_some_and(|line| Blocks.begins_another(line));
    let mut body =
        if has_header { Body::after_header(Blocks, lines)? } else { Body::new(Blocks, lines) };
    let mut cells = draft.builder();
    let (mut at, mut pitch) = (Pos::ORIGIN, None);
    for item in &mut body {
        let (line, role) = item?;
        let text = plain(line.text);
        if role.is_for_the_reader() {
            if !is_evenly_spaced(&text, &mut pitch) {
                return Err(line.error(Fault::Blanks));
            }
            let row = text.chars().filter(|c| !c.is_whitespace());
            Rows::STARS.read(&mut cells, row, at).map_err(|fault| line.error(fault))?;
            at.y += 1;
        } else if let Some(corner) = corner_in(&text) {
            at = parse_corner(corner).map_err(|fault| line.error(fault))?;
        } else if role == Role::Comment {
            draft.read_comment(line)?;
        }
    }
    draft.place_absolute(cells.finish()?.into());
    Ok(body.extent)
}

fn parse_corner(text: &str) -> Result<Pos, Fault> {
    let corner = match text.split_whitespace().take(3).collect::<Vec<_>>()[..] {
        [] => Some(Pos::ORIGIN),
        [x, y] => parse_position(x, y)?,
        _ => None,
    };
    corner.ok_or_else(|| Fault::unexpected("x and y after #P", text.trim()))
}
