//! Turns a Life-like rule with further states into a diagram, so that HashLife can run it as it runs
//! a table.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{
    Rule, RuleFamily, SharedLookup, StateLookup,
    diagram::{DiagramBuilder, Inputs, Node, TooLarge},
};
use crate::life::NEIGHBOURS;

const BARRIER: u8 = 6;

/// All that matters about a cell's neighbours.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Around {
    alive: u8,
    has_barrier: bool,
}

impl Rule {
    /// Returns the look-up of next states. The rule must be a table or Life-like, and have no B0.
    pub(in crate::life) fn state_lookup(self) -> SharedLookup {
        if let Some(table) = self.table() {
            return Cow::Borrowed(table.lookup());
        }
        let mut builder = DiagramBuilder::new(Inputs::Moore, self.state_count() as usize);
        let root = self.node(&mut builder, 0, Around::default(), &mut FxHashMap::default());
        let root = root.expect("such a diagram has at most a thousand nodes");
        Cow::Owned(StateLookup::new(&builder.finish(root, Inputs::Moore.in_tree_order())))
    }

    fn node(
        self,
        builder: &mut DiagramBuilder,
        level: usize,
        around: Around,
        known: &mut FxHashMap<(usize, Around), Node>,
    ) -> Result<Node, TooLarge> {
        if let Some(&node) = known.get(&(level, around)) {
            return Ok(node);
        }
        let offset = Inputs::Moore.in_tree_order()[level];
        let neighbour = NEIGHBOURS.iter().position(|&other| other == offset);
        let children = (0..=u8::MAX).take(builder.states).map(|state| {
            let Some(bit) = neighbour else { return Ok(self.next_state(state, around).into()) };
            let bit = 1 << bit & self.neighbourhood.mask();
            let is_barrier = bit != 0 && state == BARRIER && !self.family.is_numbered();
            let around = Around {
                alive: around.alive | (bit * u8::from(self.is_live_state(state))),
                has_barrier: around.has_barrier || is_barrier,
            };
            self.node(builder, level + 1, around, known)
        });
        let children = children.collect::<Result<Vec<_>, _>>()?;
        let node = builder.node(level, &children)?;
        known.insert((level, around), node);
        Ok(node)
    }

    fn is_live_state(self, state: u8) -> bool {
        self.cell_state(state.into()).is_some_and(|state| state.has_plane(0))
    }

    fn next_state(self, state: u8, Around { alive, has_barrier }: Around) -> u8 {
        let is_alive = self.is_live_state(state);
        let lives = self.lives(is_alive, alive) && !(is_alive && has_barrier);
        match (self.family, state) {
            (_, 0 | 1) if lives => 1,
            (_, 0) => 0,
            (RuleFamily::Numbered(_), _) => ((u32::from(state) + 1) % self.state_count()) as u8,
            (_, BARRIER) => BARRIER,
            (RuleFamily::Barriers | RuleFamily::TwoState, _) => 0,
            (_, 3 | 5) if lives => state,
            (_, 2 | 4) if lives => state - 1,
            (_, 1 | 2) => 2,
            _ => 4,
        }
    }
}
