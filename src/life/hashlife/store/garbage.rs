//! Frees squares. The results that were used most recently are kept, with the squares they need.

use super::{EMPTY, NO_RESULT, NodeStore, SquareId, StoredNode, hash_leaf, hash_node};
use crate::life::hashlife::{index::IdIndex, leaf::LeafCells};

/// The rank of the pattern's own squares. Any other square's rank is the latest time that it was needed.
const IN_PATTERN: u8 = u8::MAX;
const FREED: SquareId = SquareId::MAX;

impl<L: LeafCells> NodeStore<L> {
    /// Sets the clock by how much of `limit` the store has filled.
    pub fn update_clock(&mut self, limit: u64) {
        let filled = (self.leaves.len() * size_of::<L>()
            + self.nodes.len() * size_of::<StoredNode>()) as u64;
        self.clock = (1 + filled / (limit / 250 + 1)).min(u64::from(IN_PATTERN) - 1) as u8;
    }

    /// Keeps the squares of the node `root`, and the most recent `percent` of the others. Returns the
    /// root's new id.
    pub fn collect_garbage(&mut self, root: SquareId, percent: usize) -> SquareId {
        // The indices are freed first, so that the lists below can take their memory.
        self.leaf_ids = IdIndex::with_room_for(0);
        self.node_ids = IdIndex::with_room_for(0);
        let [leaf_ranks, node_ranks] = self.ranks(root);
        let mut bytes_by_rank = [0; 256];
        leaf_ranks.iter().for_each(|&rank| bytes_by_rank[usize::from(rank)] += size_of::<L>());
        node_ranks
            .iter()
            .for_each(|&rank| bytes_by_rank[usize::from(rank)] += size_of::<StoredNode>());
        let bytes_from =
            |rank: u8| bytes_by_rank[rank.into()..IN_PATTERN.into()].iter().sum::<usize>();
        let room = bytes_from(0) / 100 * percent;
        let least_rank =
            (1..IN_PATTERN).find(|&rank| bytes_from(rank) <= room).unwrap_or(IN_PATTERN);

        let new_leaves = compact(&mut self.leaves, leaf_ranks, least_rank);
        let new_nodes = compact(&mut self.nodes, node_ranks, least_rank);
        for node in &mut self.nodes[1..] {
            let new_ids = if node.level == L::LEVEL + 1 { &new_leaves } else { &new_nodes };
            node.quarters = node.quarters.map(|child| new_ids[child as usize]);
            node.result = new_ids[node.result as usize];
            node.used_at = 0;
            if node.result == FREED {
                node.result = EMPTY;
                node.result_step_log2 = NO_RESULT;
            }
        }
        let root = new_nodes[root as usize];
        drop((new_leaves, new_nodes));

        self.clock = 1;
        self.leaf_ids = IdIndex::with_room_for(self.leaves.len());
        for (id, leaf) in (0..).zip(&self.leaves).skip(1) {
            self.leaf_ids.insert(hash_leaf(leaf), id);
        }
        self.node_ids = IdIndex::with_room_for(self.nodes.len());
        for (id, node) in (0..).zip(&self.nodes).skip(1) {
            self.node_ids.insert(hash_node(node.level, node.quarters), id);
        }
        root
    }

    /// Returns the ranks of the leaves and of the nodes. No square ranks below one that it is part of.
    fn ranks(&self, root: SquareId) -> [Vec<u8>; 2] {
        let mut ranks =
            [vec![0; self.leaves.len()], self.nodes.iter().map(|node| node.used_at).collect()];
        let raise = |rank: &mut u8, least: u8| *rank = least.max(*rank);
        let kind_of_parts = |node: &StoredNode| usize::from(node.level > L::LEVEL + 1);
        for node in &self.nodes[1..] {
            raise(&mut ranks[kind_of_parts(node)][node.result as usize], node.used_at);
        }
        for (kind, id) in [(0, EMPTY), (1, EMPTY), (1, root)] {
            ranks[kind][id as usize] = IN_PATTERN;
        }
        // Parents have larger ids, so one backward pass reaches every part.
        for (id, node) in self.nodes.iter().enumerate().skip(1).rev() {
            let rank = ranks[1][id];
            for child in node.quarters {
                raise(&mut ranks[kind_of_parts(node)][child as usize], rank);
            }
        }
        ranks
    }
}

/// Removes the `items` that rank below `least_rank`, and returns the new id for each old one.
fn compact<T>(items: &mut Vec<T>, ranks: Vec<u8>, least_rank: u8) -> Vec<SquareId> {
    let mut is_kept = ranks.iter().map(|&rank| rank >= least_rank);
    let mut ids = 0..;
    let new_ids = is_kept
        .clone()
        .map(|is_kept| is_kept.then(|| ids.next()).flatten().unwrap_or(FREED))
        .collect();
    items.retain(|_| is_kept.next() == Some(true));
    items.shrink_to_fit();
    new_ids
}
