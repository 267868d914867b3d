//! A rule of any number of states, as a decision diagram. Golly calls this a rule tree.
//!
//! A diagram has one *level* for each input cell. A node has one child for each state of its
//! level's cell. The children of the last level are the next states.

use rustc_hash::FxHashMap;

use crate::{cancel::stop_if_cancelled, life::Offset};

/// The most children, over all nodes, that may be made on the way to a diagram.
const MAX_CHILDREN: usize = 1 << 23;
/// The most children that may be looked at on the way. It takes well under a second.
const MAX_WORK: usize = 1 << 26;

const CELL: Offset = Offset::ZERO;
const N: Offset = Offset::new(0, -1);
const NE: Offset = Offset::new(1, -1);
const E: Offset = Offset::new(1, 0);
const SE: Offset = Offset::new(1, 1);
const S: Offset = Offset::new(0, 1);
const SW: Offset = Offset::new(-1, 1);
const W: Offset = Offset::new(-1, 0);
const NW: Offset = Offset::new(-1, -1);

/// The cells that decide a cell's next state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inputs {
    Moore,
    VonNeumann,
    Hexagonal,
    OneDimensional,
}

impl Inputs {
    /// Returns the cell and its neighbours, in the order in which a transition lists them.
    pub fn in_table_order(self) -> &'static [Offset] {
        match self {
            Self::Moore => &[CELL, N, NE, E, SE, S, SW, W, NW],
            Self::VonNeumann => &[CELL, N, E, S, W],
            Self::Hexagonal => &[CELL, N, E, SE, S, W, NW],
            Self::OneDimensional => &[CELL, W, E],
        }
    }

    /// Returns the neighbours and the cell, in the order of a tree's levels.
    pub fn in_tree_order(self) -> &'static [Offset] {
        match self {
            Self::Moore => &[NW, NE, SW, SE, N, W, E, S, CELL],
            Self::VonNeumann => &[N, W, E, S, CELL],
            Self::Hexagonal => &[NW, SE, N, W, E, S, CELL],
            Self::OneDimensional => &[W, E, CELL],
        }
    }

    pub fn count(self) -> usize {
        self.in_table_order().len()
    }
}

/// Nodes are shared and numbered in a fixed order, so that equal rules with the same `order` are equal.
#[derive(PartialEq, Eq)]
pub struct Diagram {
    pub inputs: Inputs,
    /// The cell that each level stands for.
    pub order: &'static [Offset],
    pub states: usize,
    /// For each level, the children of its nodes in turn. The root is the first level's only node.
    pub levels: Vec<Vec<u32>>,
}

impl Diagram {
    /// Returns the next state of a cell. `state_at` is given offsets from that cell.
    pub fn next_state(&self, state_at: impl Fn(Offset) -> u8) -> u8 {
        let levels = self.levels.iter().zip(self.order);
        levels.fold(0, |node, (children, &offset)| {
            children[node as usize * self.states + usize::from(state_at(offset))]
        }) as u8
    }
}

/// The diagram would take too much memory, or too long to build.
#[derive(Debug)]
pub struct TooLarge;

/// A node's number in a [`DiagramBuilder`], or a next state below the last level.
pub type Node = u32;

/// Stands at any level for inputs whose next state is not decided yet.
pub const UNDECIDED: Node = Node::MAX;

/// Makes nodes, each distinct one only once.
pub struct DiagramBuilder {
    pub inputs: Inputs,
    pub states: usize,
    children: Vec<Node>,
    /// Whether each node decides all of its inputs.
    is_complete: Vec<bool>,
    by_children: Vec<FxHashMap<Box<[Node]>, Node>>,
    work: usize,
}

impl DiagramBuilder {
    pub fn new(inputs: Inputs, states: usize) -> Self {
        let by_children = vec![FxHashMap::default(); inputs.count()];
        Self { inputs, states, children: Vec::new(), is_complete: Vec::new(), by_children, work: 0 }
    }

    /// Returns the node of `level` that has these children.
    pub fn node(&mut self, level: usize, children: &[Node]) -> Result<Node, TooLarge> {
        /// Finding a node takes about as long as looking at this many children.
        const WORK_PER_NODE: usize = 32;
        self.work += self.states + WORK_PER_NODE;
        if self.work > MAX_WORK || self.children.len() > MAX_CHILDREN {
            return Err(TooLarge);
        }
        if children.iter().all(|&child| child == UNDECIDED) {
            return Ok(UNDECIDED);
        }
        if let Some(&known) = self.by_children[level].get(children) {
            return Ok(known);
        }
        stop_if_cancelled();
        let node = self.is_complete.len() as Node;
        self.is_complete.push(children.iter().all(|&child| self.is_complete(level + 1, child)));
        self.children.extend(children);
        self.by_children[level].insert(children.into(), node);
        Ok(node)
    }

    /// Counts work that is done elsewhere towards the limit.
    pub fn spend(&mut self, work: usize) {
        self.work += work;
    }

    fn is_complete(&self, level: usize, node: Node) -> bool {
        node != UNDECIDED && (level == self.inputs.count() || self.is_complete[node as usize])
    }

    fn child(&self, node: Node, state: usize) -> Node {
        self.children[node as usize * self.states + state]
    }

    /// Returns the root under which every cell keeps its state. The first level must be the cell's own.
    pub fn unchanging(&mut self) -> Result<Node, TooLarge> {
        let states = self.states;
        let always = |state| {
            (1..self.inputs.count())
                .rev()
                .try_fold(state, |below, level| self.node(level, &vec![below; states]))
        };
        let children = (0..states as Node).map(always).collect::<Result<Vec<_>, _>>()?;
        self.node(0, &children)
    }

    /// Returns the root that follows the first of `roots` which decides the inputs.
    pub fn first_of(&mut self, roots: &[Node]) -> Result<Node, TooLarge> {
        match roots {
            [] => Ok(UNDECIDED),
            [only] => Ok(*only),
            // Joining halves makes far fewer nodes than adding one root at a time.
            _ => {
                let (earlier, later) = roots.split_at(roots.len() / 2);
                let pair = [self.first_of(earlier)?, self.first_of(later)?];
                self.first_of_pair(0, pair, &mut FxHashMap::default())
            }
        }
    }

    fn first_of_pair(
        &mut self,
        level: usize,
        pair @ [first, second]: [Node; 2],
        known: &mut FxHashMap<[Node; 2], Node>,
    ) -> Result<Node, TooLarge> {
        if first == UNDECIDED {
            return Ok(second);
        }
        if second == UNDECIDED || first == second || self.is_complete(level, first) {
            return Ok(first);
        }
        self.spend(2);
        if let Some(&node) = known.get(&pair) {
            return Ok(node);
        }
        let children = (0..self.states).map(|state| {
            self.first_of_pair(level + 1, pair.map(|node| self.child(node, state)), known)
        });
        let children = children.collect::<Result<Vec<_>, _>>()?;
        let node = self.node(level, &children)?;
        known.insert(pair, node);
        Ok(node)
    }

    /// Returns the diagram of `root`, which must decide all inputs.
    pub fn finish(self, root: Node, order: &'static [Offset]) -> Diagram {
        let mut levels: Vec<Vec<u32>> = Vec::new();
        let mut nodes = vec![root];
        for level in 1..=self.inputs.count() {
            let children = |&node| (0..self.states).map(move |state| (node, state));
            let children = nodes.iter().flat_map(children);
            let mut children =
                Vec::from_iter(children.map(|(node, state)| self.child(node, state)));
            if level < self.inputs.count() {
                let mut numbers = FxHashMap::default();
                nodes.clear();
                for child in &mut children {
                    *child = *numbers.entry(*child).or_insert_with(|| {
                        nodes.push(*child);
                        nodes.len() as u32 - 1
                    });
                }
            }
            levels.push(children);
        }
        Diagram { inputs: self.inputs, order, states: self.states, levels }
    }
}
