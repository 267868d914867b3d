//! What the rule will do to one cell, and why, in words.

use crate::{
    life::{CellState, Pos, Rule, RuleFamily, timeline::Snapshot},
    text::counted,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CellFate {
    Survives,
    Born,
    /// Fewer neighbours than any survival needs.
    Underpopulated,
    /// More neighbours than any survival allows.
    Overpopulated,
    /// A count or arrangement between those that survive. Conway's rule has none.
    DiesOtherwise,
    StaysDead,
    /// A dying cell of a Generations rule, which goes on to its next state.
    Fades,
    /// A live cell beside one of History's barriers.
    KilledByBarrier,
    Barrier,
}

/// The fates under one rule. Under B0 it speaks of the cells shown: those unlike the background.
#[derive(Clone, Copy)]
pub struct RuleExplainer {
    rule: Rule,
    /// The least and the greatest count with which a cell can survive.
    survivable: Option<(u32, u32)>,
}

impl RuleExplainer {
    pub fn new(board: &Snapshot) -> Self {
        let rule = board.ruleset().rule.for_stored_cells(board.generation());
        let counts =
            || (0..=8).filter(move |&count| rule.outcome_for_count(true, count) != Some(false));
        Self { rule, survivable: counts().next().zip(counts().next_back()) }
    }

    /// A cell's fate and its number of live neighbours.
    pub fn fate_of(&self, board: &Snapshot, cell: Pos) -> (CellFate, u32) {
        let (ink, neighbours) = (board.state_at(cell), board.neighbours(cell));
        let around: u8 = (0..8).map(|bit| u8::from(neighbours[bit].has_plane(0)) << bit).sum();
        let alive = ink.has_plane(0);
        let count = around.count_ones();
        let lives = self.rule.lives(alive, around) && board.ruleset().edges.area().contains(cell);
        let fate = match (alive, lives, self.survivable) {
            _ if ink.has_plane(CellState::BARRIER_PLANE) => CellFate::Barrier,
            (false, ..) if ink != CellState::DEAD && self.rule.family.is_generations() => {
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

    /// The fates that this rule can deal, each with its name and its condition.
    pub fn legend(&self) -> Vec<(CellFate, &'static str, String)> {
        let (size, afterlife) = (self.rule.neighbourhood.size(), self.rule.family);
        let (least, most) = self.survivable.unwrap_or((0, size));
        let has_gaps =
            (least..=most).any(|count| self.rule.outcome_for_count(true, count) != Some(true));
        let entries = [
            (
                least > 0,
                CellFate::Underpopulated,
                "Dies of under-population",
                format!("fewer than {}", counted(least, "neighbour")),
            ),
            (self.survivable.is_some(), CellFate::Survives, "Survives", self.condition(true)),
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
            (true, CellFate::Born, "Is born", self.condition(false)),
            (
                afterlife.is_generations(),
                CellFate::Fades,
                "Fades",
                format!("for {} after dying", counted(afterlife.state_count() - 2, "generation")),
            ),
            (
                afterlife == RuleFamily::History,
                CellFate::KilledByBarrier,
                "Is killed",
                "beside a grey cell".into(),
            ),
        ];
        entries
            .into_iter()
            .filter(|entry| entry.0)
            .map(|(_, fate, name, condition)| (fate, name, condition))
            .collect()
    }

    /// One sentence on why a cell with `count` neighbours meets `fate`.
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

    /// `2 or 3 neighbours`, for the counts that let a cell in this state live.
    fn condition(&self, alive: bool) -> String {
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
