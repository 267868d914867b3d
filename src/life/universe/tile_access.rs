//! Reads a tile and its neighbours from the front buffer, and writes the tile to the back buffer.

use fearless_simd::prelude::*;

use super::{
    activity::TileChange,
    links::{TileExtent, TileLinks, direction::*},
};
use crate::life::{
    TileRows,
    kernel::{BAND_ROWS, BANDS, Band, BandAccess, FlankedBand, RowAccess, load, store},
    tile::AlignedTile,
};

/// Three tiles side by side, west first.
type TileTriple<'a> = [&'a TileRows; 3];

/// A tile and its eight neighbours in the front buffer.
#[derive(Clone, Copy)]
pub struct TileNeighbourhood<'a, V> {
    pub simd: V,
    pub front: &'a [AlignedTile],
    pub slot: usize,
    pub links: &'a TileLinks,
}

impl<'a, V: Simd> TileNeighbourhood<'a, V> {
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

    /// Loads the eight rows from `first` on, between the same rows one higher and one lower.
    #[inline(always)]
    pub fn rows_around(&self, first: usize) -> [Band<V>; 3] {
        self.load_around(&self.front[self.slot].0, [N, S], first)
    }

    /// Loads the cells beside [`Self::rows_around`]: the western in the highest bit, and the eastern
    /// in the lowest.
    #[inline(always)]
    pub fn sides_around(&self, first: usize) -> [Band<V>; 3] {
        // Joining halves takes one instruction, where single bits would take three.
        const LOW: u64 = u32::MAX as u64;
        let mut sides = self.load_around(self.neighbour(W), [NW, SW], first);
        for (side, east) in
            sides.iter_mut().zip(self.load_around(self.neighbour(E), [NE, SE], first))
        {
            *side = *side & !LOW | east & LOW;
        }
        sides
    }

    #[inline(always)]
    fn load_around(
        &self,
        rows: &TileRows,
        [north, south]: [usize; 2],
        first: usize,
    ) -> [Band<V>; 3] {
        let here = Band::from_slice(self.simd, &rows[first..first + BAND_ROWS]);
        let above = match first {
            0 => here.shift_elements_right::<1>(self.neighbour(north)[63]),
            _ => Band::from_slice(self.simd, &rows[first - 1..first - 1 + BAND_ROWS]),
        };
        let below = match first + BAND_ROWS {
            64 => here.shift_elements_left::<1>(self.neighbour(south)[0]),
            end => Band::from_slice(self.simd, &rows[first + 1..end + 1]),
        };
        [above, here, below]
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
        self.write_from(band % BANDS * BAND_ROWS, next, u64::MAX);
    }

    /// Writes some `columns` of the eight rows from `first` on.
    #[inline(always)]
    pub fn write_from(&mut self, first: usize, next: Band<V>, columns: u64) {
        let rows = &mut self.rows[first..first + BAND_ROWS];
        let before = Band::from_slice(self.simd, rows);
        let next = next & columns | before & !columns;
        next.store_slice(rows);
        self.record_change(first, before, next);
    }

    /// Writes a band of one of the tile's extra planes, and records the change likewise.
    #[inline(always)]
    pub fn write_to(&mut self, rows: &mut TileRows, band: usize, next: Band<V>) {
        self.record_change(band * BAND_ROWS, load(self.simd, rows, band), next);
        store(next, rows, band);
    }

    #[inline(always)]
    fn record_change(&mut self, first: usize, before: Band<V>, next: Band<V>) {
        self.changed_rows |= (next.simd_eq(before).to_bitmask() ^ 0xFF) << first;
        self.changed_columns |= next ^ before;
    }

    #[inline(always)]
    pub fn change(&self) -> TileChange {
        let columns = self.changed_columns.to_array().into_iter().fold(0, |all, row| all | row);
        TileChange { rows: self.changed_rows, columns }
    }
}

/// A tile that is wholly on the board, among neighbours that meet it edge to edge.
pub struct InteriorTile<'a, 'b, V: Simd> {
    tile: TileNeighbourhood<'a, V>,
    middle_row: TileTriple<'a>,
    output: &'a mut BandWriter<'b, V>,
}

impl<'a, 'b, V: Simd> InteriorTile<'a, 'b, V> {
    #[inline(always)]
    pub fn new(tile: TileNeighbourhood<'a, V>, output: &'a mut BandWriter<'b, V>) -> Self {
        Self { tile, middle_row: tile.middle_row(), output }
    }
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

impl<V: Simd> BandAccess<V> for InteriorTile<'_, '_, V> {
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

impl<V: Simd> RowAccess<V> for InteriorTile<'_, '_, V> {
    #[inline(always)]
    fn read_row(&self, row: isize) -> [u64; 3] {
        let triple = match row {
            -1 => self.tile.north(),
            64 => self.tile.south(),
            _ => self.middle_row,
        };
        let [west, centre, east] = triple.map(|rows| rows[row as usize % 64]);
        [centre << 1 | west >> 63, centre, centre >> 1 | east << 63]
    }
}

/// A tile that a wall or a seam cuts through, or that borders such a tile across a seam.
///
/// Cells off the board are always dead, so their bits are free to take the neighbours' cells.
pub struct EdgeTile<'a, 'b, V: Simd> {
    tile: TileNeighbourhood<'a, V>,
    middle_row: TileTriple<'a>,
    extent: TileExtent,
    output: &'a mut BandWriter<'b, V>,
}

impl<'a, 'b, V: Simd> EdgeTile<'a, 'b, V> {
    #[inline(always)]
    pub fn new(tile: TileNeighbourhood<'a, V>, output: &'a mut BandWriter<'b, V>) -> Self {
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

impl<V: Simd> BandAccess<V> for EdgeTile<'_, '_, V> {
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
