//! Judges a placement, and words the result for the player.
//!
//! The outcome is computed first. The board is then run again, to find the generation in which the
//! player can see that outcome.

use serde::{Deserialize, Serialize};

use super::{
    Goal, Puzzle,
    goal::nearest,
    goal_progress::CENSUS_EFFORT,
    puzzle_run::{PuzzleRun, escaped_spaceships},
};
use crate::{
    analysis::{Behaviour, Census, Identification},
    library::{describe_counts, noun_phrase},
    life::{Area, Cells, Pattern, Universe},
    text::{capitalised, counted, listed, with_commas},
};

/// The number of generations that a viewer needs to see that something repeats.
const VIEWING_TIME: u64 = 8;
/// The number of generations that a spaceship is given to cross a puzzle's board.
const MAX_FLIGHT_TIME: u64 = 100_000;
const NOTHING_PLACED: &str = "Place some cells in the marked area first.";

/// The result of one attempt at a puzzle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub won: bool,
    /// The generation in which the player can see the result.
    pub generation: u64,
    pub message: String,
    /// The area that shows what went wrong, after a loss.
    pub highlight: Option<Area>,
}

impl Verdict {
    fn win(generation: u64, message: String) -> Self {
        Self { won: true, generation: generation.max(1), message, highlight: None }
    }

    pub(super) fn loss(generation: u64, message: String, highlight: Option<Area>) -> Self {
        Self { won: false, highlight, ..Self::win(generation, message) }
    }

    fn given_up(generation: u64) -> Self {
        let last = with_commas(generation);
        Self::loss(
            generation,
            format!("It was too large to follow beyond generation {last}."),
            None,
        )
    }
}

impl Puzzle {
    /// Runs the board with the cells `placed`, and returns the verdict.
    pub fn judge(&self, placed: &Cells) -> Verdict {
        if self.is_prediction() {
            return match self.first_mistake(placed) {
                Some((cell, message)) => Verdict {
                    generation: 0,
                    ..Verdict::loss(0, message, Some(Area::of_cell(cell)))
                },
                None => Verdict::win(1, "That is the next generation.".into()),
            };
        }
        if self.allows(placed) {
            let run = PuzzleRun::new(self, placed);
            let verdict = run.verdict();
            return match run.gave_up_at.get().filter(|_| !verdict.won) {
                Some(generation) => Verdict::given_up(generation),
                None => verdict,
            };
        }
        let message =
            format!("Only {} may be placed, in the marked area.", counted(self.max_cells, "cell"));
        Verdict::loss(1, message, placed.bounds())
    }
}

impl PuzzleRun<'_> {
    fn verdict(&self) -> Verdict {
        let result = match self.puzzle.goal {
            Goal::Reach { from, within } => return self.judge_reach(from, within),
            Goal::Grow { population, within } => return self.judge_growth(population, within),
            Goal::Become { generations, .. } => return self.judge_likeness(generations),
            _ => self.identify(),
        };
        if self.is_goal_met_by(&result) {
            return self.explain_win(&result);
        }
        let specific_loss = match self.puzzle.goal {
            _ if self.start.live().is_empty() => {
                Some(Verdict::loss(1, NOTHING_PLACED.into(), None))
            }
            Goal::StillLife => self.loss_by_change(),
            Goal::Protect => self.loss_by_damage(&result),
            _ => self.loss_by_escape(&result),
        };
        specific_loss.unwrap_or_else(|| self.loss_by_final_state(&result))
    }

    fn explain_win(&self, result: &Identification) -> Verdict {
        let two_periods = 2 * result.behaviour.period().unwrap_or(0).min(30);
        let end = result.lifespan + two_periods.max(VIEWING_TIME);
        let when = with_commas(result.lifespan);
        let objects = || describe_counts(&result.census.counts(), self.start.rule);
        match self.puzzle.goal {
            Goal::StillLife => Verdict::win(end / 2, format!("You built {}.", objects())),
            Goal::Oscillate { period } => {
                Verdict::win(end, format!("It repeats every {}.", counted(period, "generation")))
            }
            Goal::Vanish => {
                Verdict::win(result.lifespan, format!("Everything was gone by generation {when}."))
            }
            Goal::Protect => Verdict::win(end, "The target is as it was.".into()),
            Goal::Last { generations } if result.lifespan < generations => Verdict::win(
                result.lifespan,
                format!("It was still changing in generation {when}, and too large to follow."),
            ),
            Goal::Last { generations } => Verdict::win(
                generations,
                format!("It kept changing for {}.", counted(generations, "generation")),
            ),
            _ if result.behaviour == Behaviour::DiesOut => {
                Verdict::win(result.lifespan, "Nothing is left to fly away.".into())
            }
            Goal::Make { .. } => Verdict::win(end, format!("You made {}.", objects())),
            _ => Verdict::win(end, "It has settled, and nothing flies away.".into()),
        }
    }

    /// Returns a loss if the board changes in its first generation.
    fn loss_by_change(&self) -> Option<Verdict> {
        let before = &self.start.live();
        let after = self.cells_at(1);
        let mut changed = before.without(&after);
        let born = after.without(before);
        let events = [(changed.population(), "died"), (born.population(), "came alive")];
        let events = events.iter().filter(|(cells, _)| *cells > 0);
        let events = events.map(|(cells, verb)| format!("{} {verb}", counted(*cells, "cell")));
        changed.add(&born);
        let message = format!("It changed at once: {}.", listed(events));
        Some(Verdict::loss(1, message, Some(changed.bounds()?)))
    }

    /// Returns a loss at the generation from which the target is never intact again, if any.
    fn loss_by_damage(&self, result: &Identification) -> Option<Verdict> {
        let end = result.lifespan + VIEWING_TIME;
        let mut last_intact = 0;
        self.run_until::<()>(end, |board| {
            if self.is_target_intact(&board.live_cells_within(self.target)) {
                last_intact = board.generation();
            }
            None
        });
        let message = format!("The target was hit in generation {}.", with_commas(last_intact + 1));
        // A few generations on, the damage can be seen.
        let shown = (last_intact + VIEWING_TIME / 2).min(end);
        (last_intact < result.lifespan).then(|| Verdict::loss(shown, message, Some(self.target)))
    }

    /// Returns a loss at the first spaceship that leaves the board for good, if that is forbidden.
    fn loss_by_escape(&self, result: &Identification) -> Option<Verdict> {
        let Pattern { rule, .. } = self.start;
        let ships = match result.behaviour {
            _ if !self.puzzle.goal.forbids_escapes() => return None,
            Behaviour::Unsettled => {
                let generation = result.lifespan;
                let cells = self.cells_at(generation);
                escaped_spaceships(&Pattern {
                    cells: cells.into(),
                    rule,
                    generation,
                    ..Pattern::default()
                })
            }
            _ => result.census.spaceships().cloned().collect(),
        };
        ships.first()?;
        self.run_until(result.lifespan + MAX_FLIGHT_TIME, |board| {
            let now = board.generation();
            let (ship, area) = ships.iter().find_map(|ship| {
                let area = Area::bounding(ship.cells_at(now))?;
                let is_there = ship.cells_at(now).all(|cell| board.is_alive(cell));
                (is_there && !self.puzzle.board.bounds.encloses(area)).then_some((ship, area))
            })?;
            let ship = capitalised(&noun_phrase(ship.apgcode(), 1, rule));
            let message = format!("{ship} got away in generation {}.", with_commas(now));
            Some(Verdict::loss(now, message, Some(area)))
        })
    }

    /// Returns a loss that describes how the board ended up.
    fn loss_by_final_state(&self, result: &Identification) -> Verdict {
        let when = with_commas(result.lifespan);
        let objects = describe_counts(&result.census.counts(), self.start.rule);
        let message = match (&self.puzzle.goal, result.behaviour) {
            (_, Behaviour::Unsettled) => format!("It was still changing in generation {when}."),
            (Goal::Last { generations }, _) => {
                let ships = result.census.spaceships().next();
                let ships = ships.map_or("", |_| " Just flying on does not count as changing.");
                format!("It lasted {when} of {}.{ships}", counted(*generations, "generation"))
            }
            (_, Behaviour::DiesOut) => format!("Everything was gone by generation {when}."),
            (Goal::Oscillate { period }, behaviour) => match behaviour.period() {
                Some(actual @ 2..) => {
                    format!("It repeats every {actual} generations, not {period}.")
                }
                _ => format!("It came to rest as {objects}."),
            },
            (Goal::Vanish, _) => format!("It left {objects} behind."),
            _ => format!("It ended up as {objects}."),
        };
        let end = result.lifespan + if result.population == 0 { 0 } else { VIEWING_TIME / 2 };
        Verdict::loss(end, message, self.cells_at(end).bounds())
    }

    fn judge_reach(&self, from: u64, within: u64) -> Verdict {
        if let Some((generation, area)) = self.first_arrival(within) {
            let arrived = format!("It arrived in generation {}", with_commas(generation));
            return match from.saturating_sub(generation) {
                0 => Verdict::win(generation, format!("{arrived}.")),
                early => {
                    let message = format!("{arrived}, which is {} too early.", with_commas(early));
                    Verdict::loss(generation, message, Some(area))
                }
            };
        }
        if self.start.rule.is_wireworld() {
            return self.explain_broken_circuit(within);
        }
        let miss = self.explain_miss(within);
        let obstacles =
            Census::take(&self.puzzle.pattern_with(&Cells::default()), 1, CENSUS_EFFORT);
        let obstacles = obstacles.stationary_cells_at(0);
        match obstacles.is_empty() || obstacles.without(&self.cells_at(miss.generation)).is_empty()
        {
            true => miss,
            false => Verdict { message: format!("There was a crash. {}", miss.message), ..miss },
        }
    }

    /// Returns the loss for a board on which nothing reached the target by generation `within`.
    fn explain_miss(&self, within: u64) -> Verdict {
        if let Some(generation) = self.gave_up_at.get() {
            return Verdict::given_up(generation);
        }
        let player_cells =
            |cells: &Cells, generation| self.puzzle.cells_due_to_player(cells, generation);
        let nearest_at_start = nearest(player_cells(&self.start.live(), 0).iter(), self.target);
        let Some((mut least_distance, _)) = nearest_at_start else {
            return Verdict::loss(1, NOTHING_PLACED.into(), None);
        };
        let mut closest_at = 0;
        let mut gone_at = None;
        let mut without_player = Universe::new(&self.puzzle.pattern_with(&Cells::default()));
        self.run_until(self.generations_to_check(within), |board| {
            let _ = without_player.advance(1);
            self.spend(&without_player);
            let now = board.generation();
            match nearest(
                board.live_cells().without(&without_player.live_cells()).iter(),
                self.target,
            ) {
                Some((distance, _)) if distance < least_distance => {
                    least_distance = distance;
                    closest_at = now;
                }
                Some(_) => {}
                None => gone_at = Some(now),
            }
            gone_at
        });
        let distance = counted(least_distance, "cell");
        let result = self.identify();
        let late =
            self.first_arrival(within.saturating_mul(2)).map(|(arrival, _)| arrival - within);
        // The loss is certain, even if that longer run was given up.
        self.gave_up_at.take();
        let is_flying = result.census.spaceships().next().is_some();
        let player_cells_at = |generation| player_cells(&self.cells_at(generation), generation);
        let distance_at =
            |generation| Some(nearest(player_cells_at(generation).iter(), self.target)?.0);
        let (end, message) = match (gone_at, late) {
            (_, Some(late)) => (within, format!("It is {} late.", counted(late, "generation"))),
            (Some(end), _) => (
                end,
                format!(
                    "Your cells were gone by generation {}, {distance} short.",
                    with_commas(end)
                ),
            ),
            _ => {
                let end = (result.lifespan.max(closest_at) + VIEWING_TIME).min(within);
                let message = match distance_at(end) {
                    Some(away)
                        if closest_at < VIEWING_TIME / 2 && away > least_distance && is_flying =>
                    {
                        "It flew away from the target.".into()
                    }
                    _ => format!("It missed the target by {distance}."),
                };
                (end, message)
            }
        };
        let cells = player_cells_at(end);
        let around =
            nearest(cells.iter(), self.target).map(|(_, cell)| Area::of_cell(cell).grown(4));
        Verdict::loss(end, message, around.and_then(|area| cells.within(area).bounds()))
    }

    fn judge_likeness(&self, generations: u64) -> Verdict {
        let wanted = &self.puzzle.wanted;
        let cells = self.cells_at(generations);
        if let Some(generation) = self.gave_up_at.get() {
            return Verdict::given_up(generation);
        }
        let faults = [
            (wanted.without(&cells), "dotted cell", "dead"),
            (cells.without(wanted), "cell", "alive without a dot"),
        ];
        let counts =
            faults.iter().filter(|fault| !fault.0.is_empty()).map(|(cells, noun, state)| {
                let verb = if cells.population() == 1 { "is" } else { "are" };
                format!("{} {verb} {state}", counted(cells.population(), noun))
            });
        match cells.symmetric_difference(wanted).bounds() {
            _ if self.start.live().is_empty() => Verdict::loss(1, NOTHING_PLACED.into(), None),
            None => Verdict::win(generations, "You have found a past.".into()),
            wrong => Verdict::loss(generations, format!("{}.", listed(counts)), wrong),
        }
    }

    fn judge_growth(&self, population: u64, within: u64) -> Verdict {
        let wanted = counted(population, "cell");
        if let Some(generation) = self.first_generation_with(population, within) {
            let message = format!("It reached {wanted} in generation {}.", with_commas(generation));
            return Verdict::win(generation, message);
        }
        let mut peak = self.start.live().population();
        self.run_until::<()>(self.generations_to_check(within), |board| {
            peak = peak.max(board.live_count());
            None
        });
        let result = self.identify();
        let viewing_time = if result.population == 0 { 0 } else { VIEWING_TIME / 2 };
        let end = (result.lifespan + viewing_time).min(within);
        let message = format!("It peaked at {} of {wanted}.", with_commas(peak));
        Verdict::loss(end, message, self.cells_at(end).bounds())
    }
}
