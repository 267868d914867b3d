//! Shares out the tiles of a generation between threads.

/// Work on consecutive slots.
pub trait TileWork: Sized + Send {
    /// Returns a bit for each slot that has something to do.
    fn slots(&self) -> &[u64];
    /// Splits off the first `64 * words` slots.
    fn split(self, words: usize) -> (Self, Self);
    /// Does the work on this thread, and returns how much counting that took.
    fn run(self) -> u64;
}

/// The number of threads to use.
#[derive(Clone, Copy, PartialEq)]
pub struct Threads(pub usize);

impl Threads {
    pub const ONE: Self = Self(1);

    /// Returns as many threads as pay off for a generation of this much `work` under Conway's rule.
    pub fn for_work(work: u64) -> Self {
        const MIN_WORK_PER_THREAD: u64 = 600;
        match (work / MIN_WORK_PER_THREAD) as usize {
            0 | 1 => Self::ONE,
            wanted => Self(wanted.min(rayon::current_num_threads())),
        }
    }

    /// Does `work` in parallel. Each thread gets about the same number of tiles, and the same tiles
    /// each time, so that they are in its cache.
    #[inline]
    pub fn run(self, work: impl TileWork) -> u64 {
        if self.0 < 2 { work.run() } else { self.split_and_run(work) }
    }

    fn split_and_run(self, work: impl TileWork) -> u64 {
        let half = self.0 / 2;
        let counts = || work.slots().iter().map(|slots| slots.count_ones() as usize);
        let share = counts().sum::<usize>() * half / self.0;
        let mut seen = 0;
        let words = counts().take_while(|count| {
            seen += count;
            seen - count / 2 <= share
        });
        let words = words.count();
        let (first, second) = work.split(words);
        if [&first, &second].iter().any(|part| part.slots().iter().all(|&slots| slots == 0)) {
            return first.run() + second.run();
        }
        let (first, second) =
            rayon::join(|| Self(half).run(first), || Self(self.0 - half).run(second));
        first + second
    }
}
