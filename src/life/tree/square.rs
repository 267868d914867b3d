//! The squares that a [`Tree`](super::Tree) is made of. A square of level `k` has side 2^k.
//!
//! Squares never change, so any number of trees and threads can share them. An edit makes new
//! squares only on the path from the root to the cells that it touches.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    cancel::stop_if_cancelled,
    life::{Area, CellState, Offset, TilePlanes, TilePos, TileRows},
};

/// The level of a [`Leaf`].
pub const LEAF_LEVEL: u8 = 5;
/// The level of a square the size of a tile, whose quarters are leaves.
pub const TILE_LEVEL: u8 = 6;

/// 32 x 32 cells, with bits ordered as in a tile.
pub type Leaf = [u32; 32];

/// A square the size of a tile or larger. The default is the empty square of any level.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Square(#[serde(with = "crate::wire::shared")] Option<Arc<SquareNode>>);

#[derive(Serialize, Deserialize)]
struct SquareNode {
    population: u128,
    /// The number of tiles that have cells, summed over the planes. It saturates.
    tiles: u64,
    /// The bits that are set in the state of any cell.
    bits: CellState,
    /// The bounding box, relative to the square's top-left cell.
    bounds: Area,
    parts: SquareParts,
}

/// A square's four quarters: north-west, north-east, south-west and south-east. A `corner` is an
/// index in that order, so the opposite corner is `3 - corner`.
#[derive(Serialize, Deserialize)]
pub enum SquareParts {
    /// A tile whose cells are all dead or alive.
    Leaves(#[serde(with = "crate::wire::shared")] [Option<Arc<Leaf>>; 4]),
    /// A tile that has other states too. It is kept whole.
    States(TilePlanes),
    Quarters([Square; 4]),
}

/// A square's address. Squares with the same key are equal, for as long as they are not dropped.
pub type SquareKey = usize;

impl Square {
    pub const EMPTY: Self = Self(None);
    /// The most memory that a square or a leaf takes, with its reference counts and the allocator's
    /// overhead.
    pub const BYTES: u64 = 160;

    pub fn from_leaves(leaves: [Option<Arc<Leaf>>; 4]) -> Self {
        stop_if_cancelled();
        let rows = rows_of_shared(&leaves);
        Self(rows.bounds(TilePos::default()).map(|bounds| {
            let population = rows.population().into();
            let parts = SquareParts::Leaves(leaves);
            Arc::new(SquareNode { population, tiles: 1, bits: CellState::ALIVE, bounds, parts })
        }))
    }

    pub fn from_rows(rows: &TileRows) -> Self {
        Self::from_leaves(leaves_of(rows).map(|leaf| (leaf != [0; 32]).then(|| Arc::new(leaf))))
    }

    pub fn from_planes(planes: TilePlanes) -> Self {
        let bits = planes.bits();
        if !bits.has_extra_planes() {
            return Self::from_rows(planes.plane(0));
        }
        stop_if_cancelled();
        Self(planes.occupied().bounds(TilePos::default()).map(|bounds| {
            let (population, tiles) = (planes.population().into(), bits.0.count_ones().into());
            Arc::new(SquareNode {
                population,
                tiles,
                bits,
                bounds,
                parts: SquareParts::States(planes),
            })
        }))
    }

    pub fn from_quarters(level: u8, quarters: [Self; 4]) -> Self {
        stop_if_cancelled();
        let population = quarters.iter().map(Self::population).sum();
        let tiles = quarters.iter().map(Self::tile_count).fold(0, u64::saturating_add);
        let bounds = (0..4)
            .filter_map(|corner| {
                Some(quarters[corner].bounds()?.moved(quarter_offset(corner, level)))
            })
            .reduce(Area::union);
        let bits = CellState(quarters.iter().fold(0, |all, quarter| all | quarter.bits().0));
        let parts = SquareParts::Quarters(quarters);
        Self(bounds.map(|bounds| Arc::new(SquareNode { population, tiles, bits, bounds, parts })))
    }

    pub fn key(&self) -> SquareKey {
        self.0.as_ref().map_or(0, |node| Arc::as_ptr(node).addr())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn population(&self) -> u128 {
        self.0.as_ref().map_or(0, |node| node.population)
    }

    pub fn tile_count(&self) -> u64 {
        self.0.as_ref().map_or(0, |node| node.tiles)
    }

    /// Returns the bits that are set in the state of any cell.
    pub fn bits(&self) -> CellState {
        self.0.as_ref().map_or(CellState::DEAD, |node| node.bits)
    }

    /// Returns the bytes that the square takes, without any squares or leaves that it refers to.
    pub fn own_memory(&self) -> u64 {
        match self.parts() {
            Some(SquareParts::States(_)) => {
                Self::BYTES + self.tile_count() * size_of::<(usize, TileRows)>() as u64
            }
            _ => Self::BYTES,
        }
    }

    /// Returns the bounding box, relative to the square's top-left cell.
    pub fn bounds(&self) -> Option<Area> {
        self.0.as_ref().map(|node| node.bounds)
    }

    pub fn parts(&self) -> Option<&SquareParts> {
        self.0.as_ref().map(|node| &node.parts)
    }

    /// Returns the quarters. The square must be larger than a tile.
    pub fn quarters(&self) -> &[Self; 4] {
        match self.parts() {
            Some(SquareParts::Quarters(quarters)) => quarters,
            _ => const { &[Self::EMPTY; 4] },
        }
    }

    /// Returns the live cells. The square must be the size of a tile.
    pub fn rows(&self) -> TileRows {
        match self.parts() {
            Some(SquareParts::Leaves(leaves)) => rows_of_shared(leaves),
            Some(SquareParts::States(planes)) => planes.plane(0).clone(),
            _ => TileRows::EMPTY,
        }
    }

    /// Returns the cells in every state. The square must be the size of a tile.
    pub fn planes(&self) -> TilePlanes {
        match self.parts() {
            Some(SquareParts::States(planes)) => planes.clone(),
            _ => TilePlanes::from_iter([(0, self.rows())]),
        }
    }
}

/// Returns the offset from the top-left cell of a square of `level` to that of one of its quarters.
pub fn quarter_offset(corner: usize, level: u8) -> Offset {
    Offset::new(corner as i64 % 2, corner as i64 / 2) * (1 << (level - 1))
}

fn rows_of_shared(leaves: &[Option<Arc<Leaf>>; 4]) -> TileRows {
    rows_of(leaves.each_ref().map(|leaf| leaf.as_deref().unwrap_or(&[0; 32])))
}

/// Joins four leaves into a tile.
#[inline(always)]
pub fn rows_of(leaves: [&Leaf; 4]) -> TileRows {
    let mut rows = TileRows::EMPTY;
    for half in 0..2 {
        let (west, east) = (leaves[2 * half], leaves[2 * half + 1]);
        for y in 0..32 {
            rows[32 * half + y] = u64::from(west[y]) | u64::from(east[y]) << 32;
        }
    }
    rows
}

/// Splits a tile into four leaves.
pub fn leaves_of(rows: &TileRows) -> [Leaf; 4] {
    [(0, 0), (32, 0), (0, 32), (32, 32)].map(|(left, top)| cut_leaf(rows, left, top))
}

/// Returns the 32 x 32 cells of a tile that start at column `left` and row `top`.
#[inline(always)]
pub fn cut_leaf(rows: &TileRows, left: u32, top: usize) -> Leaf {
    let mut leaf = [0; 32];
    for y in 0..32 {
        leaf[y] = (rows[top + y] >> left) as u32;
    }
    leaf
}
