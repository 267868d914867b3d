//! Cells in either engine's form, and the same operations on both.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{
    Area, BitPlanes, Cells, LimitError, MemoryLimit, Offset, Orientation, RuleFamily, Tree,
};

#[derive(Clone, Serialize, Deserialize)]
pub enum CellStore {
    Planes(BitPlanes),
    /// Only live cells.
    Tree(Tree),
}

impl Default for CellStore {
    fn default() -> Self {
        Self::Planes(BitPlanes::default())
    }
}

impl From<Cells> for CellStore {
    fn from(cells: Cells) -> Self {
        Self::Planes(cells.into())
    }
}

impl From<BitPlanes> for CellStore {
    fn from(layers: BitPlanes) -> Self {
        Self::Planes(layers)
    }
}

/// A small tree is expanded.
impl From<Tree> for CellStore {
    fn from(tree: Tree) -> Self {
        match tree.tile_count() {
            ..=Self::FEW_TILES => tree.cells_within(Area::WORLD).into(),
            _ => Self::Tree(tree),
        }
    }
}

impl CellStore {
    /// The most tiles that are handled one by one without anyone noticing.
    pub const FEW_TILES: u64 = 4096;

    pub fn population(&self) -> u128 {
        match self {
            Self::Planes(cells) => cells.population().into(),
            Self::Tree(tree) => tree.population(),
        }
    }

    pub fn bounds(&self) -> Option<Area> {
        match self {
            Self::Planes(cells) => cells.bounds(),
            Self::Tree(tree) => tree.bounds(),
        }
    }

    /// Saturates.
    pub fn tile_count(&self) -> u64 {
        match self {
            Self::Planes(cells) => cells.tile_count(),
            Self::Tree(tree) => tree.tile_count(),
        }
    }

    pub fn memory(&self) -> u64 {
        match self {
            Self::Planes(cells) => cells.memory(),
            Self::Tree(tree) => tree.memory(),
        }
    }

    pub fn has_extra_planes(&self) -> bool {
        matches!(self, Self::Planes(layers) if !layers.extra.is_empty())
    }

    /// Whether any cell has that bit of an [`CellState`](super::CellState), other than the live one.
    pub fn has_plane(&self, plane: usize) -> bool {
        matches!(self, Self::Planes(layers) if !layers.extra.plane(plane).is_empty())
    }

    pub fn to_planes(&self, limit: MemoryLimit) -> Result<Cow<'_, BitPlanes>, LimitError> {
        match self {
            Self::Planes(cells) => Ok(Cow::Borrowed(cells)),
            Self::Tree(tree) => Ok(Cow::Owned(tree.to_cells(limit)?.into())),
        }
    }

    /// Of the cells in any state.
    pub fn to_tree(&self) -> Tree {
        match self {
            Self::Planes(cells) => Tree::from_cells(&cells.occupied()),
            Self::Tree(tree) => tree.clone(),
        }
    }

    /// The same within a limit.
    pub fn to_tree_within(&self, limit: MemoryLimit) -> Result<Tree, LimitError> {
        match self {
            Self::Planes(cells) => Tree::try_from_cells(&cells.occupied(), limit),
            Self::Tree(tree) => Ok(tree.clone()),
        }
    }

    /// The live ones, cell by cell, so `area` must be known to hold few.
    pub fn live_within(&self, area: Area) -> Cells {
        match self {
            Self::Planes(cells) => cells.live.within(area),
            Self::Tree(tree) => tree.cells_within(area),
        }
    }

    pub fn within(&self, area: Area) -> Self {
        match self {
            Self::Planes(cells) => cells.within(area).into(),
            Self::Tree(tree) => tree.within(area).into(),
        }
    }

    /// See [`BitPlanes::under`].
    pub fn restricted_to(self, afterlife: RuleFamily) -> Self {
        match self {
            Self::Planes(layers) => layers.restricted_to(afterlife).into(),
            tree => tree,
        }
    }

    /// The same in place. Returns whether any state was lost.
    pub fn restrict_to(&mut self, afterlife: RuleFamily) -> bool {
        let Self::Planes(BitPlanes { extra: marks, .. }) = self else { return false };
        let before = std::mem::replace(marks, marks.restricted_to(afterlife));
        before != *marks
    }

    /// Empties `erase`, then lays `draw` over what is left. A tree takes only live cells.
    pub fn patch(&mut self, erase: &Cells, draw: &BitPlanes) {
        match self {
            Self::Planes(cells) => {
                *cells = cells.without(erase);
                cells.overwrite_with(draw);
            }
            Self::Tree(tree) => tree.patch(erase, &draw.live),
        }
    }

    pub fn covered_with(self, other: &Self, limit: MemoryLimit) -> Result<Self, LimitError> {
        if self.needs_a_tree_with(other) {
            return self.to_tree().combined(&other.to_tree(), |a, b| a | b, limit).map(Self::from);
        }
        let mut layers = self.into_planes(limit)?;
        layers.overwrite_with(&*other.to_planes(limit)?);
        Ok(layers.into())
    }

    pub fn without(&self, other: &Self, limit: MemoryLimit) -> Result<Self, LimitError> {
        if self.needs_a_tree_with(other) {
            return self.to_tree().combined(&other.to_tree(), |a, b| a & !b, limit).map(Self::from);
        }
        Ok(self.to_planes(limit)?.without(&other.to_planes(limit)?.occupied()).into())
    }

    fn needs_a_tree_with(&self, other: &Self) -> bool {
        let both = [self, other];
        both.iter().any(|body| matches!(body, Self::Tree(_)))
            && !both.into_iter().any(Self::has_extra_planes)
    }

    pub fn into_planes(self, limit: MemoryLimit) -> Result<BitPlanes, LimitError> {
        match self {
            Self::Planes(layers) => Ok(layers),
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
            Self::Planes(cells) if turn == Orientation::IDENTITY => Ok(cells.moved(by).into()),
            Self::Tree(tree) if turn.keeps_rectangles() => {
                let landing = tree.bounds().map(|bounds| turn.apply_to_area(bounds).moved(by));
                match landing.is_none_or(|landing| Area::WORLD.encloses(landing)) {
                    true => tree.transformed(turn, by, limit).map(Self::Tree),
                    false => Err(LimitError::Coordinates),
                }
            }
            _ => {
                Ok(self.to_planes(limit)?.map(|plane| turn.apply_to_cells(plane).moved(by)).into())
            }
        }
    }
}
