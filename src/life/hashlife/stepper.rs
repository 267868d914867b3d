//! HashLife's recursion, run on many squares at a time.
//!
//! Nearly every look-up misses the cache, and square by square each miss would wait for the one
//! before. So the squares of one level go through each stage as a batch, whose misses overlap.

use super::{
    leaf::LeafCells,
    store::{EMPTY, NodeStore, Quarters, SquareId},
};

const BATCH_SIZE: usize = 64;
const SQUARES_BETWEEN_PAUSES: usize = 256;

/// Why a step did not finish.
pub enum Interruption {
    Paused,
    OutOfMemory,
}

/// Computes the futures of the squares whose quarters are leaves.
pub trait BaseCase {
    type Leaf: LeafCells;

    /// Returns the central half of each square, after `generations`. Those are at most half the side
    /// of a leaf.
    fn futures(
        &self,
        store: &NodeStore<Self::Leaf>,
        squares: &[Quarters],
        generations: usize,
    ) -> Vec<Self::Leaf>;
}

/// Computes one step of 2^`step_log2` generations.
pub struct BatchStepper<'a, B: BaseCase> {
    store: &'a mut NodeStore<B::Leaf>,
    base_case: &'a B,
    step_log2: u8,
    /// The most bytes that the store may take.
    limit: u64,
    /// The number of squares computed since the last chance to pause.
    computed: usize,
    should_pause: &'a mut dyn FnMut() -> bool,
}

impl<'a, B: BaseCase> BatchStepper<'a, B> {
    /// The level of the squares whose quarters are leaves.
    const BASE_LEVEL: u8 = B::Leaf::LEVEL + 1;

    pub fn new(
        store: &'a mut NodeStore<B::Leaf>,
        base_case: &'a B,
        step_log2: u8,
        limit: u64,
        should_pause: &'a mut dyn FnMut() -> bool,
    ) -> Self {
        Self { store, base_case, step_log2, limit, computed: 0, should_pause }
    }

    /// Returns the central half of each square, after 2^`step_log2` generations or as many as the
    /// square's size allows.
    pub fn futures(
        &mut self,
        mut squares: Vec<SquareId>,
        level: u8,
    ) -> Result<Vec<SquareId>, Interruption> {
        let step_log2 = self.step_log2.min(level - 2);
        // Squares without a result are picked out with no branch, because a branch would be
        // mispredicted half the time.
        let mut unknown = squares.clone();
        let mut count = 0;
        for &id in &squares {
            unknown[count] = id;
            count +=
                usize::from((self.store.node(id).result_step_log2 != step_log2) & (id != EMPTY));
        }
        let mut unknown = unknown[..count].iter().copied().peekable();
        while unknown.peek().is_some() {
            let mut batch = [EMPTY; BATCH_SIZE];
            let mut count = 0;
            while count < BATCH_SIZE
                && let Some(id) = unknown.next()
            {
                let is_duplicate = batch.iter().fold(false, |any, &other| any | (other == id));
                // An earlier batch may have computed this square.
                if !is_duplicate && self.store.node(id).result_step_log2 != step_log2 {
                    self.store.prefetch_quarters(id, level);
                    batch[count] = id;
                    count += 1;
                }
            }
            if count > 0 {
                self.compute(&batch[..count], level, step_log2)?;
            }
        }
        squares.iter_mut().for_each(|id| *id = self.store.use_result(*id));
        Ok(squares)
    }

    /// Computes and caches the futures of a batch of distinct squares.
    fn compute(
        &mut self,
        squares: &[SquareId],
        level: u8,
        step_log2: u8,
    ) -> Result<(), Interruption> {
        let quarters: Vec<_> = squares.iter().map(|&id| self.store.node(id).quarters).collect();
        let results = if level == Self::BASE_LEVEL {
            self.add_leaves(&self.base_case.futures(self.store, &quarters, 1 << step_log2))?
        } else {
            self.combine(&quarters, level - 1, step_log2 == level - 2)?
        };
        squares
            .iter()
            .zip(results)
            .for_each(|(&id, result)| self.store.cache_result(id, step_log2, result));
        // Only finished squares count towards a pause, so that every call makes progress.
        self.computed += squares.len();
        let is_due = self.computed >= SQUARES_BETWEEN_PAUSES;
        self.computed %= SQUARES_BETWEEN_PAUSES;
        if is_due {
            self.store.update_clock(self.limit);
        }
        if is_due && (self.should_pause)() { Err(Interruption::Paused) } else { Ok(()) }
    }

    /// Computes the futures of `squares`, whose quarters are of `level`, in two rounds.
    ///
    /// The first round covers each square with nine overlapping squares of `level`. The second
    /// covers their centres with four. In a full step both rounds advance time. Otherwise only the
    /// second does.
    fn combine(
        &mut self,
        squares: &[Quarters],
        level: u8,
        is_full_step: bool,
    ) -> Result<Vec<SquareId>, Interruption> {
        let mut parts = Vec::with_capacity(9 * squares.len());
        for quarters in squares {
            let [nw, ne, sw, se] = quarters.map(|quarter| self.store.node(quarter).quarters);
            let n = [nw[1], ne[0], nw[3], ne[2]];
            let s = [sw[1], se[0], sw[3], se[2]];
            let w = [nw[2], nw[3], sw[0], sw[1]];
            let e = [ne[2], ne[3], se[0], se[1]];
            let middle = [nw[3], ne[2], sw[1], se[0]];
            match is_full_step {
                true => parts.extend([n, w, middle, e, s]),
                false => parts.extend([nw, n, ne, w, middle, e, sw, s, se]),
            }
        }
        let ninths = if is_full_step {
            let joined = self.join_all(level, &parts)?;
            let nine = |(&[nw, ne, sw, se], &[n, w, middle, e, s]): (&Quarters, &[SquareId; 5])| {
                [nw, n, ne, w, middle, e, sw, s, se]
            };
            let all: Vec<_> = squares.iter().zip(joined.as_chunks().0).map(nine).collect();
            self.futures(all.into_flattened(), level)?
        } else {
            self.middles(&parts, level)?
        };
        parts.clear();
        for &[nw, n, ne, w, middle, e, sw, s, se] in ninths.as_chunks().0 {
            parts.extend([
                [nw, n, w, middle],
                [n, ne, middle, e],
                [w, middle, sw, s],
                [middle, e, s, se],
            ]);
        }
        let fourths = self.join_all(level, &parts)?;
        let results = self.futures(fourths, level)?;
        self.join_all(level, results.as_chunks().0)
    }

    /// Returns the central halves of `squares`, which are of `level`, without advancing time.
    fn middles(&mut self, squares: &[Quarters], level: u8) -> Result<Vec<SquareId>, Interruption> {
        if level == Self::BASE_LEVEL {
            let middle = |&quarters| B::Leaf::middle(self.store.leaves(quarters));
            return self.add_leaves(&squares.iter().map(middle).collect::<Vec<_>>());
        }
        let middle = |quarters: &Quarters| {
            std::array::from_fn(|corner| self.store.node(quarters[corner]).quarters[3 - corner])
        };
        self.join_all(level - 1, &squares.iter().map(middle).collect::<Vec<_>>())
    }

    fn join_all(&mut self, level: u8, squares: &[Quarters]) -> Result<Vec<SquareId>, Interruption> {
        let memory = |store: &NodeStore<_>, count| store.memory_with(0, count);
        self.add_within_limit(squares, memory, |store, squares| store.join_all(level, squares))
    }

    fn add_leaves(&mut self, leaves: &[B::Leaf]) -> Result<Vec<SquareId>, Interruption> {
        self.add_within_limit(
            leaves,
            |store, count| store.memory_with(count, 0),
            NodeStore::add_leaves,
        )
    }

    /// Adds `squares` to the store with `add`, unless that would pass the memory limit. Most of
    /// them are usually stored already, so near the limit they are added one by one.
    fn add_within_limit<T>(
        &mut self,
        squares: &[T],
        memory_with: impl Fn(&NodeStore<B::Leaf>, usize) -> u64,
        add: impl Fn(&mut NodeStore<B::Leaf>, &[T]) -> Vec<SquareId>,
    ) -> Result<Vec<SquareId>, Interruption> {
        if memory_with(self.store, squares.len()) <= self.limit {
            return Ok(add(self.store, squares));
        }
        let add_one = |square| match memory_with(self.store, 1) <= self.limit {
            true => Ok(add(self.store, square)[0]),
            false => Err(Interruption::OutOfMemory),
        };
        squares.chunks(1).map(add_one).collect()
    }
}
