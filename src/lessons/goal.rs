//! What a challenge asks for. Goals are judged by running the board, so any solution counts.

use serde::Deserialize;

use super::Challenge;
use crate::{
    analysis::{Bounds, Outcome, Report, identify},
    life::{Area, Cells, Pattern, Universe},
    progress::Progress,
    text::{counted, grouped},
};

const BOUNDS: Bounds = Bounds { generations: 30_000, growth: 20_000, ..Bounds::DEFAULT };
/// Long enough for the eye to see that something repeats.
const A_GLANCE: u64 = 8;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Goal {
    /// The board never changes.
    StillLife,
    /// It ends up repeating with this period, in place.
    Oscillate { period: u64 },
    /// It ends up empty.
    Vanish,
    /// It settles, and nothing flies away.
    Stop,
    /// It settles with the target's cells as they were.
    Protect,
    /// A cell comes alive in the target.
    Reach { within: u64 },
    /// It has this many cells at some time.
    Grow { population: u64, within: u64 },
    /// It keeps changing for this long.
    Last { generations: u64 },
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub won: bool,
    /// The generation by which the player has seen enough.
    pub generation: u64,
    pub remark: String,
}

impl Goal {
    pub fn needs_target(self) -> bool {
        matches!(self, Self::Protect | Self::Reach { .. })
    }
}

impl Challenge {
    pub fn judge(&self, placed: &Cells, progress: &Progress) -> Verdict {
        let pattern = self.pattern_with(placed);
        let target = self.board.target.unwrap_or(Area::WORLD);
        let verdict = match self.goal {
            Goal::Reach { within } => {
                watch(&pattern, within, "It reached the target", progress, |universe| {
                    !universe.cells_within(target).is_empty()
                })
            }
            Goal::Grow { population, within } => {
                let success = format!("It reached {}", counted(population, "cell"));
                watch(&pattern, within, &success, progress, |universe| {
                    universe.population() >= population
                })
            }
            _ => match identify(&pattern, BOUNDS, progress) {
                Ok(report) => {
                    let seen = if let Goal::Oscillate { period } = self.goal {
                        period.saturating_mul(2).min(60)
                    } else {
                        0
                    };
                    Verdict {
                        won: self.is_met_by(&report, target),
                        generation: report.lifespan + seen.max(A_GLANCE),
                        remark: remark_on(&report),
                    }
                }
                Err(error) => Verdict { won: false, generation: 0, remark: error.to_string() },
            },
        };
        Verdict { won: verdict.won && self.allows(placed), ..verdict }
    }

    fn is_met_by(&self, report: &Report, target: Area) -> bool {
        let stays_put = report.census.ships().next().is_none();
        let period = match report.outcome {
            Outcome::Periodic(cycle) => Some(cycle.period),
            Outcome::Settles { period } => Some(period),
            Outcome::Dies | Outcome::Unsettled => None,
        };
        match self.goal {
            Goal::StillLife => period == Some(1) && report.lifespan == 0 && stays_put,
            Goal::Oscillate { period: wanted } => period == Some(wanted) && stays_put,
            Goal::Vanish => report.outcome == Outcome::Dies,
            Goal::Stop => report.outcome != Outcome::Unsettled && stays_put,
            Goal::Protect => {
                // Far enough on for any spaceship to have left the target.
                let at_the_end = report.census.cells_at(1 << 40, Default::default());
                period.is_some() && at_the_end.within(target) == self.board.live.within(target)
            }
            Goal::Last { generations } => {
                report.outcome == Outcome::Unsettled || report.lifespan >= generations
            }
            Goal::Reach { .. } | Goal::Grow { .. } => false,
        }
    }
}

fn watch(
    pattern: &Pattern,
    within: u64,
    success: &str,
    progress: &Progress,
    is_met: impl Fn(&Universe) -> bool,
) -> Verdict {
    let mut universe = Universe::new(pattern);
    while universe.generation() < within
        && universe.population() > 0
        && !progress.is_cancelled()
        && universe.advance(1).is_ok()
    {
        if is_met(&universe) {
            let generation = universe.generation();
            return Verdict {
                won: true,
                generation,
                remark: format!("{success} in generation {}.", grouped(generation)),
            };
        }
    }
    let generation = universe.generation();
    let remark = match universe.population() {
        0 => format!("Everything was gone by generation {}.", grouped(generation)),
        _ => format!("That did not happen within {}.", counted(generation, "generation")),
    };
    Verdict { won: false, generation, remark }
}

fn remark_on(report: &Report) -> String {
    let when = grouped(report.lifespan);
    let ships = report.census.ships().count() as u64;
    match report.outcome {
        Outcome::Periodic(cycle) if cycle.moves() => "It flies away.".into(),
        Outcome::Periodic(cycle) if cycle.period == 1 => "It never changes.".into(),
        Outcome::Periodic(cycle) => format!("It repeats every {} generations.", cycle.period),
        Outcome::Settles { .. } if ships > 0 => format!(
            "It settles in generation {when}, with {} flying away.",
            counted(ships, "spaceship")
        ),
        Outcome::Settles { period: 1 } => {
            format!("It changes until generation {when}, then stands still.")
        }
        Outcome::Settles { period } => {
            format!("From generation {when} it repeats every {period} generations.")
        }
        Outcome::Dies => format!("Everything is gone by generation {when}."),
        Outcome::Unsettled => "It never settles.".into(),
    }
}
