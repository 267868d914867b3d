//! What the player is told. Knowing the outcome, hindsight finds the moment at which it shows.

use serde::{Deserialize, Serialize};

use super::{
    Goal, Puzzle,
    goal::nearest,
    puzzle_run::{PuzzleRun, escaped_spaceships},
};
use crate::{
    analysis::{Behaviour, Identification},
    library::{describe_counts, noun_phrase},
    life::{Area, Cells, Pattern, Universe},
    text::{capitalised, counted, listed, with_commas},
};

/// Long enough for the eye to see that something repeats.
const A_GLANCE: u64 = 8;
/// The generations that a spaceship is given to cross a puzzle's board.
const LONGEST_FLIGHT: u64 = 100_000;
const NOTHING_PLACED: &str = "Place some cells in the marked area first.";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub won: bool,
    /// The generation in which it shows.
    pub generation: u64,
    pub message: String,
    /// Where to look, after a loss.
    pub highlight: Option<Area>,
}

impl Verdict {
    fn win(generation: u64, remark: String) -> Self {
        Self { won: true, generation: generation.max(1), message: remark, highlight: None }
    }

    fn loss(generation: u64, remark: String, place: Option<Area>) -> Self {
        Self { won: false, highlight: place, ..Self::win(generation, remark) }
    }
}

impl Puzzle {
    pub fn judge(&self, placed: &Cells) -> Verdict {
        if self.allows(placed) {
            return PuzzleRun::new(self, placed).verdict();
        }
        let remark =
            format!("Only {} may be placed, in the marked area.", counted(self.max_cells, "cell"));
        Verdict::loss(1, remark, placed.bounds())
    }
}

impl PuzzleRun<'_> {
    fn verdict(&self) -> Verdict {
        let report = match self.puzzle.goal {
            Goal::Reach { from, within } => return self.on_reaching(from, within),
            Goal::Grow { population, within } => return self.on_growing(population, within),
            _ => self.identify(),
        };
        if self.is_goal_met_by(&report) {
            return self.on_winning(&report);
        }
        let spoilt = match self.puzzle.goal {
            _ if self.start.cells.is_empty() => Some(Verdict::loss(1, NOTHING_PLACED.into(), None)),
            Goal::StillLife => self.on_changing(),
            Goal::Protect => self.on_damage(&report),
            _ => self.on_escape(&report),
        };
        spoilt.unwrap_or_else(|| self.on_ending(&report))
    }

    fn on_winning(&self, report: &Identification) -> Verdict {
        let two_periods = 2 * report.behaviour.period().unwrap_or(0).min(30);
        let (end, when) =
            (report.lifespan + two_periods.max(A_GLANCE), with_commas(report.lifespan));
        let objects = || describe_counts(&report.census.counts(), self.start.rule);
        match self.puzzle.goal {
            Goal::StillLife => Verdict::win(end / 2, format!("You built {}.", objects())),
            Goal::Oscillate { period } => {
                Verdict::win(end, format!("It repeats every {}.", counted(period, "generation")))
            }
            Goal::Vanish => {
                Verdict::win(report.lifespan, format!("Everything was gone by generation {when}."))
            }
            Goal::Protect => Verdict::win(end, "The target is as it was.".into()),
            Goal::Last { generations } => Verdict::win(
                generations.min(report.lifespan),
                format!("It kept changing for {}.", counted(generations, "generation")),
            ),
            _ if report.behaviour == Behaviour::DiesOut => {
                Verdict::win(report.lifespan, "Nothing is left to fly away.".into())
            }
            Goal::Make { .. } => Verdict::win(end, format!("You made {}.", objects())),
            _ => Verdict::win(end, "It has settled, and nothing flies away.".into()),
        }
    }

    fn on_changing(&self) -> Option<Verdict> {
        let (before, after) = (&self.start.cells, self.cells_at(1));
        let (mut changed, born) = (before.without(&after), after.without(before));
        let deeds = [(changed.population(), "died"), (born.population(), "came alive")];
        let deeds = deeds.iter().filter(|deed| deed.0 > 0);
        let deeds = deeds.map(|(cells, deed)| format!("{} {deed}", counted(*cells, "cell")));
        changed.add(&born);
        let remark = format!("It changed at once: {}.", listed(deeds));
        Some(Verdict::loss(1, remark, Some(changed.bounds()?)))
    }

    /// The generation from which the target is never as it was again.
    fn on_damage(&self, report: &Identification) -> Option<Verdict> {
        let (mut last_intact, end) = (0, report.lifespan + A_GLANCE);
        self.run_until::<()>(end, |board| {
            if self.is_target_intact(&board.live_cells_within(self.target)) {
                last_intact = board.generation();
            }
            None
        });
        let remark = format!("The target was hit in generation {}.", with_commas(last_intact + 1));
        // A few generations on, the damage can be seen.
        let shown = (last_intact + A_GLANCE / 2).min(end);
        (last_intact < report.lifespan).then(|| Verdict::loss(shown, remark, Some(self.target)))
    }

    /// The first spaceship that leaves the puzzle's board for good.
    fn on_escape(&self, report: &Identification) -> Option<Verdict> {
        let Pattern { rule, .. } = self.start;
        let ships = match report.behaviour {
            _ if !self.puzzle.goal.forbids_escapes() => return None,
            Behaviour::Unsettled => {
                let (cells, generation) = (self.cells_at(report.lifespan), report.lifespan);
                escaped_spaceships(&Pattern { cells, rule, generation, ..Pattern::default() })
            }
            _ => report.census.spaceships().cloned().collect(),
        };
        ships.first()?;
        self.run_until(report.lifespan + LONGEST_FLIGHT, |board| {
            let now = board.generation();
            let (ship, place) = ships.iter().find_map(|ship| {
                let place = Area::bounding(ship.cells_at(now))?;
                let is_there = ship.cells_at(now).all(|cell| board.is_alive(cell));
                (is_there && !self.puzzle.board.bounds.encloses(place)).then_some((ship, place))
            })?;
            let ship = capitalised(&noun_phrase(ship.apgcode(), 1, rule));
            let remark = format!("{ship} got away in generation {}.", with_commas(now));
            Some(Verdict::loss(now, remark, Some(place)))
        })
    }

    fn on_ending(&self, report: &Identification) -> Verdict {
        let (when, objects) = (
            with_commas(report.lifespan),
            describe_counts(&report.census.counts(), self.start.rule),
        );
        let remark = match (&self.puzzle.goal, report.behaviour) {
            (_, Behaviour::Unsettled) => format!("It was still changing in generation {when}."),
            (Goal::Last { generations }, _) => {
                let ships = report.census.spaceships().next();
                let ships = ships.map_or("", |_| " Just flying on does not count as changing.");
                format!("It lasted {when} of {}.{ships}", counted(*generations, "generation"))
            }
            (_, Behaviour::DiesOut) => format!("Everything was gone by generation {when}."),
            (Goal::Oscillate { period }, outcome) => match outcome.period() {
                Some(own @ 2..) => format!("It repeats every {own} generations, not {period}."),
                _ => format!("It came to rest as {objects}."),
            },
            (Goal::Vanish, _) => format!("It left {objects} behind."),
            _ => format!("It ended up as {objects}."),
        };
        let end = report.lifespan + if report.population == 0 { 0 } else { A_GLANCE / 2 };
        Verdict::loss(end, remark, self.cells_at(end).bounds())
    }

    fn on_reaching(&self, from: u64, within: u64) -> Verdict {
        if let Some((generation, place)) = self.first_arrival(within) {
            let arrived = format!("It arrived in generation {}", with_commas(generation));
            return match from.saturating_sub(generation) {
                0 => Verdict::win(generation, format!("{arrived}.")),
                early => {
                    let remark = format!("{arrived}, which is {} too early.", with_commas(early));
                    Verdict::loss(generation, remark, Some(place))
                }
            };
        }
        let own_cells =
            |cells: &Cells, generation| self.puzzle.cells_due_to_player(cells, generation);
        let at_first = nearest(own_cells(&self.start.cells, 0).iter(), self.target);
        let Some(mut closest) = at_first.map(|at| (at.0, 0)) else {
            return Verdict::loss(1, NOTHING_PLACED.into(), None);
        };
        let (mut alone, mut gone_at) =
            (Universe::new(&self.puzzle.pattern_with(&Cells::default())), None);
        self.run_until(self.generations_to_check(within), |board| {
            let (_, now) = (alone.advance(1), board.generation());
            match nearest(board.live_cells().without(&alone.live_cells()).iter(), self.target) {
                Some((distance, _)) => closest = closest.min((distance, now)),
                None => gone_at = Some(now),
            }
            gone_at
        });
        let (distance, report) = (counted(closest.0, "cell"), self.identify());
        let late = self.first_arrival(within.saturating_mul(2)).map(|at| at.0 - within);
        let is_flying = report.census.spaceships().next().is_some();
        let own_at = |generation| own_cells(&self.cells_at(generation), generation);
        let distance_at = |generation| Some(nearest(own_at(generation).iter(), self.target)?.0);
        let (end, remark) = match (gone_at, late) {
            (_, Some(late)) => (within, format!("It is {} late.", counted(late, "generation"))),
            (Some(end), _) => (
                end,
                format!(
                    "Your cells were gone by generation {}, {distance} short.",
                    with_commas(end)
                ),
            ),
            _ => {
                let end = (report.lifespan.max(closest.1) + A_GLANCE).min(within);
                let remark = match distance_at(end) {
                    Some(away) if closest.1 < A_GLANCE / 2 && away > closest.0 && is_flying => {
                        "It flew away from the target.".into()
                    }
                    _ => format!("It missed the target by {distance}."),
                };
                (end, remark)
            }
        };
        let cells = own_at(end);
        let around = nearest(cells.iter(), self.target).map(|at| Area::of_cell(at.1).grown(4));
        Verdict::loss(end, remark, around.and_then(|area| cells.within(area).bounds()))
    }

    fn on_growing(&self, population: u64, within: u64) -> Verdict {
        let wanted = counted(population, "cell");
        if let Some(generation) = self.first_generation_with(population, within) {
            let remark = format!("It reached {wanted} in generation {}.", with_commas(generation));
            return Verdict::win(generation, remark);
        }
        let mut peak = self.start.cells.population();
        self.run_until::<()>(self.generations_to_check(within), |board| {
            peak = peak.max(board.live_count());
            None
        });
        let report = self.identify();
        let glance = if report.population == 0 { 0 } else { A_GLANCE / 2 };
        let end = (report.lifespan + glance).min(within);
        let remark = format!("It peaked at {} of {wanted}.", with_commas(peak));
        Verdict::loss(end, remark, self.cells_at(end).bounds())
    }
}
