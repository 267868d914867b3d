//! Gosper's HashLife: the future of each distinct square is computed once and remembered.
//!
//! The smallest square with a future is the size of a tile. The grid's kernel runs it for up to
//! 16 generations, after which its middle leaf is still untouched by anything outside it.

pub mod store;
mod tree;

use fearless_simd::prelude::*;
use store::{EMPTY, Id, Leaf, Quarters, Store, TILE_LEVEL, cut_leaf};
pub use tree::Tree;

use super::{
    Bytes, LimitError, Rows, Rule,
    kernel::{self, BANDS, Band, Flanked, Job, Kernel, Logic, Strip},
};

/// The first step is at most 2^10 generations; later ones double, so that progress can be seen.
const FIRST_STEP: u32 = 10;
const SQUARES_BETWEEN_PAUSES: u32 = 256;

pub struct HashLife {
    tree: Tree,
    kernel: Kernel,
    advanced: u64,
    /// No step is longer than 2^this, which is lowered when one does not fit in memory.
    longest_step: u32,
    limit: Bytes,
}

enum Halt {
    Paused,
    Full,
}

impl HashLife {
    /// `rule` must not alternate.
    pub fn new(tree: Tree, rule: Rule, limit: Bytes) -> Self {
        let kernel = Kernel::new(rule.for_stored_cells(0));
        Self { tree, kernel, advanced: 0, longest_step: u64::BITS, limit }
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
        let mut just_collected = false;
        loop {
            let step =
                fitting.min(self.advanced.max(1 << FIRST_STEP).ilog2()).min(self.longest_step);
            let memory_before = self.tree.store.memory();
            match self.step(step as u8, should_pause) {
                Ok(()) => {
                    self.advanced += 1 << step;
                    let used = self.tree.store.memory() - memory_before;
                    if step == self.longest_step && used < self.limit.0 / 16 {
                        self.longest_step += 1;
                    }
                    return Ok(());
                }
                Err(Halt::Paused) => return Ok(()),
                Err(Halt::Full) => {
                    self.tree.root = self.tree.store.collect_garbage(self.tree.root);
                    if just_collected || memory_before < self.limit.0 / 2 {
                        self.longest_step = step.checked_sub(1).ok_or(self.limit.exceeded())?;
                    }
                    just_collected = true;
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
        let mut stepper = Stepper {
            store: &mut tree.store,
            kernel,
            step,
            limit: limit.0,
            computed: 0,
            should_pause,
        };
        tree.root = stepper.future(tree.root, tree.level)?;
        tree.level -= 1;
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

struct Stepper<'a> {
    store: &'a mut Store,
    kernel: &'a Kernel,
    step: u8,
    limit: u64,
    computed: u32,
    should_pause: &'a mut dyn FnMut() -> bool,
}

impl Stepper<'_> {
    /// The middle of a square, after 2^`step` generations or as many as its size allows.
    #[inline]
    fn future(&mut self, id: Id, level: u8) -> Result<Id, Halt> {
        let step = self.step.min(level - 2);
        let node = self.store.node(id);
        if node.result_step == step || id == EMPTY {
            Ok(node.result)
        } else {
            self.compute(id, level, step)
        }
    }

    fn compute(&mut self, id: Id, level: u8, step: u8) -> Result<Id, Halt> {
        if self.store.memory() > self.limit {
            return Err(Halt::Full);
        }
        self.computed = self.computed.wrapping_add(1);
        if self.computed.is_multiple_of(SQUARES_BETWEEN_PAUSES) && (self.should_pause)() {
            return Err(Halt::Paused);
        }
        let quarters = self.store.node(id).quarters;
        let result = if level == TILE_LEVEL {
            let leaf =
                self.kernel.run(TileFuture { store: self.store, quarters, generations: 1 << step });
            self.store.add_leaf(&leaf)
        } else {
            self.combine(quarters, level - 1, step == level - 2)?
        };
        self.store.remember(id, step, result);
        Ok(result)
    }

    /// Covers a square with nine overlapping ones of `level`, then their middles with four.
    /// For a full step both rounds advance time; otherwise only the second does.
    fn combine(&mut self, quarters: Quarters, level: u8, is_full_step: bool) -> Result<Id, Halt> {
        let [nw, ne, sw, se] = quarters.map(|quarter| self.store.node(quarter).quarters);
        let sixteenths = [
            [nw[0], nw[1], ne[0], ne[1]],
            [nw[2], nw[3], ne[2], ne[3]],
            [sw[0], sw[1], se[0], se[1]],
            [sw[2], sw[3], se[2], se[3]],
        ];
        let mut ninths = [[EMPTY; 3]; 3];
        for (y, row) in ninths.iter_mut().enumerate() {
            for (x, ninth) in row.iter_mut().enumerate() {
                *ninth = if !is_full_step {
                    self.middle(block(&sixteenths, x, y), level)
                } else if x != 1 && y != 1 {
                    self.future(quarters[y + x / 2], level)?
                } else {
                    let square = self.store.join(level, block(&sixteenths, x, y));
                    self.future(square, level)?
                };
            }
        }
        let mut result = [EMPTY; 4];
        for (corner, quarter) in result.iter_mut().enumerate() {
            let square = self.store.join(level, block(&ninths, corner % 2, corner / 2));
            *quarter = self.future(square, level)?;
        }
        Ok(self.store.join(level, result))
    }

    /// The middle of the square of `level` that has these quarters, as it is now.
    fn middle(&mut self, quarters: Quarters, level: u8) -> Id {
        if level == TILE_LEVEL {
            let leaf = cut_leaf(&self.store.rows(quarters), 16, 16);
            return self.store.add_leaf(&leaf);
        }
        let inner =
            std::array::from_fn(|corner| self.store.node(quarters[corner]).quarters[3 - corner]);
        self.store.join(level - 1, inner)
    }
}

#[inline(always)]
fn block<const SIDE: usize>(squares: &[[Id; SIDE]; SIDE], x: usize, y: usize) -> Quarters {
    [squares[y][x], squares[y][x + 1], squares[y + 1][x], squares[y + 1][x + 1]]
}

/// The middle leaf of four, some generations later.
struct TileFuture<'a> {
    store: &'a Store,
    quarters: Quarters,
    generations: usize,
}

impl Job for TileFuture<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn run<S: Simd, L: Logic<N>, const N: usize>(self, simd: S, logic: &L) -> Leaf {
        let mut lone = LoneTile { simd, rows: self.store.rows(self.quarters) };
        for remaining in (0..self.generations).rev() {
            // Only rows that can still reach the middle matter.
            let margin = (16 - remaining) / 4;
            kernel::sweep(logic, &mut lone, margin..BANDS - margin);
        }
        cut_leaf(&lone.rows, 16, 16)
    }
}

/// A tile with no neighbours, which goes wrong from its rim inwards by a cell a generation.
/// One buffer is enough, because a sweep reads each band before it writes the one above.
struct LoneTile<S> {
    simd: S,
    rows: Rows,
}

impl<S: Simd> Strip<S> for LoneTile<S> {
    #[inline(always)]
    fn read(&self, band: usize) -> Flanked<S> {
        let centre = kernel::load(self.simd, &self.rows, band);
        Flanked { west: centre << 1, centre, east: centre >> 1 }
    }

    #[inline(always)]
    fn read_above(&self, band: usize) -> Flanked<S> {
        self.read(band.saturating_sub(1))
    }

    #[inline(always)]
    fn read_below(&self, band: usize) -> Flanked<S> {
        self.read(band + 1)
    }

    #[inline(always)]
    fn write(&mut self, band: usize, next: Band<S>) {
        kernel::store(next, &mut self.rows, band);
    }
}
