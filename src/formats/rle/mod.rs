//! Reads and writes run-length encoding (RLE): a header such as `x = 3, y = 3, rule = B3/S23`, and
//! then a body such as `bo$2bo$3o!`. A *bare* body has no header.

mod grammar;
mod header;
mod reader;
mod write;

use grammar::{RleGrammar, is_surely_runs};
pub use grammar::{find_bare_body, is_bare_body, resembles_body};
pub use header::RleHeader;
pub use reader::{Dialect, RunReader};
pub use write::{write, write_position};

use super::{
    body::{BodyLines, LineRole, TextSpan},
    builder::DocumentBuilder,
    characters::normalise,
    error::{ReadError, ReadErrorKind},
    lines::{Line, Lines},
};
use crate::{
    life::{Pos, Size},
    text::{excerpt, with_commas},
};

/// Returns the start of the bare body that contains the line at `offset`.
pub fn start_of_bare_body<'a>(text: &Lines<'a>, offset: usize) -> Result<Lines<'a>, ReadError> {
    let grammar = RleGrammar { has_begun: false, has_many_states: false };
    let mut body = BodyLines::containing(grammar, text, offset);
    let start = body.span.rest.clone();
    // Reading up to `offset` fails if the lines above it mix cells with prose.
    body.find(|item| !item.as_ref().is_ok_and(|(line, _)| line.offset < offset)).transpose()?;
    Ok(start)
}

/// Reads the pattern that starts in the first of `lines`.
pub fn read<'a>(
    builder: &mut DocumentBuilder,
    mut lines: Lines<'a>,
) -> Result<TextSpan<'a>, ReadError> {
    let start = lines.offset();
    let mut last_line = lines.next().ok_or(ReadErrorKind::NoPattern(None))?;
    let mut declared = None;
    // Read the header, and find the first runs, which may be on the header's own line.
    let mut runs = loop {
        let text = normalise(last_line.text);
        let Some(header) = RleHeader::with_size(&text).or(RleHeader::with_rule_only(&text)) else {
            let word = find_bare_body(&text).filter(|_| !resembles_body(&text));
            builder.note_unread_text_if(word.is_some());
            break word.unwrap_or(&text).to_owned();
        };
        read_header(builder, last_line, &header)?;
        declared = header.size.or(declared);
        if !header.rest.is_empty() {
            break header.rest.to_owned();
        }
        // The fields may be spread over two lines, and a fence may separate them from the body.
        let mut ahead = lines.clone();
        let next = ahead.find(|line| !line.text.is_empty() && !line.is_fence);
        let continues_pattern = |line: &Line| {
            let text = normalise(line.text);
            RleHeader::with_rule_only(&text).is_some() || is_bare_body(&text) || {
                declared.is_none() && RleHeader::detect(&text).is_some()
            }
        };
        match next.filter(|line| !line.is_comment() && continues_pattern(line)) {
            Some(line) => {
                last_line = line;
                lines = ahead;
            }
            None => break String::new(),
        }
    };

    let mut reader = RunReader::new(builder, Dialect::Rle);
    let mut body = BodyLines::new(
        RleGrammar {
            has_begun: true,
            has_many_states: builder.rule_of_states().has_extra_states(),
        },
        lines,
    );
    let mut is_closed = reader.read(&runs, builder).map_err(|kind| last_line.error(kind))?;
    let first_line = last_line;
    let mut follows_blank = false;
    while !is_closed && let Some((line, role)) = body.next().transpose()? {
        if role == LineRole::Comment {
            builder.read_comment(line)?;
        } else if role == LineRole::Blank {
            follows_blank = true;
        } else if role.is_cell_data() {
            if std::mem::take(&mut follows_blank) {
                check_across_blank([last_line, line])?;
            }
            last_line = line;
            normalise(line.text).as_ref().clone_into(&mut runs);
            is_closed = reader.read(&runs, builder).map_err(|kind| line.error(kind))?;
        }
    }

    let mut rest = body.span.rest;
    if is_closed {
        rest = rest.back_to(end_of_body(last_line, &runs));
        let lacks_cells = declared.is_some_and(|size| size != reader.occupied_size);
        check_after_end(&rest, last_line, lacks_cells)?;
    } else if reader.is_mid_run() {
        return Err(last_line.error(ReadErrorKind::CutOff("it ends with a count")));
    } else if !reader.has_begun() && (declared != Some(Size::default()) || has_content(&rest)) {
        return Err(last_line.error(ReadErrorKind::NoCells));
    } else if declared.is_none() && reader.rows() == 1 && first_line.number != last_line.number {
        return Err(last_line.error(ReadErrorKind::CutOff("it has neither a \"$\" nor a \"!\"")));
    }
    if let Some(size) = declared.filter(|size| size.cell_count() > 0) {
        compare_with_header(builder, size, &reader, is_closed);
    }
    let corner = Pos::ORIGIN + reader.offset;
    builder.place(reader.cells.finish()?, corner, declared.unwrap_or_default())?;
    builder.has_trailing_comments = is_closed;
    Ok(TextSpan { start, rest })
}

fn read_header(
    builder: &mut DocumentBuilder,
    line: Line,
    header: &RleHeader,
) -> Result<(), ReadError> {
    if line.is_comment() {
        // The comments and the pattern have been joined into one line.
        for comment in header.before[1..].split(" #") {
            builder.read_comment(Line { text: format!("#{comment}").trim_end(), ..line })?;
        }
    } else {
        builder.note_unread_text_if(!header.before.is_empty());
    }
    builder.note_unread_text_if(header.has_unknown_fields);
    let rule = header.rule.filter(|rule| !rule.is_empty());
    rule.map_or(Ok(()), |rule| builder.set_rule(rule)).map_err(|error| line.error(error))
}

/// Returns the offset after the `!` that closes the body. `runs` is the end of `line`, normalised.
fn end_of_body(line: Line, runs: &str) -> usize {
    let later = runs.matches('!').count() - 1;
    let mark = line.text.rmatch_indices(['!', '！']).nth(later);
    line.offset + mark.map_or(line.text.len(), |(at, mark)| at + mark.len())
}

/// Fails if the line above or below a blank line looks like a word. "Bob", "2019" and "..." are
/// valid runs, but are unlikely to be meant as cells in a paragraph of their own.
fn check_across_blank(lines: [Line; 2]) -> Result<(), ReadError> {
    let is_word = |line: &Line| {
        let text = normalise(line.text);
        let has_counts = text.contains(char::is_numeric) && text.contains(char::is_alphabetic);
        !has_counts && !text.contains(['$', '!', '=']) && text.len() < 20
    };
    let word = lines.into_iter().find(is_word);
    word.map_or(Ok(()), |line| Err(line.error(ReadErrorKind::CellsInProse(excerpt(line.text)))))
}

fn has_content(lines: &Lines) -> bool {
    lines.clone().any(|line| line.is_content())
}

/// Fails if runs follow the `!`, and either touch it or seem to be missing from the pattern.
fn check_after_end(rest: &Lines, last_line: Line, lacks_cells: bool) -> Result<(), ReadError> {
    let non_blank =
        rest.clone().filter(|line| !line.text.is_empty() && !line.text.starts_with('#'));
    let mut runs = non_blank.take_while(|line| resembles_body(&normalise(line.text))).peekable();
    let is_attached =
        runs.peek().is_some_and(|line| line.number == last_line.number && line.indent == 0);
    match runs.find(|line| is_surely_runs(&normalise(line.text))) {
        Some(line) if is_attached || lacks_cells => {
            Err(line.error(ReadErrorKind::CellsAfterEnd(excerpt(line.text))))
        }
        _ => Ok(()),
    }
}

/// Warns if the cells do not agree with the `size` that the header declares.
fn compare_with_header(
    builder: &mut DocumentBuilder,
    size: Size,
    reader: &RunReader,
    is_closed: bool,
) {
    let shown = |size: Size| format!("{} x {}", with_commas(size.width), with_commas(size.height));
    let occupied = reader.occupied_size;
    if !is_closed && reader.rows() < size.height {
        builder.warn(
            "the pattern has no \"!\" and fewer rows than its header says, so it may be cut off",
        );
    } else if occupied.width > size.width || occupied.height > size.height {
        builder.warn(format!(
            "the header says {}, but the cells take {}",
            shown(size),
            shown(occupied)
        ));
    } else if occupied.cell_count() == 0 {
        builder.warn(format!("the header says {}, but no cell is alive", shown(size)));
    }
}
