//! The clean-up layer: lines without their ends, indents, quoting, fences and forum tags.

use std::borrow::Cow;

use super::{Fault, ReadError};

/// Stands for any fence or tag, so that readers stop there as they do at prose.
const FENCE: &str = "```";

const TAGS: [&str; 8] = ["code", "quote", "pre", "spoiler", "rle", "viewer", "blockquote", "p"];

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1, as an editor shows it.
    pub number: usize,
    pub text: &'a str,
    /// The blanks that were before `text`.
    pub indent: usize,
}

impl Line<'_> {
    pub fn error(&self, fault: impl Into<Fault>) -> ReadError {
        ReadError { line: Some(self.number), fault: fault.into() }
    }

    pub fn is_comment(&self) -> bool {
        /// A row that starts with one of these is damaged, not a comment.
        const SPREADSHEET_ERRORS: [&str; 7] =
            ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
        self.text.starts_with(['#', '!'])
            && !SPREADSHEET_ERRORS.iter().any(|error| self.text.starts_with(error))
    }

    pub fn is_fence(&self) -> bool {
        self.text == FENCE
    }
}

/// Markup in the middle of a line splits it, and the parts share its number.
#[derive(Clone)]
pub struct Lines<'a> {
    unread: &'a str,
    /// What is left of the current line.
    remainder: &'a str,
    number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { unread: text, remainder: "", number: 0 }
    }

    /// The lines before `later`, which must be a copy of `self` that has advanced.
    pub fn before(mut self, later: &Self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let end = (later.unread.len(), later.remainder.len());
        std::iter::from_fn(move || {
            ((self.unread.len(), self.remainder.len()) > end).then(|| self.next())?
        })
    }

    /// The lines from the first that `wanted` accepts. It also sees the lines after it.
    pub fn starting_at(&self, mut wanted: impl FnMut(Line<'a>, &Self) -> bool) -> Option<Self> {
        let mut lines = self.clone();
        loop {
            let start = lines.clone();
            if wanted(lines.next()?, &lines) {
                return Some(start);
            }
        }
    }

    /// The lines of a pattern: those that `belongs` accepts, with blanks and comments between.
    /// Anything else ends it, unless more of the pattern follows: then it is left for the reader
    /// to refuse, so that a damaged line never cuts a pattern short in silence.
    pub fn body(mut self, belongs: fn(&str) -> bool) -> impl Iterator<Item = Line<'a>> {
        std::iter::from_fn(move || {
            let line = self.next().filter(|line| !line.is_fence())?;
            let is_pattern = line.text.is_empty() || line.is_comment() || belongs(line.text);
            let resumes = || {
                self.clone()
                    .take_while(|l| !l.is_fence() && !l.text.is_empty())
                    .take(8)
                    .any(|l| belongs(l.text))
            };
            (is_pattern || resumes()).then_some(line)
        })
    }

    fn next_raw(&mut self) -> Option<&'a str> {
        if self.unread.is_empty() {
            return None;
        }
        let end = self.unread.bytes().position(|b| b == b'\n' || b == b'\r');
        let (line, rest) = self.unread.split_at(end.unwrap_or(self.unread.len()));
        // Converting to Windows line ends twice gives CR CR LF.
        let endings = ["\r\r\n", "\r\n", "\r", "\n"];
        self.unread = endings.iter().find_map(|ending| rest.strip_prefix(ending)).unwrap_or(rest);
        self.number += 1;
        Some(line)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let mut text = std::mem::take(&mut self.remainder);
        if text.is_empty() {
            let mut raw = self.next_raw()?;
            while let Some(unquoted) = raw.trim_start().strip_prefix('>') {
                raw = unquoted;
            }
            text = strip_line_break_tag(raw.trim_end());
        }
        let indent = text.len() - text.trim_start().len();
        let mut line = Line { number: self.number, text: text.trim(), indent };
        if !line.is_comment() {
            match find_markup(line.text) {
                Some(markup) if markup.start == 0 => {
                    (line.text, self.remainder) = (FENCE, &line.text[markup.end..])
                }
                Some(markup) => {
                    (line.text, self.remainder) =
                        (line.text[..markup.start].trim_end(), &line.text[markup.start..])
                }
                None => {}
            }
        }
        Some(line)
    }
}

fn strip_line_break_tag(text: &str) -> &str {
    ["<br>", "<br/>", "<br />"].iter().find_map(|tag| text.strip_suffix(tag)).unwrap_or(text)
}

/// The first run of backticks or tildes, or the first known `[tag]` or `<tag>`.
fn find_markup(text: &str) -> Option<std::ops::Range<usize>> {
    const LONGEST_TAG: usize = 200;
    let opens = |byte: u8| matches!(byte, b'`' | b'~' | b'[' | b'<');
    // Having no early exit, this test runs on vectors. Long lines skip it, because one that is
    // split at each of its tags would be scanned again for every part.
    if text.len() < 256 && !text.bytes().fold(false, |any, byte| any | opens(byte)) {
        return None;
    }
    text.bytes().enumerate().filter(|&(_, byte)| opens(byte)).find_map(|(start, byte)| {
        let rest = &text[start..];
        if matches!(byte, b'`' | b'~') {
            let after = rest.trim_start_matches(char::from(byte));
            let is_fence = rest.len() - after.len() >= 3;
            let names_language = is_fence && after.bytes().all(|b| b.is_ascii_alphabetic());
            let end = if names_language { text.len() } else { text.len() - after.len() };
            return (is_fence || byte == b'`').then_some(start..end);
        }
        let inner = rest[1..].strip_prefix('/').unwrap_or(&rest[1..]);
        let name = inner.bytes().take(16).take_while(u8::is_ascii_alphanumeric).count();
        TAGS.iter().find(|tag| tag.eq_ignore_ascii_case(&inner[..name]))?;
        let close = if byte == b'[' { b']' } else { b'>' };
        Some(start..start + rest.bytes().take(LONGEST_TAG).position(|b| b == close)? + 1)
    })
}

/// `text` after `prefix`, in any letter case.
pub fn strip_keyword<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
        .map(|parts| parts.1)
}

/// Editors turn three dots into one character; in a picture they are three cells.
pub fn spell_out_ellipses(text: &str) -> Cow<'_, str> {
    if text.contains('…') { text.replace('…', "...").into() } else { text.into() }
}
