//! [`Pattern`]: everything that decides a board's future.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{
    Annotation, Area, BitPlanes, CellState, CellStore, Cells, Edges, LimitError, MemoryLimit, Pos,
    Rule, RuleFamily, Ruleset,
};

/// Cells under a rule, within edges, at a generation.
///
/// A pattern can be of any size. One that repeats itself may have far more cells than would fit in
/// memory one by one. `parse` reads a pattern in any format, and `to_string` writes RLE.
///
/// Under a B0 rule, where the endless background comes alive, the "live" cells are those that
/// differ from the background.
///
/// ```
/// use lifescope::life::{Cells, Pattern, Pos};
///
/// let row = Cells::from_iter([Pos::new(0, 0), Pos::new(1, 0), Pos::new(2, 0)]);
/// let mut blinker = Pattern::from(row).with_rule("HighLife".parse()?);
/// blinker.advance(1)?;
/// assert!(blinker.is_alive(Pos::new(1, -1)));
/// assert_eq!(blinker.bounding_box(), Some((Pos::new(1, -1), Pos::new(1, 1))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pattern {
    /// No cell is in a state that `rule` lacks.
    pub(crate) cells: CellStore,
    pub(crate) rule: Rule,
    /// The edges of the board. The default is the open plane.
    pub edges: Edges,
    /// The generation that the cells are at.
    pub generation: u64,
}

impl Pattern {
    /// `cells` must have no state that the rule lacks.
    pub(crate) fn new(cells: impl Into<CellStore>, ruleset: Ruleset, generation: u64) -> Self {
        Self { cells: cells.into(), rule: ruleset.rule, edges: ruleset.edges, generation }
    }

    /// Returns the rule. The default is Conway's.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Returns the same cells under another rule. Live cells stay alive. Any other state is
    /// dropped if that rule does not have it.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { cells: self.cells.restricted_to(rule), rule, ..self }
    }

    /// Returns the number of cells in any state but 0, as in Golly. History's dead marks do not count.
    pub fn population(&self) -> u128 {
        self.cells.population()
    }

    /// Whether the cell at `position` is alive.
    pub fn is_alive(&self, position: Pos) -> bool {
        self.cells.state_at(position).has_plane(0)
    }

    /// Returns the state of the cell at `position`, numbered as in files. An empty cell has state 0.
    pub fn state(&self, position: Pos) -> u8 {
        self.cells.state_at(position).number()
    }

    /// Returns the top-left and bottom-right corners of the smallest rectangle that holds every
    /// cell that is not in state 0, or `None` if the pattern is empty.
    pub fn bounding_box(&self) -> Option<(Pos, Pos)> {
        self.bounds().map(|Area { min, max }| (min, max))
    }

    /// Returns the live cells, or an error if they would take more than 2 GiB.
    pub fn live_cells(&self) -> Result<Cells, LimitError> {
        Ok(self.cells.to_planes(MemoryLimit::DEFAULT)?.into_owned().live)
    }

    pub(crate) fn ruleset(&self) -> Ruleset {
        Ruleset { rule: self.rule, edges: self.edges }
    }

    pub(crate) fn bounds(&self) -> Option<Area> {
        self.cells.bounds()
    }

    /// Returns the same pattern as bit planes, so that [`Self::planes`] and [`Self::live`] are free.
    pub(crate) fn expanded(self, limit: MemoryLimit) -> Result<Self, LimitError> {
        Ok(Self { cells: self.cells.into_planes(limit)?.into(), ..self })
    }

    /// Returns the cells in every state. The pattern must be known to be small, or have been
    /// [`Self::expanded`], as that of a running universe has.
    pub(crate) fn planes(&self) -> Cow<'_, BitPlanes> {
        match &self.cells {
            CellStore::Planes(planes) => Cow::Borrowed(planes),
            CellStore::Tree(tree) => Cow::Owned(tree.planes_within(Area::WORLD)),
        }
    }

    /// Returns the live cells, on the same condition as [`Self::planes`].
    pub(crate) fn live(&self) -> Cow<'_, Cells> {
        match self.planes() {
            Cow::Borrowed(planes) => Cow::Borrowed(&planes.live),
            Cow::Owned(planes) => Cow::Owned(planes.live),
        }
    }

    /// Returns the live cells to be changed, on the same condition as [`Self::planes`]. No dying
    /// cell may be made alive.
    pub(crate) fn live_mut(&mut self) -> &mut Cells {
        match self.cells {
            CellStore::Planes(ref mut planes) => &mut planes.live,
            CellStore::Tree(_) => {
                self.cells = self.planes().into_owned().into();
                self.live_mut()
            }
        }
    }

    /// Returns the live cells, on the same condition as [`Self::planes`].
    pub(crate) fn into_live(mut self) -> Cells {
        std::mem::take(self.live_mut())
    }

    /// Returns other cells under the same rule and edges, at the same generation.
    pub(crate) fn with_cells(&self, cells: impl Into<CellStore>) -> Self {
        Self::new(cells, self.ruleset(), self.generation)
    }

    /// Returns other cells on the open plane, under the same rule and at the same generation.
    pub(crate) fn with_cells_on_plane(&self, cells: impl Into<CellStore>) -> Self {
        Self { edges: Edges::OPEN, ..self.with_cells(cells) }
    }

    /// Returns the live cells alone, under the two-state rule that has the same table.
    pub(crate) fn two_state(self) -> Self {
        let rule = self.rule.two_state();
        self.with_rule(rule)
    }

    /// Drops History's marks, except for barriers, which change which cells live.
    pub(crate) fn without_marks(self) -> Self {
        let mut rule = self.rule.without_history();
        if self.cells.bits().has_plane(CellState::BARRIER_PLANE) {
            rule.family = RuleFamily::Barriers;
        }
        self.with_rule(rule)
    }
}

/// Makes a pattern under Conway's rule, on the open plane, at generation 0.
impl From<Cells> for Pattern {
    fn from(cells: Cells) -> Self {
        Self { cells: cells.into(), ..Self::default() }
    }
}

/// What people have written about a pattern. Each string is one line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metadata {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    #[serde(default)]
    pub annotations: Vec<Annotation>,
}

impl Metadata {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }
}
