//! Finds the brackets of a matrix among those of the code or prose around it.

use std::collections::VecDeque;

use super::tokens::{Token, Tokens};
use crate::formats::{
    lines::Lines,
    matrix_builder::{is_number, parse_cell},
};

/// The most open brackets that are tracked. The outer ones are forgotten, to bound the memory.
const MAX_DEPTH: usize = 16;
/// The number of 0s and 1s in rows that makes a matrix, whatever else is between the brackets.
const ENOUGH_EVIDENCE: usize = 3;

/// The start of a matrix in brackets.
#[derive(Clone)]
pub struct MatrixStart<'a> {
    /// The tokens after the matrix's opening bracket.
    pub tokens: Tokens<'a>,
    /// Whether rows end at semicolons and line ends, as in MATLAB, and have no brackets.
    pub is_flat: bool,
}

/// A tally of what has been seen so far inside one open bracket.
struct BracketGroup<'a> {
    /// The tokens after the bracket.
    tokens: Tokens<'a>,
    bracket: char,
    /// Whether the bracket directly follows another opening bracket, as in `[[`.
    is_doubled: bool,
    is_innermost: bool,
    /// The number of words that are not numbers.
    words: usize,
    /// Whether the group is a record with keys, whose fields are not rows.
    has_keys: bool,
    numbers: usize,
    /// The count of numbers that are 0 or 1.
    cells: usize,
    has_commas: bool,
    /// The count of semicolons and line ends that come after several numbers.
    row_ends: usize,
    numbers_in_row: usize,
    /// The number of rows in brackets of their own.
    rows: usize,
    /// The length of the last row in brackets.
    width: usize,
    /// The 0s and 1s in the rows in brackets, plus a bonus for an obvious start such as `[[0, 1]`.
    evidence: usize,
}

impl<'a> BracketGroup<'a> {
    fn new(tokens: Tokens<'a>, bracket: char, is_doubled: bool) -> Self {
        Self {
            tokens,
            bracket,
            is_doubled,
            is_innermost: true,
            words: 0,
            has_keys: false,
            numbers: 0,
            cells: 0,
            has_commas: false,
            row_ends: 0,
            numbers_in_row: 0,
            rows: 0,
            width: 0,
            evidence: 0,
        }
    }

    fn count(&mut self, token: &Token) {
        match token {
            Token::Word(word) if is_number(word) => {
                self.numbers += 1;
                self.numbers_in_row += 1;
                self.cells += usize::from(parse_cell(word).is_some());
            }
            Token::Word(word) => {
                self.words += 1;
                self.has_keys |= self.bracket == '{' && word.ends_with(':');
            }
            Token::Comma => self.has_commas = true,
            _ => self.row_ends += usize::from(std::mem::take(&mut self.numbers_in_row) > 1),
        }
    }

    /// Returns whether the group is a list of numbers. Viewer scripts and wiki links have brackets
    /// too, but hold words.
    fn is_row(&self) -> bool {
        let is_list = self.words == 0 || self.has_commas && self.numbers >= self.words;
        self.is_innermost && (is_list || self.numbers > self.words)
    }

    /// Returns whether the group is a whole matrix such as `[0 1; 1 0]`.
    fn is_flat_matrix(&self, parent: Option<&Self>) -> bool {
        let rows = self.row_ends + usize::from(self.numbers_in_row > 1);
        let stands_alone = parent.is_none_or(|parent| parent.bracket == '(' && self.bracket == '[');
        self.is_row() && stands_alone && rows > 1 && self.cells >= ENOUGH_EVIDENCE
    }

    fn add_row(&mut self, row: &Self, min_cells: usize) {
        // `list[0]` within other brackets is an index.
        let may_be_row = row.numbers > 1 || row.bracket == self.bracket;
        if may_be_row && !self.has_keys {
            let is_obvious_start = row.is_doubled && (self.bracket != '(' || row.cells > 1);
            let bonus =
                if is_obvious_start && row.cells >= min_cells { ENOUGH_EVIDENCE } else { 0 };
            self.evidence += row.cells + bonus;
            self.rows += 1;
            self.width = row.numbers + row.words;
        }
    }

    fn into_nested_matrix(self) -> MatrixStart<'a> {
        MatrixStart { tokens: self.tokens, is_flat: false }
    }

    fn into_flat_matrix(self) -> MatrixStart<'a> {
        MatrixStart { tokens: self.tokens, is_flat: true }
    }
}

/// Finds the first matrix that opens before the offset `limit`. A matrix with fewer than
/// `min_cells` 0s and 1s in its first row counts only if it has more rows.
pub fn find<'a>(text: &Lines<'a>, limit: usize, min_cells: usize) -> Option<MatrixStart<'a>> {
    let mut tokens = Tokens::new(text.clone());
    let mut open: VecDeque<BracketGroup> = VecDeque::new();
    let mut has_just_opened = false;
    // A single row in a call's parentheses is a matrix, unless it is one row of a larger matrix.
    let mut single_row = None;
    while let Some(token) = tokens.next() {
        if open.front().map_or(tokens.line.offset, |group| group.tokens.line.offset) > limit {
            break;
        }
        match token {
            Token::Open(bracket) => {
                if let Some(parent) = open.back_mut() {
                    parent.is_innermost = false;
                }
                open.push_back(BracketGroup::new(tokens.clone(), bracket, has_just_opened));
                open.drain(..open.len().saturating_sub(MAX_DEPTH));
            }
            Token::Close => {
                let Some(group) = open.pop_back() else { continue };
                if group.is_flat_matrix(open.back()) {
                    return Some(group.into_flat_matrix());
                }
                match open.back_mut() {
                    Some(parent) if group.is_row() => parent.add_row(&group, min_cells),
                    Some(parent)
                        if group.rows == 1 && group.bracket == '(' && parent.cells == 0 =>
                    {
                        parent.rows += 1;
                        parent.width = group.width;
                        parent.evidence += group.evidence;
                        single_row =
                            (group.evidence >= ENOUGH_EVIDENCE).then(|| group.into_nested_matrix());
                    }
                    _ if group.evidence >= ENOUGH_EVIDENCE => return Some(outermost(group, open)),
                    _ => {}
                }
                let is_matrix =
                    |group: &mut BracketGroup| group.rows > 1 && group.evidence >= ENOUGH_EVIDENCE;
                if let Some(matrix) = open.pop_back_if(is_matrix) {
                    return Some(outermost(matrix, open));
                }
            }
            _ => {
                if let Some(group) = open.back_mut() {
                    group.count(&token);
                }
            }
        }
        has_just_opened =
            matches!(token, Token::Open(_)) || has_just_opened && token == Token::LineEnd;
    }
    // A matrix that is never closed is returned too, so that its reader reports the error.
    let cut_off = open.into_iter().find(|group| group.evidence >= ENOUGH_EVIDENCE);
    single_row.or(cut_off.map(BracketGroup::into_nested_matrix))
}

/// Returns the start of `matrix`, or of an enclosing group that also holds rows. That happens when
/// a stray opening bracket separates the earlier rows from the later ones.
fn outermost<'a>(
    mut matrix: BracketGroup<'a>,
    mut open: VecDeque<BracketGroup<'a>>,
) -> MatrixStart<'a> {
    let width = matrix.width;
    let holds_rows = |group: &mut BracketGroup| {
        group.rows > 0 && group.width == width || group.words == 0 && group.cells > 0
    };
    while let Some(outer) = open.pop_back_if(holds_rows) {
        matrix = outer;
    }
    matrix.into_nested_matrix()
}
