//! Matches transitions: against one cell to explain it, and against all inputs to make a diagram.

use rustc_hash::FxHashMap;

use super::{
    symmetry::TableSymmetry,
    transitions::{Entry, Transition, TransitionList},
};
use crate::life::rule::diagram::{Diagram, DiagramBuilder, Node, TooLarge, UNDECIDED};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct StateSet([u64; 4]);

impl StateSet {
    fn of(states: &[u8]) -> Self {
        let mut set = Self::default();
        states.iter().for_each(|&state| set.0[usize::from(state / 64)] |= 1 << (state % 64));
        set
    }

    fn contains(self, state: usize) -> bool {
        self.0[state / 64] >> (state % 64) & 1 == 1
    }
}

/// A transition with one choice of its bound variables.
struct Case {
    cell: StateSet,
    neighbours: Vec<StateSet>,
    next: u8,
}

impl Transition {
    fn cases(&self) -> impl Iterator<Item = Case> {
        (0..self.case_count()).map(|mut number| {
            let choices = Vec::from_iter(self.bound.iter().map(|states| {
                let choice = states[number % states.len()];
                number /= states.len();
                choice
            }));
            let states_of = |index: usize| match self.entries[index] {
                Entry::AnyOf(ref states) => &states[..],
                Entry::Bound(variable) => &choices[variable..=variable],
            };
            let last = self.entries.len() - 1;
            Case {
                cell: StateSet::of(states_of(0)),
                neighbours: (1..last).map(|index| StateSet::of(states_of(index))).collect(),
                next: states_of(last)[0],
            }
        })
    }
}

impl TransitionList {
    /// Returns the first transition that matches a cell and its neighbours, in the table's order.
    pub fn first_match(&self, states: &[u8]) -> Option<&Transition> {
        let (&cell, around) = states.split_first()?;
        let matches = |case: Case| {
            case.cell.contains(cell.into())
                && match &self.symmetry {
                    TableSymmetry::Orders(orders) => orders.iter().any(|order| {
                        order
                            .iter()
                            .zip(around)
                            .all(|(&index, &state)| case.neighbours[index].contains(state.into()))
                    }),
                    TableSymmetry::Permute => {
                        let take = |used: Vec<u8>, &state: &u8| {
                            take_one(&case.neighbours, &used, state.into())
                        };
                        !around.iter().fold(vec![0], take).is_empty()
                    }
                }
        };
        self.transitions.iter().find(|transition| transition.cases().any(matches))
    }

    /// Makes a diagram whose first level is the cell itself, which most transitions depend on. That
    /// keeps it far smaller than a tree's order would.
    pub fn compile(&self) -> Result<Diagram, TooLarge> {
        let mut builder = DiagramBuilder::new(self.inputs, self.states);
        let mut roots = Vec::new();
        for Case { cell, mut neighbours, next } in
            self.transitions.iter().flat_map(Transition::cases)
        {
            let TableSymmetry::Orders(orders) = &self.symmetry else {
                neighbours.sort_unstable();
                let mut permutations = Permutations {
                    sets: &neighbours,
                    next: next.into(),
                    known: FxHashMap::default(),
                };
                let below = permutations.node(&mut builder, 1, vec![0])?;
                roots.push(node_for(&mut builder, 0, cell, below)?);
                continue;
            };
            for order in orders {
                let sets = Vec::from_iter(
                    [cell].into_iter().chain(order.iter().map(|&index| neighbours[index])),
                );
                let mut levels = sets.into_iter().enumerate().rev();
                roots.push(levels.try_fold(next.into(), |below, (level, set)| {
                    node_for(&mut builder, level, set, below)
                })?);
            }
        }
        roots.push(builder.unchanging()?);
        let root = builder.first_of(&roots)?;
        Ok(builder.finish(root, self.inputs.in_table_order()))
    }
}

/// Returns the node of `level` that leads to `below` for the states in `set`, and decides no others.
fn node_for(
    builder: &mut DiagramBuilder,
    level: usize,
    set: StateSet,
    below: Node,
) -> Result<Node, TooLarge> {
    let child = |state| if set.contains(state) { below } else { UNDECIDED };
    builder.node(level, &Vec::from_iter((0..builder.states).map(child)))
}

/// Matches one more neighbour, which has `state`, against `sets` in any order. Each of `used` has a
/// bit for the sets that the earlier neighbours may have taken, and so has each result.
fn take_one(sets: &[StateSet], used: &[u8], state: usize) -> Vec<u8> {
    let mut next = Vec::new();
    for &used in used {
        let is_free = |index: usize| used >> index & 1 == 0;
        // Of equal sets side by side, only the first free one needs to be tried.
        let is_repeat =
            |index: usize| index > 0 && sets[index - 1] == sets[index] && is_free(index - 1);
        let takes =
            |&index: &usize| is_free(index) && sets[index].contains(state) && !is_repeat(index);
        next.extend((0..sets.len()).filter(takes).map(|index| used | 1 << index));
    }
    next.sort_unstable();
    next.dedup();
    next
}

/// Builds the nodes for a case whose neighbours match in any order.
struct Permutations<'a> {
    sets: &'a [StateSet],
    next: Node,
    known: FxHashMap<Vec<u8>, Node>,
}

impl Permutations<'_> {
    /// Returns the node of `level`, for what the earlier neighbours have `used`. See [`take_one`].
    fn node(
        &mut self,
        builder: &mut DiagramBuilder,
        level: usize,
        used: Vec<u8>,
    ) -> Result<Node, TooLarge> {
        if used.is_empty() {
            return Ok(UNDECIDED);
        }
        if level > self.sets.len() {
            return Ok(self.next);
        }
        if let Some(&node) = self.known.get(&used) {
            return Ok(node);
        }
        // States that are in the same sets have the same child.
        let mut by_sets = [None; 256];
        let mut children = Vec::new();
        for state in 0..builder.states {
            let sets =
                self.sets.iter().fold(0, |bits, set| 2 * bits + usize::from(set.contains(state)));
            if by_sets[sets].is_none() {
                builder.spend(16 * used.len());
                by_sets[sets] =
                    Some(self.node(builder, level + 1, take_one(self.sets, &used, state))?);
            }
            children.extend(by_sets[sets]);
        }
        let node = builder.node(level, &children)?;
        self.known.insert(used, node);
        Ok(node)
    }
}
