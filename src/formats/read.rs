//! Reads the first pattern in a text, and keeps or reports every line that is left over.

use super::{
    DocumentPart, Format, apgcode,
    body::{BodyLines, Grammar, LineRole, TextSpan},
    brackets,
    builder::DocumentBuilder,
    characters::{normalise, strip_keyword},
    detect::{self, DetectedFormat, Detection},
    error::{ReadError, ReadErrorKind},
    life105,
    life106::{self, CoordinateGrammar},
    lines::{Line, Lines},
    macrocell, matrix, mcell, plaintext, rle, unsupported,
};
use crate::text::excerpt;

/// Reads `text` into `builder`. Returns the pattern's format, or `None` for a read-only format.
pub fn read_into(builder: &mut DocumentBuilder, text: &Lines) -> Result<Option<Format>, ReadError> {
    let found = detect::first_pattern(text);
    let head = found.as_ref().map_or(text.clone(), |found| text.until(found.line.offset));
    unsupported::reject_by_header(head)?;
    let Some(found) = found else {
        return match builder.embedded_rule()? {
            Some(rule) => Err(ReadErrorKind::TableAlone(rule.into()).into()),
            None => read_empty_board(builder, text),
        };
    };
    let detected = found.format.clone();
    let (span, format) = read_pattern(builder, text, found).map_err(|error| {
        if detected.has_header() { error } else { unsupported::diagnose(text).unwrap_or(error) }
    })?;

    let before = text.until(span.start);
    if let Some(other) = detect::another_pattern(&before, &detected) {
        builder.warn(format!("line {} looks like cells, but was not read", other.line.number));
        builder.note_unread(DocumentPart::OtherText);
    }
    let next = detect::another_pattern(&span.rest, &detected);
    if let Some(next) = &next {
        builder.note_another_pattern(next.line.number);
    }
    if builder.has_trailing_comments {
        let next = next.filter(|next| next.format.has_header()).map(|next| next.line.offset);
        read_trailing_comments(builder, &before, &span.rest, next);
    } else if next.is_none() {
        read_outside_pattern(builder, span.rest)?;
    }
    builder.warn_of_mentioned_rule(text.verbatim());
    Ok(format)
}

/// Reads a detected pattern and the comments above it. Returns the pattern's span and format.
fn read_pattern<'a>(
    builder: &mut DocumentBuilder,
    text: &Lines<'a>,
    Detection { format, line, lines }: Detection<'a>,
) -> Result<(TextSpan<'a>, Option<Format>), ReadError> {
    // The lines above a pattern may give its rule and position, so they are read first.
    let mut read_up_to = |start: &Lines| read_outside_pattern(builder, text.until(start.offset()));
    Ok(match format {
        DetectedFormat::Rle | DetectedFormat::BareRle => {
            let starts_on_this_line =
                matches!(format, DetectedFormat::Rle) || !rle::is_bare_body(&normalise(line.text));
            let start = if starts_on_this_line {
                lines
            } else {
                rle::start_of_bare_body(text, line.offset)?
            };
            read_up_to(&start)?;
            (rle::read(builder, start)?, Some(Format::Rle))
        }
        DetectedFormat::Macrocell => {
            read_up_to(&lines)?;
            (macrocell::read(builder, lines)?, Some(Format::Mc))
        }
        DetectedFormat::MCell => {
            read_up_to(&lines)?;
            (mcell::read(builder, lines)?, None)
        }
        DetectedFormat::Life1x => {
            read_up_to(&lines)?;
            let has_pairs = match lines.clone().skip(1).find(Line::is_content) {
                Some(first) => CoordinateGrammar.role(first) != LineRole::Prose,
                None => life106::header_version(&normalise(line.text)) == Some("1.06"),
            };
            match has_pairs {
                true => (life106::read(builder, lines)?, Some(Format::Life106)),
                false => (life105::read(builder, lines)?, None),
            }
        }
        DetectedFormat::Brackets(start) => {
            read_outside_pattern(builder, text.until(line.offset))?;
            (brackets::read(builder, start)?, Some(Format::Json))
        }
        DetectedFormat::Picture(grammar) => {
            let grammar = grammar.with_dead_character_from(lines, text);
            let body = BodyLines::containing(grammar, text, line.offset);
            match life105::start_of_blocks(text, &body) {
                Some(start) => {
                    read_up_to(&start)?;
                    (life105::read(builder, start)?, None)
                }
                None => {
                    read_up_to(&body.span.rest)?;
                    (plaintext::read(builder, text, body)?, Some(Format::Cells))
                }
            }
        }
        DetectedFormat::Matrix => {
            let body = matrix::find_body(text, lines);
            read_up_to(&body.span.rest)?;
            (matrix::read(builder, body)?, None)
        }
        DetectedFormat::Apgcode => {
            read_up_to(&lines)?;
            (apgcode::read(builder, lines)?, None)
        }
    })
}

/// Reads lines outside the pattern. Comments are kept, and prose is recorded as unread.
fn read_outside_pattern(builder: &mut DocumentBuilder, lines: Lines) -> Result<(), ReadError> {
    for line in lines.filter(|line| !line.text.is_empty()) {
        if line.is_comment() {
            builder.read_comment(line)?;
        } else {
            builder.note_unread(DocumentPart::OtherText);
        }
    }
    Ok(())
}

/// Keeps the text after an RLE's `!` as comments, up to the closing fence or the next pattern,
/// which starts at the offset `next`.
fn read_trailing_comments(
    builder: &mut DocumentBuilder,
    before: &Lines,
    rest: &Lines,
    next: Option<usize>,
) {
    let is_fenced = before.clone().any(|line| line.is_fence);
    let fence = rest.clone().find(|line| is_fenced && line.is_fence).map(|line| line.offset);
    let trailing = fence.into_iter().chain(next).min().map_or(rest.clone(), |end| rest.until(end));
    // The number of blank lines since the last comment, or `None` before the first comment.
    let mut blanks = None;
    for line in trailing.verbatim().take_while(|line| next.is_none() || !line.is_comment()) {
        if line.text.is_empty() {
            blanks = blanks.map(|count| count + 1);
            continue;
        }
        let is_first = blanks.is_none();
        for _ in 0..blanks.replace(0_usize).unwrap_or(0) {
            builder.add_comment("");
        }
        match strip_keyword(line.text, "#C").filter(|text| !text.starts_with(char::is_alphabetic)) {
            Some(text) => builder.add_comment(text.strip_prefix(' ').unwrap_or(text)),
            None if is_first => builder.add_comment(line.text),
            None => builder.add_comment(&format!("{:1$}{2}", "", line.indent.min(80), line.text)),
        }
    }
}

/// Reads a text in which no pattern was detected. The whole text must be `[]`, or a picture with no
/// live cell.
fn read_empty_board(
    builder: &mut DocumentBuilder,
    text: &Lines,
) -> Result<Option<Format>, ReadError> {
    let content = || text.clone().filter(Line::is_content);
    let is_dead = |line: &Line| normalise(line.text).trim_matches(['.', ' ', '\t']).is_empty();
    let is_plaintext = |line: Line| line.text.starts_with('!') || is_dead(&line);
    let is_announced =
        |line: Line| line.is_content() || strip_keyword(line.text, "!Name:").is_some();
    let format = if content().map(|line| line.text).eq(["[]"]) {
        Format::Json
    } else if text.clone().any(is_announced) && text.clone().all(is_plaintext) {
        Format::Cells
    } else {
        let line = content().find(|line| !is_dead(line)).or(text.peek_non_blank());
        let no_pattern = line.map_or(ReadErrorKind::NoPattern(None).into(), |line| {
            line.error(ReadErrorKind::NoPattern(Some(excerpt(line.text))))
        });
        return Err(unsupported::diagnose(text).unwrap_or(no_pattern));
    };
    text.clone().filter(Line::is_comment).try_for_each(|line| builder.read_comment(line))?;
    Ok(Some(format))
}
