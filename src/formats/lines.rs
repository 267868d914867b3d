//! The clean-up layer: lines without their ends, indents, quoting, fences and forum tags.
//! Each string in a list of rows is a line too.

use std::ops::Range;

use super::{
    characters::{is_blank, is_picture_character},
    error::{ReadError, ReadErrorKind},
};
use crate::cancel::stop_if_cancelled;

const TAGS: [&str; 8] = ["code", "quote", "pre", "spoiler", "rle", "viewer", "blockquote", "p"];

const QUOTES: [char; 2] = ['"', '\''];

#[derive(Clone, Copy, Debug, Default)]
pub struct Line<'a> {
    /// Counted from 1, as an editor shows it.
    pub number: usize,
    pub text: &'a str,
    /// The line as it stands in the file, of which `text` is a part.
    pub raw: &'a str,
    /// Where `text` starts in the whole text.
    pub offset: usize,
    /// The blanks and quoting marks that were before `text`.
    pub indent: usize,
    /// Whether `text` is a code fence or a tag, which parts a pattern from what is around it.
    pub is_fence: bool,
    /// Whether `text` was a string in a list.
    pub is_quoted: bool,
}

impl Line<'_> {
    pub fn error(&self, fault: impl Into<ReadErrorKind>) -> ReadError {
        ReadError { line: Some(self.number), kind: fault.into() }
    }

    pub fn is_comment(&self) -> bool {
        /// A row that starts with one of these is damaged, not a comment.
        const SPREADSHEET_ERRORS: [&str; 7] =
            ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
        self.text.starts_with(['#', '!'])
            && !SPREADSHEET_ERRORS.iter().any(|error| self.text.starts_with(error))
    }

    /// Whether it holds cells or prose.
    pub fn is_content(&self) -> bool {
        !self.text.is_empty() && !self.is_fence && !self.is_comment()
    }
}

/// A place in a text, and the lines from there on. Markup in the middle of a line splits it, and
/// the parts share its number.
#[derive(Clone)]
pub struct Lines<'a> {
    text: &'a str,
    current_line: &'a str,
    /// What is left of the current line.
    remainder: Range<usize>,
    next_line: usize,
    number: usize,
    /// Backticks are markup only in pairs, so the last one opens nothing.
    last_backtick: usize,
    is_in_backticks: bool,
    heeds_markup: bool,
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
            heeds_markup: true,
        }
    }

    /// How much of the text has been read.
    pub fn offset(&self) -> usize {
        if self.remainder.is_empty() { self.next_line } else { self.remainder.start }
    }

    /// Only the lines before `end`.
    pub fn until(&self, end: usize) -> Self {
        let remainder = self.remainder.start.min(end)..self.remainder.end.min(end);
        Self { text: &self.text[..end], remainder, ..self.clone() }
    }

    /// Goes back to `offset`, which must lie in the line that was read last.
    pub fn back_to(&self, offset: usize) -> Self {
        Self { remainder: offset..self.remainder.end, ..self.clone() }
    }

    /// The same lines, whole, whatever markup they hold.
    pub fn verbatim(&self) -> Self {
        Self { heeds_markup: false, ..self.clone() }
    }

    /// Each line with the lines that start at it, and those that follow it.
    pub fn with_cursors(&self) -> impl Iterator<Item = (Self, Line<'a>, Self)> + use<'a> {
        let mut lines = self.clone();
        std::iter::from_fn(move || Some((lines.clone(), lines.next()?, lines.clone())))
    }

    /// The next line that is neither blank nor a fence.
    pub fn peek_non_blank(&self) -> Option<Line<'a>> {
        self.clone().find(|line| !line.text.is_empty() && !line.is_fence)
    }

    /// Moves on to the next line, and returns the width of its quoting marks.
    fn begin_line(&mut self) -> Option<usize> {
        stop_if_cancelled();
        let unread = self.text.get(self.next_line..).filter(|unread| !unread.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', unread.as_bytes());
        let (whole, rest) = unread.split_at(length.unwrap_or(unread.len()));
        let mut text = whole.trim_end_matches(is_blank);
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
        self.current_line = whole;
        self.next_line += whole.len() + ending;
        self.number += 1;
        Some(whole[..start].chars().count())
    }

    /// The first run of backticks or tildes, known `[tag]` or `<tag>`, or row in quotes.
    fn find_markup(&self, Line { text, offset, .. }: Line) -> Option<Range<usize>> {
        const LONGEST_TAG: usize = 200;
        let opens = |byte: u8| matches!(byte, b'`' | b'~' | b'[' | b'<' | b'"' | b'\'');
        // Having no early exit, this test runs on vectors. Long lines skip it, because one that is
        // split at each of its tags would be scanned again for every part.
        if text.len() < 256 && !text.bytes().fold(false, |any, byte| any | opens(byte)) {
            return None;
        }
        text.bytes().enumerate().filter(|&(_, byte)| opens(byte)).find_map(|(start, byte)| {
            let rest = &text[start..];
            if rest.starts_with(QUOTES) {
                let is_item =
                    text[..start].trim_end().chars().next_back().is_none_or(|c| "[({,".contains(c));
                let (_, later) = quoted_row(rest).filter(|_| is_item)?;
                return Some(start..text.len() - later.len());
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
            Some(start..start + rest.bytes().take(LONGEST_TAG).position(|b| b == close)? + 1)
        })
    }
}

/// The row in the string that `text` starts with, and what follows its comma. A row that is mostly
/// cells counts, so that its reader sees the damage.
fn quoted_row(text: &str) -> Option<(&str, &str)> {
    let (quote, rest) = text.split_at(1);
    let (row, rest) = rest.split_once(quote)?;
    let (row, rest) = (row.strip_suffix("\\n").unwrap_or(row), rest.trim_start());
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
    let later = rest.strip_prefix([',', '+']).unwrap_or(rest).trim_start();
    (is_row && ends_item).then_some((row, later))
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
        // A comment's text is its own, unless it is wrapped in markup.
        let is_wrapped = follows_markup && text.ends_with([']', '>', '`']);
        let may_have_markup = self.heeds_markup && (is_wrapped || !line.is_comment());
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
