//! A pattern's cells, in the form that suits its size: bit planes, or a quadtree. Each operation
//! here works on both forms.

use std::{borrow::Cow, fmt};

use serde::{Deserialize, Serialize};

use super::{
    Area, BitPlanes, CellState, Cells, LimitError, MemoryLimit, Offset, Orientation, Pos, Rule,
    Tree,
};

#[derive(Clone, Serialize, Deserialize)]
pub enum CellStore {
    /// Cells, tile by tile.
    Planes(BitPlanes),
    /// Cells of which there may be far more than would fit in memory one by one.
    Tree(Tree),
}

impl Default for CellStore {
    fn default() -> Self {
        Self::Planes(BitPlanes::default())
    }
}

/// Two stores are equal if every cell is in the same state, whatever their forms.
impl PartialEq for CellStore {
    fn eq(&self, other: &Self) -> bool {
        if let (Self::Planes(planes), Self::Planes(other_planes)) = (self, other) {
            return planes == other_planes;
        }
        self.population() == other.population() && self.to_tree() == other.to_tree()
    }
}

impl Eq for CellStore {}

impl fmt::Debug for CellStore {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Planes(planes) => planes.fmt(f),
            Self::Tree(tree) => {
                write!(f, "a tree of {} cells in {:?}", tree.population(), tree.bounds())
            }
        }
    }
}

impl From<Cells> for CellStore {
    fn from(cells: Cells) -> Self {
        Self::Planes(cells.into())
    }
}

impl From<BitPlanes> for CellStore {
    fn from(planes: BitPlanes) -> Self {
        Self::Planes(planes)
    }
}

/// A small tree is expanded.
impl From<Tree> for CellStore {
    fn from(tree: Tree) -> Self {
        match tree.tile_count() {
            ..=Self::FEW_TILES => tree.planes_within(Area::WORLD).into(),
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

    /// Returns the number of occupied tiles, or `u64::MAX` if there are more.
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

    pub fn state_at(&self, cell: Pos) -> CellState {
        match self {
            Self::Planes(planes) => planes.state_at(cell),
            Self::Tree(tree) => tree.state_at(cell),
        }
    }

    /// Returns the bits that are set in the state of any cell.
    pub fn bits(&self) -> CellState {
        match self {
            Self::Planes(planes) => planes.bits(),
            Self::Tree(tree) => tree.root().bits(),
        }
    }

    pub fn has_extra_planes(&self) -> bool {
        self.bits().has_extra_planes()
    }

    pub fn to_planes(&self, limit: MemoryLimit) -> Result<Cow<'_, BitPlanes>, LimitError> {
        match self {
            Self::Planes(cells) => Ok(Cow::Borrowed(cells)),
            Self::Tree(tree) => tree.to_planes(limit).map(Cow::Owned),
        }
    }

    pub fn to_tree(&self) -> Tree {
        match self {
            Self::Planes(cells) => Tree::from_planes(cells),
            Self::Tree(tree) => tree.clone(),
        }
    }

    /// Like [`Self::to_tree`], but refuses to build a tree that would not fit in `limit`.
    pub fn to_tree_within(&self, limit: MemoryLimit) -> Result<Tree, LimitError> {
        match self {
            Self::Planes(cells) => Tree::try_from_planes(cells, limit),
            Self::Tree(tree) => Ok(tree.clone()),
        }
    }

    /// Returns the live cells in `area`, which must be known to hold few, because a tree is expanded.
    pub fn live_within(&self, area: Area) -> Cells {
        match self {
            Self::Planes(cells) => cells.live.within(area),
            Self::Tree(tree) => tree.plane_within(area, 0),
        }
    }

    /// Returns the cells in `area`, on the same condition as [`Self::live_within`].
    pub fn planes_within(&self, area: Area) -> BitPlanes {
        match self {
            Self::Planes(cells) => cells.within(area),
            Self::Tree(tree) => tree.planes_within(area),
        }
    }

    pub fn within(&self, area: Area) -> Self {
        match self {
            Self::Planes(cells) => cells.within(area).into(),
            Self::Tree(tree) => tree.within(area).into(),
        }
    }

    /// See [`BitPlanes::restricted_to`].
    pub fn restricted_to(mut self, rule: Rule) -> Self {
        self.restrict_to(rule);
        self
    }

    /// Drops the states that `rule` lacks, and returns whether there were any.
    pub fn restrict_to(&mut self, rule: Rule) -> bool {
        match self {
            Self::Planes(BitPlanes { extra, .. }) => {
                std::mem::replace(extra, extra.restricted_to(rule)) != *extra
            }
            Self::Tree(tree) => std::mem::replace(tree, tree.restricted_to(rule)) != *tree,
        }
    }

    /// Empties `erase`, then lays `draw` over what is left.
    pub fn patch(&mut self, erase: &Cells, draw: &BitPlanes) {
        match self {
            Self::Planes(cells) => {
                *cells = cells.without(erase);
                cells.overwrite_with(draw);
            }
            Self::Tree(tree) => tree.patch(erase, draw),
        }
    }

    pub fn covered_with(self, other: &Self, limit: MemoryLimit) -> Result<Self, LimitError> {
        if self.combines_as_trees_with(other) {
            return self.to_tree().combined(&other.to_tree(), |a, b| a | b, limit).map(Self::from);
        }
        let mut planes = self.into_planes(limit)?;
        planes.overwrite_with(&*other.to_planes(limit)?);
        Ok(planes.into())
    }

    pub fn without(&self, other: &Self, limit: MemoryLimit) -> Result<Self, LimitError> {
        if self.combines_as_trees_with(other) {
            return self.to_tree().combined(&other.to_tree(), |a, b| a & !b, limit).map(Self::from);
        }
        Ok(self.to_planes(limit)?.without(&other.to_planes(limit)?.occupied()).into())
    }

    /// A tree may be too large to expand, so two stores meet as trees if either is one.
    fn combines_as_trees_with(&self, other: &Self) -> bool {
        [self, other].iter().any(|store| matches!(store, Self::Tree(_)))
    }

    pub fn into_planes(self, limit: MemoryLimit) -> Result<BitPlanes, LimitError> {
        match self {
            Self::Planes(planes) => Ok(planes),
            Self::Tree(tree) => tree.to_planes(limit),
        }
    }

    /// Returns the cells rotated or reflected about cell (0, 0), and then moved.
    pub fn transformed(
        &self,
        turn: Orientation,
        by: Offset,
        limit: MemoryLimit,
    ) -> Result<Self, LimitError> {
        match self {
            Self::Planes(cells) if turn == Orientation::IDENTITY => Ok(cells.moved(by).into()),
            Self::Tree(tree) if turn.keeps_rectangles() => {
                let new_bounds = tree.bounds().map(|bounds| turn.apply_to_area(bounds).moved(by));
                match new_bounds.is_none_or(|new_bounds| Area::WORLD.encloses(new_bounds)) {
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
