//! Explains in words what the rule will do to one cell, and why.

use crate::{
    life::{CellState, Pos, Rule, RuleFamily, timeline::Snapshot},
    text::counted,
};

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
}

/// Explains the fates of cells under one rule. Under a B0 rule, "alive" means a cell that is shown,
/// which is one that differs from the background.
#[derive(Clone, Copy)]
pub struct RuleExplainer {
    rule: Rule,
    /// The least and the greatest neighbour count with which a cell can survive.
    survivable: Option<(u32, u32)>,
}

impl RuleExplainer {
    pub fn new(board: &Snapshot) -> Self {
        let rule = board.ruleset().rule.for_stored_cells(board.generation());
        let counts =
            || (0..=8).filter(move |&count| rule.outcome_for_count(true, count) != Some(false));
        Self { rule, survivable: counts().next().zip(counts().next_back()) }
    }

    /// Returns a cell's fate and its number of live neighbours.
    pub fn fate_of(&self, board: &Snapshot, cell: Pos) -> (CellFate, u32) {
        let state = board.state_at(cell);
        let neighbours = board.neighbours(cell);
        let neighbour_bits: u8 =
            (0..8).map(|bit| u8::from(neighbours[bit].has_plane(0)) << bit).sum();
        let alive = state.has_plane(0);
        let count = neighbour_bits.count_ones();
        let lives =
            self.rule.lives(alive, neighbour_bits) && board.ruleset().edges.area().contains(cell);
        let fate = match (alive, lives, self.survivable) {
            _ if state.has_plane(CellState::BARRIER_PLANE) => CellFate::Barrier,
            (false, ..) if state != CellState::DEAD && self.rule.family.is_generations() => {
                CellFate::Fades
            }
            (true, ..)
                if neighbours.iter().any(|other| other.has_plane(CellState::BARRIER_PLANE)) =>
            {
                CellFate::KilledByBarrier
            }
            (true, true, _) => CellFate::Survives,
            (false, true, _) => CellFate::Born,
            (false, false, _) => CellFate::StaysDead,
            (true, false, Some((least, _))) if count < least => CellFate::Underpopulated,
            (true, false, Some((_, most))) if count > most => CellFate::Overpopulated,
            (true, false, _) => CellFate::DiesOtherwise,
        };
        (fate, count)
    }

    /// Returns the fates that are possible under this rule, each with its name and its condition.
    pub fn legend(&self) -> Vec<(CellFate, &'static str, String)> {
        let size = self.rule.neighbourhood.size();
        let family = self.rule.family;
        let (least, most) = self.survivable.unwrap_or((0, size));
        let has_gaps =
            (least..=most).any(|count| self.rule.outcome_for_count(true, count) != Some(true));
        // Each entry starts with whether the fate is possible.
        let entries = [
            (
                least > 0,
                CellFate::Underpopulated,
                "Dies of under-population",
                format!("fewer than {}", counted(least, "neighbour")),
            ),
            (
                self.survivable.is_some(),
                CellFate::Survives,
                "Survives",
                self.condition_for(CellFate::Survives),
            ),
            (
                most < size,
                CellFate::Overpopulated,
                "Dies of over-population",
                format!("more than {}", counted(most, "neighbour")),
            ),
            (
                has_gaps,
                CellFate::DiesOtherwise,
                "Dies",
                if self.survivable.is_some() { "any other neighbours" } else { "always" }.into(),
            ),
            (true, CellFate::Born, "Is born", self.condition_for(CellFate::Born)),
            (
                family.is_generations(),
                CellFate::Fades,
                "Fades",
                format!("for {} after dying", counted(family.state_count() - 2, "generation")),
            ),
            (
                family == RuleFamily::History,
                CellFate::KilledByBarrier,
                "Is killed",
                "beside a grey cell".into(),
            ),
        ];
        entries
            .into_iter()
            .filter(|(is_possible, ..)| *is_possible)
            .map(|(_, fate, name, condition)| (fate, name, condition))
            .collect()
    }

    /// Returns one sentence on why a cell with `count` neighbours meets `fate`.
    pub fn reason(&self, fate: CellFate, count: u32) -> String {
        let alive = !matches!(fate, CellFate::Born | CellFate::StaysDead);
        let arranged = if self.rule.outcome_for_count(alive, count).is_none() {
            " in this arrangement"
        } else {
            ""
        };
        let has = format!(
            "This {} cell has {}{arranged}",
            if alive { "live" } else { "empty" },
            counted(count, "live neighbour")
        );
        let (least, most) = self.survivable.unwrap_or_default();
        match fate {
            CellFate::Survives => format!("{has}, so it survives."),
            CellFate::Born => format!("{has}, so it is born."),
            CellFate::Underpopulated => {
                format!("{has}, fewer than {least}, so it dies of under-population.")
            }
            CellFate::Overpopulated => {
                format!("{has}, more than {most}, so it dies of over-population.")
            }
            CellFate::DiesOtherwise => format!("{has}, which this rule does not let survive, so it dies."),
            CellFate::StaysDead => format!("{has}, so it stays empty."),
            CellFate::Fades => "This cell is dying. Until it has faded away it counts as no neighbour, and nothing is born in its place.".into(),
            CellFate::KilledByBarrier => "This live cell touches a grey cell, so it dies.".into(),
            CellFate::Barrier => "This grey cell never changes, and kills the live cells that touch it.".into(),
        }
    }

    /// Lists the counts that lead to `fate`, which is `Survives` or `Born`: `2 or 3 neighbours`.
    fn condition_for(&self, fate: CellFate) -> String {
        let alive = fate == CellFate::Survives;
        let outcomes = (0..=8).map(|count| (count, self.rule.outcome_for_count(alive, count)));
        let possible: Vec<_> = outcomes.filter(|outcome| outcome.1 != Some(false)).collect();
        let Some(((last, _), others)) = possible.split_last() else { return "never".into() };
        let others: Vec<String> = others.iter().map(|outcome| outcome.0.to_string()).collect();
        let start = if others.is_empty() { "exactly".into() } else { others.join(", ") + " or" };
        let arranged = if possible.iter().any(|outcome| outcome.1.is_none()) {
            ", suitably arranged"
        } else {
            ""
        };
        format!("{start} {}{arranged}", counted(*last as u64, "neighbour"))
    }
}
