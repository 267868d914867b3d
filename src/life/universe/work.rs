//! The counting of a generation, as work that can be split between frames and between threads.

use super::{counting::LiveBatch, multi_state::ExtraBatch, threads::TileWork};
use crate::life::kernel::Kernel;

/// A range of tiles to count, with their extra planes if the rule has any.
pub struct CountingWork<'a> {
    pub kernel: &'a Kernel,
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
        match self.extra {
            Some(extra) => extra.count(self.live, self.kernel),
            None => self.kernel.run(self.live),
        }
    }
}
