//! Tiles, the unit of storage: 64 x 64 cells, one bit each.
//!
//! Bit `x` of word `y` is the cell in column `x` of row `y`, so the lowest bit is the leftmost.

use std::ops::{Add, Deref, DerefMut, Range};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteArray;

use super::{Area, Offset, Pos, Size};

/// A tile's position: the coordinates of its cells divided by 64. Sorts in reading order.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct TilePos {
    pub y: i64,
    pub x: i64,
}

impl TilePos {
    pub fn containing(cell: Pos) -> Self {
        Self { x: cell.x >> 6, y: cell.y >> 6 }
    }

    /// Returns the tile's top-left cell.
    pub fn origin(self) -> Pos {
        Pos::new(self.x << 6, self.y << 6)
    }

    pub fn area(self) -> Area {
        Area::from_corner(self.origin(), Size::new(64, 64))
    }

    /// Returns the tiles that overlap `area`, in reading order.
    pub fn covering(area: Area) -> impl Iterator<Item = Self> {
        let (min, max) = (Self::containing(area.min), Self::containing(area.max));
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| Self { x, y }))
    }

    /// Returns the number of tiles that overlap `area`.
    pub fn count_covering(area: Area) -> u128 {
        let (min, max) = (Self::containing(area.min), Self::containing(area.max));
        Size::new(max.x.abs_diff(min.x) + 1, max.y.abs_diff(min.y) + 1).cell_count()
    }
}

/// Adds an offset that is counted in tiles, not in cells.
impl Add<Offset> for TilePos {
    type Output = Self;
    fn add(self, by: Offset) -> Self {
        Self { x: self.x + by.dx, y: self.y + by.dy }
    }
}

/// Returns a word with bits `first` to `last` set, both included.
pub fn bit_range(first: u32, last: u32) -> u64 {
    (u64::MAX << first) & (u64::MAX >> (63 - last))
}

/// Returns the indices of a word's set bits, lowest first.
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(index)
    })
}

/// The cells of one tile, as one word for each row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TileRows(pub [u64; 64]);

/// A tile's rows, aligned so that no vector load straddles two cache lines.
#[derive(Clone)]
#[repr(align(64))]
pub struct AlignedTile(pub TileRows);

impl TileRows {
    pub const EMPTY: Self = Self([0; 64]);

    /// Returns the tile at `at` with exactly the cells of `area` set.
    pub fn mask(at: TilePos, area: Area) -> Self {
        let mut mask = Self::EMPTY;
        if let Some(Area { min, max }) = area.intersection(at.area()) {
            let columns = bit_range((min.x & 63) as u32, (max.x & 63) as u32);
            mask[(min.y & 63) as usize..=(max.y & 63) as usize].fill(columns);
        }
        mask
    }

    /// Returns whether `cell` is set. The cell must lie in this tile.
    pub fn is_set(&self, cell: Pos) -> bool {
        self[(cell.y & 63) as usize] >> (cell.x & 63) & 1 == 1
    }

    /// Returns a word with a bit for each column that has a cell.
    #[inline(always)]
    pub fn occupied_columns(&self) -> u64 {
        self.iter().fold(0, |all, row| all | row)
    }

    #[inline(always)]
    pub fn is_blank(&self) -> bool {
        self.occupied_columns() == 0
    }

    #[inline(always)]
    pub fn population(&self) -> u64 {
        self.iter().map(|row| u64::from(row.count_ones())).sum()
    }

    /// Returns the range from the first row that has a cell to the last.
    pub fn occupied_rows(&self) -> Option<Range<usize>> {
        if self.is_blank() {
            return None;
        }
        Some(self.iter().position(|&row| row != 0)?..self.iter().rposition(|&row| row != 0)? + 1)
    }

    /// Returns the bounding box of the cells, if this tile lies at `at`.
    pub fn bounds(&self, at: TilePos) -> Option<Area> {
        let rows = self.occupied_rows()?;
        let (top, bottom) = (rows.start as i64, rows.end as i64 - 1);
        let columns = self.occupied_columns();
        Some(Area {
            min: at.origin() + Offset::new(columns.trailing_zeros().into(), top),
            max: at.origin() + Offset::new(columns.ilog2().into(), bottom),
        })
    }

    /// Returns the positions of the cells, if this tile lies at `at`.
    pub fn cells(&self, at: TilePos) -> impl Iterator<Item = Pos> + '_ {
        self.iter().enumerate().flat_map(move |(y, &row)| {
            set_bits(row).map(move |x| at.origin() + Offset::new(x as i64, y as i64))
        })
    }

    /// Combines each row with the same row of `other`.
    pub fn combined(&self, other: &Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|y| join(self[y], other[y])))
    }
}

impl Deref for TileRows {
    type Target = [u64; 64];
    #[inline(always)]
    fn deref(&self) -> &[u64; 64] {
        &self.0
    }
}

impl DerefMut for TileRows {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64; 64] {
        &mut self.0
    }
}

/// Returns the bounding box of the cells in `tiles`.
pub fn bounds_of<'a>(tiles: impl Iterator<Item = (TilePos, &'a TileRows)>) -> Option<Area> {
    tiles.fold(None, |so_far: Option<Area>, (at, rows)| match so_far {
        Some(area) if area.encloses(at.area()) => so_far,
        Some(area) => Some(rows.bounds(at).map_or(area, |bounds| area.union(bounds))),
        None => rows.bounds(at),
    })
}

/// Returns the number of cells in `tiles`.
pub fn population_of<'a>(tiles: impl Iterator<Item = &'a TileRows>) -> u64 {
    // The dispatch lets the compiler use the processor's popcount instruction, if it has one.
    fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => {
        let mut total = 0;
        for rows in tiles {
            total += rows.population();
        }
        total
    })
}

impl Serialize for TileRows {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_bytes(self.0.map(u64::to_le_bytes).as_flattened())
    }
}

impl<'de> Deserialize<'de> for TileRows {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let bytes = ByteArray::<512>::deserialize(source)?;
        Ok(Self(std::array::from_fn(|y| u64::from_le_bytes(bytes.as_chunks().0[y]))))
    }
}
