//! Gosper's HashLife, which computes the future of each distinct square once and caches it.
//!
//! A *step* advances the root by a power of two generations. A square's *future*, or result, is its
//! central half after a step.

mod convert;
mod hints;
mod index;
mod leaf;
mod root;
mod state_future;
mod stepper;
pub mod store;
mod tile_future;

pub use convert::TileConversion;
pub use leaf::StateLeaf;
use root::{AnyRoot, empty_root};
use stepper::Interruption;

use super::{LimitError, MemoryLimit, Rule, Tree};

/// How much of the garbage a collection keeps, for the sake of its recent results.
const KEPT_PERCENT: usize = 40;

/// A pattern that is running on the HashLife engine.
pub struct HashLife {
    root: Box<dyn AnyRoot>,
    /// No step is longer than 2^this generations. It is lowered when a step runs out of memory.
    max_step_log2: u32,
    limit: MemoryLimit,
    /// The memory in use when the current step began, which may be many pauses ago.
    memory_before_step: u64,
    /// What the current step's last garbage collection kept, if it has needed one.
    kept_percent: Option<usize>,
}

impl HashLife {
    /// Starts from `tree`. `rule` must have a range of 1, and its background must not alternate.
    pub fn new(tree: &Tree, rule: Rule, limit: MemoryLimit) -> Self {
        let mut root = empty_root(rule);
        root.load(tree);
        Self {
            memory_before_step: root.memory(),
            root,
            max_step_log2: u64::BITS,
            limit,
            kept_percent: None,
        }
    }

    /// Replaces the cells, and keeps all cached results.
    pub fn load(&mut self, tree: &Tree) {
        self.root.load(tree);
        self.kept_percent = None;
    }

    pub fn to_tree(&self) -> Result<Tree, LimitError> {
        self.root.to_tree(self.limit)
    }

    /// Returns the cells as a tree, after collecting garbage if memory is short.
    pub fn into_tree(mut self, limit: MemoryLimit) -> Result<Tree, LimitError> {
        if self.root.memory() > self.limit.working_bytes() / 2 {
            self.root.collect_garbage(0);
        }
        self.root.to_tree(limit)
    }

    #[cfg(test)]
    pub fn memory(&self) -> u64 {
        self.root.memory()
    }

    pub fn set_limit(&mut self, limit: MemoryLimit) {
        self.limit = limit;
    }

    /// Advances by 2^`max_log2` generations, or by fewer if memory is short, and returns how many.
    ///
    /// Returns 0 if `should_pause` interrupted the step. The next call resumes cheaply, because the
    /// results so far are cached.
    pub fn advance(
        &mut self,
        max_log2: u32,
        should_pause: &mut dyn FnMut() -> bool,
    ) -> Result<u64, LimitError> {
        let limit = self.limit.working_bytes();
        loop {
            let step_log2 = max_log2.min(self.max_step_log2);
            match self.root.step(step_log2 as u8, limit, should_pause) {
                Ok(()) => {
                    let used = self.root.memory() - self.memory_before_step;
                    self.memory_before_step += used;
                    self.kept_percent = None;
                    if step_log2 == self.max_step_log2 && used < limit / 16 {
                        self.max_step_log2 += 1;
                    }
                    return Ok(1 << step_log2);
                }
                Err(Interruption::Paused) => return Ok(0),
                Err(Interruption::OutOfMemory) => {
                    // The shortest step gets all the memory before it is given up.
                    let percent = if step_log2 == 0 { 0 } else { KEPT_PERCENT };
                    let kept_before = self.kept_percent.replace(percent);
                    if kept_before.is_some() || self.memory_before_step < limit / 4 {
                        self.max_step_log2 = step_log2.saturating_sub(1);
                    }
                    self.root.collect_garbage(percent);
                    self.memory_before_step = self.root.memory();
                    if kept_before == Some(0) {
                        return Err(self.limit.exceeded_error());
                    }
                }
            }
        }
    }
}
