//! HashLife's store of squares, in which each distinct square is kept once.
//!
//! A square of level `k` has side 2^k. Level 5 is a bit-packed leaf, and a larger square is a node
//! of four quarters. Children are always older than their parent, so they have smaller ids.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{hints, index::IdIndex};
use crate::life::{
    TileRows,
    tree::square::{Leaf, TILE_LEVEL, leaves_of, rows_of},
};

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
}

impl StoredNode {
    #[inline(always)]
    fn matches(&self, level: u8, quarters: Quarters) -> bool {
        // The empty square has level 0, and stands for all levels.
        (self.quarters == quarters) & ((self.level == level) | (self.level == 0))
    }
}

/// The `result_step_log2` of a node that has no cached result.
const NO_RESULT: u8 = u8::MAX;

#[derive(Clone)]
pub struct NodeStore {
    leaves: Vec<Leaf>,
    nodes: Vec<StoredNode>,
    leaf_ids: IdIndex,
    node_ids: IdIndex,
}

impl Default for NodeStore {
    fn default() -> Self {
        let empty = StoredNode {
            quarters: [EMPTY; 4],
            level: 0,
            result: EMPTY,
            result_step_log2: NO_RESULT,
        };
        Self {
            leaves: vec![[0; 32]],
            nodes: vec![empty],
            leaf_ids: IdIndex::with_room_for(0),
            node_ids: IdIndex::with_room_for(0),
        }
    }
}

/// Returns an odd hash, as [`hash_node`] does, because the index uses 0 for a free slot.
fn hash_leaf(leaf: &Leaf) -> u32 {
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

impl NodeStore {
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
        (leaves * size_of::<Leaf>() + nodes * size_of::<StoredNode>() + indices) as u64
    }

    pub fn leaf(&self, id: SquareId) -> &Leaf {
        &self.leaves[id as usize]
    }

    pub fn node(&self, id: SquareId) -> &StoredNode {
        &self.nodes[id as usize]
    }

    pub fn cache_result(&mut self, id: SquareId, step_log2: u8, result: SquareId) {
        let node = &mut self.nodes[id as usize];
        node.result = result;
        node.result_step_log2 = step_log2;
    }

    pub fn add_leaf(&mut self, leaf: &Leaf) -> SquareId {
        self.add_hashed_leaf(leaf, hash_leaf(leaf))
    }

    /// Adds many leaves at once, so that their cache misses overlap.
    pub fn add_leaves(&mut self, leaves: &[Leaf]) -> Vec<SquareId> {
        let hashes = leaves.iter().map(hash_leaf).inspect(|&hash| self.leaf_ids.prefetch(hash));
        let hashes: Vec<u32> = hashes.collect();
        for &hash in &hashes {
            hints::prefetch(&self.leaves, self.leaf_ids.guess(hash) as usize);
        }
        leaves.iter().zip(hashes).map(|(leaf, hash)| self.add_hashed_leaf(leaf, hash)).collect()
    }

    #[inline(always)]
    fn add_hashed_leaf(&mut self, leaf: &Leaf, hash: u32) -> SquareId {
        if *leaf == [0; 32] {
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
            self.nodes.push(StoredNode {
                quarters,
                level,
                result: EMPTY,
                result_step_log2: NO_RESULT,
            });
        }
        id
    }

    /// Begins to load the quarters of a square of `level`.
    #[inline(always)]
    pub fn prefetch_quarters(&self, id: SquareId, level: u8) {
        for quarter in self.node(id).quarters {
            match level {
                TILE_LEVEL => hints::prefetch(&self.leaves, quarter as usize),
                _ => hints::prefetch(&self.nodes, quarter as usize),
            }
        }
    }

    /// Reserves all the memory that the store may come to need, once it has become large.
    pub fn make_room(&mut self, limit: u64) {
        if self.memory() > 4 << 20 {
            let bytes = usize::try_from(limit.min(8 << 30)).unwrap_or(0);
            hints::reserve_in_huge_pages(&mut self.leaves, bytes / size_of::<Leaf>());
            hints::reserve_in_huge_pages(&mut self.nodes, bytes / size_of::<StoredNode>());
        }
    }

    /// Returns the cells of four leaves as a tile.
    #[inline(always)]
    pub fn rows(&self, leaves: Quarters) -> TileRows {
        let [nw, ne, sw, se] = leaves;
        rows_of([self.leaf(nw), self.leaf(ne), self.leaf(sw), self.leaf(se)])
    }

    pub fn add_tile(&mut self, rows: &TileRows) -> SquareId {
        let leaves = leaves_of(rows).map(|leaf| self.add_leaf(&leaf));
        self.join(TILE_LEVEL, leaves)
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

    /// Frees every square that the node `root` does not contain, and returns the root's new id.
    pub fn collect_garbage(&mut self, root: SquareId) -> SquareId {
        const FREED: SquareId = SquareId::MAX;
        let mut new_leaves = vec![FREED; self.leaves.len()];
        let mut new_nodes = vec![FREED; self.nodes.len()];
        // The indices are freed first, so that the two lists above can take their memory.
        self.leaf_ids = IdIndex::with_room_for(0);
        self.node_ids = IdIndex::with_room_for(0);
        // Mark the squares to keep. Parents have larger ids, so one backward pass reaches them all.
        for kept in [&mut new_leaves[EMPTY as usize], &mut new_nodes[EMPTY as usize]] {
            *kept = 0;
        }
        new_nodes[root as usize] = 0;
        for (id, node) in self.nodes.iter().enumerate().skip(1).rev() {
            if new_nodes[id] != FREED {
                let children =
                    if node.level == TILE_LEVEL { &mut new_leaves } else { &mut new_nodes };
                node.quarters.iter().for_each(|&child| children[child as usize] = 0);
            }
        }

        fn compact<T>(items: &mut Vec<T>, new_ids: &mut [SquareId]) {
            let mut kept = new_ids.iter().map(|&id| id != FREED);
            items.retain(|_| kept.next() == Some(true));
            items.shrink_to_fit();
            (0..)
                .zip(new_ids.iter_mut().filter(|id| **id != FREED))
                .for_each(|(new, id)| *id = new);
        }
        compact(&mut self.leaves, &mut new_leaves);
        compact(&mut self.nodes, &mut new_nodes);
        for node in &mut self.nodes[1..] {
            let new_ids = if node.level == TILE_LEVEL { &new_leaves } else { &new_nodes };
            node.quarters = node.quarters.map(|child| new_ids[child as usize]);
            node.result = new_ids[node.result as usize];
            if node.result == FREED {
                node.result = EMPTY;
                node.result_step_log2 = NO_RESULT;
            }
        }

        self.leaf_ids = IdIndex::with_room_for(self.leaves.len());
        for (id, leaf) in (0..).zip(&self.leaves).skip(1) {
            self.leaf_ids.insert(hash_leaf(leaf), id);
        }
        self.node_ids = IdIndex::with_room_for(self.nodes.len());
        for (id, node) in (0..).zip(&self.nodes).skip(1) {
            self.node_ids.insert(hash_node(node.level, node.quarters), id);
        }
        new_nodes[root as usize]
    }
}
