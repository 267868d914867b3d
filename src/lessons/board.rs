//! Parses a lesson's board, which its file draws in characters.

use serde::Deserialize;

use crate::life::{Area, Cells, Pos, Size};

/// The board of a puzzle or of a tour's step.
///
/// In the file, `.` is a dead cell and `O` a live one. `+` may be built on, and `*` is a `+` that
/// belongs to the stored solution. `T` marks the target, and `@` a live cell in the target.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct LessonBoard {
    pub bounds: Area,
    pub live: Cells,
    pub buildable: Cells,
    pub solution: Cells,
    pub target: Option<Area>,
}

impl TryFrom<String> for LessonBoard {
    type Error = String;

    fn try_from(picture: String) -> Result<Self, String> {
        let rows: Vec<&str> = picture.trim().lines().map(str::trim).collect();
        if let Some(stray) =
            rows.iter().flat_map(|row| row.chars()).find(|&symbol| !".O+*T@".contains(symbol))
        {
            return Err(format!("the board has {stray:?}, but may only have . O + * T and @"));
        }
        let width = rows.iter().map(|row| row.len()).max().ok_or("the board is empty")?;
        Ok(Self {
            bounds: Area::from_corner(Pos::ORIGIN, Size::new(width as u64, rows.len() as u64)),
            live: cells_drawn_as(&rows, "O@"),
            buildable: cells_drawn_as(&rows, "+*"),
            solution: cells_drawn_as(&rows, "*"),
            target: cells_drawn_as(&rows, "T@").bounds(),
        })
    }
}

/// Returns the cells that `rows` draws with any of `symbols`.
fn cells_drawn_as(rows: &[&str], symbols: &str) -> Cells {
    let cells = (0..).zip(rows).flat_map(|(y, row)| {
        (0..).zip(row.chars()).map(move |(x, symbol)| (Pos::new(x, y), symbol))
    });
    cells.filter(|&(_, symbol)| symbols.contains(symbol)).map(|(cell, _)| cell).collect()
}
