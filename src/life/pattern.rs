//! Everything that decides a board's future.

use serde::{Deserialize, Serialize};

use super::{Afterlife, Area, Cells, Edges, Ink, Layers, Marks, Rule, Ruleset};

/// Cells under a rule, within edges, at a generation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pattern {
    /// The live cells. Under a B0 rule, the cells that differ from the background.
    pub cells: Cells,
    /// The dying cells of a Generations rule, or History's marks.
    pub(crate) marks: Marks,
    /// The rule; Conway's by default.
    pub rule: Rule,
    /// The edges; the open plane by default.
    pub edges: Edges,
    /// The generation that the cells are at.
    pub generation: u64,
}

impl Pattern {
    pub(crate) fn new(
        layers: impl Into<Layers>,
        Ruleset { rule, edges }: Ruleset,
        generation: u64,
    ) -> Self {
        let Layers { live: cells, marks } = layers.into();
        Self { cells, marks, rule, edges, generation }
    }

    /// A copy.
    pub(crate) fn layers(&self) -> Layers {
        Layers { live: self.cells.clone(), marks: self.marks.clone() }
    }

    /// See [`Layers::population`].
    pub(crate) fn headcount(&self) -> u64 {
        self.marks.population_with(&self.cells)
    }

    /// Of the cells in any state.
    pub(crate) fn bounds(&self) -> Option<Area> {
        self.marks.bounds_with(&self.cells)
    }

    /// Whether every cell is in the same state in both.
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        self.cells == other.cells && self.marks == other.marks
    }

    /// Other live cells, alone, under the same rule and edges and at the same generation.
    pub(crate) fn with_only(&self, cells: Cells) -> Self {
        Self::new(cells, self.ruleset(), self.generation)
    }

    /// Without those marks of History that have no bearing on who lives.
    pub(crate) fn unmarked(mut self) -> Self {
        self.rule = self.rule.unmarked();
        if !self.marks.plane(Ink::BARRIER).is_empty() {
            self.rule.afterlife = Afterlife::Barriers;
        }
        Self { marks: self.marks.under(self.rule.afterlife), ..self }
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
pub struct About {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

impl About {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }
}
