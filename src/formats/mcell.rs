//! Reads the files of MCell (Mirek's Cellebration). They have `#GAME`, `#RULE` and `#BOARD` lines,
//! and then a run-length encoded body on `#L` lines.

use std::borrow::Cow;

use super::{
    body::{BodyLines, Grammar, LineRole, TextSpan, is_mostly},
    builder::DocumentBuilder,
    characters::{normalise, strip_keyword},
    error::{ReadError, ReadErrorKind},
    lines::{Line, Lines},
    rle::{Dialect, RunReader, resembles_body},
};
use crate::{
    life::{Area, Boundary, Edges, LimitError, Offset, Pos, Size},
    text::excerpt,
};

/// The keys of the lines that define the pattern.
const PATTERN_KEYS: [&str; 6] = ["#GAME", "#RULE", "#GOLLY", "#BOARD", "#WRAP", "#L"];
/// The keys of the lines that only say how MCell displays the pattern.
const DISPLAY_KEYS: [&str; 4] = ["#SPEED", "#CCOLORS", "#COLORING", "#PALETTE"];
/// The keys of the lines that may hold any text.
const COMMENT_KEYS: [&str; 4] = ["#D", "#N", "#C", "#DIV"];

/// Returns the rest of `text`, if it starts with `key`.
fn value_of<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let rest = strip_keyword(text, key)?;
    let is_longer_word =
        rest.starts_with(char::is_alphabetic) && !(key == "#L" && resembles_body(rest));
    (!is_longer_word).then_some(rest.trim())
}

fn is_header(text: &str) -> bool {
    value_of(text, "#MCell").is_some()
}

/// Returns whether the line `text` starts an MCell file. Files converted to other formats keep
/// MCell's first line as a comment, so another MCell line must follow in `rest`.
pub fn starts_at(text: &str, rest: &Lines) -> bool {
    let mut following = rest.clone().take_while(|line| !is_header(line.text));
    is_header(text) && following.any(|line| MCellGrammar.role(line) == LineRole::Cells)
}

/// Returns whether `text` may be a line of cells whose `#L` is damaged or missing.
fn has_runs(text: &str) -> bool {
    let is_symbol = |c: char| matches!(c, '.' | '$' | '0'..='9' | 'A'..='X');
    let last = text.rsplit([' ', '\t']).next().unwrap_or_default();
    text.contains("#L") || text.contains('$') || is_mostly(last, is_symbol)
}

#[derive(Clone, Copy)]
struct MCellGrammar;

impl Grammar for MCellGrammar {
    const HAS_HEADER: bool = true;

    fn classify(&self, text: &str) -> LineRole {
        if has_runs(text) { LineRole::Damaged } else { LineRole::Prose }
    }

    fn classify_comment(&self, text: &str) -> LineRole {
        let is_one_of = |keys: &[&str]| keys.iter().any(|key| value_of(text, key).is_some());
        if is_one_of(&PATTERN_KEYS) {
            LineRole::Cells
        } else if is_one_of(&DISPLAY_KEYS) || is_one_of(&COMMENT_KEYS) || !has_runs(text) {
            LineRole::Comment
        } else {
            LineRole::Damaged
        }
    }

    fn starts_another_pattern(&self, line: Line) -> bool {
        is_header(line.text)
    }
}

pub fn read<'a>(
    builder: &mut DocumentBuilder,
    lines: Lines<'a>,
) -> Result<TextSpan<'a>, ReadError> {
    let header = lines.clone().next().unwrap_or_default();
    let mut body = BodyLines::after_header(MCellGrammar, lines)?;
    let with_key = |key| lines_with_key(body.clone(), key);
    // Golly's own line names a rule for a game of any family.
    let is_unknown = |game: &str| !is_supported(game) && with_key("#GOLLY").next().is_none();
    if let Some((line, game)) = with_key("#GAME").find(|(_, game)| is_unknown(game)) {
        return Err(line.error(ReadErrorKind::UnsupportedMCellFamily(excerpt(&game))));
    }
    match with_key("#GOLLY").last().or(with_key("#RULE").last()) {
        Some((line, rule)) => builder.set_rule(&rule).map_err(|error| line.error(error))?,
        None if let Some((line, _)) =
            with_key("#GAME").find(|(_, game)| !game.eq_ignore_ascii_case("Life")) =>
        {
            return Err(
                line.error(ReadErrorKind::CutOff("it is not for Life, and has no #RULE line"))
            );
        }
        None => {}
    }
    let boundary = match with_key("#WRAP").last() {
        Some((_, wrap)) if wrap == "1" => Boundary::Wrap,
        Some((line, wrap)) if wrap != "0" => {
            return Err(line.error(ReadErrorKind::unexpected("0 or 1", &wrap)));
        }
        _ => Boundary::Wall,
    };
    let board = with_key("#BOARD").last().map(|(line, size)| {
        size.parse::<Size>()
            .map_err(|_| line.error(ReadErrorKind::unexpected("a size such as 200x150", &size)))
    });
    let board = board.transpose()?;

    let mut runs = RunReader::new(builder, Dialect::MCell);
    let mut last = None;
    for item in &mut body {
        let (line, role) = item?;
        if let Some(text) = value_of(line.text, "#L") {
            last = Some(line);
            runs.read(&normalise(text), builder).map_err(|kind| line.error(kind))?;
        } else if role == LineRole::Damaged {
            return Err(line.error(ReadErrorKind::unexpected("#L before the cells", line.text)));
        } else if let Some(effect) = value_of(line.text, "#DIV") {
            if effect.starts_with("#SYSTEM,act=1") {
                builder.warn(
                    "MCell adds noise or other effects to this pattern as it runs; \
                     they are left out",
                );
            }
        } else if role == LineRole::Comment
            && DISPLAY_KEYS.iter().all(|key| value_of(line.text, key).is_none())
        {
            builder.read_comment(line)?;
        }
    }
    let last = last.ok_or(header.error(ReadErrorKind::NoCells))?;
    if runs.is_mid_run() {
        return Err(last.error(ReadErrorKind::CutOff("it ends with a count")));
    }
    let mut planes = runs.cells.finish()?;
    builder.set_edges(board.map(|size| Edges::new(boundary, size)));
    if let Some((board, bounds)) = board.zip(planes.bounds()) {
        let offset = centring_offset(board, bounds.size());
        if !Area::WORLD.encloses(bounds.moved(offset)) {
            return Err(LimitError::Coordinates.into());
        }
        planes = planes.moved(offset);
    }
    builder.place_absolute(planes.into());
    Ok(body.span)
}

/// Returns the lines of `body` that start with `key`, each with its value.
fn lines_with_key<'a>(
    body: BodyLines<'a, MCellGrammar>,
    key: &'static str,
) -> impl Iterator<Item = (Line<'a>, Cow<'a, str>)> {
    body.map_while(Result::ok)
        .filter_map(move |(line, _)| Some((line, normalise(value_of(line.text, key)?))))
}

fn is_supported(game: &str) -> bool {
    ["Life", "Generations", "Larger than Life"].iter().any(|known| game.eq_ignore_ascii_case(known))
}

/// Returns the offset that centres a pattern of `size` on the board, rounding as Golly does.
fn centring_offset(board: Size, size: Size) -> Offset {
    let margin = |room: u64, length: u64| (room as i64 + 1 - length as i64) / 2;
    let margins = Offset::new(margin(board.width, size.width), margin(board.height, size.height));
    Area::centred(board).min + margins - Pos::ORIGIN
}
