//! Reads Life 1.05, which has blocks of `.` and `*`, each placed by a `#P x y` line.

use super::{
    body::{BodyLines, Grammar, LineRole, TextSpan},
    builder::{DocumentBuilder, parse_position},
    characters::{normalise, strip_keyword},
    error::{ReadError, ReadErrorKind},
    life106::header_version,
    lines::{Line, Lines},
    plaintext::{PictureGrammar, is_evenly_spaced},
};
use crate::life::Pos;

/// Returns the text after `#P`, unless the `P` only begins a word.
fn block_position_in(text: &str) -> Option<&str> {
    strip_keyword(text, "#P").filter(|rest| !rest.starts_with(char::is_alphabetic))
}

/// Returns where the blocks start, if `#P` lines show that `picture` is Life 1.05 without a header.
pub fn start_of_blocks<'a>(
    text: &Lines<'a>,
    picture: &BodyLines<'a, PictureGrammar>,
) -> Option<Lines<'a>> {
    let is_corner = |line: Line| block_position_in(line.text).is_some();
    let mut above = text.with_cursors().take_while(|(_, line, _)| line.offset < picture.span.start);
    let mut within = picture.clone().map_while(Result::ok);
    let corner_above = above.find(|&(_, line, _)| is_corner(line)).map(|(cursor, ..)| cursor);
    corner_above
        .or_else(|| within.any(|(line, _)| is_corner(line)).then(|| picture.span.rest.clone()))
}

#[derive(Clone, Copy)]
struct BlockGrammar;

impl Grammar for BlockGrammar {
    const HAS_HEADER: bool = true;

    fn classify(&self, text: &str) -> LineRole {
        match PictureGrammar::STARS.classify(text) {
            LineRole::Prose if text.contains("#P") => LineRole::CellsInProse,
            role => role,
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
    let has_header =
        lines.clone().next().is_some_and(|line| BlockGrammar.starts_another_pattern(line));
    let mut body = if has_header {
        BodyLines::after_header(BlockGrammar, lines)?
    } else {
        BodyLines::new(BlockGrammar, lines)
    };
    let mut cells = builder.cells_builder();
    let mut at = Pos::ORIGIN;
    let mut pitch = None;
    for item in &mut body {
        let (line, role) = item?;
        let text = normalise(line.text);
        if role.is_cell_data() {
            if !is_evenly_spaced(&text, &mut pitch) {
                return Err(line.error(ReadErrorKind::UnevenSpacing));
            }
            let row = text.chars().filter(|c| !c.is_whitespace());
            PictureGrammar::STARS.read_row(&mut cells, row, at).map_err(|kind| line.error(kind))?;
            at.y += 1;
        } else if let Some(corner) = block_position_in(&text) {
            at = parse_corner(corner).map_err(|kind| line.error(kind))?;
        } else if role == LineRole::Comment {
            builder.read_comment(line)?;
        }
    }
    builder.place_absolute(cells.finish()?.into());
    Ok(body.span)
}

fn parse_corner(text: &str) -> Result<Pos, ReadErrorKind> {
    let corner = match text.split_whitespace().take(3).collect::<Vec<_>>()[..] {
        [] => Some(Pos::ORIGIN),
        [x, y] => parse_position(x, y)?,
        _ => None,
    };
    corner.ok_or_else(|| ReadErrorKind::unexpected("x and y after #P", text.trim()))
}
