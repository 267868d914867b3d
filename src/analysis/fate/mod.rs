//! Works out what the rule will do to each cell, and explains why in words.

mod wide_counts;
mod words;

use wide_counts::WideCounts;
pub use words::legend;

use crate::life::{Area, CellState, NEIGHBOURS, Offset, Pos, Rule, timeline::Snapshot};

/// What happens to a cell in the next generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CellFate {
    Survives,
    Born,
    /// The cell has fewer neighbours than any cell that survives.
    Underpopulated,
    /// The cell has more neighbours than any cell that survives.
    Overpopulated,
    /// The cell dies of a count or arrangement between those that survive. Life has no such case.
    DiesOtherwise,
    StaysDead,
    /// The cell is a dying cell of a Generations rule, and goes on to its next state.
    Fades,
    /// The cell is alive beside one of History's barriers.
    KilledByBarrier,
    Barrier,
    /// A rule table gives the cell another state.
    Changes,
    /// A rule table leaves the cell as it is.
    Stays,
}

/// The fates of the cells in one area of a board. Under a B0 rule, "alive" means a cell that is
/// shown, which is one that differs from the background.
pub struct Forecast<'a> {
    board: &'a Snapshot,
    rule: Rule,
    /// The least and the greatest count with which a cell can survive.
    survivable: Option<(u32, u32)>,
    wide_counts: Option<WideCounts>,
}

impl<'a> Forecast<'a> {
    /// Prepares for the cells of `area`, which must be small.
    pub fn new(board: &'a Snapshot, area: Area) -> Self {
        let rule = board.ruleset().rule.for_stored_cells(board.generation());
        let wide_counts = rule.wide().map(|wide| WideCounts::new(board, wide, area));
        Self { board, rule, survivable: survivable_counts(rule), wide_counts }
    }

    /// Returns a cell's fate and its number of live neighbours. Under a rule table, the number is its
    /// next state instead.
    pub fn fate_of(&self, cell: Pos) -> (CellFate, u32) {
        let state = self.board.state_at(cell);
        let is_on_board = self.board.ruleset().edges.area().contains(cell);
        if let Some(table) = self.rule.table() {
            let next =
                if is_on_board { table.diagram.next_state(self.states_around(cell)) } else { 0 };
            return (
                if next == state.number() { CellFate::Stays } else { CellFate::Changes },
                next.into(),
            );
        }
        let alive = state.has_plane(0);
        let neighbours = self.board.neighbours(cell);
        let (lives, count) = match &self.wide_counts {
            Some(counts) => counts.outcome(cell, alive),
            None => {
                let around: u8 =
                    (0..8).map(|bit| u8::from(neighbours[bit].has_plane(0)) << bit).sum();
                (self.rule.lives(alive, around), around.count_ones())
            }
        };
        let is_barrier = |state: &CellState| state.has_plane(CellState::BARRIER_PLANE);
        let fate = match (alive, lives && is_on_board, self.survivable) {
            _ if is_barrier(&state) => CellFate::Barrier,
            _ if state.is_numbered() => CellFate::Fades,
            (true, ..) if neighbours.iter().any(is_barrier) => CellFate::KilledByBarrier,
            (true, true, _) => CellFate::Survives,
            (false, true, _) => CellFate::Born,
            (false, false, _) => CellFate::StaysDead,
            (true, false, Some((least, _))) if count < least => CellFate::Underpopulated,
            (true, false, Some((_, most))) if count > most => CellFate::Overpopulated,
            (true, false, _) => CellFate::DiesOtherwise,
        };
        (fate, count)
    }

    /// Returns a function from an offset of at most one cell to the number of the state there.
    fn states_around(&self, cell: Pos) -> impl Fn(Offset) -> u8 {
        let (own, neighbours) = (self.board.state_at(cell), self.board.neighbours(cell));
        move |offset| {
            let index = NEIGHBOURS.iter().position(|&other| other == offset);
            index.map_or(own, |index| neighbours[index]).number()
        }
    }
}

fn survivable_counts(rule: Rule) -> Option<(u32, u32)> {
    if let Some(wide) = rule.wide() {
        return Some((*wide.survival.first()?.start(), *wide.survival.last()?.end()));
    }
    let counts =
        || (0..=8).filter(move |&count| rule.outcome_for_count(true, count) != Some(false));
    counts().next().zip(counts().next_back())
}
