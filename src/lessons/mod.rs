//! Tours and puzzles: TOML files, built in from `assets/lessons` or opened by the user.

mod board;
mod file;
mod goal;
mod goal_progress;
mod puzzle_run;
mod random_play;
#[cfg(test)]
mod tests;
mod verdict;

use std::sync::Arc;

pub use board::LessonBoard;
pub use file::LessonError;
pub use goal::Goal;
pub use goal_progress::GoalProgress;
pub use random_play::RANDOM_TRIALS;
use serde::Deserialize;
pub use verdict::Verdict;

use crate::{
    assets,
    cancel::Lazy,
    library::LibraryEntry,
    life::{Area, Cells, Pattern, Rule, Universe},
};

#[derive(Clone)]
pub enum Lesson {
    Tour(Arc<Tour>),
    Puzzle(Arc<Puzzle>),
}

/// A guided sequence of steps that introduces the program.
pub struct Tour {
    /// The text of the tour's file.
    source: String,
    pub title: String,
    /// The steps, of which there is at least one.
    pub steps: Vec<TourStep>,
    /// Whether the first built-in puzzle follows the last step.
    pub ends_at_first_puzzle: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TourStep {
    pub text: String,
    /// What the user must do to go on.
    pub until: TourTask,
    /// The text that is shown once the user has done it.
    #[serde(default)]
    pub then: String,
    /// A new board for this step. Its `+` cells are outlined as a guide, and its target is ringed.
    pub board: Option<LessonBoard>,
    /// Whether the board runs as the step begins.
    #[serde(default)]
    pub playing: bool,
}

/// What the user must do to finish a step of a tour.
#[derive(Clone, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum TourTask {
    ChangeSpeed,
    /// Advance by one generation.
    Step,
    /// Run a board that has the object with this apgcode.
    Make(String),
    /// Take two steps in explain mode.
    Explain,
    Rewind,
    /// Open a library pattern, or take one as a stamp.
    UseLibrary,
}

/// A board on which the player places a few cells, to make it meet a goal when it runs.
pub struct Puzzle {
    /// The text of the puzzle's file.
    source: String,
    pub title: String,
    pub chapter: String,
    /// The idea that the puzzle introduces.
    pub teaches: Option<String>,
    pub brief: String,
    pub hint: String,
    /// The most cells that may be placed.
    pub max_cells: u64,
    /// The most cells that still earn three stars.
    pub par: u64,
    /// The library patterns that the player may place.
    pub stamps: Vec<&'static LibraryEntry>,
    /// The number of failed runs after which the stored solution may be seen.
    pub answer_after: Option<u32>,
    pub allows_foresight: bool,
    /// The speed in generations a second.
    pub speed: f64,
    pub rule: Rule,
    pub goal: Goal,
    pub board: LessonBoard,
    /// Where cells may be placed.
    pub build_area: Area,
}

impl Puzzle {
    /// Returns the puzzle's board with the player's cells added.
    pub fn pattern_with(&self, placed: &Cells) -> Pattern {
        let mut cells = self.board.live.clone();
        cells.add(placed);
        Pattern::from(cells).with_rule(self.rule)
    }

    /// Returns those of `cells` that would not be alive in `generation` had nothing been placed.
    fn cells_due_to_player(&self, cells: &Cells, generation: u64) -> Cells {
        /// Running the board for longer would take more than a frame, so all cells then count.
        const MAX_GENERATION: u64 = 2000;
        let mut without_player = Universe::new(&self.pattern_with(&Cells::default()));
        let is_known = generation <= MAX_GENERATION && without_player.advance(generation).is_ok();
        if is_known { cells.without(&without_player.live_cells()) } else { cells.clone() }
    }

    /// Returns whether `placed` has few enough cells, all within the build area.
    pub fn allows(&self, placed: &Cells) -> bool {
        placed.population() <= self.max_cells
            && placed.bounds().is_none_or(|bounds| self.build_area.encloses(bounds))
    }

    /// Returns the stars for a win with this many cells: three up to par, two up to halfway from
    /// par to `max_cells`, and otherwise one.
    pub fn stars(&self, cells: u64) -> u8 {
        let two_star_limit = self.par + self.max_cells.saturating_sub(self.par).div_ceil(2);
        1 + u8::from(cells <= two_star_limit) + u8::from(cells <= self.par)
    }

    /// Returns the built-in puzzle that follows this one.
    pub fn next(&self) -> Option<&'static Arc<Self>> {
        puzzles().skip_while(|other| other.title != self.title).nth(1)
    }
}

static LESSONS: Lazy<Vec<Lesson>> = Lazy::new(|| {
    let read = |&(_, bytes)| Lesson::read(bytes).expect("the built-in lessons are tested");
    assets::LESSONS.iter().map(read).collect()
});

/// Returns the built-in tour.
pub fn tour() -> Option<Lesson> {
    LESSONS.iter().find(|lesson| matches!(lesson, Lesson::Tour(_))).cloned()
}

/// Returns the built-in puzzles, easiest first.
pub fn puzzles() -> impl Iterator<Item = &'static Arc<Puzzle>> {
    LESSONS.iter().filter_map(|lesson| match lesson {
        Lesson::Puzzle(puzzle) => Some(puzzle),
        Lesson::Tour(_) => None,
    })
}
