//! Collects cells from a file, and refuses too many before allocating them.

use super::{CellRun, Cells};
use crate::life::{Area, LimitError, MemoryLimit, Offset, Pos, TilePos, tile::bit_range};

/// Runs at least this long are written last, once their total memory is known to fit.
const LONG_RUN: u64 = 1024;

/// Builds [`Cells`] within a memory limit.
pub struct CellsBuilder {
    cells: Cells,
    /// The first cell of the tile row that `word` buffers. The buffer spares most runs a look-up.
    word_start: Pos,
    word: u64,
    long_runs: Vec<CellRun>,
    limit: MemoryLimit,
}

impl CellsBuilder {
    /// Starts with no cells. `limit` bounds the memory that running the cells would take.
    pub fn new(limit: MemoryLimit) -> Self {
        let cells = Cells::default();
        Self { cells, word_start: Pos::ORIGIN, word: 0, long_runs: Vec::new(), limit }
    }

    pub fn add_cell(&mut self, cell: Pos) -> Result<(), LimitError> {
        self.add(CellRun { start: cell, length: 1 })
    }

    #[inline]
    pub fn add(&mut self, run: CellRun) -> Result<(), LimitError> {
        if !Area::WORLD.contains(run.start)
            || run.length > Area::WORLD.max.x.abs_diff(run.start.x) + 1
        {
            return Err(LimitError::Coordinates);
        }
        if run.length < LONG_RUN {
            return self.write(run);
        }
        self.long_runs.push(run);
        Ok(())
    }

    /// Adds a cell for each set bit of `bits`, with the lowest bit at `start`. All 64 positions
    /// must be within the coordinate limit.
    #[inline]
    pub fn add_bits(&mut self, start: Pos, bits: u64) -> Result<(), LimitError> {
        let wide = u128::from(bits) << (start.x & 63);
        for (dx, word) in [(0, wide as u64), (64, (wide >> 64) as u64)] {
            if word != 0 {
                self.move_to(start + Offset::new(dx, 0))?;
                self.word |= word;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Cells, LimitError> {
        self.limit.check_tiles(tiles_touched(&self.long_runs))?;
        for run in std::mem::take(&mut self.long_runs) {
            self.write(run)?;
        }
        self.flush()?;
        Ok(self.cells)
    }

    #[inline]
    fn write(&mut self, CellRun { mut start, mut length }: CellRun) -> Result<(), LimitError> {
        while length > 0 {
            self.move_to(start)?;
            let first = (start.x & 63) as u32;
            let taken = length.min((64 - first).into());
            self.word |= bit_range(first, first + taken as u32 - 1);
            start.x += taken as i64;
            length -= taken;
        }
        Ok(())
    }

    #[inline]
    fn move_to(&mut self, cell: Pos) -> Result<(), LimitError> {
        let word_start = Pos::new(cell.x & !63, cell.y);
        if word_start != self.word_start {
            self.flush()?;
            self.word_start = word_start;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), LimitError> {
        self.cells.insert_word(self.word_start, std::mem::take(&mut self.word));
        self.limit.check_tiles(self.cells.tiles.len() as u128)
    }
}

/// Counts the distinct tiles that `runs` touch, without allocating them.
fn tiles_touched(runs: &[CellRun]) -> u128 {
    let last = |run: &CellRun| run.start + Offset::new(run.length as i64 - 1, 0);
    let mut spans: Vec<_> = runs
        .iter()
        .map(|run| (TilePos::containing(run.start), TilePos::containing(last(run))))
        .collect();
    spans.sort_unstable();
    let mut counted_to = TilePos { x: i64::MIN, y: i64::MIN };
    let mut total = 0;
    for (first, last) in spans {
        if last > counted_to {
            let from = first.max(TilePos { x: counted_to.x + 1, ..counted_to });
            total += u128::from(last.x.abs_diff(from.x)) + 1;
            counted_to = last;
        }
    }
    total
}
