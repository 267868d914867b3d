//! Advances a pattern by many generations, on whichever engine gets there first.

mod race;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use super::{Area, Bytes, Cells, Edges, LimitError, Pattern, Ruleset, hashlife::Tree};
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
    #[error("cancelled")]
    Cancelled,
}

/// Cells in either engine's form.
#[derive(Clone)]
pub enum Body {
    Flat(Cells),
    Tree(Box<Tree>),
}

impl Body {
    /// The population and the bounding box.
    pub fn measure(&self) -> Result<(u128, Option<Area>), LimitError> {
        match self {
            Self::Flat(cells) => Ok((cells.population().into(), cells.bounds())),
            Self::Tree(tree) => {
                tree.measure().map(|measures| (measures.population, measures.bounds))
            }
        }
    }

    pub fn cells(&self, limit: Bytes) -> Result<Cow<'_, Cells>, LimitError> {
        match self {
            Self::Flat(cells) => Ok(Cow::Borrowed(cells)),
            Self::Tree(tree) => tree.to_cells(limit).map(Cow::Owned),
        }
    }

    pub fn tree(&self) -> Cow<'_, Tree> {
        match self {
            Self::Flat(cells) => Cow::Owned(Tree::from_cells(cells)),
            Self::Tree(tree) => Cow::Borrowed(tree),
        }
    }
}

/// A [`Pattern`] that may be too large to hold cell by cell.
#[derive(Clone)]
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
            body: Body::Flat(pattern.cells),
        }
    }
}

impl State {
    pub fn into_pattern(self, limit: Bytes) -> Result<Pattern, LimitError> {
        let cells = match self.body {
            Body::Flat(cells) => cells,
            Body::Tree(tree) => tree.to_cells(limit)?,
        };
        Ok(Pattern::new(cells, self.ruleset, self.generation))
    }

    pub fn advanced(
        self,
        generations: u64,
        engine: Engine,
        limit: Bytes,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let ruleset = self.ruleset;
        let generation = self.generation.checked_add(generations).ok_or(LimitError::Generations)?;
        let obstacle = if ruleset.edges != Edges::OPEN {
            Some(EngineError::Bounded)
        } else {
            ruleset.rule.alternates().then_some(EngineError::Alternating)
        };
        let engine = match (engine, obstacle) {
            (Engine::Hashlife, Some(obstacle)) => return Err(obstacle),
            (_, Some(_)) => Engine::Grid,
            (engine, None) => engine,
        };
        if generations == 0 {
            return Ok(self);
        }
        progress.set_total(generations);
        let body = race::run(self, generations, engine, limit, progress)?;
        body.measure()?;
        Ok(Self { body, ruleset, generation })
    }
}
