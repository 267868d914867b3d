//! How a tile meets its neighbours.

use crate::life::tile::bit_range;

/// A tile's index in every array of a `TileStore`.
pub type TileSlot = u32;

/// The slot for any empty tile that is not stored. It is always blank, so that reading a neighbour
/// needs no branch.
pub const MISSING: TileSlot = 0;
/// The slot for whatever lies beyond a wall. It is always blank.
pub const WALL: TileSlot = 1;

/// Directions, as indices into `NEIGHBOURS`.
pub mod direction {
    pub const N: usize = 0;
    pub const NE: usize = 1;
    pub const E: usize = 2;
    pub const SE: usize = 3;
    pub const S: usize = 4;
    pub const SW: usize = 5;
    pub const W: usize = 6;
    pub const NW: usize = 7;
}

/// The rows and columns of a tile that are on the board, and those of its neighbours that border
/// them.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TileExtent {
    pub left: u8,
    pub right: u8,
    pub top: u8,
    pub bottom: u8,
    /// The column of the western neighbour that touches column `left`. `east`, `north` and `south`
    /// are the same for the other sides.
    pub west: u8,
    pub east: u8,
    pub north: u8,
    pub south: u8,
}

impl TileExtent {
    /// The extent of a tile that no wall or seam affects.
    pub const WHOLE: Self =
        Self { left: 0, right: 63, top: 0, bottom: 63, west: 63, east: 0, north: 63, south: 0 };

    /// Returns whether this is [`Self::WHOLE`], with a single comparison.
    #[inline(always)]
    pub fn is_whole(self) -> bool {
        let word = |Self { left, right, top, bottom, west, east, north, south }| {
            u64::from_le_bytes([left, right, top, bottom, west, east, north, south])
        };
        word(self) == word(Self::WHOLE)
    }

    /// Returns a bit for each column that is on the board.
    #[inline(always)]
    pub fn columns(self) -> u64 {
        bit_range(self.left.into(), self.right.into())
    }

    /// Returns a bit for each row that is on the board.
    #[inline(always)]
    pub fn rows(self) -> u64 {
        bit_range(self.top.into(), self.bottom.into())
    }
}

/// A tile's neighbours, in the order of `NEIGHBOURS`, and how it meets them.
#[derive(Clone, Copy)]
pub struct TileLinks {
    pub neighbours: [TileSlot; 8],
    pub extent: TileExtent,
}
