//! Cells in any state as a quadtree, which can be far larger than memory if it repeats itself.
//!
//! Every tree has a root of the same size, which covers all coordinates, so the squares of any two
//! trees line up.

mod from_cells;
mod reshape;
pub mod square;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use square::{Leaf, Square, SquareParts, TILE_LEVEL, quarter_offset};

use super::{
    Area, BitPlanes, CellState, Cells, LimitError, MemoryLimit, Offset, Pos, Size, TilePos,
};

/// An immutable quadtree of cells. Cloning is cheap, because it shares the squares.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tree {
    root: Square,
    /// The cached result of [`Self::memory`].
    #[serde(skip)]
    memory: OnceLock<u64>,
}

impl Tree {
    /// The level of every root: its side is 2^62 cells.
    pub const LEVEL: u8 = 62;
    /// The root's top-left cell. Macrocell files put the root's centre at (0, 1), so a tree's
    /// squares lie one row lower than the grid's tiles.
    pub const CORNER: Pos = Pos::new(-(1 << 61), 1 - (1 << 61));
    const ROW_DOWN: Offset = Offset::new(0, 1);

    fn new(root: Square) -> Self {
        Self { root, memory: OnceLock::new() }
    }

    /// Builds a tree by padding the `quarters` of a central square of `level`. `memory` is the
    /// number of bytes that the quarters take.
    pub fn from_central_quarters(
        mut quarters: [Square; 4],
        level: u8,
        memory: u64,
    ) -> Result<Self, LimitError> {
        for level in level..Self::LEVEL {
            for (corner, quarter) in quarters.iter_mut().enumerate() {
                let mut outer = [Square::EMPTY; 4];
                outer[3 - corner] = std::mem::take(quarter);
                *quarter = Square::from_quarters(level, outer);
            }
        }
        let memory = memory + 4 * u64::from(Self::LEVEL - level) * Square::BYTES;
        let tree =
            Self { root: Square::from_quarters(Self::LEVEL, quarters), memory: memory.into() };
        let is_inside = tree.bounds().is_none_or(|bounds| Area::WORLD.encloses(bounds));
        is_inside.then_some(tree).ok_or(LimitError::Coordinates)
    }

    pub fn root(&self) -> &Square {
        &self.root
    }

    /// Returns the smallest central square that holds all the cells and is larger than a tile, with
    /// its level.
    pub fn central_square(&self) -> (Square, u8) {
        let mut square = self.root.clone();
        let mut level = Self::LEVEL;
        while level > TILE_LEVEL + 1 {
            let inner = |corner: usize| square.quarters()[corner].quarters()[3 - corner].clone();
            let side = 1 << level;
            let middle = Area::from_corner(
                Pos::new(side / 4, side / 4),
                Size::new(side as u64 / 2, side as u64 / 2),
            );
            if square.bounds().is_some_and(|bounds| !middle.encloses(bounds)) {
                break;
            }
            square = Square::from_quarters(level - 1, std::array::from_fn(inner));
            level -= 1;
        }
        (square, level)
    }

    pub fn population(&self) -> u128 {
        self.root.population()
    }

    pub fn tile_count(&self) -> u64 {
        self.root.tile_count()
    }

    pub fn bounds(&self) -> Option<Area> {
        Some(self.root.bounds()?.moved(Self::CORNER - Pos::ORIGIN))
    }

    /// Returns the bytes that the tree takes, as if it shared nothing with other trees. The first
    /// call may visit every square.
    pub fn memory(&self) -> u64 {
        *self.memory.get_or_init(|| {
            let mut seen = FxHashSet::default();
            let mut pending = vec![&self.root];
            let mut memory = 0;
            while let Some(square) = pending.pop() {
                let Some(parts) = square.parts().filter(|_| seen.insert(square.key())) else {
                    continue;
                };
                memory += square.own_memory();
                match parts {
                    SquareParts::Quarters(quarters) => pending.extend(quarters),
                    SquareParts::Leaves(leaves) => {
                        let is_new = |leaf: &&Arc<Leaf>| seen.insert(Arc::as_ptr(leaf).addr());
                        memory +=
                            leaves.iter().flatten().filter(is_new).count() as u64 * Square::BYTES;
                    }
                    SquareParts::States(_) => {}
                }
            }
            memory
        })
    }

    pub fn state_at(&self, cell: Pos) -> CellState {
        if !Area::WORLD.contains(cell) {
            return CellState::DEAD;
        }
        let Offset { dx, dy } = cell - Self::CORNER;
        let tile = (TILE_LEVEL..Self::LEVEL).rev().fold(&self.root, |square, level| {
            &square.quarters()[(2 * (dy >> level & 1) + (dx >> level & 1)) as usize]
        });
        match tile.parts() {
            Some(SquareParts::States(planes)) => planes.state_at(Pos::new(dx, dy)),
            _ => CellState(tile.rows().is_set(Pos::new(dx, dy)).into()),
        }
    }

    /// Returns the squares of `level` whose bounds overlap `area`, each with its top-left cell.
    pub fn squares_in(&self, area: Area, level: u8) -> impl Iterator<Item = (Pos, &Square)> {
        squares_in_subtree((Self::CORNER, &self.root, Self::LEVEL), area, level)
    }

    /// Expands the whole tree, if running its cells on the grid engine would fit in `limit`.
    pub fn to_planes(&self, limit: MemoryLimit) -> Result<BitPlanes, LimitError> {
        limit.check_tiles(self.tile_count().into())?;
        Ok(self.planes_within(Area::WORLD))
    }

    /// Returns the states of `cells`.
    pub fn planes_among(&self, cells: &Cells) -> BitPlanes {
        self.collect_planes(|plane| {
            Cells::from_tiles(cells.tiles().filter_map(|(at, rows)| {
                Some((
                    at,
                    rows.combined(self.plane_within(at.area(), plane).tile(at)?, |a, b| a & b),
                ))
            }))
        })
    }

    /// Expands the part of the tree in `area`. The caller must know that it has few cells.
    pub fn planes_within(&self, area: Area) -> BitPlanes {
        self.collect_planes(|plane| self.plane_within(area, plane))
    }

    /// Does the same as [`Self::planes_within`] for one plane. Plane 0 holds the live cells.
    pub fn plane_within(&self, area: Area, plane: usize) -> Cells {
        let tiles =
            self.squares_in(area, TILE_LEVEL).filter(|(_, tile)| tile.bits().has_plane(plane));
        let rows = |tile: &Square| match tile.parts() {
            Some(SquareParts::States(planes)) => planes.plane(plane).clone(),
            _ => tile.rows(),
        };
        let tiles = tiles.map(|(corner, tile)| (TilePos::containing(corner), rows(tile)));
        let cells = Cells::from_moved_tiles(tiles, Self::ROW_DOWN);
        if self.bounds().is_some_and(|all| area.encloses(all)) { cells } else { cells.within(area) }
    }

    /// Calls `read` for each plane that has any cells.
    fn collect_planes(&self, read: impl Fn(usize) -> Cells) -> BitPlanes {
        let read =
            |plane| if self.root.bits().has_plane(plane) { read(plane) } else { Cells::default() };
        (0..CellState::PLANES).map(read).collect()
    }
}

/// Two trees are equal if every cell is in the same state.
impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![[&self.root, &other.root]];
        while let Some([a, b]) = pending.pop() {
            if a.key() == b.key() || !seen.insert([a.key(), b.key()]) {
                continue;
            }
            match a.parts().zip(b.parts()) {
                Some((SquareParts::Quarters(a), SquareParts::Quarters(b))) => {
                    pending.extend(a.iter().zip(b).map(<[_; 2]>::from))
                }
                Some(_) if a.planes() == b.planes() => {}
                _ => return false,
            }
        }
        true
    }
}

/// Does [`Tree::squares_in`] for a `subtree`, given as its top-left cell, its root and its level.
pub fn squares_in_subtree(
    subtree: (Pos, &Square, u8),
    area: Area,
    level: u8,
) -> impl Iterator<Item = (Pos, &Square)> {
    let mut pending = vec![subtree];
    std::iter::from_fn(move || {
        loop {
            let (at, square, square_level) = pending.pop()?;
            let bounds = square.bounds().map(|bounds| bounds.moved(at - Pos::ORIGIN));
            if bounds.and_then(|bounds| bounds.intersection(area)).is_none() {
                continue;
            }
            if square_level == level {
                return Some((at, square));
            }
            let quarters = square.quarters().iter().enumerate().filter(|part| !part.1.is_empty());
            pending.extend(quarters.map(|(corner, part)| {
                (at + quarter_offset(corner, square_level), part, square_level - 1)
            }));
        }
    })
}
