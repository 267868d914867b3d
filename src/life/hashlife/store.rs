//! Squares of cells, each stored once.
//!
//! A square of level `k` has side 2^k. Level 5 is a bit-packed leaf; a larger square is a node
//! of four quarters. Children are always older than their parent, so they have smaller ids.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::life::Rows;

/// An index into the leaves or the nodes, as the square's level decides.
pub type Id = u32;

/// The empty square of any level.
pub const EMPTY: Id = 0;
pub const LEAF_LEVEL: u8 = 5;
/// The level of a square the size of a tile, whose quarters are leaves.
pub const TILE_LEVEL: u8 = 6;

/// 32 x 32 cells, with bits as in a tile.
pub type Leaf = [u32; 32];

/// North-west, north-east, south-west, south-east.
pub type Quarters = [Id; 4];

#[derive(Clone, Copy)]
pub struct Node {
    pub quarters: Quarters,
    pub level: u8,
    /// The middle of this square, 2^`result_step` generations later.
    pub result: Id,
    pub result_step: u8,
}

const NO_RESULT: u8 = u8::MAX;

#[derive(Clone)]
pub struct Store {
    leaves: Vec<Leaf>,
    nodes: Vec<Node>,
    leaf_ids: HashTable<Id>,
    node_ids: HashTable<Id>,
}

impl Default for Store {
    fn default() -> Self {
        let empty = Node { quarters: [EMPTY; 4], level: 0, result: EMPTY, result_step: NO_RESULT };
        Self {
            leaves: vec![[0; 32]],
            nodes: vec![empty],
            leaf_ids: HashTable::new(),
            node_ids: HashTable::new(),
        }
    }
}

fn hash_leaf(leaf: &Leaf) -> u64 {
    FxBuildHasher.hash_one(leaf)
}

fn hash_quarters([nw, ne, sw, se]: Quarters) -> u64 {
    let pair = |a: Id, b: Id| u64::from(a) << 32 | u64::from(b);
    let product = u128::from(pair(nw, ne) ^ 0x9E37_79B9_7F4A_7C15)
        * u128::from(pair(sw, se) ^ 0xD1B5_4A32_D192_ED03);
    (product >> 64) as u64 ^ product as u64
}

impl Store {
    pub fn memory(&self) -> u64 {
        /// An entry's share of its hash table, at worst: while the table doubles.
        const TABLE_ENTRY: usize = 18;
        if self.leaves.len().max(self.nodes.len()) > Id::MAX as usize - 1024 {
            return u64::MAX;
        }
        let leaves = self.leaves.len() * (size_of::<Leaf>() + TABLE_ENTRY);
        (leaves + self.nodes.len() * (size_of::<Node>() + TABLE_ENTRY)) as u64
    }

    pub fn leaf(&self, id: Id) -> &Leaf {
        &self.leaves[id as usize]
    }

    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn remember(&mut self, id: Id, step: u8, result: Id) {
        let node = &mut self.nodes[id as usize];
        (node.result, node.result_step) = (result, step);
    }

    pub fn add_leaf(&mut self, leaf: &Leaf) -> Id {
        if *leaf == [0; 32] {
            return EMPTY;
        }
        let hash = hash_leaf(leaf);
        if let Some(&id) = self.leaf_ids.find(hash, |&id| self.leaves[id as usize] == *leaf) {
            return id;
        }
        let id = self.leaves.len() as Id;
        self.leaves.push(*leaf);
        self.leaf_ids.insert_unique(hash, id, |&id| hash_leaf(&self.leaves[id as usize]));
        id
    }

    #[inline]
    pub fn join(&mut self, level: u8, quarters: Quarters) -> Id {
        if quarters == [EMPTY; 4] {
            return EMPTY;
        }
        let hash = hash_quarters(quarters);
        let is_it = |node: &Node| node.quarters == quarters && node.level == level;
        if let Some(&id) = self.node_ids.find(hash, |&id| is_it(&self.nodes[id as usize])) {
            return id;
        }
        let id = self.nodes.len() as Id;
        self.nodes.push(Node { quarters, level, result: EMPTY, result_step: NO_RESULT });
        self.node_ids
            .insert_unique(hash, id, |&id| hash_quarters(self.nodes[id as usize].quarters));
        id
    }

    /// The cells of four leaves.
    #[inline(always)]
    pub fn rows(&self, leaves: Quarters) -> Rows {
        let mut rows = Rows::EMPTY;
        for half in 0..2 {
            let (west, east) = (self.leaf(leaves[2 * half]), self.leaf(leaves[2 * half + 1]));
            for y in 0..32 {
                rows[32 * half + y] = u64::from(west[y]) | u64::from(east[y]) << 32;
            }
        }
        rows
    }

    pub fn add_tile(&mut self, rows: &Rows) -> Id {
        let corners = [(0, 0), (32, 0), (0, 32), (32, 32)];
        let leaves = corners.map(|(left, top)| self.add_leaf(&cut_leaf(rows, left, top)));
        self.join(TILE_LEVEL, leaves)
    }

    /// Frees all that `root`, a node, does not contain, and returns its new id.
    pub fn collect_garbage(&mut self, root: Id) -> Id {
        const GONE: Id = Id::MAX;
        let mut new_leaves = vec![GONE; self.leaves.len()];
        let mut new_nodes = vec![GONE; self.nodes.len()];
        // The tables go first, so that the two lists above fit where they were.
        (self.leaf_ids, self.node_ids) = (HashTable::new(), HashTable::new());
        for kept in [&mut new_leaves[EMPTY as usize], &mut new_nodes[EMPTY as usize]] {
            *kept = 0;
        }
        new_nodes[root as usize] = 0;
        for (id, node) in self.nodes.iter().enumerate().skip(1).rev() {
            if new_nodes[id] != GONE {
                let children =
                    if node.level == TILE_LEVEL { &mut new_leaves } else { &mut new_nodes };
                node.quarters.iter().for_each(|&child| children[child as usize] = 0);
            }
        }

        fn compact<T>(items: &mut Vec<T>, new_ids: &mut [Id]) {
            let mut kept = new_ids.iter().map(|&id| id != GONE);
            items.retain(|_| kept.next() == Some(true));
            items.shrink_to_fit();
            (0..).zip(new_ids.iter_mut().filter(|id| **id != GONE)).for_each(|(new, id)| *id = new);
        }
        compact(&mut self.leaves, &mut new_leaves);
        compact(&mut self.nodes, &mut new_nodes);
        for node in &mut self.nodes[1..] {
            let new_ids = if node.level == TILE_LEVEL { &new_leaves } else { &new_nodes };
            node.quarters = node.quarters.map(|child| new_ids[child as usize]);
            node.result = new_ids[node.result as usize];
            if node.result == GONE {
                (node.result, node.result_step) = (EMPTY, NO_RESULT);
            }
        }

        let leaf_hash = |id: &Id| hash_leaf(&self.leaves[*id as usize]);
        for id in 1..self.leaves.len() as Id {
            self.leaf_ids.insert_unique(leaf_hash(&id), id, leaf_hash);
        }
        let node_hash = |id: &Id| hash_quarters(self.nodes[*id as usize].quarters);
        for id in 1..self.nodes.len() as Id {
            self.node_ids.insert_unique(node_hash(&id), id, node_hash);
        }
        new_nodes[root as usize]
    }
}

#[inline(always)]
pub fn cut_leaf(rows: &Rows, left: u32, top: usize) -> Leaf {
    let mut leaf = [0; 32];
    for y in 0..32 {
        leaf[y] = (rows[top + y] >> left) as u32;
    }
    leaf
}
