//! The ways in which a selection's cells are moved.

use serde::{Deserialize, Serialize};

use crate::{
    life::{
        Area, CellStore, MemoryLimit, Offset, Orientation,
        engine::{Engine, EngineError, State},
        timeline::Snapshot,
    },
    progress::Progress,
};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Motion {
    Shift(Offset),
    /// A shift that is undone together with the nudges just before it.
    Nudge(Offset),
    Turn(Orientation),
    /// By one generation, as if nothing else were on the board.
    Advance,
}

impl Motion {
    pub fn of_area(self, area: Area) -> Area {
        match self {
            Self::Shift(by) | Self::Nudge(by) => area.moved(by),
            Self::Advance => area,
            Self::Turn(turn) => turn.apply_in_place(area),
        }
    }

    /// Where the selection is once it has moved from `frame`, and its cells lie in `cells`.
    pub(super) fn frame_after(self, frame: Area, cells: Option<Area>) -> Area {
        match (self, cells) {
            // A rectangle of hexagons would grow with each turn. This one keeps its middle.
            (Self::Turn(turn), Some(Area { min, max })) if !turn.keeps_rectangles() => {
                let opposite = |cell| frame.centre() + (frame.centre() - cell);
                Area::spanning(min, opposite(min)).union(Area::spanning(max, opposite(max)))
            }
            _ => cells.into_iter().fold(self.of_area(frame), Area::union),
        }
    }

    /// `cells` as they lie once `frame` has moved.
    pub(super) fn of_cells(
        self,
        frame: Area,
        cells: &CellStore,
        board: &Snapshot,
        limit: MemoryLimit,
    ) -> Result<CellStore, EngineError> {
        let turn = match self {
            Self::Turn(turn) => turn,
            Self::Shift(_) | Self::Nudge(_) => Orientation::IDENTITY,
            Self::Advance => {
                let alone = State {
                    cells: cells.clone(),
                    ruleset: board.ruleset(),
                    generation: board.generation(),
                };
                return Ok(alone
                    .advanced(1, Engine::Auto, limit, &Progress::default())?
                    .cells
                    .within(Area::WORLD));
            }
        };
        Ok(cells.turned(turn, self.of_area(frame).min - turn.apply_to_area(frame).min, limit)?)
    }
}

/// Remembered from one move to the next, so that passing over other cells does not pick them up.
#[derive(Clone, Serialize, Deserialize)]
pub struct LiftedCells {
    pub cells: CellStore,
    pub beneath: CellStore,
}
