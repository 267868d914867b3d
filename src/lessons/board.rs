//! Reads and writes a lesson's board, which its file draws in characters.

use serde::{Deserialize, Serialize, Serializer, ser::Error};

use crate::life::{Area, BitPlanes, CellState, Cells, Offset, Pos, Size};

/// With short rows, a small file can describe a board that is too large to draw in full.
const MAX_DRAWN_CELLS: u128 = 1 << 22;

/// The board of a puzzle or of a tour's step.
///
/// In the file, `.` is a dead cell and `O` a live one. `+` may be built on, and `*` is a `+` that
/// belongs to the stored solution. `T` marks the target, and `@` a live cell in the target.
///
/// Under WireWorld a live cell is an electron's head. `~` is a tail, `=` wire, and `#` wire in the
/// target.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct LessonBoard {
    pub bounds: Area,
    pub live: Cells,
    pub tails: Cells,
    pub wire: Cells,
    pub buildable: Cells,
    pub solution: Cells,
    pub target: Option<Area>,
}

impl LessonBoard {
    /// Returns a board on whose `zone` the player may build, wherever no cell is alive.
    pub fn new(bounds: Area, live: Cells, zone: Option<Area>, target: Option<Area>) -> Self {
        let buildable = Cells::from_iter(zone.into_iter().flat_map(Area::positions)).without(&live);
        let [tails, wire, solution] = Default::default();
        Self { bounds, live, tails, wire, buildable, solution, target }
    }

    /// Returns the board's own cells.
    pub fn planes(&self) -> BitPlanes {
        let mut planes = BitPlanes::from(self.live.clone());
        planes.overwrite_with(&BitPlanes::filled(&self.tails, CellState::TAIL));
        planes.overwrite_with(&BitPlanes::filled(&self.wire, CellState::WIRE));
        planes
    }

    /// Returns the board's own cells, whatever their states.
    pub fn occupied(&self) -> Cells {
        self.planes().occupied().into_owned()
    }

    pub fn moved(&self, by: Offset) -> Self {
        Self {
            bounds: self.bounds.moved(by),
            live: self.live.moved(by),
            tails: self.tails.moved(by),
            wire: self.wire.moved(by),
            buildable: self.buildable.moved(by),
            solution: self.solution.moved(by),
            target: self.target.map(|target| target.moved(by)),
        }
    }

    /// Returns the board as its file draws it, unless it is too large.
    pub(super) fn picture(&self) -> Option<String> {
        (self.bounds.size().cell_count() <= MAX_DRAWN_CELLS).then_some(())?;
        let mut picture = String::new();
        for cell in self.bounds.positions() {
            picture.push(self.symbol_at(cell));
            picture.extend((cell.x == self.bounds.max.x).then_some('\n'));
        }
        Some(picture)
    }

    /// Lists the board's own cells, the buildable ones and the target's corners, for a board of any size.
    pub(super) fn coordinates(&self) -> String {
        let corners = self.target.iter().flat_map(|target| target.corners()).collect();
        let lines = [&self.occupied(), &self.buildable, &corners].map(|cells: &Cells| {
            let mut cells = Vec::from_iter(cells.iter());
            cells.sort_unstable();
            String::from_iter(cells.iter().map(|Pos { x, y }| format!("{x},{y} ")))
        });
        lines.join("\n")
    }

    fn symbol_at(&self, cell: Pos) -> char {
        let is_target = self.target.is_some_and(|target| target.contains(cell));
        match (self.live.contains(cell), is_target) {
            (true, true) => '@',
            (true, false) => 'O',
            _ if self.tails.contains(cell) => '~',
            (_, true) if self.wire.contains(cell) => '#',
            _ if self.wire.contains(cell) => '=',
            _ if self.solution.contains(cell) => '*',
            _ if self.buildable.contains(cell) => '+',
            (false, true) => 'T',
            (false, false) => '.',
        }
    }
}

impl Serialize for LessonBoard {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let too_large = || S::Error::custom("the board is too large to write");
        out.serialize_str(&self.picture().ok_or_else(too_large)?)
    }
}

impl TryFrom<String> for LessonBoard {
    type Error = String;

    fn try_from(picture: String) -> Result<Self, String> {
        let rows: Vec<&str> = picture.trim().lines().map(str::trim).collect();
        if let Some(stray) =
            rows.iter().flat_map(|row| row.chars()).find(|&symbol| !".O+*T@~=#".contains(symbol))
        {
            return Err(format!(
                "the board has {stray:?}, but may only have . O + * T and @, and under WireWorld ~ = and #"
            ));
        }
        let width = rows.iter().map(|row| row.len()).max().ok_or("the board is empty")?;
        let size = Size::new(width as u64, rows.len() as u64);
        Ok(Self {
            bounds: Area::from_corner(Pos::ORIGIN, size),
            live: Cells::from_rows(&rows, "O@"),
            tails: Cells::from_rows(&rows, "~"),
            wire: Cells::from_rows(&rows, "=#"),
            buildable: Cells::from_rows(&rows, "+*"),
            solution: Cells::from_rows(&rows, "*"),
            target: Cells::from_rows(&rows, "T@#").bounds(),
        })
    }
}
