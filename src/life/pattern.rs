//! Everything that decides a board's future.

use super::{Cells, Edges, Rule, Ruleset};

/// Cells under a rule, within edges, at a generation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pattern {
    /// The live cells. Under a B0 rule, the cells that differ from the background.
    pub cells: Cells,
    /// The rule; Conway's by default.
    pub rule: Rule,
    /// The edges; the open plane by default.
    pub edges: Edges,
    /// The generation that the cells are at.
    pub generation: u64,
}

impl Pattern {
    pub(crate) fn new(cells: Cells, Ruleset { rule, edges }: Ruleset, generation: u64) -> Self {
        Self { cells, rule, edges, generation }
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
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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
