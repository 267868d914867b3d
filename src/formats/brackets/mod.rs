//! Reads and writes a matrix in nested brackets, such as JSON's `[[0,1],[1,0]]`.
//!
//! The reader accepts any programming language, and knows none by name. The innermost brackets are
//! rows, whatever word comes before them.

mod find;
mod tokens;

use std::io::{self, Write};

pub use find::{MatrixStart, find};
use tokens::{Token, Tokens};

use super::{
    body::TextSpan,
    builder::DocumentBuilder,
    error::{ReadError, ReadErrorKind},
    matrix_builder::{MatrixBuilder, is_number, parse_cell},
};
use crate::{
    life::{Area, Cells},
    text::excerpt,
};

/// The state of the parser between two tokens.
struct BracketReader {
    matrix: MatrixBuilder,
    /// Whether the rows have no brackets of their own. See [`MatrixStart::is_flat`].
    is_flat: bool,
    /// The number of open brackets, including the matrix's outermost one.
    depth: usize,
    /// Whether no bracket has closed since the last one opened.
    is_in_row: bool,
    /// A word such as `vec!`, which is allowed only if an opening bracket follows.
    leading_word: Option<String>,
    previous: Token<'static>,
}

impl BracketReader {
    fn read_token(&mut self, token: Token) -> Result<(), ReadErrorKind> {
        let has_cells = self.matrix.is_mid_row();
        if let Some(word) = self.leading_word.take().filter(|_| !matches!(token, Token::Open(_))) {
            match &token {
                Token::Word(next) if !is_number(next) => {}
                // Lisp puts the word inside the bracket, as in `(list 0 1)`.
                Token::Word(_) if self.previous == Token::Open('(') => {}
                _ if self.is_in_row => self.matrix.add_cell(&word)?,
                _ => return Err(ReadErrorKind::unexpected("a row in brackets", &word)),
            }
        }
        match token {
            Token::Word(word) if !has_cells && !is_number(&word) => {
                self.leading_word = Some(word.into());
                return Ok(());
            }
            Token::Word(word) if self.is_in_row => {
                self.matrix.add_cell(&word)?;
                self.previous = Token::Word("".into());
            }
            Token::Word(word) => return Err(ReadErrorKind::unexpected("a row in brackets", &word)),
            Token::Open(bracket) if has_cells => {
                return Err(ReadErrorKind::unexpected(
                    "0, 1 or the end of the row",
                    &bracket.to_string(),
                ));
            }
            Token::Open(bracket) => {
                self.depth += 1;
                self.is_in_row = true;
                self.previous = Token::Open(bracket);
            }
            Token::Close => {
                // Empty parentheses are a call, and not a row.
                let is_empty_row = matches!(self.previous, Token::Open('[' | '{'));
                if has_cells || is_empty_row && self.depth > 1 {
                    self.matrix.end_row()?;
                }
                self.depth -= 1;
                self.is_in_row = false;
                self.previous = Token::Close;
            }
            Token::Comma if self.is_in_row && !matches!(self.previous, Token::Word(_)) => {
                self.matrix.add_cell("")?;
            }
            Token::Semicolon | Token::LineEnd if self.is_flat && has_cells => {
                self.matrix.end_row()?
            }
            Token::Comma => self.previous = Token::Comma,
            Token::Semicolon | Token::LineEnd => {}
        }
        Ok(())
    }
}

pub fn read<'a>(
    builder: &mut DocumentBuilder,
    matrix_start: MatrixStart<'a>,
) -> Result<TextSpan<'a>, ReadError> {
    let MatrixStart { mut tokens, is_flat } = matrix_start;
    let start = tokens.opened_at;
    let first = tokens.line;
    tokens.has_passed_comment = false;
    let mut reader = BracketReader {
        matrix: MatrixBuilder::new(builder.cells_builder()),
        is_flat,
        depth: 1,
        is_in_row: is_flat,
        leading_word: None,
        previous: Token::Close,
    };
    while reader.depth > 0 {
        let missing =
            || first.error(ReadErrorKind::CutOff("the board's closing bracket is missing"));
        let line_before = tokens.line;
        let token = tokens.next().ok_or_else(missing)?;
        let line = if token == Token::LineEnd { line_before } else { tokens.line };
        builder.note_unread_text_if(
            is_flat || reader.leading_word.is_some() || tokens.has_passed_comment,
        );
        reader.read_token(token).map_err(|kind| line.error(kind))?;
    }
    // If the rows have no brackets, a stray closing bracket may have replaced a cell.
    if has_stray_row(tokens.clone(), reader.matrix.width().saturating_sub(is_flat.into())) {
        return Err(tokens.line.error(ReadErrorKind::ClosedEarly));
    }
    // Python's `.T` and `.reshape(3, 3)`, and MATLAB's `'`, would change the matrix.
    let after = tokens.line.text.trim_start_matches(')');
    let is_call = after.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_alphabetic));
    if is_call || is_flat && after.starts_with('\'') {
        let line = tokens.line.number;
        let code = excerpt(after);
        builder.warn(format!(
            "the board was read as it is written, without \"{code}\" on line {line}"
        ));
    }
    reader.matrix.finish(builder)?;
    Ok(TextSpan { start, rest: tokens.rest() })
}

/// Returns whether a row of `width` cells comes straight after the matrix, and does not start
/// another matrix. That means that a bracket closed the matrix too early.
fn has_stray_row(tokens: Tokens, width: u64) -> bool {
    /// The most words before the row. This allows for `new int[] {`, or one damaged character.
    const MAX_LEADING_WORDS: usize = 2;
    let mut words = 0;
    let mut opened = 0;
    let mut cells = 0;
    for token in tokens {
        match token {
            Token::Word(word) if parse_cell(&word).is_some() => cells += 1,
            // Python repeats rows with `[[0, 1]] * 3`.
            Token::Word(word) if word.starts_with('*') && words + opened == 0 => {
                return word.len() == 1 || is_number(&word[1..]);
            }
            Token::Word(word) if cells > 0 || word.ends_with([':', '=']) => return false,
            Token::Word(_) => words += 1,
            Token::Open(_) => opened += 1,
            Token::Close | Token::Semicolon if cells >= width.max(1) => return true,
            Token::Close if cells > 0 || opened > 0 => return false,
            _ => {}
        }
        if words > MAX_LEADING_WORDS || opened > 1 {
            return false;
        }
    }
    false
}

/// Writes the cells of `area` as JSON.
pub fn write(out: &mut impl Write, cells: &Cells, area: Option<Area>) -> io::Result<()> {
    let Some(area) = area else { return writeln!(out, "[]") };
    for cell in area.positions() {
        let before: &[u8] = match (cell == area.min, cell.x == area.min.x) {
            (true, _) => b"[[",
            (_, true) => b"],[",
            _ => b",",
        };
        out.write_all(before)?;
        out.write_all(if cells.contains(cell) { b"1" } else { b"0" })?;
    }
    writeln!(out, "]]")
}
