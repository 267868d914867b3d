//! Finds the pattern in a text, and hands it to the reader of its format.

use super::{
    Fault, Format, ReadError, apgcode,
    draft::Draft,
    json, life105, life106,
    lines::{Line, Lines, strip_keyword},
    macrocell, matrix, plaintext, rle,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Rle,
    Macrocell,
    Life105,
    Life106,
    Json,
    Plaintext,
    Matrix,
    Apgcode,
}

/// Returns the pattern's format, if that can be written.
pub fn read_into(
    draft: &mut Draft,
    text: Lines,
    looks_for_prose: bool,
) -> Result<Option<Format>, ReadError> {
    let (kind, start) = find_signed(&text)
        .or_else(|| find_unsigned(&text))
        .or_else(|| find_in_prose(&text))
        .ok_or(Fault::NoPattern)?;
    let is_word = |c: char| c.is_alphabetic() && !matches!(c, 'O' | 'o');
    let is_prose = |line: Line| {
        !line.is_comment() && line.text.contains(is_word) && !line.text.starts_with("[M2]")
    };
    // What follows an RLE body is kept as comments.
    draft.has_prose = looks_for_prose
        && match kind {
            Kind::Rle => text.clone().before(&start).any(is_prose),
            _ => text.clone().any(is_prose),
        };
    for line in text.before(&start).filter(Line::is_comment) {
        draft.read_comment(line)?;
    }
    match kind {
        Kind::Rle => rle::read(draft, start).map(|()| Some(Format::Rle)),
        Kind::Macrocell => macrocell::read(draft, start).map(|()| Some(Format::Mc)),
        Kind::Life105 => life105::read(draft, start).map(|()| None),
        Kind::Life106 => life106::read(draft, start).map(|()| Some(Format::Life106)),
        Kind::Json => json::read(draft, start).map(|()| Some(Format::Json)),
        Kind::Plaintext => plaintext::read(draft, start).map(|()| Some(Format::Cells)),
        Kind::Matrix => matrix::read(draft, start).map(|()| None),
        Kind::Apgcode => apgcode::read(draft, start).map(|()| None),
    }
}

fn find<'a>(
    text: &Lines<'a>,
    mut classify: impl FnMut(Line<'a>, &Lines<'a>) -> Option<Kind>,
) -> Option<(Kind, Lines<'a>)> {
    let mut kind = None;
    let start = text.starting_at(|line, rest| {
        kind = classify(line, rest);
        kind.is_some()
    })?;
    Some((kind?, start))
}

/// A header that only one format has.
fn find_signed<'a>(text: &Lines<'a>) -> Option<(Kind, Lines<'a>)> {
    find(text, |line, rest| match strip_keyword(line.text, "#Life").map(str::trim) {
        Some(version) if version.starts_with("1.05") => Some(Kind::Life105),
        Some(version) if version.starts_with("1.06") => Some(Kind::Life106),
        _ if line.is_comment() => None,
        _ if strip_keyword(line.text, "[M2]").is_some() => Some(Kind::Macrocell),
        _ if rle::has_header(line.text) => Some(Kind::Rle),
        _ => json::find_board(line.text, rest).map(|_| Kind::Json),
    })
}

/// Lines that hold nothing but cells.
fn find_unsigned<'a>(text: &Lines<'a>) -> Option<(Kind, Lines<'a>)> {
    let mut blocks_begin = false;
    let mut within_run = [false; 2];
    let (kind, start) = find(text, |line, rest| {
        // A whole run of likely lines is searched for a sure one, so that damaged rows at its
        // start are not taken for prose. Searching only from its first line keeps this linear.
        let mut begins_run =
            |which: usize, resembles: fn(&str) -> bool, is_sure: fn(&str) -> bool| {
                let is_likely = |line: &Line| !line.is_comment() && resembles(line.text);
                let was_within = std::mem::replace(&mut within_run[which], is_likely(&line));
                let run = std::iter::once(line).chain(rest.clone());
                !was_within && run.take_while(is_likely).any(|line| is_sure(line.text))
            };
        blocks_begin |= strip_keyword(line.text, "#P").is_some_and(life105::is_block_corner);
        if begins_run(0, rle::resembles_body, rle::is_bare_body) {
            Some(Kind::Rle)
        } else if begins_run(1, matrix::resembles_row, matrix::is_row) {
            Some(Kind::Matrix)
        } else {
            (!line.is_comment() && plaintext::begins_picture(line, rest)).then_some(Kind::Plaintext)
        }
    })?;
    if kind == Kind::Plaintext && blocks_begin {
        return Some((Kind::Life105, text.starting_at(|line, _| line.text.starts_with('#'))?));
    }
    Some((kind, start))
}

/// One word within a sentence, or a picture with no live cell.
fn find_in_prose<'a>(text: &Lines<'a>) -> Option<(Kind, Lines<'a>)> {
    let word = find(text, |line, _| match line.text {
        _ if line.is_comment() => None,
        text if rle::find_bare_body(text).is_some() => Some(Kind::Rle),
        text => apgcode::find(text).map(|_| Kind::Apgcode),
    });
    word.or_else(|| plaintext::is_empty_picture(text).then(|| (Kind::Plaintext, text.clone())))
}
