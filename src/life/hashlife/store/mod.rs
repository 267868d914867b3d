//! HashLife's store of squares, in which each distinct square is kept once.
//!
//! A square of level `k` has side 2^k. The smallest squares are leaves, and a larger square is a node
//! of four quarters. Children are always older than their parent, so they have smaller ids.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{hints, index::IdIndex, leaf::LeafCells};

mod garbage;

/// An index into the leaves or into the nodes, depending on the square's level.
pub type SquareId = u32;

/// The empty square of any level.
pub const EMPTY: SquareId = 0;

/// A square's quarters: north-west, north-east, south-west and south-east.
pub type Quarters = [SquareId; 4];

#[derive(Clone, Copy)]
pub struct StoredNode {
    pub quarters: Quarters,
    pub level: u8,
    /// The central half of this square, 2^`result_step_log2` generations later.
    pub result: SquareId,
    pub result_step_log2: u8,
    /// The store's clock when the result was last used, or 0 if not since the last collection.
    used_at: u8,
}

impl StoredNode {
    #[inline(always)]
    fn new(level: u8, quarters: Quarters) -> Self {
        Self { quarters, level, result: EMPTY, result_step_log2: NO_RESULT, used_at: 0 }
    }

    #[inline(always)]
    fn matches(&self, level: u8, quarters: Quarters) -> bool {
        // The empty square has level 0, and stands for all levels.
        (self.quarters == quarters) & ((self.level == level) | (self.level == 0))
    }
}

/// The `result_step_log2` of a node that has no cached result.
const NO_RESULT: u8 = u8::MAX;

pub struct NodeStore<L> {
    leaves: Vec<L>,
    nodes: Vec<StoredNode>,
    leaf_ids: IdIndex,
    node_ids: IdIndex,
    /// Tells recent results from older ones. It rises as the store fills.
    clock: u8,
}

impl<L: LeafCells> Default for NodeStore<L> {
    fn default() -> Self {
        Self {
            leaves: vec![L::BLANK],
            nodes: vec![StoredNode::new(0, [EMPTY; 4])],
            leaf_ids: IdIndex::with_room_for(0),
            node_ids: IdIndex::with_room_for(0),
            clock: 1,
        }
    }
}

/// Returns an odd hash, as [`hash_node`] does, because the index uses 0 for a free slot.
fn hash_leaf(leaf: &impl LeafCells) -> u32 {
    FxBuildHasher.hash_one(leaf) as u32 | 1
}

#[inline(always)]
fn hash_node(level: u8, [nw, ne, sw, se]: Quarters) -> u32 {
    let pair = |a: SquareId, b: SquareId| u64::from(a) << 32 | u64::from(b);
    let product = u128::from(pair(nw, ne) ^ 0x9E37_79B9_7F4A_7C15)
        * u128::from(pair(sw, se) ^ 0xD1B5_4A32_D192_ED03);
    let folded = (product >> 64) as u64 ^ product as u64 ^ u64::from(level);
    (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32 | 1
}

impl<L: LeafCells> NodeStore<L> {
    pub fn memory(&self) -> u64 {
        self.memory_with(0, 0)
    }

    /// Returns the peak bytes while that many more `leaves` and `nodes` are added, or `u64::MAX` if
    /// the ids would run out.
    pub fn memory_with(&self, leaves: usize, nodes: usize) -> u64 {
        let indices = self.leaf_ids.memory_with(leaves) + self.node_ids.memory_with(nodes);
        let leaves = self.leaves.len() + leaves;
        let nodes = self.nodes.len() + nodes;
        if leaves.max(nodes) > SquareId::MAX as usize - 1024 {
            return u64::MAX;
        }
        (leaves * size_of::<L>() + nodes * size_of::<StoredNode>() + indices) as u64
    }

    pub fn leaf(&self, id: SquareId) -> &L {
        &self.leaves[id as usize]
    }

    pub fn node(&self, id: SquareId) -> &StoredNode {
        &self.nodes[id as usize]
    }

    pub fn cache_result(&mut self, id: SquareId, step_log2: u8, result: SquareId) {
        let node = &mut self.nodes[id as usize];
        node.result = result;
        node.result_step_log2 = step_log2;
        node.used_at = self.clock;
    }

    /// Returns a node's cached result, and notes that it is in use.
    #[inline(always)]
    pub fn use_result(&mut self, id: SquareId) -> SquareId {
        let node = &mut self.nodes[id as usize];
        node.used_at = self.clock;
        node.result
    }

    pub fn add_leaf(&mut self, leaf: &L) -> SquareId {
        self.add_hashed_leaf(leaf, hash_leaf(leaf))
    }

    /// Adds many leaves at once, so that their cache misses overlap.
    pub fn add_leaves(&mut self, leaves: &[L]) -> Vec<SquareId> {
        let hashes = leaves.iter().map(hash_leaf).inspect(|&hash| self.leaf_ids.prefetch(hash));
        let hashes: Vec<u32> = hashes.collect();
        for &hash in &hashes {
            hints::prefetch(&self.leaves, self.leaf_ids.guess(hash) as usize);
        }
        leaves.iter().zip(hashes).map(|(leaf, hash)| self.add_hashed_leaf(leaf, hash)).collect()
    }

    #[inline(always)]
    fn add_hashed_leaf(&mut self, leaf: &L, hash: u32) -> SquareId {
        if *leaf == L::BLANK {
            return EMPTY;
        }
        let new = self.leaves.len() as SquareId;
        let id = self.leaf_ids.find_or_insert(hash, |id| self.leaves[id as usize] == *leaf, new);
        if id == new {
            self.leaves.push(*leaf);
        }
        id
    }

    /// Returns the square of `level` that has these quarters, adding it if it is new.
    pub fn join(&mut self, level: u8, quarters: Quarters) -> SquareId {
        self.join_hashed(level, quarters, hash_node(level, quarters))
    }

    /// Joins many squares at once, so that their cache misses overlap.
    pub fn join_all(&mut self, level: u8, squares: &[Quarters]) -> Vec<SquareId> {
        let hashes: Vec<u32> = squares
            .iter()
            .map(|&quarters| {
                let hash = hash_node(level, quarters);
                self.node_ids.prefetch(hash);
                hash
            })
            .collect();
        let mut ids: Vec<SquareId> = hashes
            .iter()
            .map(|&hash| {
                let id = self.node_ids.guess(hash);
                hints::prefetch(&self.nodes, id as usize);
                id
            })
            .collect();
        for ((id, &quarters), hash) in ids.iter_mut().zip(squares).zip(hashes) {
            let is_correct_guess =
                self.nodes.get(*id as usize).is_some_and(|node| node.matches(level, quarters));
            if !is_correct_guess {
                *id = self.join_hashed(level, quarters, hash);
            }
        }
        ids
    }

    #[inline(always)]
    fn join_hashed(&mut self, level: u8, quarters: Quarters, hash: u32) -> SquareId {
        if quarters == [EMPTY; 4] {
            return EMPTY;
        }
        let new = self.nodes.len() as SquareId;
        let id = self.node_ids.find_or_insert(
            hash,
            |id| self.nodes[id as usize].matches(level, quarters),
            new,
        );
        if id == new {
            self.nodes.push(StoredNode::new(level, quarters));
        }
        id
    }

    /// Begins to load the quarters of a square of `level`.
    #[inline(always)]
    pub fn prefetch_quarters(&self, id: SquareId, level: u8) {
        for quarter in self.node(id).quarters {
            match level == L::LEVEL + 1 {
                true => hints::prefetch(&self.leaves, quarter as usize),
                false => hints::prefetch(&self.nodes, quarter as usize),
            }
        }
    }

    /// Reserves all the memory that the store may come to need, once it has become large.
    pub fn make_room(&mut self, limit: u64) {
        if self.memory() > 4 << 20 {
            let bytes = usize::try_from(limit.min(8 << 30)).unwrap_or(0);
            hints::reserve_in_huge_pages(&mut self.leaves, bytes / size_of::<L>());
            hints::reserve_in_huge_pages(&mut self.nodes, bytes / size_of::<StoredNode>());
        }
    }

    #[inline(always)]
    pub fn leaves(&self, [nw, ne, sw, se]: Quarters) -> [&L; 4] {
        [self.leaf(nw), self.leaf(ne), self.leaf(sw), self.leaf(se)]
    }

    /// Adds the square of `level` whose top-left cell is at `[x, y]`, where `state_at` gives the state
    /// for a column and a row. One that is smaller than a leaf is kept in a leaf's top-left corner.
    pub fn add_cells(
        &mut self,
        level: u8,
        [x, y]: [usize; 2],
        state_at: &impl Fn(usize, usize) -> u8,
    ) -> SquareId {
        if level <= L::LEVEL {
            return self.add_leaf(&L::from_fn(1 << level, |dx, dy| state_at(x + dx, y + dy)));
        }
        let half = 1 << (level - 1);
        let quarters = std::array::from_fn(|corner| {
            self.add_cells(level - 1, [x + corner % 2 * half, y + corner / 2 * half], state_at)
        });
        self.join(level, quarters)
    }

    /// Returns a square of `level + 1` that has square `id` in its centre and is otherwise empty.
    pub fn padded(&mut self, id: SquareId, level: u8) -> SquareId {
        let quarters = self.node(id).quarters;
        let padded = std::array::from_fn(|corner| {
            let mut outer = [EMPTY; 4];
            outer[3 - corner] = quarters[corner];
            self.join(level, outer)
        });
        self.join(level + 1, padded)
    }

    /// Returns the quarters of a square's central half, or `None` if any cell lies outside that
    /// half. The given `quarters` must be nodes, not leaves.
    pub fn central_quarters(&self, quarters: Quarters) -> Option<Quarters> {
        let parts = quarters.map(|id| self.node(id).quarters);
        let has_only_inner_part =
            |corner: usize| (0..4).all(|part| part == 3 - corner || parts[corner][part] == EMPTY);
        (0..4)
            .all(has_only_inner_part)
            .then(|| std::array::from_fn(|corner| parts[corner][3 - corner]))
    }
}
