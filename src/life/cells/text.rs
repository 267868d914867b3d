//! Converts between cells and pictures of them in characters, as fonts and lessons have.

use super::Cells;
use crate::life::{Area, Pos};

impl Cells {
    /// Returns the cells that `rows` draws with any of `symbols`, beginning at the origin.
    pub(crate) fn from_rows(rows: impl IntoIterator<Item: AsRef<str>>, symbols: &str) -> Self {
        let mut cells = Vec::new();
        for (y, row) in (0..).zip(rows) {
            let drawn = (0..).zip(row.as_ref().chars()).filter(|own| symbols.contains(own.1));
            cells.extend(drawn.map(|(x, _)| Pos::new(x, y)));
        }
        Self::from_iter(cells)
    }

    /// Returns the cells of a picture in which `O` is a live cell and `/` separates rows.
    pub(crate) fn from_picture(picture: &str) -> Self {
        Self::from_rows(picture.split('/'), "O")
    }

    /// Returns the rows of `area`, with `O` for a live cell and `.` for a dead one.
    pub(crate) fn to_rows(&self, Area { min, max }: Area) -> Vec<String> {
        let symbol = |x, y| if self.contains(Pos::new(x, y)) { 'O' } else { '.' };
        (min.y..=max.y).map(|y| (min.x..=max.x).map(|x| symbol(x, y)).collect()).collect()
    }
}
