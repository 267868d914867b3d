//! Cells that follow the pointer. They are turned only when placed, so any size handles alike.

use std::sync::Arc;

use crate::life::{Area, Body, Bytes, Cells, LimitError, Offset, Orientation, Pos};

#[derive(Clone)]
pub struct Stamp {
    pub cells: Arc<Body>,
    pub bounds: Area,
    pub turn: Orientation,
}

impl Stamp {
    pub fn new(cells: impl Into<Body>) -> Option<Self> {
        let cells = cells.into();
        Some(Self { bounds: cells.bounds()?, cells: Arc::new(cells), turn: Orientation::SAME })
    }

    pub fn is_of(&self, cells: &Cells) -> bool {
        matches!(&*self.cells, Body::Flat(own) if own == cells)
    }

    /// Where a part of the stamp lands when its middle is held `at` a cell.
    pub fn landing(&self, part: Area, at: Pos) -> Area {
        self.turn.of_area(part).moved(self.way_to(at))
    }

    pub fn placed(&self, at: Pos, limit: Bytes) -> Result<Body, LimitError> {
        self.cells.turned(self.turn, self.way_to(at), limit)
    }

    fn way_to(&self, at: Pos) -> Offset {
        at - self.turn.of_area(Area::of(self.bounds.centre())).min
    }
}
