//! An object or emitter on the board, which the view can label or follow.

use std::{borrow::Cow, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    analysis::{Emitter, Object},
    library::label_of,
    life::{Area, Cells, timeline::Snapshot},
    picture::Point,
};

/// An object or emitter as a census found it.
///
/// The board may have changed since the census, so check [`Self::is_on_board`] before use.
#[derive(Clone, Serialize, Deserialize)]
pub enum TrackedObject {
    Object(Object),
    /// A gun, puffer or rake.
    Emitter(Arc<Emitter>),
}

impl TrackedObject {
    /// Returns a key that all objects of one kind share. For an [`Object`], it is the apgcode.
    pub fn kind_key(&self) -> Cow<'_, str> {
        match self {
            Self::Object(object) => object.apgcode().into(),
            Self::Emitter(emitter) => format!("{:?}", emitter.growth.signature).into(),
        }
    }

    /// Returns a name such as `Glider`, or a label such as `p52` for an object that has none.
    pub fn label(&self) -> String {
        match self {
            Self::Object(object) => label_of(object, object.rule()),
            Self::Emitter(emitter) => emitter.label.clone(),
        }
    }

    pub fn moves(&self) -> bool {
        match self {
            Self::Object(object) => object.cycle().moves(),
            Self::Emitter(emitter) => emitter.growth.cycle.moves(),
        }
    }

    /// Returns whether the object is where it should be in the board's generation. An [`Object`]
    /// must also have no other live cell next to it.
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
            Self::Emitter(emitter) => emitter
                .is_present(now, |cell| edges.resolve(cell).is_some_and(|at| board.is_alive(at))),
        }
    }

    /// Returns whether the object is on the board, and at least partly in `area`.
    pub fn is_within(&self, area: Area, board: &Snapshot) -> bool {
        self.outline_area(board).intersection(area).is_some() && self.is_on_board(board)
    }

    /// Returns the area that holds the object in all its phases, wrapped across any seam.
    pub fn area(&self, board: &Snapshot) -> Area {
        let area = match self {
            Self::Object(object) => object.envelope_at(board.generation()),
            Self::Emitter(emitter) => emitter.area_at(board.generation()),
        };
        board
            .ruleset()
            .edges
            .resolve(area.centre())
            .map_or(area, |centre| area.moved(centre - area.centre()))
    }

    /// Returns the area to outline: the object's area, or the part that a young puffer has filled.
    pub fn outline_area(&self, board: &Snapshot) -> Area {
        self.young_emitter_cells(board).and_then(|cells| cells.bounds()).unwrap_or(self.area(board))
    }

    /// Returns the cells that a copy or a stamp of the object needs.
    pub fn cells(&self, board: &Snapshot) -> Cells {
        match self {
            Self::Object(object) => object.cells_at(board.generation()).collect(),
            Self::Emitter(emitter) => {
                self.young_emitter_cells(board).unwrap_or(emitter.core.live().into_owned())
            }
        }
    }

    /// Returns an emitter's live cells if its exhaust has yet to build up.
    fn young_emitter_cells(&self, board: &Snapshot) -> Option<Cells> {
        const SPARK_MARGIN: i64 = 8;
        let Self::Emitter(emitter) = self else { return None };
        let cells = board.live_within(self.area(board).grown(SPARK_MARGIN));
        (3 * cells.population() < emitter.core.live().population()).then_some(cells)
    }

    /// Returns the object's area at the start of its period, and how many cells it has moved since,
    /// as if it moved at a steady speed.
    ///
    /// `generation_fraction` is how much of the time until the next generation has passed.
    pub fn area_and_drift(&self, board: &Snapshot, generation_fraction: f64) -> (Area, Point) {
        let now = board.generation();
        let area = self.area(board);
        let (cycle, phase, area) = match self {
            Self::Object(object) => (object.cycle(), object.phase_at(now), area),
            Self::Emitter(emitter) => {
                let cycle = emitter.growth.cycle;
                let phase = emitter.phase_and_offset(now).0;
                (cycle, phase, area.moved(-cycle.displacement_after(phase as i64)))
            }
        };
        let period_fraction = (phase as f64 + generation_fraction) / cycle.period as f64;
        (
            area,
            Point::new(
                cycle.displacement.dx as f64 * period_fraction,
                cycle.displacement.dy as f64 * period_fraction,
            ),
        )
    }
}
