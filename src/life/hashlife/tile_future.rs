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
        let mut buffers = Buffers([self.store.rows(self.quarters), Rows::EMPTY]);
        let [mut now, mut next] = buffers.0.each_mut();
        // The rows that may differ from two generations before, which `next` still holds. Looking
        // at them twice narrows them enough; looking more often costs what it saves.
        let mut restless = rows_that_differ(now, next, u64::MAX);
        for generation in 1..=self.generations {
            // The rows, and likewise the columns, that can still reach the middle.
            let margin = 16 + generation - self.generations;
            let relevant = u64::MAX << margin & u64::MAX >> margin;
            restless = (restless | restless << 1 | restless >> 1) & relevant;
            if restless != 0 {
                let (above, below) = (restless.trailing_zeros(), restless.leading_zeros());
                let bands = above as usize / 4..BANDS - below as usize / 4;
                let before = matches!(generation, 2 | 8).then(|| next.clone());
                kernel::sweep(logic, &mut LoneTile { simd, now, next }, bands);
                if let Some(before) = &before {
                    restless = rows_that_differ(before, next, relevant);
                }
            }
            (now, next) = (next, now);
        }
        cut_leaf(now, 16, 16)
    }
}

#[inline(always)]
fn rows_that_differ(one: &Rows, other: &Rows, columns: u64) -> u64 {
    let mut rows = 0;
    for y in 0..64 {
        rows |= u64::from((one[y] ^ other[y]) & columns != 0) << y;
    }
    rows
}

#[repr(align(64))]
struct Buffers([Rows; 2]);

/// A tile with no neighbours, which goes wrong from its rim inwards by a cell a generation.
struct LoneTile<'a, S> {
    now: &'a Rows,
    next: &'a mut Rows,
    simd: S,
}

impl<S: Simd> Strip<S> for LoneTile<'_, S> {
    #[inline(always)]
    fn read(&self, band: usize) -> Flanked<S> {
        let centre = kernel::load(self.simd, self.now, band);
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
        kernel::store(next, self.next, band);
    }
}
