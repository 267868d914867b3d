//! Recognises the lines of an RLE body.

use super::header::{self, RleHeader};
use crate::formats::{
    body::{Grammar, LineRole, is_mostly, symbol_groups},
    characters::normalise,
    lines::Line,
};

/// Returns `text` up to its first `!`.
fn before_terminator(text: &str) -> &str {
    text.split_once('!').map_or(text, |(body, _)| body)
}

/// Returns whether `text`, up to any `!`, has only the characters of a body.
fn is_runs(text: &str) -> bool {
    before_terminator(text).bytes().fold(true, |all, byte| all & is_body_byte(byte))
}

#[inline]
fn is_body_byte(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'O' | b'$' | b'.' | b'A'..=b'F' | b' ' | b'\t')
}

/// Returns whether `text` is part of a body, though perhaps a damaged one.
pub fn resembles_body(text: &str) -> bool {
    let body = before_terminator(text);
    let symbols = body.bytes().filter(|b| b.is_ascii_digit() || b"boBO$.ABCDEF".contains(b));
    let has_runs = body.contains(|c: char| c == '$' || c.is_ascii_digit());
    !text.is_empty() && (is_runs(body) || has_runs && 4 * symbols.count() >= 3 * body.len())
}

/// Returns whether `text` must be a body, even without a header.
pub fn is_bare_body(text: &str) -> bool {
    let body = before_terminator(text);
    let has_counts = || body.contains(|c: char| c.is_ascii_digit()) && !body.contains([' ', '.']);
    (body.contains('o') || body.contains(['O', 'A']) && text.contains('!'))
        && (body.contains('$') || text.ends_with('!') || has_counts())
        && resembles_body(text)
}

/// Finds a whole body that is one word of a sentence.
pub fn find_bare_body(text: &str) -> Option<&str> {
    let mut words = text.split([' ', '\t', '"', '\'', '(', ':']);
    words.find(|word| word.contains('$') && word.contains('!') && is_bare_body(word))
}

/// Returns whether `text` is runs in their usual spelling, and cannot be a word or a number.
pub fn is_surely_runs(text: &str) -> bool {
    let body = before_terminator(text);
    let is_marked = text.contains(|c: char| c.is_ascii_digit() || matches!(c, '$' | '!' | 'o'));
    is_runs(body) && is_marked && body.contains(['o', 'O', 'A', 'C', 'E', '$'])
}

#[derive(Clone, Copy)]
pub struct RleGrammar {
    /// Whether the start of the body is known. Until it is, a line that starts with `!` is a
    /// comment, and a header must not be skipped as prose.
    pub has_begun: bool,
    /// Whether the rule has more than two states, so that any capital letter may be a state.
    pub has_many_states: bool,
}

impl Grammar for RleGrammar {
    const HAS_HEADER: bool = true;

    fn classify(&self, text: &str) -> LineRole {
        let is_state =
            |pair: &[u8]| matches!(pair, [b'A'..=b'X', _] | [b'p'..=b'y', b'A'..=b'X' | b' ']);
        if self.has_many_states && !text.contains(' ') {
            let bytes = [text.as_bytes(), b" "].concat();
            let as_first_state =
                bytes.windows(2).map(|pair| if is_state(pair) { 'A' } else { pair[0].into() });
            return Self { has_many_states: false, ..*self }
                .classify(&String::from_iter(as_first_state));
        }
        let is_symbol = |c: char| c.is_ascii_digit() || matches!(c, 'b' | 'o' | '$');
        let mut runs =
            symbol_groups(text, is_symbol).filter(|run| run.text.contains(['o', 'b', '$']));
        let is_no_word = |run: &str| run.len() > 1 && run.contains(|c: char| !c.is_alphabetic());
        if is_surely_runs(text) {
            LineRole::Cells
        } else if resembles_body(text)
            || !text.contains(' ')
                && (text.contains('$') || is_mostly(text, |c| is_symbol(c) || c == '!'))
        {
            LineRole::Damaged
        } else if runs.any(|run| run.stands_alone || is_no_word(run.text))
            || !self.has_begun && header::has_field(text)
        {
            LineRole::CellsInProse
        } else {
            LineRole::Prose
        }
    }

    fn classify_comment(&self, text: &str) -> LineRole {
        match self.has_begun {
            true if text.starts_with('!') => LineRole::Cells,
            false if RleHeader::with_size(text).is_some() => LineRole::CellsInProse,
            _ => LineRole::Comment,
        }
    }

    fn starts_another_pattern(&self, line: Line) -> bool {
        self.has_begun && !line.is_comment() && RleHeader::detect(&normalise(line.text)).is_some()
    }
}
