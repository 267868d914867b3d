//! An object that the view can point at or follow.

use bevy::prelude::*;

use crate::{
    analysis::Object,
    life::{Area, Cells, history::Snapshot},
    picture::Point,
};

/// An object as a census found it. The board has moved on since, so it is checked before use.
#[derive(Clone, Deref)]
pub struct Sighting(pub Object);

impl Sighting {
    /// Whether the object is where it should be by now, with nothing touching it.
    pub fn is_on(&self, board: &Snapshot) -> bool {
        let cells = self.cells(board);
        let around = cells.iter().flat_map(|cell| Area::of(cell).grown(1).positions());
        board.alive_among(&around.collect()) == cells
    }

    /// Whether it is on the board, and at least partly in `area`.
    pub fn is_in(&self, area: Area, board: &Snapshot) -> bool {
        self.area(board).intersection(area).is_some() && self.is_on(board)
    }

    fn cells(&self, board: &Snapshot) -> Cells {
        self.cells_at(board.generation())
            .filter_map(|cell| board.ruleset().edges.resolve(cell))
            .collect()
    }

    /// Holds the object in all its phases, on the board's own side of any seam.
    pub fn area(&self, board: &Snapshot) -> Area {
        let area = self.envelope_at(board.generation());
        board
            .ruleset()
            .edges
            .resolve(area.centre())
            .map_or(area, |centre| area.moved(centre - area.centre()))
    }

    /// Its area, and how many cells it has glided on from that, `between` two generations.
    pub fn glide_path(&self, board: &Snapshot, between: f64) -> (Area, Point) {
        let cycle = self.cycle();
        let share = (self.phase_at(board.generation()) as f64 + between) / cycle.period as f64;
        (self.area(board), Point::new(cycle.shift.dx as f64 * share, cycle.shift.dy as f64 * share))
    }
}
