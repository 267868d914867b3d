//! Splits source code in any language into brackets, separators and words, and skips its comments.

use std::borrow::Cow;

use crate::formats::{
    characters::{is_blank, normalise, normalise_character},
    lines::{Line, Lines},
    matrix_builder::is_number,
};

/// The delimiters that open and close a comment. `None` means the end of the line.
const COMMENTS: [(&str, Option<&str>); 6] =
    [("/*", Some("*/")), ("(*", Some("*)")), ("//", None), ("#", None), ("%", None), ("--", None)];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Open(char),
    Close,
    Comma,
    Semicolon,
    LineEnd,
    Word(Cow<'a, str>),
}

/// What came last on the line, which decides whether a comment can start.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LinePosition {
    LineStart,
    AfterPunctuation,
    AfterNumber,
    /// After a word, `#` and `%` are more likely to be part of the prose.
    AfterProse,
}

/// An iterator over the tokens of a text, which is cheap to clone.
#[derive(Clone)]
pub struct Tokens<'a> {
    /// The unread part of the current line.
    pub line: Line<'a>,
    after_line: Lines<'a>,
    depth: usize,
    position: LinePosition,
    /// Whether a comment has been skipped since this flag was last cleared.
    pub has_passed_comment: bool,
    /// The offset of the last opening bracket.
    pub opened_at: usize,
}

fn punctuation_token(character: char) -> Option<Token<'static>> {
    match normalise_character(character) {
        open @ ('[' | '{' | '(') => Some(Token::Open(open)),
        ']' | '}' | ')' => Some(Token::Close),
        ',' => Some(Token::Comma),
        ';' => Some(Token::Semicolon),
        _ => None,
    }
}

/// Returns whether `character` is skipped between tokens. Skipping `|` and `\` turns OCaml's `[|`
/// and Markdown's `\[` into ordinary brackets.
fn is_gap(character: char) -> bool {
    is_blank(character) || matches!(character, '|' | '\\')
}

/// If `text` starts with a type's brackets, as in `new int[]{` or `[3]int{`, returns what follows.
fn after_type(text: &str) -> Option<&str> {
    let size = text.strip_prefix('[')?;
    let rest = size.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(']')?;
    let name = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    name.trim_start().starts_with('{').then_some(rest)
}

/// Returns whether `text` starts with a Lisp comment. Other languages use a semicolon to separate
/// rows, but do not double it or follow it with only words.
fn is_lisp_comment(text: &str, position: LinePosition) -> bool {
    const MAX_COMMENT_LENGTH: usize = 200;
    let Some(comment) = text.strip_prefix(';').map(str::trim_start) else { return false };
    let is_words = || {
        let word = comment.trim_start_matches(';').split_whitespace().next().unwrap_or_default();
        word.chars().filter(|c| c.is_alphabetic()).count() > 1
            && !is_number(word.trim_end_matches([',', ';']))
            && !comment.contains(['[', ']', '(', ')', '{', '}'])
    };
    let is_list = || comment.starts_with('(') && !comment.contains(',');
    position == LinePosition::LineStart && (comment.starts_with(';') || is_list())
        || position != LinePosition::AfterNumber && comment.len() < MAX_COMMENT_LENGTH && is_words()
}

impl<'a> Tokens<'a> {
    pub fn new(lines: Lines<'a>) -> Self {
        let line = Line { offset: lines.offset(), ..Line::default() };
        Self {
            line,
            after_line: lines,
            depth: 0,
            position: LinePosition::LineStart,
            has_passed_comment: false,
            opened_at: 0,
        }
    }

    /// Returns the lines that have not been tokenised yet.
    pub fn rest(&self) -> Lines<'a> {
        match self.line.text {
            "" => self.after_line.clone(),
            _ => self.after_line.back_to(self.line.offset),
        }
    }

    /// Advances to `rest`, which must be a suffix of the current line.
    fn skip_to(&mut self, rest: &'a str) {
        self.line.offset += self.line.text.len() - rest.len();
        self.line.text = rest;
    }

    fn skip_comment(&mut self, end: Option<&str>) -> Option<()> {
        self.has_passed_comment = true;
        let rest = loop {
            let Some(end) = end else { break "" };
            match self.line.text.split_once(end) {
                Some((_, rest)) => break rest,
                None => self.line = self.after_line.next()?,
            }
        };
        self.skip_to(rest);
        Some(())
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let text = self.line.text.trim_start_matches(is_gap);
            self.skip_to(text);
            let Some(first) = text.chars().next() else {
                self.line = self.after_line.next()?;
                self.position = LinePosition::LineStart;
                if self.line.is_quoted {
                    // A quoted row is read by the line-based formats, so here it is only a word.
                    self.skip_to("");
                    return Some(Token::Word("a string".into()));
                } else if !self.line.is_content() {
                    self.has_passed_comment |= !self.line.text.is_empty();
                    self.skip_to("");
                }
                return Some(Token::LineEnd);
            };
            let may_comment = self.depth > 0
                && self.position != LinePosition::AfterProse
                && !first.is_ascii_digit();
            // In `[#, 0]` the `#` has replaced a cell, and opens no comment.
            let opens = |mark| {
                text.strip_prefix(mark)
                    .is_some_and(|rest: &str| !rest.starts_with([',', ']', ')', '}']))
            };
            if may_comment
                && let Some(&(_, end)) = COMMENTS.iter().find(|&&(start, _)| opens(start))
            {
                self.skip_comment(end)?;
            } else if may_comment && is_lisp_comment(text, self.position) {
                self.skip_comment(None)?;
            } else if let Some(rest) = after_type(text) {
                self.skip_to(rest);
            } else if let Some(token) = punctuation_token(first) {
                match token {
                    Token::Open(_) => {
                        self.depth += 1;
                        self.opened_at = self.line.offset;
                    }
                    Token::Close => self.depth = self.depth.saturating_sub(1),
                    _ => {}
                }
                self.position = LinePosition::AfterPunctuation;
                self.skip_to(&text[first.len_utf8()..]);
                return Some(token);
            } else {
                let end = text
                    .find(|c| is_gap(c) || punctuation_token(c).is_some())
                    .unwrap_or(text.len());
                let is_prose = text[..end].contains(char::is_alphabetic);
                self.position =
                    if is_prose { LinePosition::AfterProse } else { LinePosition::AfterNumber };
                self.skip_to(&text[end..]);
                return Some(Token::Word(normalise(&text[..end])));
            }
        }
    }
}
