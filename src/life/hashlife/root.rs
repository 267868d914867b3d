//! A pattern in HashLife's store, whichever kind of leaf its rule needs.

use super::{
    convert::TileConversion,
    stepper::{BaseCase, BatchStepper, Interruption},
    store::{EMPTY, NodeStore, SquareId},
};
use crate::life::{LimitError, MemoryLimit, Rule, Tree, kernel::Kernel, tree::square::TILE_LEVEL};

pub trait AnyRoot: Send {
    /// Replaces the cells, and keeps all cached results.
    fn load(&mut self, tree: &Tree);

    fn to_tree(&self, limit: MemoryLimit) -> Result<Tree, LimitError>;

    fn memory(&self) -> u64;

    /// Frees the squares that the pattern does not contain, but for the most recent `percent`.
    fn collect_garbage(&mut self, percent: usize);

    /// Advances by 2^`step_log2` generations, within `limit` bytes.
    fn step(
        &mut self,
        step_log2: u8,
        limit: u64,
        should_pause: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interruption>;
}

/// Returns an empty pattern. `rule` must have a range of 1, and its background must not alternate.
pub fn empty_root(rule: Rule) -> Box<dyn AnyRoot> {
    let rule = rule.for_stored_cells(0);
    match rule.is_two_state_life_like() {
        true => Box::new(Root::new(rule, Kernel::new(rule))),
        false => Box::new(Root::new(rule, rule.state_lookup())),
    }
}

struct Root<B: BaseCase> {
    store: NodeStore<B::Leaf>,
    id: SquareId,
    level: u8,
    rule: Rule,
    base_case: B,
}

impl<B: BaseCase> Root<B> {
    fn new(rule: Rule, base_case: B) -> Self {
        Self { store: NodeStore::default(), id: EMPTY, level: TILE_LEVEL + 1, rule, base_case }
    }
}

impl<B: BaseCase<Leaf: TileConversion> + Send> AnyRoot for Root<B> {
    fn load(&mut self, tree: &Tree) {
        (self.id, self.level) = self.store.import(tree);
    }

    fn to_tree(&self, limit: MemoryLimit) -> Result<Tree, LimitError> {
        self.store.export(self.id, self.level, self.rule, limit)
    }

    fn memory(&self) -> u64 {
        self.store.memory()
    }

    fn collect_garbage(&mut self, percent: usize) {
        self.id = self.store.collect_garbage(self.id, percent);
    }

    fn step(
        &mut self,
        step_log2: u8,
        limit: u64,
        should_pause: &mut dyn FnMut() -> bool,
    ) -> Result<(), Interruption> {
        let Self { store, id, level, base_case, .. } = self;
        // The root is padded until nothing can leave its central half, even at the speed of light.
        let middle_quarter = |store: &NodeStore<_>, id| {
            store.central_quarters(store.central_quarters(store.node(id).quarters)?)
        };
        while *level < (step_log2 + 3).max(TILE_LEVEL + 2) || middle_quarter(store, *id).is_none() {
            *id = store.padded(*id, *level);
            *level += 1;
        }
        store.make_room(limit);
        store.update_clock(limit);
        let mut stepper = BatchStepper::new(store, base_case, step_log2, limit, should_pause);
        *id = stepper.futures(vec![*id], *level)?[0];
        *level -= 1;
        Ok(())
    }
}
