//! Gosper's HashLife, which computes the future of each distinct square once and caches it.
//!
//! A *step* advances the root by a power of two generations. A square's *future*, or result, is its
//! central half after a step.

mod convert;
mod hints;
mod index;
mod stepper;
pub mod store;
mod tile_future;

use stepper::{BatchStepper, Interruption};
use store::{NodeStore, SquareId};

use super::{LimitError, MemoryLimit, Rule, Tree, kernel::Kernel, tree::square::TILE_LEVEL};

/// A pattern that is running on the HashLife engine.
pub struct HashLife {
    store: NodeStore,
    root: SquareId,
    level: u8,
    kernel: Kernel,
    /// No step is longer than 2^this generations. It is lowered when a step runs out of memory.
    max_step_log2: u32,
    limit: MemoryLimit,
    /// The memory in use when the current step began, which may be many pauses ago.
    memory_before_step: u64,
    /// Whether the current step has already needed a garbage collection.
    has_collected_for_step: bool,
}

impl HashLife {
    /// Starts from `tree`. The background of `rule` must not alternate.
    pub fn new(tree: &Tree, rule: Rule, limit: MemoryLimit) -> Self {
        let mut store = NodeStore::default();
        let (root, level) = store.import(tree);
        Self {
            memory_before_step: store.memory(),
            store,
            root,
            level,
            kernel: Kernel::new(rule.for_stored_cells(0)),
            max_step_log2: u64::BITS,
            limit,
            has_collected_for_step: false,
        }
    }

    /// Replaces the cells, and keeps all cached results.
    pub fn load(&mut self, tree: &Tree) {
        (self.root, self.level) = self.store.import(tree);
    }

    pub fn to_tree(&self) -> Result<Tree, LimitError> {
        self.store.export(self.root, self.level, self.limit)
    }

    /// Returns the cells as a tree, after collecting garbage if memory is short.
    pub fn into_tree(mut self, limit: MemoryLimit) -> Result<Tree, LimitError> {
        if self.store.memory() > self.limit.working_bytes() / 2 {
            self.root = self.store.collect_garbage(self.root);
        }
        self.store.export(self.root, self.level, limit)
    }

    #[cfg(test)]
    pub fn memory(&self) -> u64 {
        self.store.memory()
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
        loop {
            let step_log2 = max_log2.min(self.max_step_log2);
            match self.step(step_log2 as u8, should_pause) {
                Ok(()) => {
                    let used = self.store.memory() - self.memory_before_step;
                    self.memory_before_step += used;
                    self.has_collected_for_step = false;
                    if step_log2 == self.max_step_log2 && used < self.limit.working_bytes() / 16 {
                        self.max_step_log2 += 1;
                    }
                    return Ok(1 << step_log2);
                }
                Err(Interruption::Paused) => return Ok(0),
                Err(Interruption::OutOfMemory) => {
                    self.root = self.store.collect_garbage(self.root);
                    let is_too_long = self.has_collected_for_step
                        || self.memory_before_step < self.limit.working_bytes() / 2;
                    self.memory_before_step = self.store.memory();
                    self.has_collected_for_step = true;
                    if is_too_long {
                        self.max_step_log2 =
                            step_log2.checked_sub(1).ok_or(self.limit.exceeded_error())?;
                    }
                }
            }
        }
    }

    fn step(
        &mut self,
        step_log2: u8,
        should_pause: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interruption> {
        let Self { store, root, level, kernel, limit, .. } = self;
        // The root is padded until nothing can leave its central half, even at the speed of light.
        let middle_quarter = |store: &NodeStore, root| {
            store.central_quarters(store.central_quarters(store.node(root).quarters)?)
        };
        while *level < (step_log2 + 3).max(TILE_LEVEL + 2) || middle_quarter(store, *root).is_none()
        {
            *root = store.padded(*root, *level);
            *level += 1;
        }
        store.make_room(limit.working_bytes());
        let mut stepper =
            BatchStepper::new(store, kernel, step_log2, limit.working_bytes(), should_pause);
        *root = stepper.futures(vec![*root], *level)?[0];
        *level -= 1;
        Ok(())
    }
}
