//! Everything that decides a board's future.

use serde::{Deserialize, Serialize};

use super::{Area, BitPlanes, CellState, Cells, Edges, ExtraPlanes, Rule, RuleFamily, Ruleset};

/// Cells under a rule, within edges, at a generation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pattern {
    /// The live cells. Under a B0 rule, the cells that differ from the background.
    pub cells: Cells,
    /// The dying cells of a Generations rule, or History's marks.
    pub(crate) extra: ExtraPlanes,
    /// The rule; Conway's by default.
    pub rule: Rule,
    /// The edges; the open plane by default.
    pub edges: Edges,
    /// The generation that the cells are at.
    pub generation: u64,
}

impl Pattern {
    pub(crate) fn new(
        layers: impl Into<BitPlanes>,
        Ruleset { rule, edges }: Ruleset,
        generation: u64,
    ) -> Self {
        let BitPlanes { live: cells, extra: marks } = layers.into();
        Self { cells, extra: marks, rule, edges, generation }
    }

    /// A copy.
    pub(crate) fn planes(&self) -> BitPlanes {
        BitPlanes { live: self.cells.clone(), extra: self.extra.clone() }
    }

    /// See [`BitPlanes::population`].
    pub(crate) fn population(&self) -> u64 {
        self.extra.population_with(&self.cells)
    }

    /// Of the cells in any state.
    pub(crate) fn bounds(&self) -> Option<Area> {
        self.extra.bounds_with(&self.cells)
    }

    /// Whether every cell is in the same state in both.
    pub(crate) fn has_same_cells(&self, other: &Self) -> bool {
        self.cells == other.cells && self.extra == other.extra
    }

    /// Other live cells, alone, under the same rule and edges and at the same generation.
    pub(crate) fn with_cells(&self, cells: Cells) -> Self {
        Self::new(cells, self.ruleset(), self.generation)
    }

    /// Without those marks of History that have no bearing on who lives.
    pub(crate) fn without_marks(mut self) -> Self {
        self.rule = self.rule.without_history();
        if !self.extra.plane(CellState::BARRIER_PLANE).is_empty() {
            self.rule.family = RuleFamily::Barriers;
        }
        Self { extra: self.extra.restricted_to(self.rule.family), ..self }
    }

    pub(crate) fn ruleset(&self) -> Ruleset {
        Ruleset { rule: self.rule, edges: self.edges }
    }
}

impl From<Cells> for Pattern {
    fn from(cells: Cells) -> Self {
        Self { cells, ..Self::default() }
    }
}

/// What people have written about a pattern. Each string is one line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metadata {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

impl Metadata {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }
}
