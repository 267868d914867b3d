//! A lesson's board, drawn in characters.

use serde::Deserialize;

use crate::life::{Area, Cells, Pos, Size};

/// `.` is empty and `O` alive. `+` may be built on, and `*` is such a cell in the stored solution.
/// `T` marks the target, and `@` a live cell in it.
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
            rows.iter().flat_map(|row| row.chars()).find(|&mark| !".O+*T@".contains(mark))
        {
            return Err(format!("the board has {stray:?}, but may only have . O + * T and @"));
        }
        let marked = |marks: &str| -> Cells {
            let cells = (0..).zip(&rows).flat_map(|(y, row)| {
                (0..).zip(row.chars()).map(move |(x, mark)| (Pos::new(x, y), mark))
            });
            cells.filter(|cell| marks.contains(cell.1)).map(|cell| cell.0).collect()
        };
        let width = rows.iter().map(|row| row.len()).max().ok_or("the board is empty")?;
        Ok(Self {
            bounds: Area::from_corner(Pos::ORIGIN, Size::new(width as u64, rows.len() as u64)),
            live: marked("O@"),
            buildable: marked("+*"),
            solution: marked("*"),
            target: marked("T@").bounds(),
        })
    }
}
