//! The ways in which a selection's cells are moved.

use serde::{Deserialize, Serialize};

use super::ageing::{AgeingError, cells_at_age};
use crate::{
    life::{Area, CellStore, MemoryLimit, Offset, Orientation, Pattern, Pos, timeline::Snapshot},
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
    /// The cells go back by one generation.
    Rewind,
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
            Self::Advance | Self::Rewind => area,
            Self::Turn(turn) => turn.apply_in_place(area),
        }
    }

    /// Returns where a cell of the `selection` goes.
    pub(super) fn apply_to_cell(self, cell: Pos, selection: Area) -> Pos {
        let (turn, shift) = self.turn_and_shift(selection);
        turn.apply_to_cell(cell) + shift
    }

    fn turn_and_shift(self, selection: Area) -> (Orientation, Offset) {
        let turn = if let Self::Turn(turn) = self { turn } else { Orientation::IDENTITY };
        (turn, self.apply_to_area(selection).min - turn.apply_to_area(selection).min)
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
}

/// A selection's cells, remembered from one move to the next so that passing over other cells does
/// not pick those up.
#[derive(Clone, Serialize, Deserialize)]
pub struct LiftedCells {
    pub cells: CellStore,
    /// The board's own cells that `cells` now cover.
    pub beneath: CellStore,
    /// The generations by which the cells have been advanced since they were lifted.
    pub age: i64,
    /// The cells at age 0, once they have had another age.
    original: Option<CellStore>,
}

impl LiftedCells {
    pub(super) fn new(cells: CellStore) -> Self {
        Self { cells, beneath: CellStore::default(), age: 0, original: None }
    }

    /// Returns these cells once the `selection` that holds them has moved, with nothing beneath.
    pub(super) fn moved(
        &self,
        motion: Motion,
        selection: Area,
        board: &Snapshot,
        limit: MemoryLimit,
    ) -> Result<Self, AgeingError> {
        let original = self.original.as_ref().unwrap_or(&self.cells);
        let aged = |from: &CellStore, from_age: i64, age: i64| {
            // Only the parity matters, under a rule whose background flashes.
            let generation = board.generation().wrapping_add_signed(from_age) % 2;
            let start = Pattern::new(from.clone(), board.ruleset(), generation);
            let cells = cells_at_age(start, age - from_age, limit, &Progress::default())?;
            Ok(Self { age, original: Some(original.clone()), ..Self::new(cells) })
        };
        let (turn, shift) = match motion {
            Motion::Advance => return aged(&self.cells, self.age, self.age + 1),
            Motion::Rewind => return aged(original, 0, self.age - 1),
            _ => motion.turn_and_shift(selection),
        };
        let transformed = |cells: &CellStore| cells.transformed(turn, shift, limit);
        let original = self.original.as_ref().map(transformed).transpose()?;
        Ok(Self { age: self.age, original, ..Self::new(transformed(&self.cells)?) })
    }
}
