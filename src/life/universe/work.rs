//! Splits the counting of a generation between frames and between threads.

use super::{counting::LiveBatch, multi_state::ExtraBatch};
use crate::life::kernel::Kernel;

/// A range of tiles to count, with all their planes.
pub struct CountingWork<'a> {
    pub live: LiveBatch<'a>,
    pub extra: Option<ExtraBatch<'a>>,
}

impl CountingWork<'_> {
    /// Splits off the first `64 * words` slots.
    #[inline]
    pub fn split(self, words: usize) -> (Self, Self) {
        let (live, later) = self.live.split(words);
        let (extra, later_extra) = self.extra.map(|extra| extra.split(live.back.len())).unzip();
        (Self { live, extra }, Self { live: later, extra: later_extra })
    }

    /// Computes the tiles on this thread, and returns the work done.
    #[inline]
    pub fn count(self, kernel: &Kernel) -> u64 {
        match self.extra {
            Some(extra) => extra.count(self.live, kernel),
            None => kernel.run(self.live),
        }
    }

    /// Computes the tiles in parallel, and returns the work done. Each thread gets about the same
    /// number of awake tiles, and the same tiles each generation.
    pub fn count_on_threads(self, kernel: &Kernel, threads: usize) -> u64 {
        const MIN_TILES_PER_THREAD: usize = 64;
        let counts = || self.live.awake.iter().map(|slots| slots.count_ones() as usize);
        let total: usize = counts().sum();
        let threads = threads.min(total * kernel.cost() as usize / MIN_TILES_PER_THREAD);
        if threads < 2 {
            return self.count(kernel);
        }
        let mut seen = 0;
        let words = counts().take_while(|count| {
            seen += count;
            seen - count / 2 <= total * (threads / 2) / threads
        });
        let words = words.count();
        let (first, second) = self.split(words);
        let (first, second) = rayon::join(
            || first.count_on_threads(kernel, threads / 2),
            || second.count_on_threads(kernel, threads - threads / 2),
        );
        first + second
    }
}
