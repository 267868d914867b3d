//! Advances a pattern by many generations, on whichever engine gets there first.

mod hashlife_run;
mod race;
#[cfg(test)]
mod tests;

pub use hashlife_run::HashLifeRun;

use serde::{Deserialize, Serialize};

use super::{
    BitPlanes, CellStore, Edges, LimitError, MemoryLimit, Pattern, RuleFamily, Ruleset, Universe,
};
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

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum EngineError {
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("HashLife needs the open plane, and this board is bounded; use --engine grid")]
    Bounded,
    #[error("HashLife cannot run a B0 rule whose background flashes; use --engine grid")]
    Alternating,
    #[error("HashLife runs two states, and this board has more; use --engine grid")]
    MultiState,
}

/// Why HashLife cannot run a board, if it cannot.
pub fn why_hashlife_cannot_run(Ruleset { rule, edges }: Ruleset) -> Option<EngineError> {
    if edges != Edges::OPEN {
        return Some(EngineError::Bounded);
    }
    if rule.family != RuleFamily::TwoState {
        return Some(EngineError::MultiState);
    }
    rule.background_alternates().then_some(EngineError::Alternating)
}

/// A [`Pattern`] that may be too large to hold cell by cell.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    pub cells: CellStore,
    pub ruleset: Ruleset,
    pub generation: u64,
}

impl From<Pattern> for State {
    fn from(pattern: Pattern) -> Self {
        Self {
            ruleset: pattern.ruleset(),
            generation: pattern.generation,
            cells: CellStore::Planes(BitPlanes { live: pattern.cells, extra: pattern.extra }),
        }
    }
}

impl State {
    pub fn into_pattern(self, limit: MemoryLimit) -> Result<Pattern, LimitError> {
        Ok(Pattern::new(self.cells.into_planes(limit)?, self.ruleset, self.generation))
    }

    /// Checks that the grid engine could hold the pattern, without building anything.
    pub fn check_fits_grid(&self, limit: MemoryLimit) -> Result<(), LimitError> {
        match &self.cells {
            CellStore::Planes(planes) => Universe::check_room_for(planes, self.ruleset, limit),
            CellStore::Tree(tree) => limit.check_tiles(tree.tile_count().into()),
        }
    }

    pub fn to_universe(&self, limit: MemoryLimit) -> Result<Universe, LimitError> {
        let layers = self.cells.to_planes(limit)?;
        Universe::check_room_for(&layers, self.ruleset, limit)?;
        Ok(Universe::from_bit_planes(&layers, self.ruleset, self.generation, limit))
    }

    /// In a form that can run within `limit`. Tiles that are too many for a grid become a tree.
    pub fn fitted_to(self, limit: MemoryLimit) -> Result<Self, LimitError> {
        match &self.cells {
            CellStore::Planes(layers) => {
                match Universe::check_room_for(layers, self.ruleset, limit) {
                    Err(_) if why_hashlife_cannot_run(self.ruleset).is_none() => Ok(Self {
                        cells: CellStore::Tree(self.cells.to_tree_within(limit)?),
                        ..self
                    }),
                    room => room.map(|()| self),
                }
            }
            CellStore::Tree(tree) => limit.check_board(tree.memory().into()).map(|()| self),
        }
    }

    /// Its live cells, under its rule's table alone.
    pub fn two_state(self) -> Self {
        let ruleset = Ruleset { rule: self.ruleset.rule.two_state(), ..self.ruleset };
        Self { cells: self.cells.restricted_to(RuleFamily::TwoState), ruleset, ..self }
    }

    /// See [`Pattern::unmarked`].
    pub fn without_marks(self) -> Self {
        let Self { cells: body, ruleset, generation } = self;
        match body {
            CellStore::Planes(layers) => {
                Pattern::new(layers, ruleset, generation).without_marks().into()
            }
            _ => Self {
                cells: body,
                ruleset: Ruleset { rule: ruleset.rule.without_history(), ..ruleset },
                generation,
            },
        }
    }

    /// If `progress` is told to stop, this is the furthest generation that was reached by then.
    pub fn advanced(
        self,
        generations: u64,
        engine: Engine,
        limit: MemoryLimit,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let Self { ruleset, generation, .. } = self;
        generation.checked_add(generations).ok_or(LimitError::Generations)?;
        let engine = match (engine, why_hashlife_cannot_run(ruleset)) {
            (Engine::Hashlife, Some(obstacle)) => return Err(obstacle),
            (_, Some(_)) => Engine::Grid,
            (engine, None) => engine,
        };
        if generations == 0 {
            return Ok(self);
        }
        progress.set_total(generations);
        let (body, advanced) = race::run(self, generations, engine, limit, progress)?;
        Ok(Self { cells: body, ruleset, generation: generation + advanced })
    }
}
