//! Neighbour counting with vector instructions, chosen when the program runs.
//!
//! Everything here is `#[inline(always)]`: code only gets the instructions that
//! [`Kernel::run`] has found on the processor by being inlined into it.

mod circuit;
mod inputs;
mod interpreter;
mod logic;

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use interpreter::CircuitProgram;
pub use logic::{Band, FlankedBand};
use logic::{Conway, Formula, Totalistic, total};

use super::{Neighbourhood, Rule, TileRows};

/// Bands in a tile.
pub const BANDS: usize = 8;
pub const BAND_ROWS: usize = 64 / BANDS;

/// Work that is compiled once for each kind of rule and each instruction set.
pub trait KernelTask {
    type Output;
    fn run<S: Simd, L: Logic>(self, simd: S, logic: &L) -> Self::Output;
}

/// A way to work out which cells a rule's table lets live.
pub trait Logic {
    /// Computes the next generation of `bands`, which must not be empty, from top to bottom.
    fn sweep<S: Simd>(&self, access: &mut impl BandAccess<S>, bands: Range<usize>);
}

/// The cheapest logic that expresses a table.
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

/// A rule without B0, ready to run.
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

    /// Roughly how many times longer a band takes than under Conway's rule.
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

/// Where a sweep reads the present and leaves the future.
pub trait BandAccess<S: Simd> {
    fn read(&self, band: usize) -> FlankedBand<S>;
    /// The band above `band`, which may belong to another tile.
    fn read_above(&self, band: usize) -> FlankedBand<S>;
    /// The band below `band`, which may belong to another tile.
    fn read_below(&self, band: usize) -> FlankedBand<S>;
    fn write(&mut self, band: usize, next: Band<S>);
}

/// Each row's sums of three serve the rows above and below it too.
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
}

/// The band being decided and the one above it.
struct SlidingWindow<S: Simd> {
    above: [Band<S>; 2],
    here: [Band<S>; 2],
    cells: Band<S>,
}

impl<S: Simd> SlidingWindow<S> {
    /// Decides the current band, then moves down to `following`.
    #[inline(always)]
    fn advance(&mut self, formula: &impl Formula, following: FlankedBand<S>) -> Band<S> {
        let below = following.sum();
        let mut rows = [self.here; 3];
        for bit in 0..2 {
            rows[0][bit] = self.above[bit].slide::<{ BAND_ROWS - 1 }>(self.here[bit]);
            rows[2][bit] = self.here[bit].slide::<1>(below[bit]);
        }
        let next = formula.next(self.cells, total(rows));
        *self = Self { above: self.here, here: below, cells: following.centre };
        next
    }
}
