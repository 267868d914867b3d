//! A part of a generation's work, which can be split between frames and between threads.

use super::{counting::Batch, multi_state::MarkBatch};
use crate::life::kernel::Kernel;

pub struct Share<'a> {
    pub live: Batch<'a>,
    pub marks: Option<MarkBatch<'a>>,
}

impl Share<'_> {
    /// Splits off the first `words` words' worth of slots.
    #[inline]
    pub fn split(self, words: usize) -> (Self, Self) {
        let (live, later) = self.live.split(words);
        let (marks, later_marks) = self.marks.map(|marks| marks.split(live.back.len())).unzip();
        (Self { live, marks }, Self { live: later, marks: later_marks })
    }

    /// Returns the work.
    #[inline]
    pub fn count(self, kernel: &Kernel) -> u64 {
        match self.marks {
            Some(marks) => marks.count(self.live, kernel),
            None => kernel.run(self.live),
        }
    }

    /// Gives each thread about the same number of awake tiles, and the same ones each generation.
    pub fn count_on_threads(self, kernel: &Kernel, threads: usize) -> u64 {
        const TILES_WORTH_A_THREAD: usize = 64;
        let counts = || self.live.awake.iter().map(|slots| slots.count_ones() as usize);
        let total: usize = counts().sum();
        let threads = threads.min(total * kernel.cost() as usize / TILES_WORTH_A_THREAD);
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
