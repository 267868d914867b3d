//! A set of cells as a quadtree, which can be far larger than memory if it repeats itself.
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
use square::{Square, SquareParts, TILE_LEVEL, quarter_offset};

use super::{Area, Cells, LimitError, MemoryLimit, Offset, Pos, TilePos};

/// An immutable quadtree of live cells. Cloning is cheap, because it shares the squares.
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
            let inner = Square::from_quarters(level - 1, std::array::from_fn(inner));
            if inner.population() < square.population() {
                break;
            }
            square = inner;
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
            while let Some(square) = pending.pop() {
                match square.parts().filter(|_| seen.insert(square.key())) {
                    Some(SquareParts::Quarters(quarters)) => pending.extend(quarters),
                    Some(SquareParts::Leaves(leaves)) => {
                        seen.extend(leaves.iter().flatten().map(|leaf| Arc::as_ptr(leaf).addr()));
                    }
                    None => {}
                }
            }
            seen.len() as u64 * Square::BYTES
        })
    }

    pub fn contains(&self, cell: Pos) -> bool {
        let Offset { dx, dy } = cell - Self::CORNER;
        let tile = (TILE_LEVEL..Self::LEVEL).rev().fold(&self.root, |square, level| {
            &square.quarters()[(2 * (dy >> level & 1) + (dx >> level & 1)) as usize]
        });
        Area::WORLD.contains(cell) && tile.rows().is_set(Pos::new(dx, dy))
    }

    /// Returns the squares of `level` whose bounds overlap `area`, each with its top-left cell.
    pub fn squares_in(&self, area: Area, level: u8) -> impl Iterator<Item = (Pos, &Square)> {
        squares_in_subtree((Self::CORNER, &self.root, Self::LEVEL), area, level)
    }

    /// Expands the whole tree, if running its cells on the grid engine would fit in `limit`.
    pub fn to_cells(&self, limit: MemoryLimit) -> Result<Cells, LimitError> {
        limit.check_tiles(self.tile_count().into())?;
        Ok(self.cells_within(Area::WORLD))
    }

    /// Returns those of `cells` that are alive in the tree.
    pub fn live_cells_among(&self, cells: &Cells) -> Cells {
        Cells::from_tiles(cells.tiles().filter_map(|(at, rows)| {
            Some((at, rows.combined(self.cells_within(at.area()).tile(at)?, |a, b| a & b)))
        }))
    }

    /// Expands the part of the tree in `area`. The caller must know that it has few cells.
    pub fn cells_within(&self, area: Area) -> Cells {
        let tiles = self.squares_in(area, TILE_LEVEL);
        let tiles = tiles.map(|(corner, tile)| (TilePos::containing(corner), tile.rows()));
        let cells = Cells::from_moved_tiles(tiles, Self::ROW_DOWN);
        if self.bounds().is_some_and(|all| area.encloses(all)) { cells } else { cells.within(area) }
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
