//! The base case of HashLife's recursion under a table, or under a rule with further states.

use fearless_simd::{Level, dispatch};

use super::{
    leaf::{LeafCells, StateLeaf},
    stepper::BaseCase,
    store::{NodeStore, Quarters},
};
use crate::life::rule::{SharedLookup, StateLookup};

const LEAF_SIDE: usize = StateLeaf::SIDE;
const SIDE: usize = 2 * LEAF_SIDE;

impl BaseCase for SharedLookup {
    type Leaf = StateLeaf;

    fn futures(
        &self,
        store: &NodeStore<StateLeaf>,
        squares: &[Quarters],
        generations: usize,
    ) -> Vec<StateLeaf> {
        let mut futures = Vec::with_capacity(squares.len());
        dispatch!(Level::new(), _simd => {
            for quarters in squares {
                futures.push(future(self, store.leaves(*quarters), generations));
            }
        });
        futures
    }
}

/// Returns the central half of a square, `generations` later.
#[inline(always)]
fn future(lookup: &StateLookup, quarters: [&StateLeaf; 4], generations: usize) -> StateLeaf {
    let mut now = [0; SIDE * SIDE];
    let mut next = [0; SIDE * SIDE];
    for (corner, leaf) in quarters.into_iter().enumerate() {
        for (y, row) in leaf.0.chunks(LEAF_SIDE).enumerate() {
            let start = (corner / 2 * LEAF_SIDE + y) * SIDE + corner % 2 * LEAF_SIDE;
            now[start..start + LEAF_SIDE].copy_from_slice(row);
        }
    }
    for generation in 1..=generations {
        // Only the cells inside this margin can still affect the central half.
        let margin = LEAF_SIDE / 2 + generation - generations;
        let corner = margin * (SIDE + 1);
        let next = &mut next[..SIDE * SIDE - 2 * corner];
        lookup.find_next_states(&now, corner, SIDE, next);
        now[corner..].iter_mut().zip(next).for_each(|(state, next)| *state = *next as u8);
    }
    StateLeaf::from_fn(LEAF_SIDE, |x, y| now[(y + LEAF_SIDE / 2) * SIDE + x + LEAF_SIDE / 2])
}
