//! The counting of a generation, as work that can be split between frames and between threads.

use super::{
    counting::LiveBatch,
    multi_state::ExtraBatch,
    table_step,
    threads::{Threads, TileWork},
    wide_step::WideCounter,
};
use crate::life::{Rule, kernel::Kernel, rule::StateLookup};

/// What computes the next states under a rule.
#[derive(Clone)]
pub enum Counter {
    /// The kernels for even and for odd generations, which differ under a B0 rule.
    LifeLike(Box<[Kernel; 2]>),
    Table(&'static StateLookup),
    Wide(WideCounter),
}

impl Counter {
    pub fn new(rule: Rule) -> Self {
        if let Some(table) = rule.table() {
            return Self::Table(table.lookup());
        }
        if let Some(wide) = rule.wide() {
            return Self::Wide(WideCounter::new(wide));
        }
        let even = Kernel::new(rule.for_stored_cells(0));
        let odd = rule.background_alternates().then(|| Kernel::new(rule.for_stored_cells(1)));
        Self::LifeLike([even.clone(), odd.unwrap_or(even)].into())
    }

    /// Returns roughly how many times longer a unit of work takes than under Conway's rule.
    pub fn cost(&self) -> u64 {
        if let Self::LifeLike(kernels) = self { kernels[0].cost() } else { 1 }
    }
}

/// What computes a tile from its eight neighbours.
#[derive(Clone, Copy)]
pub enum TileStep<'a> {
    Kernel(&'a Kernel),
    Table(&'a StateLookup, Threads),
}

/// A range of tiles to count, with their extra planes if the rule has any.
pub struct CountingWork<'a> {
    pub step: TileStep<'a>,
    pub live: LiveBatch<'a>,
    pub extra: Option<ExtraBatch<'a>>,
}

impl TileWork for CountingWork<'_> {
    fn slots(&self) -> &[u64] {
        self.live.awake
    }

    #[inline]
    fn split(self, words: usize) -> (Self, Self) {
        let (live, later) = self.live.split(words);
        let (extra, later_extra) = self.extra.map(|extra| extra.split(live.back.len())).unzip();
        (Self { live, extra, ..self }, Self { live: later, extra: later_extra, ..self })
    }

    #[inline]
    fn run(self) -> u64 {
        match (self.step, self.extra) {
            (TileStep::Kernel(kernel), None) => kernel.run(self.live),
            (TileStep::Kernel(kernel), Some(extra)) => extra.count(self.live, kernel),
            (TileStep::Table(lookup, threads), extra) => {
                table_step::count(lookup, self.live, extra, threads)
            }
        }
    }
}
