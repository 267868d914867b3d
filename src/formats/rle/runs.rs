//! The body of an RLE file: what its lines look like, and their cells.

use super::header::{self, Header};
use crate::{
    formats::{
        body::{Grammar, Role, is_mostly, stretches},
        characters::plain,
        draft::Draft,
        error::Fault,
        lines::Line,
    },
    life::{COORDINATE_LIMIT, CellsBuilder, Offset, Pos, Run, Size},
};

fn before_the_end(text: &str) -> &str {
    text.split_once('!').map_or(text, |parts| parts.0)
}

/// Whether `text`, up to any `!`, has only what a body has.
fn is_runs(text: &str) -> bool {
    let is_symbol = |byte| matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'O' | b'$' | b'.' | b'A'..=b'F' | b' ' | b'\t');
    before_the_end(text).bytes().fold(true, |all, byte| all & is_symbol(byte))
}

/// Whether `text` is part of a body, though perhaps a damaged one.
pub fn resembles_body(text: &str) -> bool {
    let body = before_the_end(text);
    let symbols = body.bytes().filter(|b| b.is_ascii_digit() || b"boBO$.ABCDEF".contains(b));
    let has_runs = body.contains(|c: char| c == '$' || c.is_ascii_digit());
    !text.is_empty() && (is_runs(body) || has_runs && 4 * symbols.count() >= 3 * body.len())
}

/// Whether `text` can only be a body, even without a header.
pub fn is_bare_body(text: &str) -> bool {
    let body = before_the_end(text);
    let has_counts = || body.contains(|c: char| c.is_ascii_digit()) && !body.contains([' ', '.']);
    (body.contains('o') || body.contains(['O', 'A']) && text.contains('!'))
        && (body.contains('$') || text.ends_with('!') || has_counts())
        && resembles_body(text)
}

/// A whole body that is one word of a sentence.
pub fn find_bare_body(text: &str) -> Option<&str> {
    let mut words = text.split([' ', '\t', '"', '\'', '(', ':']);
    words.find(|word| word.contains('$') && word.contains('!') && is_bare_body(word))
}

/// Whether `text` is runs in their usual spelling, and nothing like a word or a number.
pub fn is_surely_runs(text: &str) -> bool {
    let body = before_the_end(text);
    let is_marked = text.contains(|c: char| c.is_ascii_digit() || matches!(c, '$' | '!' | 'o'));
    is_runs(body) && is_marked && body.contains(['o', 'O', 'A', 'C', 'E', '$'])
}

/// The lines of a body.
#[derive(Clone, Copy)]
pub struct Runs {
    /// Before that, a line that starts with `!` is a comment, and a header must not be missed.
    pub has_begun: bool,
}

impl Grammar for Runs {
    const HAS_HEADER: bool = true;

    fn judge(&self, text: &str) -> Role {
        let is_symbol = |c: char| c.is_ascii_digit() || matches!(c, 'b' | 'o' | '$');
        let mut runs = stretches(text, is_symbol).filter(|run| run.text.contains(['o', 'b', '$']));
        let is_no_word = |run: &str| run.len() > 1 && run.contains(|c: char| !c.is_alphabetic());
        if is_surely_runs(text) {
            Role::Cells
        } else if resembles_body(text)
            || !text.contains(' ')
                && (text.contains('$') || is_mostly(text, |c| is_symbol(c) || c == '!'))
        {
            Role::Damaged
        } else if runs.any(|run| run.stands_alone || is_no_word(run.text))
            || !self.has_begun && header::has_field(text)
        {
            Role::AmidWords
        } else {
            Role::Prose
        }
    }

    fn judge_comment(&self, text: &str) -> Role {
        match self.has_begun {
            true if text.starts_with('!') => Role::Cells,
            false if Header::within(text).is_some() => Role::AmidWords,
            _ => Role::Comment,
        }
    }

    fn begins_another(&self, line: Line) -> bool {
        self.has_begun && !line.is_comment() && Header::of(&plain(line.text)).is_some()
    }
}

pub struct RunReader {
    pub cells: CellsBuilder,
    /// Added as cells are read, so that a pattern may span the whole coordinate range.
    pub corner: Offset,
    at: Pos,
    pub count: Option<i64>,
    /// From the body's start to its furthest live cells.
    pub reach: Size,
    /// Whether `A` and `B` have been seen. `B` alone is a shouted `b`; with `A` it is state 2.
    capitals: [bool; 2],
}

impl RunReader {
    pub fn new(draft: &Draft) -> Self {
        Self {
            cells: draft.builder(),
            corner: draft.corner.unwrap_or_default() - Pos::ORIGIN,
            at: Pos::ORIGIN,
            count: None,
            reach: Size::default(),
            capitals: [false; 2],
        }
    }

    pub fn has_begun(&self) -> bool {
        self.at != Pos::ORIGIN || self.count.is_some()
    }

    pub fn rows(&self) -> u64 {
        self.at.y as u64 + 1
    }

    /// Returns whether the closing `!` was reached.
    pub fn read(&mut self, text: &str, draft: &mut Draft) -> Result<bool, Fault> {
        const WIDEST: i64 = 2 * COORDINATE_LIMIT + 1;
        for (index, byte) in text.bytes().enumerate() {
            let alive = match byte {
                b'0'..=b'9' => {
                    let count = self
                        .count
                        .unwrap_or(0)
                        .saturating_mul(10)
                        .saturating_add((byte - b'0').into());
                    self.count = Some(count.min(WIDEST + 1));
                    continue;
                }
                b'b' | b'o' => byte == b'o',
                b'$' => {
                    self.at =
                        Pos::new(0, (self.at.y + self.count.take().unwrap_or(1)).min(WIDEST + 1));
                    continue;
                }
                b'!' => return Ok(true),
                b' ' | b'\t' => continue,
                _ => self.read_rare_symbol(byte, &text[index..], draft)?,
            };
            let length = self.count.take().unwrap_or(1);
            if alive && length > 0 {
                self.cells.add(Run { start: self.at + self.corner, length: length as u64 })?;
                let width = self.reach.width.max((self.at.x + length) as u64);
                self.reach = Size::new(width, self.rows());
            }
            self.at.x = (self.at.x + length).min(WIDEST + 1);
        }
        Ok(false)
    }

    #[cold]
    fn read_rare_symbol(
        &mut self,
        byte: u8,
        found: &str,
        draft: &mut Draft,
    ) -> Result<bool, Fault> {
        match byte.to_ascii_uppercase() {
            b'.' => Ok(false),
            b'O' | b'*' => Ok(true),
            letter @ b'A'..=b'F' if draft.is_history => draft.is_alive((letter - b'A' + 1).into()),
            letter @ (b'A' | b'B') if letter == byte => {
                self.capitals[usize::from(letter - b'A')] = true;
                if self.capitals == [true; 2] {
                    Err(Fault::MultiState("B".into()))
                } else {
                    Ok(letter == b'A')
                }
            }
            // Old files mark some live cells with these.
            _ if matches!(byte, b'x' | b'y' | b'z') => Ok(true),
            _ if matches!(byte, b'C'..=b'X') => Err(Fault::MultiState(char::from(byte).into())),
            _ => Err(Fault::unexpected("b, o, $, ! or a count", found)),
        }
    }
}
