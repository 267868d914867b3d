//! Computes next states from a [`Diagram`], for cells that are stored as one byte each.
//!
//! A look-up in memory is the slow part, so each *stage* covers as many of the diagram's levels as
//! still gives a small table.

use std::borrow::Cow;

use super::diagram::Diagram;
use crate::life::Offset;

/// A stage takes another level only if its table then has no more entries than this.
const MAX_STAGE_ENTRIES: usize = 1 << 19;

/// A table's own look-up, or one that was made for a Life-like rule.
pub type SharedLookup = Cow<'static, StateLookup>;

#[derive(Clone)]
pub struct StateLookup {
    states: u32,
    stages: Vec<Stage>,
}

#[derive(Clone)]
struct Stage {
    inputs: Vec<Offset>,
    /// The next stage's node or the next state, by this stage's node and its inputs' states.
    table: Vec<u32>,
}

impl StateLookup {
    pub fn new(diagram: &Diagram) -> Self {
        let states = diagram.states;
        let mut stages: Vec<Stage> = Vec::new();
        for (children, &input) in diagram.levels.iter().zip(diagram.order) {
            match stages.last_mut().filter(|last| last.table.len() * states <= MAX_STAGE_ENTRIES) {
                Some(Stage { inputs, table }) => {
                    inputs.push(input);
                    let children_of = |&node| &children[node as usize * states..][..states];
                    *table = table.iter().flat_map(children_of).copied().collect();
                }
                None => stages.push(Stage { inputs: vec![input], table: children.clone() }),
            }
        }
        Self { states: states as u32, stages }
    }

    /// Fills `next` with the next states of the cells from index `first` on. The rows of `cells` are
    /// `stride` long.
    #[inline(always)]
    pub fn find_next_states(&self, cells: &[u8], first: usize, stride: usize, next: &mut [u32]) {
        next.fill(0);
        for Stage { inputs, table } in &self.stages {
            for input in inputs {
                let distance = input.dx as isize + input.dy as isize * stride as isize;
                let states = &cells[first.wrapping_add_signed(distance)..][..next.len()];
                for (node, &state) in next.iter_mut().zip(states) {
                    *node = *node * self.states + u32::from(state);
                }
            }
            for node in &mut *next {
                *node = table[*node as usize];
            }
        }
    }
}
