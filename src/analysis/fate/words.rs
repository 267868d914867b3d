//! Puts fates into words.

use super::{CellFate, Forecast, survivable_counts};
use crate::{
    life::{Pos, Rule, RuleTable, timeline::Snapshot},
    text::{counted, with_commas},
};

/// Returns the fates that are possible on `board`, each with its name and its condition.
pub fn legend(board: &Snapshot) -> Vec<(CellFate, &'static str, String)> {
    let rule = board.ruleset().rule.for_stored_cells(board.generation());
    if rule.table().is_some() {
        return vec![(CellFate::Changes, "Changes", "its dot shows what it becomes".into())];
    }
    let size = rule
        .wide()
        .map_or(rule.neighbourhood.size(), |wide| wide.size() - u32::from(!wide.counts_middle));
    let survivable = survivable_counts(rule);
    let (least, most) = survivable.unwrap_or((0, size));
    let has_gaps = match rule.wide() {
        Some(wide) => wide.survival.len() != 1,
        None => (least..=most).any(|count| rule.outcome_for_count(true, count) != Some(true)),
    };
    // Each entry starts with whether the fate is possible.
    let entries = [
        (
            least > 0,
            CellFate::Underpopulated,
            "Dies of under-population",
            format!("fewer than {}", counted(least, "neighbour")),
        ),
        (survivable.is_some(), CellFate::Survives, "Survives", counts_to_live(rule, true)),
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
            if survivable.is_some() { "any other neighbours" } else { "always" }.into(),
        ),
        (true, CellFate::Born, "Is born", counts_to_live(rule, false)),
        (
            rule.has_dying_states(),
            CellFate::Fades,
            "Fades",
            format!("for {} after dying", counted(rule.state_count() - 2, "generation")),
        ),
        (rule.has_marks(), CellFate::KilledByBarrier, "Is killed", "beside a grey cell".into()),
    ];
    let possible = entries.into_iter().filter(|(is_possible, ..)| *is_possible);
    possible.map(|(_, fate, name, condition)| (fate, name, condition)).collect()
}

/// Lists the counts with which a cell is alive next: `2 or 3 neighbours`.
fn counts_to_live(rule: Rule, alive: bool) -> String {
    if let Some(counts) =
        rule.wide().map(|wide| wide.counts_for(alive)).filter(|counts| !counts.is_empty())
    {
        let spelt = counts.iter().map(|counts| match counts.clone().into_inner() {
            (least, most) if least == most => with_commas(least),
            (least, most) => format!("{} to {}", with_commas(least), with_commas(most)),
        });
        return format!("{} neighbours", Vec::from_iter(spelt).join(" or "));
    }
    let outcomes = (0..=8).map(|count| (count, rule.outcome_for_count(alive, count)));
    let possible: Vec<_> = outcomes.filter(|outcome| outcome.1 != Some(false)).collect();
    let Some(((last, _), others)) = possible.split_last() else { return "never".into() };
    let others: Vec<String> = others.iter().map(|outcome| outcome.0.to_string()).collect();
    let start = if others.is_empty() { "exactly".into() } else { others.join(", ") + " or" };
    let is_arranged = possible.iter().any(|outcome| outcome.1.is_none());
    let arranged = if is_arranged { ", suitably arranged" } else { "" };
    format!("{start} {}{arranged}", counted(*last as u64, "neighbour"))
}

impl Forecast<'_> {
    /// Says why `cell` meets its fate.
    pub fn reason(&self, cell: Pos) -> String {
        let (fate, count) = self.fate_of(cell);
        if let Some(table) = self.rule.table() {
            return self.reason_in_table(table, cell, count as u8);
        }
        let alive = !matches!(fate, CellFate::Born | CellFate::StaysDead);
        let detail = match self.rule.wide() {
            Some(wide) if alive && wide.counts_middle => {
                format!(" within {} cells, counting itself", wide.range)
            }
            Some(wide) => format!(" within {} cells", wide.range),
            None if self.rule.outcome_for_count(alive, count).is_none() => {
                " in this arrangement".into()
            }
            None => String::new(),
        };
        let has = format!(
            "This {} cell has {}{detail}",
            if alive { "live" } else { "empty" },
            counted(count, "live neighbour")
        );
        let [least, most] = <[u32; 2]>::from(self.survivable.unwrap_or_default()).map(with_commas);
        match fate {
            CellFate::Survives => format!("{has}, so it survives."),
            CellFate::Born => format!("{has}, so it is born."),
            CellFate::Underpopulated => format!("{has}, fewer than {least}, so it dies of under-population."),
            CellFate::Overpopulated => format!("{has}, more than {most}, so it dies of over-population."),
            CellFate::DiesOtherwise => format!("{has}, which this rule does not let survive, so it dies."),
            CellFate::StaysDead | CellFate::Stays | CellFate::Changes => format!("{has}, so it stays empty."),
            CellFate::Fades => "This cell is dying. Until it has faded away it counts as no neighbour, and nothing is born in its place.".into(),
            CellFate::KilledByBarrier => "This live cell touches a grey cell, so it dies.".into(),
            CellFate::Barrier => "This grey cell never changes, and kills the live cells that touch it.".into(),
        }
    }

    fn reason_in_table(&self, table: &RuleTable, cell: Pos, next: u8) -> String {
        let state_at = self.states_around(cell);
        let now = self.board.state_at(cell).number();
        let change = match now == next {
            true => format!("{}: stays as it is.", self.rule.state_name(now)),
            false => format!(
                "{}: becomes {}.",
                self.rule.state_name(now),
                self.rule.state_name(next).to_lowercase()
            ),
        };
        match table.matching_transition(&state_at) {
            // A built-in table's comments say all that its long lines do.
            Some(transition) if table.is_built_in && !transition.comment.is_empty() => {
                format!("{change} {}", transition.comment)
            }
            Some(transition) if transition.comment.is_empty() => {
                format!("{change}\nTransition {}", transition.text)
            }
            Some(transition) => {
                format!("{change}\nTransition {} # {}", transition.text, transition.comment)
            }
            None if table.is_built_in => change,
            None if table.lists_transitions() => {
                format!("{change} No transition matches it and its neighbours.")
            }
            None => {
                let around = table.diagram.inputs.in_table_order()[1..]
                    .iter()
                    .map(|&offset| state_at(offset).to_string());
                format!(
                    "{change} The rule's tree gives that for the neighbours {}, clockwise from the top.",
                    Vec::from_iter(around).join(", ")
                )
            }
        }
    }
}
