//! How near a running board is to its puzzle's goal.

use super::{Goal, Puzzle, goal::nearest};
use crate::{
    analysis::{Census, Object},
    library::noun_phrase,
    life::{Area, Cells, Pattern},
    text::{counted, with_commas},
};

/// Cell-generations that a reading may follow, since it is taken within a frame.
const EFFORT: u64 = 6000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GoalProgress {
    /// From 0 to 1.
    pub fraction: f32,
    pub text: String,
}

impl GoalProgress {
    /// `14 of 20 cells`, and then `rest`.
    fn of(part: u64, whole: u64, unit: &str, rest: &str) -> Self {
        let text = format!("{} of {}{rest}", with_commas(part), counted(whole, unit));
        Self { fraction: (part as f32 / whole.max(1) as f32).min(1.0), text }
    }
}

impl Puzzle {
    pub fn goal_progress(&self, placed: &Cells, board: &Pattern) -> GoalProgress {
        let (cells, now) = (&board.cells, board.generation);
        let (population, target) = (cells.population(), self.board.target.unwrap_or(Area::WORLD));
        let in_objects = |rest: &str, counts: &dyn Fn(&Object) -> bool| {
            let effort = if population > EFFORT / 4 { 0 } else { EFFORT };
            let objects = Census::take(board, 64, effort).objects.into_iter().filter(counts);
            let part = objects.map(|object| object.cells_at(now).count() as u64).sum();
            match population {
                0 => GoalProgress { fraction: 0.0, text: "No live cells".into() },
                _ => GoalProgress::of(part, population, "cell", rest),
            }
        };
        let time_left =
            |within: u64| format!(", {} left", counted(within.saturating_sub(now), "generation"));
        match &self.goal {
            // Before the run, these would give the outcome away.
            Goal::StillLife | Goal::Oscillate { .. } | Goal::Make { .. } | Goal::Stop
                if now == 0 =>
            {
                GoalProgress { fraction: 0.0, text: "Not running yet".into() }
            }
            Goal::StillLife => in_objects(" at rest", &|object| object.cycle().period == 1),
            Goal::Oscillate { period } => in_objects(&format!(" repeat every {period}"), &|own| {
                own.cycle().period == *period && !own.cycle().moves()
            }),
            Goal::Make { object } => {
                let rest = format!(" belong to {}", noun_phrase(object, 1, self.rule));
                in_objects(&rest, &|own| own.apgcode() == object)
            }
            Goal::Stop => in_objects(" settled", &|object| !object.cycle().moves()),
            Goal::Vanish => {
                let at_first = self.pattern_with(placed).cells.population();
                let gone = GoalProgress::of(at_first.saturating_sub(population), at_first, "", "");
                GoalProgress {
                    text: format!("{} still to go", counted(population, "cell")),
                    ..gone
                }
            }
            Goal::Protect => {
                let own = self.board.live.within(target);
                let kept = own.population() - own.without(cells).population();
                GoalProgress::of(kept, own.population(), "cell", " safe")
            }
            Goal::Reach { from, within } => {
                let corners = [self.build_area.min, self.build_area.max].map(|at| [at].into_iter());
                let whole = corners.map(|corner| nearest(corner, target).map_or(1, |at| at.0));
                let whole = whole[0].max(whole[1]);
                let Some((away, _)) = nearest(self.cells_due_to_player(cells, now).iter(), target)
                else {
                    return GoalProgress {
                        fraction: 0.0,
                        text: "None of your cells are left".into(),
                    };
                };
                let time = match from.saturating_sub(now) {
                    0 => time_left(*within),
                    wait => format!(", due in {}", counted(wait, "generation")),
                };
                let come = GoalProgress::of(whole.saturating_sub(away), whole, "", "");
                GoalProgress { text: format!("{} away{time}", counted(away, "cell")), ..come }
            }
            Goal::Grow { population: wanted, within } => {
                GoalProgress::of(population, *wanted, "cell", &time_left(*within))
            }
            Goal::Last { generations } => {
                GoalProgress::of(now.min(*generations), *generations, "generation", "")
            }
        }
    }
}
