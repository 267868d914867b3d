//! Builds an m x n matrix of 0s and 1s, for the readers of lines and of brackets alike.

use super::{
    builder::DocumentBuilder,
    error::{ReadError, ReadErrorKind},
};
use crate::{
    life::{Area, CellsBuilder, Pos, Size, board::BoardError},
    text::excerpt,
};

/// Collects a matrix cell by cell, and checks that every row is as long as the first.
pub struct MatrixBuilder {
    cells: CellsBuilder,
    size: Size,
    column: u64,
    /// The bounding box of the live cells.
    bounds: Option<Area>,
}

impl MatrixBuilder {
    pub fn new(cells: CellsBuilder) -> Self {
        Self { cells, size: Size::default(), column: 0, bounds: None }
    }

    pub fn is_mid_row(&self) -> bool {
        self.column > 0
    }

    pub fn width(&self) -> u64 {
        self.size.width
    }

    /// Returns whether an outermost row or column has no live cell.
    pub fn has_dead_margin(&self) -> bool {
        self.bounds.is_none_or(|bounds| bounds.size() != self.size)
    }

    pub fn add_cell(&mut self, field: &str) -> Result<(), ReadErrorKind> {
        let at = Pos::new(self.column as i64, self.size.height as i64);
        self.column += 1;
        match parse_cell(field) {
            Some(true) => {
                self.bounds =
                    Some(self.bounds.map_or(Area::of_cell(at), |all| all.union(Area::of_cell(at))));
                Ok(self.cells.add_cell(at)?)
            }
            Some(false) => Ok(()),
            None => Err(ReadErrorKind::NotACell {
                row: self.size.height + 1,
                column: self.column,
                found: excerpt(field),
            }),
        }
    }

    pub fn add_row<'a>(
        &mut self,
        mut fields: impl Iterator<Item = &'a str>,
    ) -> Result<(), ReadErrorKind> {
        fields.try_for_each(|field| self.add_cell(field))?;
        self.end_row()
    }

    pub fn end_row(&mut self) -> Result<(), ReadErrorKind> {
        let found = std::mem::take(&mut self.column);
        self.size.height += 1;
        if self.size.height == 1 {
            self.size.width = found;
        } else if found != self.size.width {
            let row = self.size.height as usize;
            let expected = self.size.width as usize;
            return Err(BoardError::Ragged { row, found: found as usize, expected }.into());
        }
        Ok(())
    }

    pub fn finish(self, builder: &mut DocumentBuilder) -> Result<(), ReadError> {
        Ok(builder.place_matrix(self.cells.finish()?, self.size)?)
    }
}

/// Returns whether `field` is a live cell, or `None` if it is neither 0 nor 1.
pub fn parse_cell(field: &str) -> Option<bool> {
    match field {
        "0" | "1" => Some(field == "1"),
        _ => parse_number(field).filter(|&n| n == 0.0 || n == 1.0).map(|number| number == 1.0),
    }
}

pub fn is_number(field: &str) -> bool {
    parse_number(field).is_some()
}

/// Parses `1`, `"1"`, `true`, NumPy's `1.0e+00`, a spreadsheet's `1,0`, and `1u8` or `1L`.
fn parse_number(field: &str) -> Option<f64> {
    let field = field.trim_matches(['"', '\'', ' ']);
    if let Some(value) = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(field))
    {
        return Some(value as f64);
    }
    let is_suffix = |c: char| "_uilfnd".contains(c.to_ascii_lowercase());
    let (number, suffix) = field.split_at(field.find(is_suffix).unwrap_or(field.len()));
    let type_name = suffix.trim_start_matches('_').trim_end_matches(|c: char| c.is_ascii_digit());
    let is_type =
        type_name.len() <= 2 && type_name.chars().all(is_suffix) || type_name.ends_with("size");
    // "01" is two cells without their separator, and ".1" is a row of a picture. Returning NaN
    // makes them numbers but not cells, so they are reported as damage.
    let is_run_together = matches!(number.as_bytes(), [b'0', b'0'..=b'9', ..] | [b'.' | b'+', ..]);
    let number = number.replace(',', ".").parse().ok().filter(|_| is_type)?;
    Some(if is_run_together { f64::NAN } else { number })
}
