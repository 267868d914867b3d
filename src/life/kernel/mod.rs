//! Counts neighbours with the best vector instructions that the processor has. Both engines use it.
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

    /// Returns the next generation of the inner two of four bands. Here each row of a band lies
    /// just below the same row of the band before, and nothing lies beside it.
    fn next_of_inner_bands<S: Simd>(&self, bands: [Band<S>; 4]) -> [Band<S>; 2];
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

    #[inline(always)]
    fn next_of_inner_bands<S: Simd>(&self, [a, b, c, d]: [Band<S>; 4]) -> [Band<S>; 2] {
        [next_from_columns(self, [a, b, c]), next_from_columns(self, [b, c, d])]
    }
}

/// Returns the next generation of `cells`, by adding up each column of three first.
#[inline(always)]
fn next_from_columns<S: Simd>(
    formula: &impl Formula,
    [above, cells, below]: [Band<S>; 3],
) -> Band<S> {
    let [ones, twos] = full_add(above, below, cells);
    let sums = [[ones << 1, twos << 1], half_add(above, below), [ones >> 1, twos >> 1]];
    formula.next(cells, sums)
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
        rows[1][0] ^= self.cells;
        rows[1][1] ^= self.cells & rows[1][0];
        let next = formula.next(self.cells, rows);
        *self = Self { above: self.here, here: below, cells: following.centre };
        next
    }
}
