//! What the rule will do to one cell, and why, in words.

use crate::{
    life::{Afterlife, Ink, Pos, Rule, history::Snapshot},
    text::counted,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fate {
    Survives,
    Born,
    /// Fewer neighbours than any survival needs.
    Underpopulated,
    /// More neighbours than any survival allows.
    Overpopulated,
    /// A count or arrangement between those that survive. Conway's rule has none.
    Unsuited,
    StaysDead,
    /// A dying cell of a Generations rule, which goes on to its next state.
    Fades,
    /// A live cell beside one of History's barriers.
    Barred,
    Barrier,
}

/// The fates under one rule. Under B0 it speaks of the cells shown: those unlike the background.
#[derive(Clone, Copy)]
pub struct Forecast {
    rule: Rule,
    /// The least and the greatest count with which a cell can survive.
    survivable: Option<(u32, u32)>,
}

impl Forecast {
    pub fn new(board: &Snapshot) -> Self {
        let rule = board.ruleset().rule.for_stored_cells(board.generation());
        let counts = || (0..=8).filter(move |&count| rule.lives_with(true, count) != Some(false));
        Self { rule, survivable: counts().next().zip(counts().next_back()) }
    }

    /// A cell's fate and its number of live neighbours.
    pub fn of(&self, board: &Snapshot, cell: Pos) -> (Fate, u32) {
        let (ink, neighbours) = (board.ink_at(cell), board.neighbours(cell));
        let around: u8 = (0..8).map(|bit| u8::from(neighbours[bit].has(0)) << bit).sum();
        let alive = ink.has(0);
        let count = around.count_ones();
        let lives = self.rule.lives(alive, around) && board.ruleset().edges.area().contains(cell);
        let fate = match (alive, lives, self.survivable) {
            _ if ink.has(Ink::BARRIER) => Fate::Barrier,
            (false, ..) if ink != Ink::DEAD && self.rule.afterlife.decays() => Fate::Fades,
            (true, ..) if neighbours.iter().any(|other| other.has(Ink::BARRIER)) => Fate::Barred,
            (true, true, _) => Fate::Survives,
            (false, true, _) => Fate::Born,
            (false, false, _) => Fate::StaysDead,
            (true, false, Some((least, _))) if count < least => Fate::Underpopulated,
            (true, false, Some((_, most))) if count > most => Fate::Overpopulated,
            (true, false, _) => Fate::Unsuited,
        };
        (fate, count)
    }

    /// The fates that this rule can deal, each with its name and its condition.
    pub fn legend(&self) -> Vec<(Fate, &'static str, String)> {
        let (size, afterlife) = (self.rule.neighbourhood.size(), self.rule.afterlife);
        let (least, most) = self.survivable.unwrap_or((0, size));
        let has_gaps = (least..=most).any(|count| self.rule.lives_with(true, count) != Some(true));
        let entries = [
            (
                least > 0,
                Fate::Underpopulated,
                "Dies of under-population",
                format!("fewer than {}", counted(least, "neighbour")),
            ),
            (self.survivable.is_some(), Fate::Survives, "Survives", self.condition(true)),
            (
                most < size,
                Fate::Overpopulated,
                "Dies of over-population",
                format!("more than {}", counted(most, "neighbour")),
            ),
            (
                has_gaps,
                Fate::Unsuited,
                "Dies",
                if self.survivable.is_some() { "any other neighbours" } else { "always" }.into(),
            ),
            (true, Fate::Born, "Is born", self.condition(false)),
            (
                afterlife.decays(),
                Fate::Fades,
                "Fades",
                format!("for {} after dying", counted(afterlife.states() - 2, "generation")),
            ),
            (
                afterlife == Afterlife::History,
                Fate::Barred,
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
    pub fn reason(&self, fate: Fate, count: u32) -> String {
        let alive = !matches!(fate, Fate::Born | Fate::StaysDead);
        let arranged =
            if self.rule.lives_with(alive, count).is_none() { " in this arrangement" } else { "" };
        let has = format!(
            "This {} cell has {}{arranged}",
            if alive { "live" } else { "empty" },
            counted(count, "live neighbour")
        );
        let (least, most) = self.survivable.unwrap_or_default();
        match fate {
            Fate::Survives => format!("{has}, so it survives."),
            Fate::Born => format!("{has}, so it is born."),
            Fate::Underpopulated => {
                format!("{has}, fewer than {least}, so it dies of under-population.")
            }
            Fate::Overpopulated => {
                format!("{has}, more than {most}, so it dies of over-population.")
            }
            Fate::Unsuited => format!("{has}, which this rule does not let survive, so it dies."),
            Fate::StaysDead => format!("{has}, so it stays empty."),
            Fate::Fades => "This cell is dying. Until it has faded away it counts as no neighbour, and nothing is born in its place.".into(),
            Fate::Barred => "This live cell touches a grey cell, so it dies.".into(),
            Fate::Barrier => "This grey cell never changes, and kills the live cells that touch it.".into(),
        }
    }

    /// `2 or 3 neighbours`, for the counts that let a cell in this state live.
    fn condition(&self, alive: bool) -> String {
        let outcomes = (0..=8).map(|count| (count, self.rule.lives_with(alive, count)));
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
