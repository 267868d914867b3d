//! Runs the kernel over the due rows of the awake tiles, from the front buffer into the back
//! buffer.

use fearless_simd::prelude::*;

use super::tiles::{Activity, TileChange, TileExtent, TileLinks, direction::*};
use crate::life::{
    TileRows,
    kernel::{BAND_ROWS, BANDS, Band, BandAccess, FlankedBand, KernelTask, Logic, load, store},
    tile::{AlignedTile, bit_range, set_bits},
};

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
        for (word, &slots) in self.awake.iter().enumerate() {
            for bit in set_bits(slots) {
                let index = word * 64 + bit;
                let activity = &mut self.activity[index];
                let due_rows = std::mem::take(&mut activity.due_rows);
                if due_rows == 0 {
                    continue;
                }
                let slot = self.first_slot + index;
                let tile =
                    TileNeighbourhood { simd, front: self.front, slot, links: &self.links[slot] };
                let output = BandWriter::new(simd, &mut self.back[index].0);
                activity.change.include(if tile.links.extent == TileExtent::WHOLE {
                    let mut access = InteriorTile { middle_row: tile.middle_row(), tile, output };
                    work += sweep_due(logic, &mut access, due_rows);
                    access.output.change()
                } else {
                    let mut access = EdgeTile::new(tile, output);
                    work += sweep_due(logic, &mut access, due_rows);
                    access.output.change()
                });
            }
        }
        work
    }
}

/// Sweeps each run of consecutive bands that have due rows, and returns the work done.
#[inline(always)]
fn sweep_due<V: Simd, L: Logic>(logic: &L, access: &mut impl BandAccess<V>, due_rows: u64) -> u64 {
    const WORK_PER_SWEEP: u64 = 3;
    // `rest` gets all eight rows of each band that has any due row.
    let first_rows = [1, 2, 4].into_iter().fold(due_rows, |rows, shift| rows | rows >> shift);
    let mut rest = (first_rows & (u64::MAX / 0xFF)) * 0xFF;
    let mut work = 0;
    while rest != 0 {
        let first = rest.trailing_zeros();
        let end = first + (rest >> first).trailing_ones();
        let bands = first as usize / BAND_ROWS..end as usize / BAND_ROWS;
        work += WORK_PER_BAND * bands.len() as u64 + WORK_PER_SWEEP;
        logic.sweep(access, bands);
        rest &= !bit_range(0, end - 1);
    }
    work
}

/// Three tiles side by side, west first.
type TileTriple<'a> = [&'a TileRows; 3];

/// A tile and its eight neighbours in the front buffer.
#[derive(Clone, Copy)]
struct TileNeighbourhood<'a, V> {
    simd: V,
    front: &'a [AlignedTile],
    slot: usize,
    links: &'a TileLinks,
}

impl<'a, V> TileNeighbourhood<'a, V> {
    #[inline(always)]
    fn neighbour(&self, direction: usize) -> &'a TileRows {
        &self.front[self.links.neighbours[direction] as usize].0
    }

    #[inline(always)]
    fn north(&self) -> TileTriple<'a> {
        [self.neighbour(NW), self.neighbour(N), self.neighbour(NE)]
    }

    #[inline(always)]
    fn middle_row(&self) -> TileTriple<'a> {
        [self.neighbour(W), &self.front[self.slot].0, self.neighbour(E)]
    }

    #[inline(always)]
    fn south(&self) -> TileTriple<'a> {
        [self.neighbour(SW), self.neighbour(S), self.neighbour(SE)]
    }
}

/// Writes a tile's next generation over its previous one, and records where the two differ.
pub struct BandWriter<'a, V: Simd> {
    simd: V,
    rows: &'a mut TileRows,
    changed_rows: u64,
    changed_columns: Band<V>,
}

impl<'a, V: Simd> BandWriter<'a, V> {
    #[inline(always)]
    pub fn new(simd: V, rows: &'a mut TileRows) -> Self {
        Self { simd, rows, changed_rows: 0, changed_columns: Band::splat(simd, 0) }
    }

    #[inline(always)]
    pub fn write(&mut self, band: usize, next: Band<V>) {
        let before = load(self.simd, self.rows, band);
        store(next, self.rows, band);
        self.record_change(band, before, next);
    }

    /// Writes a band of one of the tile's extra planes, and records the change likewise.
    #[inline(always)]
    pub fn write_to(&mut self, rows: &mut TileRows, band: usize, next: Band<V>) {
        self.record_change(band, load(self.simd, rows, band), next);
        store(next, rows, band);
    }

    #[inline(always)]
    fn record_change(&mut self, band: usize, before: Band<V>, next: Band<V>) {
        self.changed_rows |= (next.simd_eq(before).to_bitmask() ^ 0xFF) << (BAND_ROWS * band);
        self.changed_columns |= next ^ before;
    }

    #[inline(always)]
    pub fn change(&self) -> TileChange {
        let columns = self.changed_columns.to_array().into_iter().fold(0, |all, row| all | row);
        TileChange { rows: self.changed_rows, columns }
    }
}

/// A tile that is wholly on the board, among neighbours that meet it edge to edge.
struct InteriorTile<'a, V: Simd> {
    tile: TileNeighbourhood<'a, V>,
    middle_row: TileTriple<'a>,
    output: BandWriter<'a, V>,
}

#[inline(always)]
fn load_flanked<V: Simd>(simd: V, [west, tile, east]: TileTriple, band: usize) -> FlankedBand<V> {
    let centre = load(simd, tile, band);
    FlankedBand {
        west: centre << 1 | load(simd, west, band) >> 63,
        centre,
        east: centre >> 1 | load(simd, east, band) << 63,
    }
}

impl<V: Simd> BandAccess<V> for InteriorTile<'_, V> {
    #[inline(always)]
    fn read(&self, band: usize) -> FlankedBand<V> {
        load_flanked(self.tile.simd, self.middle_row, band)
    }

    #[inline(always)]
    fn read_above(&self, band: usize) -> FlankedBand<V> {
        let triple = if band == 0 { self.tile.north() } else { self.middle_row };
        load_flanked(self.tile.simd, triple, band + BANDS - 1)
    }

    #[inline(always)]
    fn read_below(&self, band: usize) -> FlankedBand<V> {
        let triple = if band == BANDS - 1 { self.tile.south() } else { self.middle_row };
        load_flanked(self.tile.simd, triple, band + 1)
    }

    #[inline(always)]
    fn write(&mut self, band: usize, next: Band<V>) {
        self.output.write(band, next);
    }
}

/// A tile that a wall or a seam cuts through, or that borders such a tile across a seam.
///
/// Cells off the board are always dead, so their bits are free to take the neighbours' cells.
struct EdgeTile<'a, V: Simd> {
    tile: TileNeighbourhood<'a, V>,
    middle_row: TileTriple<'a>,
    extent: TileExtent,
    output: BandWriter<'a, V>,
}

impl<'a, V: Simd> EdgeTile<'a, V> {
    #[inline(always)]
    fn new(tile: TileNeighbourhood<'a, V>, output: BandWriter<'a, V>) -> Self {
        Self { tile, middle_row: tile.middle_row(), extent: tile.links.extent, output }
    }

    /// Loads a band, numbered from -1 to 8, with the neighbours' bordering rows and columns
    /// inserted next to the part that is on the board.
    #[inline(always)]
    fn gather(&self, band: isize) -> FlankedBand<V> {
        let simd = self.tile.simd;
        let extent = self.extent;
        let mut bands = [Band::splat(simd, 0); 3];
        if (0..BANDS as isize).contains(&band) {
            for (bits, tile) in bands.iter_mut().zip(self.middle_row) {
                *bits = load(simd, tile, band as usize);
            }
        }
        let (above, below) = (extent.top as isize - 1, extent.bottom as isize + 1);
        if band == above >> 3 {
            self.insert_row(&mut bands, above, self.tile.north(), extent.north);
        }
        if band == below >> 3 {
            self.insert_row(&mut bands, below, self.tile.south(), extent.south);
        }
        let [west, centre, east] = bands;
        FlankedBand {
            west: centre << 1 | (west >> u32::from(extent.west) & 1) << u32::from(extent.left),
            centre,
            east: centre >> 1 | (east >> u32::from(extent.east) & 1) << u32::from(extent.right),
        }
    }

    #[inline(always)]
    fn insert_row(&self, bands: &mut [Band<V>; 3], row: isize, from: TileTriple, from_row: u8) {
        let mask = self.row_mask(1 << (row & 7));
        for side in 0..3 {
            bands[side] |= mask & from[side][usize::from(from_row % 64)];
        }
    }

    /// Returns a band whose row `i` is all ones if bit `i` of `bits` is set, and all zeros if not.
    #[inline(always)]
    fn row_mask(&self, bits: u64) -> Band<V> {
        let rows = Band::load_array_ref(self.tile.simd, &[0, 1, 2, 3, 4, 5, 6, 7]);
        Band::splat(self.tile.simd, 0) - (Band::splat(self.tile.simd, bits) >> rows & 1)
    }
}

impl<V: Simd> BandAccess<V> for EdgeTile<'_, V> {
    #[inline(always)]
    fn read(&self, band: usize) -> FlankedBand<V> {
        self.gather(band as isize)
    }

    #[inline(always)]
    fn read_above(&self, band: usize) -> FlankedBand<V> {
        self.gather(band as isize - 1)
    }

    #[inline(always)]
    fn read_below(&self, band: usize) -> FlankedBand<V> {
        self.gather(band as isize + 1)
    }

    #[inline(always)]
    fn write(&mut self, band: usize, next: Band<V>) {
        let on_board =
            self.row_mask(self.extent.rows() >> (BAND_ROWS * band)) & self.extent.columns();
        self.output.write(band, next & on_board);
    }
}
