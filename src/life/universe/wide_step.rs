//! Computes a generation under a Larger than Life rule.
//!
//! Awake tiles are grouped into square *blocks*, which grow with the range. The live cells that a
//! block depends on are copied into one *window*, in which [`WindowSums`] counts the neighbours.

use std::{collections::BTreeMap, ops::RangeInclusive};

use fearless_simd::{Level, dispatch, prelude::*, u32x16};
use rayon::prelude::*;

use super::{
    counting::whole_bands,
    multi_state::step_generations,
    threads::Threads,
    tile_access::BandWriter,
    tiles::TileStore,
    wide_sums::{Outline, WindowSums},
};
use crate::{
    cancel::stop_if_cancelled,
    life::{
        Area, Offset, Pos, TilePos, TileRows, WideRule,
        kernel::{BANDS, Band, load},
        tile::bit_range,
    },
};

/// About this many tiles are counted between chances to pause.
const TILES_PER_BATCH: usize = 512;

#[derive(Clone)]
pub struct WideCounter {
    rule: &'static WideRule,
    outline: Outline,
}

/// A tile that has rows to compute.
struct DueTile {
    at: TilePos,
    slot: usize,
    /// The due rows, in whole bands.
    rows: u64,
}

impl WideCounter {
    pub fn new(rule: &'static WideRule) -> Self {
        Self { rule, outline: Outline::of(rule) }
    }

    /// Computes the due rows into the back buffer, and adds to `work`. Returns false if it paused.
    pub fn count(
        &self,
        tiles: &mut TileStore,
        threads: Threads,
        work: &mut u64,
        should_pause: &mut dyn FnMut() -> bool,
    ) -> bool {
        let block_side = (i64::from(self.rule.range) / 16).max(1);
        let mut blocks = BTreeMap::<_, Vec<DueTile>>::new();
        for slot in tiles.awake_slots() {
            let rows = whole_bands(tiles.activity[slot].due.all);
            if let Some(at) = tiles.positions[slot].filter(|_| rows != 0) {
                let block = [at.y, at.x].map(|along| along.div_euclid(block_side));
                blocks.entry(block).or_default().push(DueTile { at, slot, rows });
            }
        }
        let blocks = Vec::from_iter(blocks.into_values());
        let batch_size = (TILES_PER_BATCH / block_side.pow(2) as usize).max(threads.0);
        for (index, batch) in blocks.chunks(batch_size).enumerate() {
            stop_if_cancelled();
            if index > 0 && should_pause() {
                return false;
            }
            let count = |block: &Vec<DueTile>| dispatch!(Level::new(), simd => self.count_block(simd, tiles, block));
            let lives: Vec<_> = match threads {
                Threads::ONE => batch.iter().map(count).collect(),
                _ => batch.par_iter().map(count).collect(),
            };
            for (tile, lives) in batch.iter().flatten().zip(lives.iter().flatten()) {
                dispatch!(Level::new(), simd => self.write_tile(simd, tiles, tile, lives));
                *work += u64::from(tile.rows.count_ones()) * (8 + self.outline.part_count() as u64);
            }
        }
        true
    }

    /// Returns, for each tile of `block`, the cells whose count lets them live.
    #[inline(always)]
    fn count_block<V: Simd>(&self, simd: V, tiles: &TileStore, block: &[DueTile]) -> Vec<TileRows> {
        let mut lives = vec![TileRows::EMPTY; block.len()];
        let Some(area) = block.iter().map(DueTile::area).reduce(Area::union) else { return lives };
        let range = i64::from(self.rule.range);
        let mut window_area = area.grown(range);
        window_area.min.x -= 1;
        let window = Window::of(tiles, window_area);
        let mut by_row = Vec::from_iter(block.iter().zip(&mut lives));
        by_row.sort_unstable_by_key(|(tile, _)| tile.at);

        let mut sums =
            WindowSums::new(&self.outline, window_area.size().width.div_ceil(8) as usize);
        let rows = (window_area.min.y..).zip(window.bits.chunks(window.row_words));
        for (last_y, row) in rows.skip_while(|(_, row)| row.iter().all(|&word| word == 0)) {
            sums.push_row(row);
            let y = last_y - range;
            if y < area.min.y {
                continue;
            }
            sums.begin_counting();
            let first = by_row.partition_point(|(tile, _)| tile.at.y < y >> 6);
            for (tile, lives) in
                by_row[first..].iter_mut().take_while(|(tile, _)| tile.at.y == y >> 6)
            {
                let y = (y & 63) as usize;
                if tile.rows >> y & 1 == 1 {
                    let counts = sums.counts(simd, (tile.at.origin().x - area.min.x) as usize);
                    let alive = tiles.front[tile.slot].0[y];
                    let own = u32::from(!self.rule.counts_middle);
                    lives[y] = alive & within(&counts, &self.rule.survival, own)
                        | !alive & within(&counts, &self.rule.birth, 0);
                }
            }
        }
        lives
    }

    /// Writes a tile's due rows to the back buffer, given the cells whose count lets them live.
    #[inline(always)]
    fn write_tile<V: Simd>(
        &self,
        simd: V,
        tiles: &mut TileStore,
        tile: &DueTile,
        lives: &TileRows,
    ) {
        let slot = tile.slot;
        let lives = lives.combined(&TileRows::mask(tile.at, tiles.edges.area()), |a, b| a & b);
        let mut output = BandWriter::new(simd, &mut tiles.back[slot].0);
        for band in (0..BANDS).filter(|&band| tile.rows.to_le_bytes()[band] != 0) {
            let mut counts = [Band::splat(simd, 0); 8];
            let counts = &mut counts[..tiles.extra.front.len()];
            for (bits, plane) in counts.iter_mut().zip(&tiles.extra.front) {
                *bits = load(simd, &plane[slot].0, band);
            }
            let alive = load(simd, &tiles.front[slot].0, band);
            let dying_states = (self.rule.states - 2) as u8;
            output.write(
                band,
                step_generations(alive, load(simd, &lives, band), counts, dying_states),
            );
            for (&bits, plane) in counts.iter().zip(&mut tiles.extra.back) {
                output.write_to(&mut plane[slot].0, band, bits);
            }
        }
        tiles.activity[slot].due = Default::default();
        tiles.activity[slot].change.include(output.change());
    }
}

impl DueTile {
    /// Returns the tile's full width, from its first due row to its last.
    fn area(&self) -> Area {
        let [top, bottom] = [self.rows.trailing_zeros(), self.rows.ilog2()].map(i64::from);
        Area {
            min: self.at.origin() + Offset::new(0, top),
            max: self.at.origin() + Offset::new(63, bottom),
        }
    }
}

/// Returns a bit for each of `counts` that is in one of `ranges`, once `excess` is taken off it.
#[inline(always)]
fn within<V: Simd>(counts: &[u32x16<V>; 4], ranges: &[RangeInclusive<u32>], excess: u32) -> u64 {
    let mut bits = 0;
    for range in ranges {
        for (index, &counts) in counts.iter().enumerate() {
            let is_within =
                (counts - (range.start() + excess)).simd_le(range.end() - range.start());
            bits |= is_within.to_bitmask() << (16 * index);
        }
    }
    bits
}

/// The live cells of an area, row by row.
struct Window {
    area: Area,
    row_words: usize,
    bits: Vec<u64>,
}

impl Window {
    /// Copies `area`, which may reach round a torus any number of times.
    fn of(tiles: &TileStore, area: Area) -> Self {
        // The spare word takes what a shift carries out of the last one.
        let row_words = area.size().width.div_ceil(64) as usize + 1;
        let mut window =
            Self { area, row_words, bits: vec![0; row_words * area.size().height as usize] };
        let board = tiles.edges.area();
        let (width, height) = (board.size().width as i64, board.size().height as i64);
        let copy_of = |cell: Pos| match tiles.edges.has_seams() {
            true => Pos::new(
                (cell.x - board.min.x).div_euclid(width),
                (cell.y - board.min.y).div_euclid(height),
            ),
            false => Pos::ORIGIN,
        };
        for copy in Area::spanning(copy_of(area.min), copy_of(area.max)).positions() {
            let offset = Offset::new(copy.x * width, copy.y * height);
            let Some(part) = area.moved(-offset).intersection(board) else { continue };
            for at in TilePos::covering(part) {
                if let Some((rows, part)) = tiles.get(at, 0).zip(part.intersection(at.area())) {
                    window.add(rows, part, offset);
                }
            }
        }
        window
    }

    /// Adds the `part` of a tile, moved by `offset`.
    fn add(&mut self, rows: &TileRows, part: Area, offset: Offset) {
        let Offset { dx, dy } = part.min + offset - self.area.min;
        let left = (part.min.x & 63) as u32;
        let columns = bit_range(left, (part.max.x & 63) as u32);
        let rows = &rows[(part.min.y & 63) as usize..=(part.max.y & 63) as usize];
        let first = dy as usize * self.row_words + dx as usize / 64;
        for (words, row) in self.bits[first..].chunks_mut(self.row_words).zip(rows) {
            let cells = u128::from((row & columns) >> left) << (dx % 64);
            words[0] |= cells as u64;
            words[1] |= (cells >> 64) as u64;
        }
    }
}
