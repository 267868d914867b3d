//! Advances a pattern by many generations, on either engine or on whichever gets there first.

mod hashlife_run;
mod race;
#[cfg(test)]
mod tests;

pub use hashlife_run::HashLifeRun;

use super::{CellStore, Edges, LimitError, MemoryLimit, Pattern, Ruleset, Universe};
use crate::progress::Progress;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Engine {
    /// Whichever suits the pattern and the distance
    #[default]
    Auto,
    /// Bit-packed tiles, one generation at a time
    Grid,
    /// A quadtree that skips ahead; for the open plane
    Hashlife,
}

/// Why HashLife cannot run a board.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum HashLifeUnsuited {
    #[error("HashLife needs the open plane, and this board is bounded; use --engine grid")]
    Bounded,
    #[error("HashLife cannot run a B0 rule whose background flashes; use --engine grid")]
    Alternating,
    #[error("HashLife cannot run Larger than Life; use --engine grid")]
    Wide,
}

pub fn why_hashlife_cannot_run(Ruleset { rule, edges }: Ruleset) -> Option<HashLifeUnsuited> {
    if edges != Edges::OPEN {
        return Some(HashLifeUnsuited::Bounded);
    }
    if rule.range() > 1 {
        return Some(HashLifeUnsuited::Wide);
    }
    rule.background_alternates().then_some(HashLifeUnsuited::Alternating)
}

impl Pattern {
    /// Advances the pattern by `generations`, on whichever of the grid engine and HashLife gets
    /// there first, within 2 GiB of memory. After an error the pattern is unchanged.
    pub fn advance(&mut self, generations: u64) -> Result<(), LimitError> {
        let progress = Progress::default();
        *self =
            self.clone().advanced(generations, Engine::Auto, MemoryLimit::DEFAULT, &progress)?;
        Ok(())
    }

    /// Returns the pattern `generations` later, or as far as it has come when `progress` says to
    /// finish early. A board that HashLife cannot run goes on the grid, whatever `engine` says.
    pub(crate) fn advanced(
        self,
        generations: u64,
        engine: Engine,
        limit: MemoryLimit,
        progress: &Progress,
    ) -> Result<Self, LimitError> {
        let ruleset = self.ruleset();
        let first_generation = self.generation;
        first_generation.checked_add(generations).ok_or(LimitError::Generations)?;
        if generations == 0 {
            return Ok(self);
        }
        let engine = if why_hashlife_cannot_run(ruleset).is_some() { Engine::Grid } else { engine };
        progress.set_total(generations);
        let (cells, advanced) = race::run(self, generations, engine, limit, progress)?;
        Ok(Self::new(cells, ruleset, first_generation + advanced))
    }

    /// Checks that the grid engine could hold the pattern, without building anything.
    pub(crate) fn check_fits_universe(&self, limit: MemoryLimit) -> Result<(), LimitError> {
        match &self.cells {
            CellStore::Planes(planes) => Universe::check_room_for(planes, self.ruleset(), limit),
            CellStore::Tree(tree) => limit.check_tiles(tree.tile_count().into()),
        }
    }

    /// Puts the pattern on the grid engine, if it fits in `limit`.
    pub(crate) fn to_universe(&self, limit: MemoryLimit) -> Result<Universe, LimitError> {
        let planes = self.cells.to_planes(limit)?;
        Universe::check_room_for(&planes, self.ruleset(), limit)?;
        Ok(Universe::from_bit_planes(&planes, self.ruleset(), self.generation, limit))
    }

    /// Returns the pattern in a form that can run within `limit`. If its tiles are too many for the
    /// grid engine, it becomes a tree.
    pub(crate) fn fitted_to(self, limit: MemoryLimit) -> Result<Self, LimitError> {
        if let CellStore::Tree(tree) = &self.cells {
            return limit.check_board(tree.memory().into()).map(|()| self);
        }
        match self.check_fits_universe(limit) {
            Ok(()) => Ok(self),
            Err(error) if why_hashlife_cannot_run(self.ruleset()).is_some() => Err(error),
            Err(_) => Ok(self.with_cells(CellStore::Tree(self.cells.to_tree_within(limit)?))),
        }
    }
}
