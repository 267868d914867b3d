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
use interpreter::Wiring;
pub use logic::{Band, Flanked};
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
    fn sweep<S: Simd>(&self, strip: &mut impl Strip<S>, bands: Range<usize>);
}

/// The cheapest logic that expresses a table.
#[derive(Clone)]
enum Compiled {
    Conway(Conway),
    Totalistic(Totalistic),
    Circuit(Wiring),
}

impl Compiled {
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
            Self::Circuit(Wiring::of(rule))
        }
    }
}

/// A rule without B0, ready to run.
#[derive(Clone)]
pub struct Kernel {
    logic: Compiled,
    level: Level,
}

impl Kernel {
    pub fn new(rule: Rule) -> Self {
        Self { logic: Compiled::new(rule.two_state()), level: Level::new() }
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
            Compiled::Conway(_) => 1,
            Compiled::Totalistic(_) => 2,
            Compiled::Circuit(wiring) => 4 + wiring.effort() as u64 / 8,
        }
    }

    pub fn run<J: KernelTask>(&self, job: J) -> J::Output {
        match &self.logic {
            Compiled::Conway(logic) => dispatch!(self.level, simd => job.run(simd, logic)),
            Compiled::Totalistic(logic) => dispatch!(self.level, simd => job.run(simd, logic)),
            Compiled::Circuit(wiring) => {
                wiring.powered(|logic| dispatch!(self.level, simd => job.run(simd, logic)))
            }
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
pub trait Strip<S: Simd> {
    fn read(&self, band: usize) -> Flanked<S>;
    /// The band above `band`, which may belong to another tile.
    fn read_above(&self, band: usize) -> Flanked<S>;
    /// The band below `band`, which may belong to another tile.
    fn read_below(&self, band: usize) -> Flanked<S>;
    fn write(&mut self, band: usize, next: Band<S>);
}

/// Each row's sums of three serve the rows above and below it too.
impl<F: Formula> Logic for F {
    #[inline(always)]
    fn sweep<S: Simd>(&self, strip: &mut impl Strip<S>, bands: Range<usize>) {
        let first = strip.read(bands.start);
        let above = strip.read_above(bands.start).sum();
        let mut window = Window { above, here: first.sum(), cells: first.centre };
        let last = bands.end - 1;
        for band in bands.start..last {
            let next = window.advance(self, strip.read(band + 1));
            strip.write(band, next);
        }
        let next = window.advance(self, strip.read_below(last));
        strip.write(last, next);
    }
}

/// The band being decided and the one above it.
struct Window<S: Simd> {
    above: [Band<S>; 2],
    here: [Band<S>; 2],
    cells: Band<S>,
}

impl<S: Simd> Window<S> {
    /// Decides the current band, then moves down to `following`.
    #[inline(always)]
    fn advance(&mut self, formula: &impl Formula, following: Flanked<S>) -> Band<S> {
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
