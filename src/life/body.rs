//! Cells in either engine's form, and the same operations on both.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Afterlife, Area, Cells, Layers, LimitError, MemoryLimit, Offset, Orientation, Tree};

#[derive(Clone, Serialize, Deserialize)]
pub enum Body {
    Flat(Layers),
    /// Only live cells.
    Tree(Tree),
}

impl Default for Body {
    fn default() -> Self {
        Self::Flat(Layers::default())
    }
}

impl From<Cells> for Body {
    fn from(cells: Cells) -> Self {
        Self::Flat(cells.into())
    }
}

impl From<Layers> for Body {
    fn from(layers: Layers) -> Self {
        Self::Flat(layers)
    }
}

/// A small tree is expanded.
impl From<Tree> for Body {
    fn from(tree: Tree) -> Self {
        match tree.tile_count() {
            ..=Self::SMALL => tree.cells_within(Area::WORLD).into(),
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
            Self::Flat(cells) => cells.tile_count(),
            Self::Tree(tree) => tree.tile_count(),
        }
    }

    pub fn memory(&self) -> u64 {
        match self {
            Self::Flat(cells) => cells.memory(),
            Self::Tree(tree) => tree.memory(),
        }
    }

    pub fn has_marks(&self) -> bool {
        matches!(self, Self::Flat(layers) if !layers.marks.is_empty())
    }

    /// Whether any cell has that bit of an [`Ink`](super::Ink), other than the live one.
    pub fn has_plane(&self, plane: usize) -> bool {
        matches!(self, Self::Flat(layers) if !layers.marks.plane(plane).is_empty())
    }

    pub fn layers(&self, limit: MemoryLimit) -> Result<Cow<'_, Layers>, LimitError> {
        match self {
            Self::Flat(cells) => Ok(Cow::Borrowed(cells)),
            Self::Tree(tree) => Ok(Cow::Owned(tree.to_cells(limit)?.into())),
        }
    }

    /// Of the cells in any state.
    pub fn tree(&self) -> Tree {
        match self {
            Self::Flat(cells) => Tree::from_cells(&cells.occupied()),
            Self::Tree(tree) => tree.clone(),
        }
    }

    /// The same within a limit.
    pub fn tree_within(&self, limit: MemoryLimit) -> Result<Tree, LimitError> {
        match self {
            Self::Flat(cells) => Tree::from_cells_within(&cells.occupied(), limit),
            Self::Tree(tree) => Ok(tree.clone()),
        }
    }

    /// The live ones, cell by cell, so `area` must be known to hold few.
    pub fn cells_within(&self, area: Area) -> Cells {
        match self {
            Self::Flat(cells) => cells.live.within(area),
            Self::Tree(tree) => tree.cells_within(area),
        }
    }

    pub fn within(&self, area: Area) -> Self {
        match self {
            Self::Flat(cells) => cells.within(area).into(),
            Self::Tree(tree) => tree.within(area).into(),
        }
    }

    /// See [`Layers::under`].
    pub fn under(self, afterlife: Afterlife) -> Self {
        match self {
            Self::Flat(layers) => layers.under(afterlife).into(),
            tree => tree,
        }
    }

    /// The same in place. Returns whether any state was lost.
    pub fn keep_to(&mut self, afterlife: Afterlife) -> bool {
        let Self::Flat(Layers { marks, .. }) = self else { return false };
        let before = std::mem::replace(marks, marks.under(afterlife));
        before != *marks
    }

    /// Empties `erase`, then lays `draw` over what is left. A tree takes only live cells.
    pub fn patch(&mut self, erase: &Cells, draw: &Layers) {
        match self {
            Self::Flat(cells) => {
                *cells = cells.without(erase);
                cells.cover_with(draw);
            }
            Self::Tree(tree) => tree.patch(erase, &draw.live),
        }
    }

    pub fn with(self, other: &Self, limit: MemoryLimit) -> Result<Self, LimitError> {
        if self.needs_a_tree_with(other) {
            return self.tree().combined(&other.tree(), |a, b| a | b, limit).map(Self::from);
        }
        let mut layers = self.into_layers(limit)?;
        layers.cover_with(&*other.layers(limit)?);
        Ok(layers.into())
    }

    pub fn without(&self, other: &Self, limit: MemoryLimit) -> Result<Self, LimitError> {
        if self.needs_a_tree_with(other) {
            return self.tree().combined(&other.tree(), |a, b| a & !b, limit).map(Self::from);
        }
        Ok(self.layers(limit)?.without(&other.layers(limit)?.occupied()).into())
    }

    fn needs_a_tree_with(&self, other: &Self) -> bool {
        let both = [self, other];
        both.iter().any(|body| matches!(body, Self::Tree(_)))
            && !both.into_iter().any(Self::has_marks)
    }

    pub fn into_layers(self, limit: MemoryLimit) -> Result<Layers, LimitError> {
        match self {
            Self::Flat(layers) => Ok(layers),
            Self::Tree(tree) => Ok(tree.to_cells(limit)?.into()),
        }
    }

    /// Turned about cell (0, 0), and then moved.
    pub fn turned(
        &self,
        turn: Orientation,
        by: Offset,
        limit: MemoryLimit,
    ) -> Result<Self, LimitError> {
        match self {
            Self::Flat(cells) if turn == Orientation::SAME => Ok(cells.moved(by).into()),
            Self::Tree(tree) if turn.is_square() => {
                let landing = tree.bounds().map(|bounds| turn.of_area(bounds).moved(by));
                match landing.is_none_or(|landing| Area::WORLD.encloses(landing)) {
                    true => tree.turned(turn, by, limit).map(Self::Tree),
                    false => Err(LimitError::Coordinates),
                }
            }
            _ => Ok(self.layers(limit)?.map(|plane| turn.of_cells(plane).moved(by)).into()),
        }
    }
}
