//! Computes a generation under a rule table.
//!
//! The due rows of a tile are unpacked from their planes to one byte for each cell, looked up, and
//! packed again.

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64};

use super::{
    activity::{Activity, TileChange},
    counting::LiveBatch,
    links::{TileExtent, TileLinks, direction::*},
    multi_state::ExtraBatch,
    threads::Threads,
};
use crate::life::{
    rule::StateLookup,
    tile::{AlignedTile, set_bits},
};

const WORK_PER_ROW: u64 = 40;
/// A row of bytes has the tile's 64 cells, and one more at each end.
const STRIDE: usize = 66;

/// So many rows are looked up together, so that their waits for memory overlap.
const ROWS_AT_ONCE: usize = 16;

/// The states of a tile and of the cells around it, and a spare row.
struct UnpackedTile([u8; STRIDE * (STRIDE + 1)]);

/// The front buffer of all planes.
#[derive(Clone, Copy)]
struct Planes<'a> {
    live: &'a [AlignedTile],
    /// The bits of each cell's state minus one, lowest first, if that state is above 1.
    numbers: &'a [Vec<AlignedTile>],
}

/// Fewer slots than this are not worth sharing between threads.
const MIN_SLOTS_TO_SHARE: usize = 8;

/// What is written for consecutive slots.
struct Output<'a> {
    /// The first slot's index in the batch.
    first: usize,
    activity: &'a mut [Activity],
    /// The back buffer of the live plane, and of each of [`Planes::numbers`].
    planes: Vec<&'a mut [AlignedTile]>,
}

/// What is read for a batch. Its fields are those of a [`LiveBatch`].
struct Input<'a> {
    lookup: &'a StateLookup,
    planes: Planes<'a>,
    first_slot: usize,
    awake: &'a [u64],
    links: &'a [TileLinks],
}

/// Computes all planes of `batch`, and returns the work done.
pub fn count(
    lookup: &StateLookup,
    batch: LiveBatch,
    extra: Option<ExtraBatch>,
    threads: Threads,
) -> u64 {
    let LiveBatch { front, first_slot, awake, links, back, activity } = batch;
    let (numbers, mut planes) = extra.map(|extra| (extra.front, extra.back)).unwrap_or_default();
    planes.insert(0, back);
    let input = Input { lookup, planes: Planes { live: front, numbers }, first_slot, awake, links };
    input.share(Output { first: 0, activity, planes }, threads)
}

impl Input<'_> {
    /// Halves the slots again and again. A tile takes so long that even a few are worth a thread.
    fn share(&self, output: Output, threads: Threads) -> u64 {
        let half = output.activity.len() / 2;
        if threads == Threads::ONE || self.awake_among(&output).nth(MIN_SLOTS_TO_SHARE).is_none() {
            return dispatch!(Level::new(), simd => self.count(simd, output));
        }
        let (activity, later_activity) = output.activity.split_at_mut(half);
        let (planes, later_planes) =
            output.planes.into_iter().map(|plane| plane.split_at_mut(half)).unzip();
        let earlier = Output { first: output.first, activity, planes };
        let later =
            Output { first: output.first + half, activity: later_activity, planes: later_planes };
        let (earlier, later) =
            rayon::join(|| self.share(earlier, threads), || self.share(later, threads));
        earlier + later
    }

    /// Returns the indices into `output` of its awake slots.
    fn awake_among(&self, output: &Output) -> impl Iterator<Item = usize> + use<'_> {
        let (first, length) = (output.first, output.activity.len());
        let words = self.awake.iter().enumerate().skip(first / 64);
        let slots =
            words.flat_map(|(word, &slots)| set_bits(slots).map(move |bit| 64 * word + bit));
        slots
            .filter_map(move |slot| slot.checked_sub(first))
            .take_while(move |&index| index < length)
    }

    #[inline(always)]
    fn count<V: Simd>(&self, simd: V, mut output: Output) -> u64 {
        let mut tile = UnpackedTile([0; _]);
        let mut found = [0; ROWS_AT_ONCE * STRIDE + 64];
        let mut work = 0;
        for index in self.awake_among(&output) {
            let slot = self.first_slot + output.first + index;
            let links = &self.links[slot];
            let due = std::mem::take(&mut output.activity[index].due).all & links.extent.rows();
            tile.unpack(simd, self.planes, slot, links, due);
            let on_board = links.extent.columns();
            let mut change = TileChange::default();
            let mut looked_up = 0..0;
            for y in set_bits(due) {
                if !looked_up.contains(&y) {
                    looked_up = y..y + ROWS_AT_ONCE.min((due >> y).trailing_ones() as usize);
                    let cells = (looked_up.len() * STRIDE - 2).next_multiple_of(16);
                    self.lookup.find_next_states(
                        &tile.0,
                        (y + 1) * STRIDE + 1,
                        STRIDE,
                        &mut found[..cells],
                    );
                }
                let mut next = [0; 64];
                for (state, &found) in
                    next.iter_mut().zip(&found[(y - looked_up.start) * STRIDE..][..64])
                {
                    *state = found as u8;
                }
                let next = u8x64::load_array_ref(simd, &next);
                let write =
                    |row: &mut u64, cells: u64| std::mem::replace(row, cells & on_board) ^ *row;
                let mut flipped =
                    write(&mut output.planes[0][index].0[y], next.simd_eq(1).to_bitmask());
                let number = next.max(1) - 1;
                for (bit, plane) in output.planes[1..].iter_mut().enumerate() {
                    let is_clear = (number & (1u8 << bit)).simd_eq(0).to_bitmask();
                    flipped |= write(&mut plane[index].0[y], !is_clear);
                }
                change.include(TileChange { rows: u64::from(flipped != 0) << y, columns: flipped });
            }
            output.activity[index].change.include(change);
            work += WORK_PER_ROW * u64::from(due.count_ones());
        }
        work
    }
}

impl UnpackedTile {
    /// Unpacks all that the `due` rows of a tile depend on.
    #[inline(always)]
    fn unpack<V: Simd>(
        &mut self,
        simd: V,
        planes: Planes,
        slot: usize,
        links: &TileLinks,
        due: u64,
    ) {
        let extent = links.extent;
        let beside = |direction: usize| links.neighbours[direction] as usize;
        for y in set_bits((due | due << 1 | due >> 1) & extent.rows()) {
            planes.unpack_row(simd, [beside(W), slot, beside(E)], y, extent, self.row(y + 1));
        }
        if due >> extent.top & 1 == 1 {
            let row = self.row(extent.top.into());
            planes.unpack_row(simd, [NW, N, NE].map(beside), extent.north.into(), extent, row);
        }
        if due >> extent.bottom & 1 == 1 {
            let row = self.row(usize::from(extent.bottom) + 2);
            planes.unpack_row(simd, [SW, S, SE].map(beside), extent.south.into(), extent, row);
        }
    }

    #[inline(always)]
    fn row(&mut self, index: usize) -> &mut [u8; STRIDE] {
        &mut self.0.as_chunks_mut().0[index]
    }
}

impl Planes<'_> {
    /// Unpacks row `y` of the middle tile, and puts its neighbours' cells beside the part that is on
    /// the board.
    #[inline(always)]
    fn unpack_row<V: Simd>(
        self,
        simd: V,
        [west, middle, east]: [usize; 3],
        y: usize,
        extent: TileExtent,
        row: &mut [u8; STRIDE],
    ) {
        let mut occupied = self.live[middle].0[y];
        let mut states = u8x64::splat(simd, 0);
        for (bit, plane) in self.numbers.iter().enumerate() {
            let cells = plane[middle].0[y];
            occupied |= cells;
            states = mask8x64::from_bitmask(simd, cells).select(states | (1u8 << bit), states);
        }
        mask8x64::from_bitmask(simd, occupied)
            .select(states + 1, states)
            .store_slice(&mut row[1..65]);
        row[usize::from(extent.left)] = self.state(west, extent.west, y);
        row[usize::from(extent.right) + 2] = self.state(east, extent.east, y);
    }

    #[inline(always)]
    fn state(self, slot: usize, x: u8, y: usize) -> u8 {
        let bit = |plane: &[AlignedTile]| (plane[slot].0[y] >> x & 1) as u8;
        let number = self.numbers.iter().rev().fold(0, |number, plane| 2 * number + bit(plane));
        number + (u8::from(number > 0) | bit(self.live))
    }
}
