//! A board of 0s and 1s, one row to a line, as typed or as saved from a spreadsheet.

use super::{Fault, ReadError, draft::Draft, lines::Lines};
use crate::{
    life::{CellsBuilder, Pos, Size, board::BoardError},
    text::excerpt,
};

/// Collects an m x n board cell by cell, and holds every row to the first one's length.
pub struct BoardReader {
    cells: CellsBuilder,
    size: Size,
    column: u64,
}

impl BoardReader {
    pub fn new(draft: &Draft) -> Self {
        Self { cells: draft.builder(), size: Size::default(), column: 0 }
    }

    pub fn cell(&mut self, field: &str) -> Result<(), Fault> {
        let at = Pos::new(self.column as i64, self.size.height as i64);
        self.column += 1;
        match value_of(field) {
            Some(true) => Ok(self.cells.add_cell(at)?),
            Some(false) => Ok(()),
            None => Err(Fault::NotACell {
                row: self.size.height + 1,
                column: self.column,
                found: excerpt(field),
            }),
        }
    }

    pub fn end_row(&mut self) -> Result<(), Fault> {
        let found = std::mem::take(&mut self.column);
        self.size.height += 1;
        if self.size.height == 1 {
            self.size.width = found;
        } else if found != self.size.width {
            let (row, found, expected) =
                (self.size.height as usize, found as usize, self.size.width as usize);
            return Err(BoardError::Ragged { row, found, expected }.into());
        }
        Ok(())
    }

    pub fn finish(self, draft: &mut Draft) -> Result<(), ReadError> {
        Ok(draft.place_board(self.cells.finish()?, self.size)?)
    }
}

fn value_of(field: &str) -> Option<bool> {
    let field = unquoted(field);
    // NumPy writes 1.000e+00, and some spreadsheets 1,0.
    let is_decimal = || matches!(field.as_bytes(), [b'0'..=b'9', b'.' | b',' | b'e' | b'E', ..]);
    match field {
        "0" | "1" => Some(field == "1"),
        _ if is_decimal() => {
            let number: f64 = field.replace(',', ".").parse().ok()?;
            (number == 0.0 || number == 1.0).then_some(number == 1.0)
        }
        _ if field.eq_ignore_ascii_case("true") => Some(true),
        _ => field.eq_ignore_ascii_case("false").then_some(false),
    }
}

fn unquoted(field: &str) -> &str {
    field.trim_matches(['"', '\'', '“', '”', ' '])
}

/// The row without brackets, and without the empty cells that a spreadsheet saves around it.
fn trimmed(text: &str) -> &str {
    text.trim_matches(['[', ']', '(', ')', '|', ',', ';', ' ', '\t', '"'])
}

fn fields(text: &str) -> Box<dyn Iterator<Item = &str> + '_> {
    let text = trimmed(text);
    if let Some(separator) = [';', '\t', '|', ','].into_iter().find(|&c| text.contains(c)) {
        Box::new(text.split(separator))
    } else if text.bytes().all(|byte| byte.is_ascii_digit()) {
        Box::new(text.split_inclusive(|_| true))
    } else {
        Box::new(text.split_whitespace())
    }
}

pub fn is_row(text: &str) -> bool {
    !trimmed(text).is_empty() && fields(text).all(|field| value_of(field).is_some())
}

/// Whether `text` is a row, though perhaps a damaged or an empty one.
pub fn resembles_row(text: &str) -> bool {
    let is_number =
        |field: &str| value_of(field).is_some() || unquoted(field).parse::<f32>().is_ok();
    let balance: i64 = fields(text).map(|field| if is_number(field) { 1 } else { -1 }).sum();
    !text.is_empty() && (balance > 0 || balance == 0 && fields(text).next().is_none_or(is_number))
}

pub fn read(draft: &mut Draft, lines: Lines) -> Result<(), ReadError> {
    let rows = || {
        lines
            .clone()
            .body(resembles_row)
            .filter(|line| !trimmed(line.text).is_empty() && !line.is_comment())
    };
    let spells_out_zeros =
        rows().any(|row| fields(row.text).any(|field| value_of(field) == Some(false)));
    let mut board = BoardReader::new(draft);
    let mut margin = None;
    for line in rows() {
        // Where dead cells are left empty, trimming would shift the live ones.
        let own_margin =
            line.indent + line.text.len() - line.text.trim_start_matches([',', ';']).len();
        if *margin.get_or_insert(own_margin) != own_margin && !spells_out_zeros {
            return Err(
                line.error(Fault::unexpected("0 for a dead cell, not an empty one", line.text))
            );
        }
        fields(line.text)
            .try_for_each(|field| board.cell(field))
            .and_then(|()| board.end_row())
            .map_err(|fault| line.error(fault))?;
    }
    board.finish(draft)
}
