//! Something on the board that the view can point at or follow.

use std::{borrow::Cow, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    analysis::{Emitter, Object},
    life::{Area, Cells, timeline::Snapshot},
    picture::Point,
};

/// As a census found it. The board has moved on since, so it is checked before use.
#[derive(Clone, Serialize, Deserialize)]
pub enum TrackedObject {
    Object(Object),
    Source(Arc<Emitter>),
}

impl TrackedObject {
    /// The same for all of one kind. For an object, it is the apgcode.
    pub fn kind_key(&self) -> Cow<'_, str> {
        match self {
            Self::Object(object) => object.apgcode().into(),
            Self::Source(source) => format!("{:?}", source.growth.signature).into(),
        }
    }

    /// Whether it is where it should be by now. Nothing may touch an object.
    pub fn is_on_board(&self, board: &Snapshot) -> bool {
        let edges = board.ruleset().edges;
        let now = board.generation();
        match self {
            Self::Object(object) => {
                let cells: Cells =
                    object.cells_at(now).filter_map(|at| edges.resolve(at)).collect();
                let around = cells.iter().flat_map(|cell| Area::of_cell(cell).grown(1).positions());
                board.alive_among(&around.collect()) == cells
            }
            Self::Source(source) => source
                .is_present(now, |cell| edges.resolve(cell).is_some_and(|at| board.is_alive(at))),
        }
    }

    /// Whether it is on the board, and at least partly in `area`.
    pub fn is_within(&self, area: Area, board: &Snapshot) -> bool {
        self.outline_area(board).intersection(area).is_some() && self.is_on_board(board)
    }

    /// Holds it in all its phases, on the board's own side of any seam.
    pub fn area(&self, board: &Snapshot) -> Area {
        let area = match self {
            Self::Object(object) => object.envelope_at(board.generation()),
            Self::Source(source) => source.area_at(board.generation()),
        };
        board
            .ruleset()
            .edges
            .resolve(area.centre())
            .map_or(area, |centre| area.moved(centre - area.centre()))
    }

    /// Its area, or as much of it as a young puffer has filled.
    pub fn outline_area(&self, board: &Snapshot) -> Area {
        self.while_young(board).and_then(|cells| cells.bounds()).unwrap_or(self.area(board))
    }

    /// What makes another of it.
    pub fn cells(&self, board: &Snapshot) -> Cells {
        match self {
            Self::Object(object) => object.cells_at(board.generation()).collect(),
            Self::Source(source) => self.while_young(board).unwrap_or(source.core.cells.clone()),
        }
    }

    /// The cells of a source whose exhaust has yet to build up.
    fn while_young(&self, board: &Snapshot) -> Option<Cells> {
        const SPARKS: i64 = 8;
        let Self::Source(source) = self else { return None };
        let cells = board.live_within(self.area(board).grown(SPARKS));
        (3 * cells.population() < source.core.cells.population()).then_some(cells)
    }

    /// Its area as its period began, and how many cells it has glided on from that, `between` two
    /// generations.
    pub fn area_and_drift(&self, board: &Snapshot, between: f64) -> (Area, Point) {
        let (now, area) = (board.generation(), self.area(board));
        let (cycle, phase, area) = match self {
            Self::Object(object) => (object.cycle(), object.phase_at(now), area),
            Self::Source(source) => {
                let cycle = source.growth.cycle;
                let phase = source.phase_and_offset(now).0;
                (cycle, phase, area.moved(-cycle.displacement_after(phase as i64)))
            }
        };
        let share = (phase as f64 + between) / cycle.period as f64;
        (
            area,
            Point::new(cycle.displacement.dx as f64 * share, cycle.displacement.dy as f64 * share),
        )
    }
}
