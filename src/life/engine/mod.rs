//! Advances a pattern by many generations, on whichever engine gets there first.

mod race;
mod strider;
#[cfg(test)]
mod tests;

pub use strider::{Stride, Strider};

use serde::{Deserialize, Serialize};

use super::{Afterlife, Body, Edges, Layers, LimitError, MemoryLimit, Pattern, Ruleset, Universe};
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
pub fn obstacle_to_hashlife(Ruleset { rule, edges }: Ruleset) -> Option<EngineError> {
    if edges != Edges::OPEN {
        return Some(EngineError::Bounded);
    }
    if rule.afterlife != Afterlife::Nothing {
        return Some(EngineError::MultiState);
    }
    rule.alternates().then_some(EngineError::Alternating)
}

/// A [`Pattern`] that may be too large to hold cell by cell.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    pub body: Body,
    pub ruleset: Ruleset,
    pub generation: u64,
}

impl From<Pattern> for State {
    fn from(pattern: Pattern) -> Self {
        Self {
            ruleset: pattern.ruleset(),
            generation: pattern.generation,
            body: Body::Flat(Layers { live: pattern.cells, marks: pattern.marks }),
        }
    }
}

impl State {
    pub fn into_pattern(self, limit: MemoryLimit) -> Result<Pattern, LimitError> {
        Ok(Pattern::new(self.body.into_layers(limit)?, self.ruleset, self.generation))
    }

    pub fn to_universe(&self, limit: MemoryLimit) -> Result<Universe, LimitError> {
        let layers = self.body.layers(limit)?;
        Universe::check_room_for(&layers, self.ruleset, limit)?;
        Ok(Universe::from_layers(&layers, self.ruleset, self.generation, limit))
    }

    /// In a form that can run within `limit`. Tiles that are too many for a grid become a tree.
    pub fn fitted(self, limit: MemoryLimit) -> Result<Self, LimitError> {
        match &self.body {
            Body::Flat(layers) => match Universe::check_room_for(layers, self.ruleset, limit) {
                Err(_) if obstacle_to_hashlife(self.ruleset).is_none() => {
                    Ok(Self { body: Body::Tree(self.body.tree_within(limit)?), ..self })
                }
                room => room.map(|()| self),
            },
            Body::Tree(tree) => limit.allows_board(tree.memory().into()).map(|()| self),
        }
    }

    /// Its live cells, under its rule's table alone.
    pub fn plain(self) -> Self {
        let ruleset = Ruleset { rule: self.ruleset.rule.plain(), ..self.ruleset };
        Self { body: self.body.under(Afterlife::Nothing), ruleset, ..self }
    }

    /// See [`Pattern::unmarked`].
    pub fn unmarked(self) -> Self {
        let Self { body, ruleset, generation } = self;
        match body {
            Body::Flat(layers) => Pattern::new(layers, ruleset, generation).unmarked().into(),
            _ => Self {
                body,
                ruleset: Ruleset { rule: ruleset.rule.unmarked(), ..ruleset },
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
        let engine = match (engine, obstacle_to_hashlife(ruleset)) {
            (Engine::Hashlife, Some(obstacle)) => return Err(obstacle),
            (_, Some(_)) => Engine::Grid,
            (engine, None) => engine,
        };
        if generations == 0 {
            return Ok(self);
        }
        progress.set_total(generations);
        let (body, advanced) = race::run(self, generations, engine, limit, progress)?;
        Ok(Self { body, ruleset, generation: generation + advanced })
    }
}
