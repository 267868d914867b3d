//! Cells that follow the pointer. They are turned only when placed, so any size handles alike.

use std::sync::Arc;

use crate::life::{Area, Cells, Offset, Orientation, Pos};

#[derive(Clone)]
pub struct Stamp {
    pub cells: Arc<Cells>,
    pub bounds: Area,
    pub turn: Orientation,
}

impl Stamp {
    pub fn new(cells: Cells) -> Option<Self> {
        Some(Self { bounds: cells.bounds()?, cells: Arc::new(cells), turn: Orientation::SAME })
    }

    /// Where a part of the stamp lands when its middle is held `at` a cell.
    pub fn landing(&self, part: Area, at: Pos) -> Area {
        self.turn.of_area(part).moved(self.way_to(at))
    }

    pub fn placed(&self, at: Pos) -> Cells {
        self.turn.of_cells(&self.cells).moved(self.way_to(at))
    }

    fn way_to(&self, at: Pos) -> Offset {
        at - self.turn.of_area(Area::of(self.bounds.centre())).min
    }
}
