//! A set of cells that is not running. Files, stamps, selections and snapshots are made of these.

mod builder;
mod text;

use std::{borrow::Borrow, collections::BTreeMap};

pub use builder::CellsBuilder;

use serde::{Deserialize, Serialize};

use super::{Area, Offset, Pos, TilePos, TileRows, tile};
use crate::cancel::stop_if_cancelled;

/// A set of live cells, stored as sparse bit-packed tiles.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cells {
    /// The map never holds a blank tile, so that equal sets compare equal.
    tiles: BTreeMap<TilePos, Box<TileRows>>,
}

/// A horizontal run of consecutive cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellRun {
    pub start: Pos,
    pub length: u64,
}

impl Cells {
    /// Returns the number of cells.
    pub fn population(&self) -> u64 {
        tile::population_of(self.tiles.values().map(|rows| &**rows))
    }

    /// Returns whether `cell` is in the set.
    pub fn contains(&self, cell: Pos) -> bool {
        self.tile(TilePos::containing(cell)).is_some_and(|rows| rows.is_set(cell))
    }

    /// Returns every cell, tile by tile.
    pub fn iter(&self) -> impl Iterator<Item = Pos> + '_ {
        self.tiles().flat_map(|(at, rows)| rows.cells(at))
    }

    pub(crate) fn empty() -> &'static Self {
        static EMPTY: Cells = Cells { tiles: BTreeMap::new() };
        &EMPTY
    }

    pub(crate) fn from_tiles(tiles: impl IntoIterator<Item = (TilePos, TileRows)>) -> Self {
        let tiles = tiles.into_iter().inspect(|_| stop_if_cancelled());
        let occupied = tiles.filter(|(_, rows)| !rows.is_blank());
        Self { tiles: occupied.map(|(at, rows)| (at, Box::new(rows))).collect() }
    }

    /// Returns every cell of the given tiles.
    pub(crate) fn filling_tiles(tiles: impl Iterator<Item = TilePos>) -> Self {
        let mut full = Self::default();
        tiles.for_each(|at| full.tile_mut(at).fill(u64::MAX));
        full
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub(crate) fn bounds(&self) -> Option<Area> {
        tile::bounds_of(self.tiles())
    }

    pub(crate) fn tile(&self, at: TilePos) -> Option<&TileRows> {
        self.tiles.get(&at).map(|rows| &**rows)
    }

    pub(crate) fn tiles(&self) -> impl ExactSizeIterator<Item = (TilePos, &TileRows)> {
        self.tiles.iter().inspect(|_| stop_if_cancelled()).map(|(&at, rows)| (at, &**rows))
    }

    pub(crate) fn memory(&self) -> u64 {
        const INDEX_AND_ALLOCATOR: usize = 56;
        (self.tiles.len() * (size_of::<TileRows>() + INDEX_AND_ALLOCATOR)) as u64
    }

    /// Adds the set bits of `word` to the tile row that holds `cell`.
    fn insert_word(&mut self, cell: Pos, word: u64) {
        if word != 0 {
            self.tile_mut(TilePos::containing(cell))[(cell.y & 63) as usize] |= word;
        }
    }

    fn tile_mut(&mut self, at: TilePos) -> &mut TileRows {
        stop_if_cancelled();
        self.tiles.entry(at).or_insert_with(|| Box::new(TileRows::EMPTY))
    }

    fn add_tile(&mut self, at: TilePos, rows: &TileRows) {
        if !rows.is_blank() {
            let tile = self.tile_mut(at);
            *tile = tile.combined(rows, |row, added| row | added);
        }
    }

    pub(crate) fn add(&mut self, other: &Self) {
        for (at, rows) in other.tiles() {
            self.add_tile(at, rows);
        }
    }

    /// Adds the cells of `tiles`, and returns whether any was new.
    pub(crate) fn add_tiles<'a>(
        &mut self,
        tiles: impl Iterator<Item = (TilePos, &'a TileRows)>,
    ) -> bool {
        tiles.filter(|(_, rows)| !rows.is_blank()).fold(false, |is_new, (at, rows)| {
            let tile = self.tile_mut(at);
            let before = std::mem::replace(tile, tile.combined(rows, |row, added| row | added));
            is_new || before != *tile
        })
    }

    pub(crate) fn without(&self, other: &Self) -> Self {
        Self::from_tiles(self.tiles().map(|(at, rows)| {
            (at, rows.combined(other.tile(at).unwrap_or(&TileRows::EMPTY), |row, gone| row & !gone))
        }))
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        let shared = |(at, rows): (TilePos, &TileRows)| {
            Some((at, rows.combined(other.tile(at)?, |a, b| a & b)))
        };
        Self::from_tiles(self.tiles().filter_map(shared))
    }

    /// Returns the cells that are in exactly one of the two sets.
    pub(crate) fn symmetric_difference(&self, other: &Self) -> Self {
        let mut either = self.without(other);
        either.add(&other.without(self));
        either
    }

    pub(crate) fn within(&self, area: Area) -> Self {
        Self::from_tiles_within(self.tiles_near(area), area)
    }

    /// Returns the cells of `tiles` that lie in `area`.
    pub(crate) fn from_tiles_within<'a>(
        tiles: impl Iterator<Item = (TilePos, &'a TileRows)>,
        area: Area,
    ) -> Self {
        Self::from_tiles(
            tiles.map(|(at, rows)| (at, rows.combined(&TileRows::mask(at, area), |a, b| a & b))),
        )
    }

    pub(crate) fn moved(&self, by: Offset) -> Self {
        Self::from_moved_tiles(self.tiles(), by)
    }

    pub(crate) fn from_moved_tiles(
        tiles: impl Iterator<Item = (TilePos, impl Borrow<TileRows>)>,
        by: Offset,
    ) -> Self {
        let mut moved = Self::default();
        for (at, rows) in tiles {
            let corner = at.origin() + by;
            let mut quarters = [TileRows::EMPTY; 4];
            for (y, &row) in rows.borrow().iter().enumerate() {
                let y = y + (corner.y & 63) as usize;
                let wide = u128::from(row) << (corner.x & 63);
                quarters[y / 64 * 2][y % 64] = wide as u64;
                quarters[y / 64 * 2 + 1][y % 64] = (wide >> 64) as u64;
            }
            let first = TilePos::containing(corner);
            for (index, rows) in (0..).zip(&quarters) {
                moved.add_tile(TilePos { x: first.x + index % 2, y: first.y + index / 2 }, rows);
            }
        }
        moved
    }

    /// Scales down the tiles that overlap `area`. Each square of side 2^`shift` becomes one cell,
    /// which is set if any cell in the square is.
    pub(crate) fn downscaled(&self, area: Area, shift: u32) -> Self {
        if shift == 0 {
            return self.within(area);
        }
        let mut coarse = Self::default();
        let side = 1 << shift.min(6);
        for (at, rows) in self.tiles_near(area) {
            for (band, y) in rows.chunks(side).zip((0..).step_by(side)) {
                let columns = band.iter().fold(0, |all, row| all | row);
                let origin = at.origin();
                let squares = (0..64)
                    .step_by(side)
                    .filter(|&x| columns & tile::bit_range(x, x + side as u32 - 1) != 0);
                let word = squares
                    .fold(0, |word, x| word | 1 << ((origin.x + i64::from(x)) >> shift & 63));
                coarse.insert_word(Pos::new(origin.x >> shift, (origin.y + y) >> shift), word);
            }
        }
        coarse
    }

    fn tiles_near(&self, area: Area) -> impl Iterator<Item = (TilePos, &TileRows)> {
        let rows = self.tiles.range(TilePos::containing(area.min)..=TilePos::containing(area.max));
        rows.map(|(&at, rows)| (at, &**rows))
            .filter(move |(at, _)| at.area().intersection(area).is_some())
    }

    /// Returns the same shape, with the top-left corner of its bounding box at `corner`.
    pub(crate) fn placed_at(&self, corner: Pos) -> Self {
        self.bounds().map_or_else(Self::default, |bounds| self.moved(corner - bounds.min))
    }

    /// Returns the longest possible runs, in reading order.
    pub(crate) fn runs(&self) -> Vec<CellRun> {
        let mut runs = Vec::new();
        let Ok(()) = self.for_each_run(|run| {
            runs.push(run);
            Ok::<_, std::convert::Infallible>(())
        });
        runs
    }

    /// Visits the longest possible runs, in reading order.
    pub(crate) fn for_each_run<E>(
        &self,
        mut visit: impl FnMut(CellRun) -> Result<(), E>,
    ) -> Result<(), E> {
        let tiles: Vec<_> = self.tiles().collect();
        let mut open: Option<CellRun> = None;
        for band in tiles.chunk_by(|a, b| a.0.y == b.0.y) {
            for (y, (at, rows)) in (0..64).flat_map(|y| band.iter().map(move |tile| (y, tile))) {
                stop_if_cancelled();
                let mut word = rows[y];
                while word != 0 {
                    let x = word.trailing_zeros();
                    let length = (word >> x).trailing_ones();
                    word &= !tile::bit_range(x, x + length - 1);
                    let start = at.origin() + Offset::new(x.into(), y as i64);
                    match &mut open {
                        Some(run) if run.start + Offset::new(run.length as i64, 0) == start => {
                            run.length += u64::from(length);
                        }
                        _ => {
                            let next = CellRun { start, length: length.into() };
                            open.replace(next).map_or(Ok(()), &mut visit)?;
                        }
                    }
                }
            }
        }
        open.map_or(Ok(()), visit)
    }
}

/// Cells more than 2^60 from the origin are left out.
impl FromIterator<Pos> for Cells {
    fn from_iter<I: IntoIterator<Item = Pos>>(cells: I) -> Self {
        let mut set = Self::default();
        for cell in cells.into_iter().filter(|&cell| Area::WORLD.contains(cell)) {
            set.insert_word(cell, 1 << (cell.x & 63));
        }
        set
    }
}

impl std::fmt::Debug for Cells {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_set().entries(self.iter().map(|cell| (cell.x, cell.y))).finish()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::life::{MemoryLimit, arbitrary};

    proptest! {
        #![proptest_config(arbitrary::config(40))]
        #[test]
        fn word_wide_operations_match_cell_by_cell_ones(
            cells in arbitrary::scatter(150),
            other in arbitrary::scatter(150),
            by in arbitrary::position(200).prop_map(|to| to - Pos::ORIGIN),
            corners in [arbitrary::position(80), arbitrary::position(80)],
        ) {
            let area = Area::spanning(corners[0], corners[1]);
            prop_assert_eq!(cells.moved(by), cells.iter().map(|cell| cell + by).collect());
            prop_assert_eq!(
                cells.within(area),
                cells.iter().filter(|&c| area.contains(c)).collect()
            );
            prop_assert_eq!(
                cells.without(&other),
                cells.iter().filter(|&c| !other.contains(c)).collect()
            );
            prop_assert_eq!(
                cells.intersection(&other),
                cells.iter().filter(|&c| other.contains(c)).collect()
            );
            let either = cells.iter().chain(other.iter());
            prop_assert_eq!(
                cells.symmetric_difference(&other),
                either.filter(|&c| cells.contains(c) != other.contains(c)).collect()
            );
            for shift in [0, 1, 3, 6, 7] {
                let coarse = cells.iter().map(|c| Pos::new(c.x >> shift, c.y >> shift));
                prop_assert_eq!(cells.downscaled(Area::WORLD, shift), coarse.collect());
            }
            prop_assert_eq!(cells.bounds(), Area::bounding(cells.iter()));
            prop_assert_eq!(cells.population(), cells.iter().count() as u64);

            let mut rebuilt = CellsBuilder::new(MemoryLimit::DEFAULT);
            cells.for_each_run(|run| rebuilt.add(run)).unwrap();
            prop_assert_eq!(rebuilt.finish().unwrap(), cells);
        }
    }
}
