//! Counts neighbours with the best vector instructions that the processor has. All engines use it.
//!
//! The unit of work is a [`Band`] of eight rows. A *sweep* computes consecutive bands of one tile.
//!
//! The hot code is `#[inline(always)]`, because it only gets the instruction set that
//! [`Kernel::run`] has detected by being inlined into that function.

mod circuit;
mod inputs;
mod interpreter;
mod logic;

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use interpreter::CircuitProgram;
pub use logic::{Band, FlankedBand};
use logic::{Conway, Formula, Totalistic, full_add, half_add};

use super::{Neighbourhood, Rule, TileRows};

/// The number of bands in a tile.
pub const BANDS: usize = 8;
pub const BAND_ROWS: usize = 64 / BANDS;

/// Work that is compiled once for each kind of rule and each instruction set.
pub trait KernelTask {
    type Output;
    fn run<S: Simd, L: Logic>(self, simd: S, logic: &L) -> Self::Output;
}

/// A way to compute which cells a rule's table lets live.
pub trait Logic {
    /// Computes the next generation of `bands`, which must not be empty, from top to bottom.
    fn sweep<S: Simd>(&self, access: &mut impl BandAccess<S>, bands: Range<usize>);

    /// Does the same as [`Self::sweep`], in a way that may suit long runs of bands better.
    #[inline(always)]
    fn sweep_far<S: Simd>(
        &self,
        access: &mut impl RowAccess<S>,
        bands: Range<usize>,
        _: &mut RowSums,
    ) {
        self.sweep(access, bands);
    }

    /// Returns the next generation of one or two bands. Each comes between the rows above it and
    /// the rows below it.
    ///
    /// `sides` has the cells beside each of those: the western in the highest bit, and the eastern
    /// in the lowest. Without it they are dead.
    fn next_bands<S: Simd, const N: usize>(
        &self,
        bands: [[Band<S>; 3]; N],
        sides: Option<[[Band<S>; 3]; N]>,
    ) -> [Band<S>; N];
}

/// The cheapest logic that expresses a rule's table.
#[derive(Clone)]
enum CompiledLogic {
    Conway(Conway),
    Totalistic(Totalistic),
    Circuit(CircuitProgram),
}

impl CompiledLogic {
    fn new(rule: Rule) -> Self {
        let only_counts =
            |alive| (1..8).all(|count| rule.outcome_for_count(alive, count).is_some());
        if rule == Rule::LIFE {
            Self::Conway(Conway)
        } else if rule.neighbourhood == Neighbourhood::Moore
            && only_counts(false)
            && only_counts(true)
        {
            Self::Totalistic(Totalistic::new(|alive, count| {
                rule.outcome_for_count(alive, count) == Some(true)
            }))
        } else {
            Self::Circuit(CircuitProgram::of(rule))
        }
    }
}

/// A rule's table, compiled and ready to run. The rule must not have B0.
#[derive(Clone)]
pub struct Kernel {
    logic: CompiledLogic,
    level: Level,
}

impl Kernel {
    pub fn new(rule: Rule) -> Self {
        Self { logic: CompiledLogic::new(rule.two_state()), level: Level::new() }
    }

    pub fn level(&self) -> Level {
        self.level
    }

    #[cfg(test)]
    pub fn set_level(&mut self, level: Level) {
        self.level = level;
    }

    /// Returns roughly how many times longer a band takes than under Conway's rule.
    pub fn cost(&self) -> u64 {
        match &self.logic {
            CompiledLogic::Conway(_) => 1,
            CompiledLogic::Totalistic(_) => 2,
            CompiledLogic::Circuit(program) => 4 + program.cost() as u64 / 8,
        }
    }

    pub fn run<T: KernelTask>(&self, task: T) -> T::Output {
        match &self.logic {
            CompiledLogic::Conway(logic) => dispatch!(self.level, simd => task.run(simd, logic)),
            CompiledLogic::Totalistic(logic) => {
                dispatch!(self.level, simd => task.run(simd, logic))
            }
            CompiledLogic::Circuit(program) => program
                .with_interpreter(|logic| dispatch!(self.level, simd => task.run(simd, logic))),
        }
    }
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, rows: &TileRows, band: usize) -> Band<S> {
    Band::load_array_ref(simd, &rows.as_chunks().0[band % BANDS])
}

#[inline(always)]
pub fn store<S: Simd>(cells: Band<S>, rows: &mut TileRows, band: usize) {
    cells.store_array(&mut rows.as_chunks_mut().0[band % BANDS]);
}

/// Where a sweep reads the current generation and writes the next.
pub trait BandAccess<S: Simd> {
    fn read(&self, band: usize) -> FlankedBand<S>;
    /// Reads the band above `band`, which may belong to another tile.
    fn read_above(&self, band: usize) -> FlankedBand<S>;
    /// Reads the band below `band`, which may belong to another tile.
    fn read_below(&self, band: usize) -> FlankedBand<S>;
    fn write(&mut self, band: usize, next: Band<S>);
}

/// Access that can also read a single row.
pub trait RowAccess<S: Simd>: BandAccess<S> {
    /// Reads a row from -1 to 64, between the copies that hold its west and east neighbours.
    fn read_row(&self, row: isize) -> [u64; 3];
}

/// Room for the two bits of the horizontal sums of a tile, and of a band above and below it.
#[repr(align(64))]
pub struct RowSums([[u64; 64 + 2 * BAND_ROWS]; 2]);

impl Default for RowSums {
    fn default() -> Self {
        Self([[0; _]; 2])
    }
}

/// Computes each row's horizontal sums once, and reuses them for the rows above and below.
impl<F: Formula> Logic for F {
    #[inline(always)]
    fn sweep<S: Simd>(&self, access: &mut impl BandAccess<S>, bands: Range<usize>) {
        let first = access.read(bands.start);
        let above = access.read_above(bands.start).sum();
        let mut window = SlidingWindow { above, here: first.sum(), cells: first.centre };
        let last = bands.end - 1;
        for band in bands.start..last {
            let next = window.advance(self, access.read(band + 1));
            access.write(band, next);
        }
        let next = window.advance(self, access.read_below(last));
        access.write(last, next);
    }

    /// Where a band takes several registers, a sliding window does not fit in them, and sliding it
    /// is slow. So all the sums are stored first, and then loaded one row higher and lower.
    #[inline(always)]
    fn sweep_far<S: Simd>(
        &self,
        access: &mut impl RowAccess<S>,
        bands: Range<usize>,
        RowSums(sums): &mut RowSums,
    ) {
        if S::u64s::LEN >= BAND_ROWS {
            return self.sweep(access, bands);
        }
        let place_of = |band: usize| (band % BANDS + 1) * BAND_ROWS;
        for place in [place_of(bands.start) - 1, place_of(bands.end - 1) + BAND_ROWS] {
            let [west, centre, east] = access.read_row(place as isize - BAND_ROWS as isize);
            [sums[0][place], sums[1][place]] = full_add(west, centre, east);
        }
        for band in bands.clone() {
            for (bits, stored) in access.read(band).sum().into_iter().zip(&mut *sums) {
                bits.store_slice(&mut stored[place_of(band)..][..BAND_ROWS]);
            }
        }
        for band in bands {
            let cells = access.read(band).centre;
            let mut rows = [[cells; 2]; 3];
            for (row, bits) in rows.iter_mut().enumerate() {
                for (bits, stored) in bits.iter_mut().zip(&*sums) {
                    *bits = Band::from_slice(
                        cells.simd,
                        &stored[place_of(band) + row - 1..][..BAND_ROWS],
                    );
                }
            }
            access.write(band, next_from_rows(self, cells, rows));
        }
    }

    #[inline(always)]
    fn next_bands<S: Simd, const N: usize>(
        &self,
        bands: [[Band<S>; 3]; N],
        sides: Option<[[Band<S>; 3]; N]>,
    ) -> [Band<S>; N] {
        let mut next = [bands[0][1]; N];
        for index in 0..N {
            // Each column of three is added up once, for the cells on both sides of it.
            let [above, cells, below] = bands[index];
            let [ones, twos] = full_add(above, below, cells);
            let mut west = [ones << 1, twos << 1];
            let mut east = [ones >> 1, twos >> 1];
            if let Some(sides) = sides {
                let [above, level, below] = sides[index];
                let [ones, twos] = full_add(above, level, below);
                west = [west[0] | ones >> 63, west[1] | twos >> 63];
                east = [east[0] | ones << 63, east[1] | twos << 63];
            }
            next[index] = self.next(cells, [west, half_add(above, below), east]);
        }
        next
    }
}

/// Returns the next generation of `cells` from the sums of three rows, which include the cells.
#[inline(always)]
fn next_from_rows<S: Simd>(
    formula: &impl Formula,
    cells: Band<S>,
    [above, [ones, twos], below]: [[Band<S>; 2]; 3],
) -> Band<S> {
    let ones = ones ^ cells;
    formula.next(cells, [above, [ones, twos ^ cells & ones], below])
}

/// The cells of the current band, and the horizontal sums of that band and the band above.
struct SlidingWindow<S: Simd> {
    above: [Band<S>; 2],
    here: [Band<S>; 2],
    cells: Band<S>,
}

impl<S: Simd> SlidingWindow<S> {
    /// Returns the current band's next generation, and moves the window down to `following`.
    #[inline(always)]
    fn advance(&mut self, formula: &impl Formula, following: FlankedBand<S>) -> Band<S> {
        let below = following.sum();
        let mut rows = [self.here; 3];
        for bit in 0..2 {
            rows[0][bit] = self.above[bit].slide::<{ BAND_ROWS - 1 }>(self.here[bit]);
            rows[2][bit] = self.here[bit].slide::<1>(below[bit]);
        }
        let next = next_from_rows(formula, self.cells, rows);
        *self = Self { above: self.here, here: below, cells: following.centre };
        next
    }
}
