//! Runs the kernel over the due rows of the awake tiles, from the front buffer into the back
//! buffer.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::{
    activity::{Activity, DueRows},
    links::TileLinks,
    tile_access::{BandWriter, EdgeTile, InteriorTile, TileNeighbourhood},
};
use crate::life::{
    kernel::{BAND_ROWS, KernelTask, Logic, RowSums},
    tile::{AlignedTile, bit_range, set_bits},
};

const WORK_PER_TILE: u64 = 3;
pub const WORK_PER_BAND: u64 = 2;

/// The live plane of consecutive slots, 64 for each word of `awake`. Running it returns the work
/// done.
///
/// `front` and `links` cover all slots. The other slices start at `first_slot`.
pub struct LiveBatch<'a> {
    pub front: &'a [AlignedTile],
    pub first_slot: usize,
    pub awake: &'a [u64],
    pub links: &'a [TileLinks],
    pub back: &'a mut [AlignedTile],
    pub activity: &'a mut [Activity],
}

impl LiveBatch<'_> {
    /// Splits off the first `64 * words` slots.
    pub fn split(self, words: usize) -> (Self, Self) {
        let slots = (words * 64).min(self.back.len());
        let (awake, later_awake) = self.awake.split_at(words);
        let (back, later_back) = self.back.split_at_mut(slots);
        let (activity, later_activity) = self.activity.split_at_mut(slots);
        let later = Self {
            first_slot: self.first_slot + slots,
            awake: later_awake,
            back: later_back,
            activity: later_activity,
            ..self
        };
        (Self { awake, back, activity, ..self }, later)
    }
}

impl KernelTask for LiveBatch<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Simd, L: Logic>(self, simd: V, logic: &L) -> u64 {
        let mut work = 0;
        let mut sums = None;
        for (word, &slots) in self.awake.iter().enumerate() {
            for bit in set_bits(slots) {
                let index = word * 64 + bit;
                let activity = &mut self.activity[index];
                let due = std::mem::take(&mut activity.due);
                let slot = self.first_slot + index;
                let tile =
                    TileNeighbourhood { simd, front: self.front, slot, links: &self.links[slot] };
                let mut output = BandWriter::new(simd, &mut self.back[index].0);
                work += WORK_PER_TILE;
                if !tile.links.extent.is_whole() {
                    let mut access = EdgeTile::new(tile, &mut output);
                    for bands in runs_of_bands(due.all) {
                        work += WORK_PER_BAND * bands.len() as u64;
                        logic.sweep(&mut access, bands);
                    }
                } else if due.at_sides.count_ones() as usize > 2 * BAND_ROWS {
                    let mut access = InteriorTile::new(tile, &mut output);
                    for bands in runs_of_bands(due.all) {
                        work += WORK_PER_BAND * bands.len() as u64;
                        logic.sweep_far(
                            &mut access,
                            bands,
                            sums.get_or_insert_with(RowSums::default),
                        );
                    }
                } else {
                    work += compute_band_by_band(logic, tile, &mut output, due);
                }
                activity.change.include(output.change());
            }
        }
        work
    }
}

/// Computes bands that begin at any row, and returns the work done. This is quicker than a sweep
/// where few rows are due, or where the tiles at the sides need not be read.
#[inline(always)]
fn compute_band_by_band<V: Simd>(
    logic: &impl Logic,
    tile: TileNeighbourhood<V>,
    output: &mut BandWriter<V>,
    mut due: DueRows,
) -> u64 {
    let mut work = 0;
    while due.all != 0 {
        let first = (due.all.trailing_zeros() as usize).min(64 - BAND_ROWS);
        let rows = 0xFF << first;
        let cells = [tile.rows_around(first)];
        if due.at_sides & rows != 0 {
            let [next] = logic.next_bands(cells, Some([tile.sides_around(first)]));
            output.write_from(first, next, u64::MAX);
        } else {
            let [next] = logic.next_bands(cells, None);
            output.write_from(first, next, bit_range(1, 62));
        }
        due.all &= !rows;
        work += WORK_PER_BAND;
    }
    work
}

/// Returns all eight rows of each band that has any of `rows`.
#[inline(always)]
pub fn whole_bands(rows: u64) -> u64 {
    let first_rows = [1, 2, 4].into_iter().fold(rows, |rows, shift| rows | rows >> shift);
    (first_rows & (u64::MAX / 0xFF)) * 0xFF
}

/// Yields each run of consecutive bands that have any of `rows`.
#[inline(always)]
fn runs_of_bands(rows: u64) -> impl Iterator<Item = Range<usize>> {
    let mut rest = whole_bands(rows);
    std::iter::from_fn(move || {
        let first = (rest != 0).then(|| rest.trailing_zeros())?;
        let end = first + (rest >> first).trailing_ones();
        rest &= !bit_range(0, end - 1);
        Some(first as usize / BAND_ROWS..end as usize / BAND_ROWS)
    })
}
