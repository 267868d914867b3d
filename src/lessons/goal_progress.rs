//! Measures how near a running board is to its puzzle's goal, for the progress bar.

use super::{Goal, Puzzle, goal::nearest};
use crate::{
    analysis::{Census, Object},
    library::noun_phrase,
    life::{Area, Cells, Pattern},
    text::{counted, with_commas},
};

/// The cell-generations that a census may follow. It is small, since it must fit within a frame.
pub(super) const CENSUS_EFFORT: u64 = 6000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GoalProgress {
    /// The filled part of the bar, from 0 to 1.
    pub fraction: f32,
    pub text: String,
}

impl GoalProgress {
    /// Returns progress with a text such as `14 of 20 cells`, followed by `suffix`.
    fn of(part: u64, whole: u64, unit: &str, suffix: &str) -> Self {
        let text = format!("{} of {}{suffix}", with_commas(part), counted(whole, unit));
        Self::with_text(part, whole, text)
    }

    pub(super) fn with_text(part: u64, whole: u64, text: String) -> Self {
        Self { fraction: (part as f32 / whole.max(1) as f32).min(1.0), text }
    }
}

impl Puzzle {
    /// Returns the progress of `board`, which has run on from the puzzle with the cells `placed`.
    pub fn goal_progress(&self, placed: &Cells, board: &Pattern) -> GoalProgress {
        let cells = &board.live();
        let now = board.generation;
        let population = cells.population();
        let target = self.board.target.unwrap_or(Area::WORLD);
        let in_objects = |suffix: &str, is_wanted: &dyn Fn(&Object) -> bool| {
            let effort = if population > CENSUS_EFFORT / 4 { 0 } else { CENSUS_EFFORT };
            let objects = Census::take(board, 64, effort).objects.into_iter().filter(is_wanted);
            let part = objects.map(|object| object.cells_at(now).count() as u64).sum();
            match population {
                0 => GoalProgress { fraction: 0.0, text: "No live cells".into() },
                _ => GoalProgress::of(part, population, "cell", suffix),
            }
        };
        let time_left =
            |within: u64| format!(", {} left", counted(within.saturating_sub(now), "generation"));
        match &self.goal {
            // Before the run, a census would give the outcome away.
            Goal::StillLife | Goal::Oscillate { .. } | Goal::Make { .. } | Goal::Stop
                if now == 0 =>
            {
                GoalProgress { fraction: 0.0, text: "Not running yet".into() }
            }
            Goal::Predict => GoalProgress::default(),
            Goal::StillLife => in_objects(" at rest", &|object| object.cycle().period == 1),
            Goal::Oscillate { period } => {
                in_objects(&format!(" repeat every {period}"), &|found| {
                    found.cycle().period == *period && !found.cycle().moves()
                })
            }
            Goal::Make { object } => {
                let suffix = format!(" belong to {}", noun_phrase(object, 1, self.rule));
                in_objects(&suffix, &|found| found.apgcode() == object)
            }
            Goal::Stop => in_objects(" settled", &|object| !object.cycle().moves()),
            Goal::Vanish => {
                let initial = self.pattern_with(placed).live().population();
                let text = format!("{} still to go", counted(population, "cell"));
                GoalProgress::with_text(initial.saturating_sub(population), initial, text)
            }
            Goal::Protect => {
                let protected = self.board.live.within(target);
                let kept = protected.population() - protected.without(cells).population();
                GoalProgress::of(kept, protected.population(), "cell", " safe")
            }
            Goal::Reach { from, within } => {
                let time = match from.saturating_sub(now) {
                    0 => time_left(*within),
                    wait => format!(", due in {}", counted(wait, "generation")),
                };
                if self.rule.is_wireworld() {
                    return self.circuit_progress(cells, target, &time);
                }
                let corners = [self.build_area.min, self.build_area.max].map(|at| [at].into_iter());
                let distances = corners
                    .map(|corner| nearest(corner, target).map_or(1, |(distance, _)| distance));
                let whole = distances[0].max(distances[1]);
                let Some((away, _)) = nearest(self.cells_due_to_player(cells, now).iter(), target)
                else {
                    return GoalProgress {
                        fraction: 0.0,
                        text: "None of your cells are left".into(),
                    };
                };
                let text = format!("{} away{time}", counted(away, "cell"));
                GoalProgress::with_text(whole.saturating_sub(away), whole, text)
            }
            Goal::Grow { population: wanted, within } => {
                GoalProgress::of(population, *wanted, "cell", &time_left(*within))
            }
            Goal::Last { generations } | Goal::Become { generations, .. } => {
                GoalProgress::of(now.min(*generations), *generations, "generation", "")
            }
        }
    }
}
