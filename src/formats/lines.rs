//! Splits a text into clean lines, without line endings, indents or `>` quoting.
//!
//! A code fence, a forum tag, and each string in a list of rows come out as lines of their own.

use std::ops::Range;

use super::{
    characters::{is_blank, is_picture_character},
    error::{ReadError, ReadErrorKind},
};
use crate::cancel::stop_if_cancelled;

/// The names of the BBCode and HTML tags that people wrap patterns in.
const TAGS: [&str; 8] = ["code", "quote", "pre", "spoiler", "rle", "viewer", "blockquote", "p"];

const QUOTES: [char; 2] = ['"', '\''];

/// One line of the text, or a part of one if markup splits it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Line<'a> {
    /// The line number, counted from 1 as an editor does.
    pub number: usize,
    pub text: &'a str,
    /// The line as it stands in the file. `text` is a part of it.
    pub raw: &'a str,
    /// The byte offset of `text` in the whole text.
    pub offset: usize,
    /// The number of whitespace and `>` characters before `text`.
    pub indent: usize,
    /// Whether `text` is a code fence or a tag, which separates a pattern from its surroundings.
    pub is_fence: bool,
    /// Whether `text` was a string in a list.
    pub is_quoted: bool,
}

impl Line<'_> {
    /// Returns an error that names this line.
    pub fn error(&self, kind: impl Into<ReadErrorKind>) -> ReadError {
        ReadError { line: Some(self.number), kind: kind.into() }
    }

    pub fn is_comment(&self) -> bool {
        /// A line that starts with one of these is a damaged row, and not a comment.
        const SPREADSHEET_ERRORS: [&str; 7] =
            ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
        self.text.starts_with(['#', '!'])
            && !SPREADSHEET_ERRORS.iter().any(|error| self.text.starts_with(error))
    }

    /// Returns whether the line holds cells or prose.
    pub fn is_content(&self) -> bool {
        !self.text.is_empty() && !self.is_fence && !self.is_comment()
    }
}

/// A cursor in a text, which iterates over the lines from there on and is cheap to clone. Markup in
/// the middle of a line splits it into several [`Line`]s with the same number.
#[derive(Clone)]
pub struct Lines<'a> {
    text: &'a str,
    current_line: &'a str,
    /// The byte range of the current line that has not been read yet.
    remainder: Range<usize>,
    /// The byte offset of the next line.
    next_line: usize,
    number: usize,
    /// The offset of the text's last backtick. Backticks are markup only in pairs, so the last one
    /// opens nothing.
    last_backtick: usize,
    is_in_backticks: bool,
    splits_at_markup: bool,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            current_line: "",
            remainder: 0..0,
            next_line: 0,
            number: 0,
            last_backtick: text.rfind('`').unwrap_or_default(),
            is_in_backticks: false,
            splits_at_markup: true,
        }
    }

    /// Returns the byte offset of the cursor.
    pub fn offset(&self) -> usize {
        if self.remainder.is_empty() { self.next_line } else { self.remainder.start }
    }

    /// Returns a cursor over only the lines before the offset `end`.
    pub fn until(&self, end: usize) -> Self {
        let remainder = self.remainder.start.min(end)..self.remainder.end.min(end);
        Self { text: &self.text[..end], remainder, ..self.clone() }
    }

    /// Returns a cursor at `offset`, which must lie in the line that was read last.
    pub fn back_to(&self, offset: usize) -> Self {
        Self { remainder: offset..self.remainder.end, ..self.clone() }
    }

    /// Returns a cursor that does not split lines at markup.
    pub fn verbatim(&self) -> Self {
        Self { splits_at_markup: false, ..self.clone() }
    }

    /// Returns each line as `(cursor before it, line, cursor after it)`.
    pub fn with_cursors(&self) -> impl Iterator<Item = (Self, Line<'a>, Self)> + use<'a> {
        let mut lines = self.clone();
        std::iter::from_fn(move || Some((lines.clone(), lines.next()?, lines.clone())))
    }

    /// Returns the next line that is neither blank nor a fence, without advancing.
    pub fn peek_non_blank(&self) -> Option<Line<'a>> {
        self.clone().find(|line| !line.text.is_empty() && !line.is_fence)
    }

    /// Advances to the next line, and returns the width of its `>` quoting.
    fn begin_line(&mut self) -> Option<usize> {
        stop_if_cancelled();
        let unread = self.text.get(self.next_line..).filter(|unread| !unread.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', unread.as_bytes());
        let (raw, rest) = unread.split_at(length.unwrap_or(unread.len()));
        let mut text = raw.trim_end_matches(is_blank);
        if text.ends_with('>') {
            let mut breaks = ["<br>", "<br/>", "<br />"].into_iter();
            text = breaks.find_map(|tag| text.strip_suffix(tag)).unwrap_or(text);
        }
        let end = text.len();
        while let Some(unquoted) = text.trim_start_matches(is_blank).strip_prefix('>') {
            text = unquoted;
        }
        let start = end - text.len();
        self.remainder = self.next_line + start..self.next_line + end;
        // Converting to Windows line ends twice gives CR CR LF.
        let ending = match rest.as_bytes() {
            [b'\r', b'\r', b'\n', ..] => 3,
            [b'\r', b'\n', ..] => 2,
            other => other.len().min(1),
        };
        self.current_line = raw;
        self.next_line += raw.len() + ending;
        self.number += 1;
        Some(raw[..start].chars().count())
    }

    /// Returns the range of a line's first markup: a run of backticks or tildes, a known `[tag]` or
    /// `<tag>`, or a row in quotes.
    fn find_markup(&self, line: Line) -> Option<Range<usize>> {
        let text = line.text;
        let may_open_markup = |byte: u8| matches!(byte, b'`' | b'~' | b'[' | b'<' | b'"' | b'\'');
        // This fold has no early exit, so it is vectorised. Long lines skip it, because a line that
        // is split at each of its tags would be scanned again for every part.
        if text.len() < 256 && !text.bytes().fold(false, |any, byte| any | may_open_markup(byte)) {
            return None;
        }
        let mut candidates = text.bytes().enumerate().filter(|&(_, byte)| may_open_markup(byte));
        candidates.find_map(|(start, _)| self.markup_at(line, start))
    }

    /// Returns the range of the markup that starts at the index `start` of a line, if any does.
    fn markup_at(&self, Line { text, offset, .. }: Line, start: usize) -> Option<Range<usize>> {
        const MAX_TAG_BYTES: usize = 200;
        let rest = &text[start..];
        let byte = rest.as_bytes()[0];
        if rest.starts_with(QUOTES) {
            let is_item =
                text[..start].trim_end().chars().next_back().is_none_or(|c| "[({,".contains(c));
            let (_, after_item) = quoted_row(rest).filter(|_| is_item)?;
            return Some(start..text.len() - after_item.len());
        }
        if matches!(byte, b'`' | b'~') {
            let after = rest.trim_start_matches(char::from(byte));
            let is_fence = rest.len() - after.len() >= 3;
            let has_partner = self.is_in_backticks || offset + start < self.last_backtick;
            let names_language = is_fence && after.bytes().all(|b| b.is_ascii_alphabetic());
            let end = if names_language { text.len() } else { text.len() - after.len() };
            return (is_fence || byte == b'`' && has_partner).then_some(start..end);
        }
        let inner = rest[1..].strip_prefix('/').unwrap_or(&rest[1..]);
        let name = inner.bytes().take(16).take_while(u8::is_ascii_alphanumeric).count();
        TAGS.iter().find(|tag| tag.eq_ignore_ascii_case(&inner[..name]))?;
        let close = if byte == b'[' { b']' } else { b'>' };
        Some(start..start + rest.bytes().take(MAX_TAG_BYTES).position(|b| b == close)? + 1)
    }
}

/// If `text` starts with a row in quotes, returns the row and the text after its comma. A string
/// that is only mostly cells counts as a row, so that the format's reader reports the damage.
fn quoted_row(text: &str) -> Option<(&str, &str)> {
    let (quote, rest) = text.split_at(1);
    let (row, rest) = rest.split_once(quote)?;
    let row = row.strip_suffix("\\n").unwrap_or(row);
    let rest = rest.trim_start();
    let is_mostly = |is_cell: fn(char) -> bool| {
        let cells = row.chars().filter(|&c| is_cell(c)).count();
        cells > 1 && 2 * cells > row.chars().count()
    };
    // A spreadsheet quotes single cells, such as "1.0" or " 1".
    let is_row = match row.contains(['0', '1']) {
        true => {
            let is_one_cell = row.contains(['.', ',']) || row.trim().len() == 1;
            !is_one_cell && is_mostly(|c| "01 ".contains(c))
        }
        false => is_mostly(is_picture_character),
    };
    let ends_item = !rest.starts_with(|c: char| c.is_alphanumeric() || c == ':');
    let after_item = rest.strip_prefix([',', '+']).unwrap_or(rest).trim_start();
    (is_row && ends_item).then_some((row, after_item))
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let follows_markup = !self.remainder.is_empty();
        let quoting = if follows_markup { 0 } else { self.begin_line()? };
        let untrimmed = &self.text[self.remainder.clone()];
        let text = untrimmed.trim_start_matches(is_blank);
        let blanks = &untrimmed[..untrimmed.len() - text.len()];
        let mut line = Line {
            number: self.number,
            text,
            raw: self.current_line,
            offset: self.remainder.start + blanks.len(),
            indent: quoting + blanks.chars().filter(|c| c.is_whitespace()).count(),
            is_fence: false,
            is_quoted: false,
        };
        // Markup within a comment is ordinary text, unless the comment itself is wrapped in markup.
        let is_wrapped = follows_markup && text.ends_with([']', '>', '`']);
        let may_have_markup = self.splits_at_markup && (is_wrapped || !line.is_comment());
        let length = match may_have_markup.then(|| self.find_markup(line)).flatten() {
            Some(Range { start: 0, end }) if text.starts_with(QUOTES) => {
                let (row, _) = quoted_row(text)?;
                self.remainder.start = line.offset + end;
                line.is_quoted = true;
                line.indent = row.len() - row.trim_start().len();
                return Some(Line {
                    text: row.trim(),
                    offset: line.offset + 1 + line.indent,
                    ..line
                });
            }
            Some(Range { start: 0, end }) => {
                line.is_fence = true;
                self.is_in_backticks ^= text.starts_with('`');
                end
            }
            Some(markup) => markup.start,
            None => text.len(),
        };
        self.remainder.start = line.offset + length;
        line.text = text[..length].trim_end_matches(is_blank);
        Some(line)
    }
}
