//! Builds a tree from tiles. Equal squares are shared, so a repetitive board makes a small tree.

use std::{hash::BuildHasher, sync::Arc};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{
    Tree,
    square::{Leaf, Square, SquareKey, TILE_LEVEL, leaves_of},
};
use crate::life::{
    BitPlanes, Cells, LimitError, MemoryLimit, Offset, TilePlanes, TilePos, TileRows,
};

impl Tree {
    /// Builds a tree of live cells, on the same condition as [`Self::from_planes`].
    pub fn from_cells(cells: &Cells) -> Self {
        Self::build(cells, &[cells], MemoryLimit::UNLIMITED).expect("there is no limit to pass")
    }

    /// Builds a tree with no memory limit. The caller must know that the cells are few enough.
    pub fn from_planes(planes: &BitPlanes) -> Self {
        Self::try_from_planes(planes, MemoryLimit::UNLIMITED).expect("there is no limit to pass")
    }

    /// Builds a tree, or fails if it would not fit in `limit`.
    pub fn try_from_planes(planes: &BitPlanes, limit: MemoryLimit) -> Result<Self, LimitError> {
        Self::build(&planes.occupied(), &Vec::from_iter(planes.planes()), limit)
    }

    fn build(occupied: &Cells, planes: &[&Cells], limit: MemoryLimit) -> Result<Self, LimitError> {
        const ORIGIN_TILE: i64 = 1 << (Tree::LEVEL - 1 - TILE_LEVEL);
        let mut interner = Interner::default();
        let mut squares = Vec::new();
        for at in tiles_that_hold(occupied) {
            limit.check_board(interner.memory.into())?;
            let tile = planes.iter().map(|plane| rows_at(plane, at)).enumerate().collect();
            let tile = interner.tile(tile);
            if !tile.is_empty() {
                squares.push(([at.x + ORIGIN_TILE, at.y + ORIGIN_TILE], tile));
            }
        }
        for level in TILE_LEVEL + 1..=Self::LEVEL {
            let mut parents: FxHashMap<[i64; 2], [Square; 4]> = FxHashMap::default();
            for ([x, y], square) in squares.drain(..) {
                parents.entry([x / 2, y / 2]).or_default()[(2 * (y % 2) + x % 2) as usize] = square;
            }
            for (at, quarters) in parents {
                let keys = quarters.each_ref().map(Square::key);
                limit.check_board(interner.memory.into())?;
                squares
                    .push((at, interner.square(keys, || Square::from_quarters(level, quarters))));
            }
        }
        Ok(Self::new(squares.pop().unwrap_or_default().1))
    }
}

/// Returns the tree's tiles that may hold any of `cells`. They start one row lower than the grid's.
/// See [`Tree::CORNER`].
fn tiles_that_hold(cells: &Cells) -> impl Iterator<Item = TilePos> {
    let positions = cells.tiles().flat_map(|(at, rows)| {
        let above = at + -Tree::ROW_DOWN;
        [(rows[0] != 0 && cells.tile(above).is_none()).then_some(above), Some(at)]
    });
    positions.flatten()
}

/// Returns those of `cells` that are in the tree's tile at `at`.
fn rows_at(cells: &Cells, at: TilePos) -> TileRows {
    let mut rows = cells.tile(at).cloned().unwrap_or(TileRows::EMPTY);
    rows.copy_within(1.., 0);
    rows[63] = cells.tile(at + Offset::new(0, 1)).map_or(0, |below| below[0]);
    rows
}

/// Shares equal leaves and squares. A square is identified by the addresses of its parts.
#[derive(Default)]
struct Interner {
    leaves: FxHashSet<Arc<Leaf>>,
    squares: FxHashMap<[SquareKey; 4], Square>,
    /// The tiles that have further states, by the hash of their cells.
    state_tiles: FxHashMap<u64, Square>,
    memory: u64,
}

impl Interner {
    fn tile(&mut self, planes: TilePlanes) -> Square {
        if planes.bits().has_extra_planes() {
            return self.state_tile(planes);
        }
        let leaves =
            leaves_of(planes.plane(0)).map(|leaf| (leaf != [0; 32]).then(|| self.leaf(leaf)));
        let address =
            |leaf: &Option<Arc<Leaf>>| leaf.as_ref().map_or(0, |leaf| Arc::as_ptr(leaf).addr());
        self.square(leaves.each_ref().map(address), || Square::from_leaves(leaves))
    }

    fn state_tile(&mut self, planes: TilePlanes) -> Square {
        let known = self.state_tiles.entry(FxBuildHasher.hash_one(&planes)).or_default();
        if known.planes() != planes {
            *known = Square::from_planes(planes);
            self.memory += known.own_memory();
        }
        known.clone()
    }

    fn leaf(&mut self, leaf: Leaf) -> Arc<Leaf> {
        self.leaves.get(&leaf).cloned().unwrap_or_else(|| {
            let new = Arc::new(leaf);
            self.leaves.insert(new.clone());
            self.memory += Square::BYTES;
            new
        })
    }

    fn square(&mut self, keys: [SquareKey; 4], make: impl FnOnce() -> Square) -> Square {
        let square = self.squares.entry(keys).or_insert_with(|| {
            self.memory += Square::BYTES;
            make()
        });
        square.clone()
    }
}
