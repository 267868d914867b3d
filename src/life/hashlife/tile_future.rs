//! The smallest square with a future is the size of a tile. The grid's kernel runs it for up to
//! 16 generations, after which its middle leaf is still untouched by anything outside it.

use fearless_simd::prelude::*;

use super::store::{Quarters, Store};
use crate::life::{
    Rows,
    kernel::{self, BANDS, Band, Flanked, Job, Logic, Strip},
    tree::square::{Leaf, cut_leaf},
};

/// The middle leaf of four, some generations later.
pub struct TileFuture<'a> {
    pub store: &'a Store,
    pub quarters: Quarters,
    pub generations: usize,
}

impl Job for TileFuture<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn run<S: Simd, L: Logic<N>, const N: usize>(self, simd: S, logic: &L) -> Leaf {
        let mut lone = LoneTile { simd, rows: self.store.rows(self.quarters) };
        let occupied = (0..64).fold(0u64, |bits, y| bits | u64::from(lone.rows[y] != 0) << y);
        let (above, below) =
            (occupied.trailing_zeros() as usize, occupied.leading_zeros() as usize);
        for generation in 1..=self.generations {
            // Only rows that life can have reached, and that can still reach the middle, matter.
            let margin = |empty: usize| {
                empty.saturating_sub(generation).max(16 + generation - self.generations) / 4
            };
            let bands = margin(above)..BANDS - margin(below);
            if !bands.is_empty() {
                kernel::sweep(logic, &mut lone, bands);
            }
        }
        cut_leaf(&lone.rows, 16, 16)
    }
}

/// A tile with no neighbours, which goes wrong from its rim inwards by a cell a generation.
/// One buffer is enough, because a sweep reads each band before it writes the one above.
#[repr(C, align(64))]
struct LoneTile<S> {
    rows: Rows,
    simd: S,
}

impl<S: Simd> Strip<S> for LoneTile<S> {
    #[inline(always)]
    fn read(&self, band: usize) -> Flanked<S> {
        let centre = kernel::load(self.simd, &self.rows, band);
        Flanked { west: centre << 1, centre, east: centre >> 1 }
    }

    #[inline(always)]
    fn read_above(&self, band: usize) -> Flanked<S> {
        self.read(band.saturating_sub(1))
    }

    #[inline(always)]
    fn read_below(&self, band: usize) -> Flanked<S> {
        self.read(band + 1)
    }

    #[inline(always)]
    fn write(&mut self, band: usize, next: Band<S>) {
        kernel::store(next, &mut self.rows, band);
    }
}
