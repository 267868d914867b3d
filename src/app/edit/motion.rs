//! The ways in which a selection's cells are moved.

use serde::{Deserialize, Serialize};

use crate::{
    life::{
        Area, CellStore, LimitError, MemoryLimit, Offset, Orientation, Pattern, engine::Engine,
        timeline::Snapshot,
    },
    progress::Progress,
};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Motion {
    Shift(Offset),
    /// A shift by an arrow key, which is undone together with the nudges just before it.
    Nudge(Offset),
    /// A rotation or a reflection.
    Turn(Orientation),
    /// The cells advance by one generation, as if nothing else were on the board.
    Advance,
}

impl Motion {
    pub(super) fn is_nudge(self) -> bool {
        matches!(self, Self::Nudge(_))
    }

    /// Whether this is a turn of hexagons, after which a rectangle is no longer a rectangle.
    pub(super) fn turns_hexagons(self) -> bool {
        matches!(self, Self::Turn(turn) if !turn.keeps_rectangles())
    }

    pub fn apply_to_area(self, area: Area) -> Area {
        match self {
            Self::Shift(by) | Self::Nudge(by) => area.moved(by),
            Self::Advance => area,
            Self::Turn(turn) => turn.apply_in_place(area),
        }
    }

    /// Returns where a selection is once it has moved `from` an area, and its cells lie in `bounds`.
    pub(super) fn selection_after(self, from: Area, bounds: Option<Area>) -> Area {
        match bounds {
            // The area around turned hexagons would grow with each turn. This one keeps its middle.
            Some(Area { min, max }) if self.turns_hexagons() => {
                let opposite = |cell| from.centre() + (from.centre() - cell);
                Area::spanning(min, opposite(min)).union(Area::spanning(max, opposite(max)))
            }
            Some(bounds) => self.apply_to_area(from).union(bounds),
            None => self.apply_to_area(from),
        }
    }

    /// Returns `cells` as they lie once the `selection` that holds them has moved.
    pub(super) fn apply_to_cells(
        self,
        selection: Area,
        cells: &CellStore,
        board: &Snapshot,
        limit: MemoryLimit,
    ) -> Result<CellStore, LimitError> {
        let turn = match self {
            Self::Turn(turn) => turn,
            Self::Shift(_) | Self::Nudge(_) => Orientation::IDENTITY,
            Self::Advance => {
                let alone = Pattern::new(cells.clone(), board.ruleset(), board.generation());
                let next = alone.advanced(1, Engine::Auto, limit, &Progress::default())?;
                return Ok(next.cells.within(Area::WORLD));
            }
        };
        let shift = self.apply_to_area(selection).min - turn.apply_to_area(selection).min;
        cells.transformed(turn, shift, limit)
    }
}

/// A selection's cells, remembered from one move to the next so that passing over other cells does
/// not pick those up.
#[derive(Clone, Serialize, Deserialize)]
pub struct LiftedCells {
    pub cells: CellStore,
    /// The board's own cells that `cells` now cover.
    pub beneath: CellStore,
}
