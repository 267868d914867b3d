//! Gosper's HashLife: the future of each distinct square is computed once and remembered.

mod index;
mod memory;
mod stepper;
pub mod store;
mod tile_future;
mod tree;

use stepper::{Halt, Stepper};
use store::{EMPTY, Id, TILE_LEVEL};
pub use tree::Tree;

use super::{Bytes, LimitError, Rule, kernel::Kernel};

/// The first step is at most 2^10 generations; later ones double, so that progress can be seen.
const FIRST_STEP: u32 = 10;

pub struct HashLife {
    tree: Tree,
    kernel: Kernel,
    advanced: u64,
    /// No step is longer than 2^this, which is lowered when one does not fit in memory.
    longest_step: u32,
    limit: Bytes,
    /// The memory in use when the present step began, which may be many pauses ago.
    memory_before: u64,
    has_collected_for_step: bool,
}

impl HashLife {
    /// `rule` must not alternate.
    pub fn new(tree: Tree, rule: Rule, limit: Bytes) -> Self {
        let kernel = Kernel::new(rule.for_stored_cells(0));
        let memory_before = tree.store.memory();
        Self {
            tree,
            kernel,
            advanced: 0,
            longest_step: u64::BITS,
            limit,
            memory_before,
            has_collected_for_step: false,
        }
    }

    pub fn advanced(&self) -> u64 {
        self.advanced
    }

    pub fn set_limit(&mut self, limit: Bytes) {
        self.limit = limit;
    }

    pub fn into_tree(self) -> Tree {
        self.tree
    }

    /// Works towards `total` generations advanced, for one step or until `should_pause`.
    /// A paused step resumes cheaply, since what it found is remembered.
    pub fn step_towards(
        &mut self,
        total: u64,
        should_pause: &mut dyn FnMut() -> bool,
    ) -> Result<(), LimitError> {
        let Some(fitting) = (total - self.advanced).checked_ilog2() else { return Ok(()) };
        loop {
            let step =
                fitting.min(self.advanced.max(1 << FIRST_STEP).ilog2()).min(self.longest_step);
            match self.step(step as u8, should_pause) {
                Ok(()) => {
                    self.advanced += 1 << step;
                    let used = self.tree.store.memory() - self.memory_before;
                    self.memory_before += used;
                    self.has_collected_for_step = false;
                    if step == self.longest_step && used < self.limit.0 / 16 {
                        self.longest_step += 1;
                    }
                    return Ok(());
                }
                Err(Halt::Paused) => return Ok(()),
                Err(Halt::Full) => {
                    self.tree.root = self.tree.store.collect_garbage(self.tree.root);
                    if self.has_collected_for_step || self.memory_before < self.limit.0 / 2 {
                        self.longest_step = step.checked_sub(1).ok_or(self.limit.exceeded())?;
                    }
                    self.memory_before = self.tree.store.memory();
                    self.has_collected_for_step = true;
                }
            }
        }
    }

    fn step(&mut self, step: u8, should_pause: &mut dyn FnMut() -> bool) -> Result<(), Halt> {
        // Nothing may leave the root's middle half, even at the speed of light.
        while self.tree.level < (step + 3).max(TILE_LEVEL + 2) || !self.is_within_middle_quarter() {
            self.tree.pad();
        }
        let Self { tree, kernel, limit, .. } = self;
        tree.store.make_room(limit.0);
        let mut stepper = Stepper::new(&mut tree.store, kernel, step, limit.0, should_pause);
        tree.root = stepper.futures(vec![tree.root], tree.level)?[0];
        tree.level -= 1;
        tree.measures.take();
        Ok(())
    }

    fn is_within_middle_quarter(&self) -> bool {
        let store = &self.tree.store;
        let inner_only = |id: Id, inner: usize| {
            let quarters = store.node(id).quarters;
            (0..4)
                .all(|corner| corner == inner || quarters[corner] == EMPTY)
                .then_some(quarters[inner])
        };
        let quarters = store.node(self.tree.root).quarters;
        (0..4).all(|corner| {
            inner_only(quarters[corner], 3 - corner)
                .and_then(|id| inner_only(id, 3 - corner))
                .is_some()
        })
    }
}
