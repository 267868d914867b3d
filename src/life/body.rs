//! Cells in either engine's form, and the same operations on both.

use std::borrow::Cow;

use super::{Area, Bytes, Cells, LimitError, Offset, Orientation, Tree};

#[derive(Clone)]
pub enum Body {
    Flat(Cells),
    Tree(Tree),
}

impl Default for Body {
    fn default() -> Self {
        Self::Flat(Cells::default())
    }
}

impl From<Cells> for Body {
    fn from(cells: Cells) -> Self {
        Self::Flat(cells)
    }
}

/// A small tree is expanded.
impl From<Tree> for Body {
    fn from(tree: Tree) -> Self {
        match tree.tile_count() {
            ..=Self::SMALL => Self::Flat(tree.cells_within(Area::WORLD)),
            _ => Self::Tree(tree),
        }
    }
}

impl Body {
    /// The most tiles that are handled one by one without anyone noticing.
    pub const SMALL: u64 = 4096;

    pub fn population(&self) -> u128 {
        match self {
            Self::Flat(cells) => cells.population().into(),
            Self::Tree(tree) => tree.population(),
        }
    }

    pub fn bounds(&self) -> Option<Area> {
        match self {
            Self::Flat(cells) => cells.bounds(),
            Self::Tree(tree) => tree.bounds(),
        }
    }

    /// Saturates.
    pub fn tile_count(&self) -> u64 {
        match self {
            Self::Flat(cells) => cells.tiles().len() as u64,
            Self::Tree(tree) => tree.tile_count(),
        }
    }

    pub fn memory(&self) -> u64 {
        match self {
            Self::Flat(cells) => cells.memory(),
            Self::Tree(tree) => tree.memory(),
        }
    }

    pub fn cells(&self, limit: Bytes) -> Result<Cow<'_, Cells>, LimitError> {
        match self {
            Self::Flat(cells) => Ok(Cow::Borrowed(cells)),
            Self::Tree(tree) => tree.to_cells(limit).map(Cow::Owned),
        }
    }

    pub fn tree(&self) -> Tree {
        match self {
            Self::Flat(cells) => Tree::from_cells(cells),
            Self::Tree(tree) => tree.clone(),
        }
    }

    /// Cell by cell, so `area` must be known to hold few.
    pub fn cells_within(&self, area: Area) -> Cells {
        match self {
            Self::Flat(cells) => cells.within(area),
            Self::Tree(tree) => tree.cells_within(area),
        }
    }

    pub fn within(&self, area: Area) -> Self {
        match self {
            Self::Flat(cells) => cells.within(area).into(),
            Self::Tree(tree) => tree.within(area).into(),
        }
    }

    /// Kills `erase`, then brings `draw` to life.
    pub fn patch(&mut self, erase: &Cells, draw: &Cells) {
        match self {
            Self::Flat(cells) => {
                *cells = cells.without(erase);
                cells.add(draw);
            }
            Self::Tree(tree) => tree.patch(erase, draw),
        }
    }

    pub fn with(self, other: &Self, limit: Bytes) -> Result<Self, LimitError> {
        match (self, other) {
            (Self::Flat(mut cells), Self::Flat(other)) => {
                cells.add(other);
                Ok(cells.into())
            }
            (own, _) => own.tree().combined(&other.tree(), |a, b| a | b, limit).map(Self::from),
        }
    }

    pub fn without(&self, other: &Self, limit: Bytes) -> Result<Self, LimitError> {
        match (self, other) {
            (Self::Flat(cells), Self::Flat(other)) => Ok(cells.without(other).into()),
            _ => self.tree().combined(&other.tree(), |a, b| a & !b, limit).map(Self::from),
        }
    }

    /// Turned about cell (0, 0), and then moved.
    pub fn turned(&self, turn: Orientation, by: Offset, limit: Bytes) -> Result<Self, LimitError> {
        match self {
            Self::Flat(cells) if turn == Orientation::SAME => Ok(cells.moved(by).into()),
            Self::Flat(cells) => Ok(turn.of_cells(cells).moved(by).into()),
            Self::Tree(tree) => {
                let landing = tree.bounds().map(|bounds| turn.of_area(bounds).moved(by));
                match landing.is_none_or(|landing| Area::WORLD.encloses(landing)) {
                    true => tree.turned(turn, by, limit).map(Self::Tree),
                    false => Err(LimitError::Coordinates),
                }
            }
        }
    }
}
