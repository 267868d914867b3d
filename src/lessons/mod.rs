//! Tours, puzzles and sets of puzzles. Each is the text of a TOML file: built in from
//! `assets/lessons`, opened by the user, or written by [`daily`], [`prediction`] or a [`Draft`].

mod board;
mod circuit;
pub mod daily;
mod draft;
mod error;
mod file;
mod goal;
mod goal_progress;
pub mod prediction;
mod puzzle_run;
mod puzzle_table;
mod random_play;
mod seeded;
mod sharing;
pub mod sheet;
#[cfg(test)]
mod tests;
mod verdict;

use std::sync::Arc;

pub use board::LessonBoard;
use chrono::NaiveDate;
pub use draft::Draft;
pub use error::LessonError;
pub use goal::Goal;
pub use goal_progress::GoalProgress;
use puzzle_table::PuzzleTable;
pub use random_play::RANDOM_TRIALS;
use serde::Deserialize;
pub use sharing::{MAX_SET_LENGTH, ShareOptions};
pub use verdict::Verdict;

use crate::{
    assets,
    cancel::Lazy,
    library::LibraryEntry,
    life::{Annotation, Area, BitPlanes, Cells, Edges, Pattern, Rule, Ruleset, Universe},
};

#[derive(Clone)]
pub enum Lesson {
    Tour(Arc<Tour>),
    Puzzle(Arc<Puzzle>),
    Set(Arc<PuzzleSet>),
}

impl Lesson {
    pub fn title(&self) -> &str {
        match self {
            Self::Tour(tour) => &tour.title,
            Self::Puzzle(puzzle) => &puzzle.title,
            Self::Set(set) => &set.title,
        }
    }

    pub fn puzzles(&self) -> &[Arc<Puzzle>] {
        match self {
            Self::Tour(_) => &[],
            Self::Puzzle(puzzle) => std::slice::from_ref(puzzle),
            Self::Set(set) => &set.puzzles,
        }
    }
}

/// Puzzles that are meant to be played in order.
pub struct PuzzleSet {
    /// The text of the set's file.
    source: String,
    pub title: String,
    /// The puzzles, of which there is at least one.
    pub puzzles: Vec<Arc<Puzzle>>,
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

/// A board on which the player places a few cells, to make it meet a goal when it runs. In a
/// prediction, the player marks the cells of the next generation instead.
pub struct Puzzle {
    /// The text of the puzzle's file.
    source: String,
    /// What that file says, from which a changed copy can be written.
    table: PuzzleTable,
    /// Depends only on what the player has to do, and not on any words or on the solution. It must
    /// be the same in every release, because scores are stored under it.
    pub id: String,
    /// The date of a daily puzzle.
    pub day: Option<NaiveDate>,
    /// The number of a practice round.
    pub round: Option<u32>,
    /// The number of cells with which the sender has won.
    pub to_beat: Option<u64>,
    pub title: String,
    pub chapter: String,
    /// The idea that the puzzle introduces.
    pub teaches: Option<String>,
    pub brief: String,
    /// The hints, which the player may ask for one after another.
    pub hints: Vec<Hint>,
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
    /// Only a prediction has edges, which are walls.
    edges: Edges,
    pub goal: Goal,
    pub board: LessonBoard,
    /// The cells that the board must become, if that is the goal.
    pub wanted: Cells,
    pub annotations: Vec<Annotation>,
    /// Where cells may be placed.
    pub build_area: Area,
}

pub struct Hint {
    pub text: String,
    /// The parts of the board that are framed while this is the latest hint.
    pub areas: Vec<Area>,
}

impl Puzzle {
    /// Returns the puzzle's board with the player's cells added.
    pub fn pattern_with(&self, placed: &Cells) -> Pattern {
        let mut cells = self.board.planes();
        cells.overwrite_with(&BitPlanes::filled(placed, self.rule.first_state_to_draw()));
        Pattern::new(cells, Ruleset { rule: self.rule, edges: self.edges }, 0)
    }

    /// Returns the hints to show once `count` have been asked for. One that speaks of a frame goes
    /// when its frame does.
    pub fn shown_hints(&self, count: usize) -> impl Iterator<Item = &Hint> {
        let asked = (1..).zip(&self.hints).take(count);
        asked.filter_map(move |(number, hint)| {
            (number == count || hint.areas.is_empty()).then_some(hint)
        })
    }

    pub fn is_prediction(&self) -> bool {
        self.goal == Goal::Predict
    }

    pub fn is_built_in(&self) -> bool {
        puzzles().any(|own| own.id == self.id)
    }

    /// Returns those of `cells` that would not be alive in `generation` had nothing been placed.
    fn cells_due_to_player(&self, cells: &Cells, generation: u64) -> Cells {
        /// More work than this would not fit in a frame, so all cells then count.
        const MAX_TILE_STEPS: usize = 30_000;
        let mut without_player = Universe::new(&self.pattern_with(&Cells::default()));
        let mut tile_steps = 0;
        let is_known = (0..generation).all(|_| {
            tile_steps += 4 + without_player.tile_count();
            tile_steps <= MAX_TILE_STEPS && without_player.advance(1).is_ok()
        });
        if is_known { cells.without(&without_player.live_cells()) } else { cells.clone() }
    }

    /// Returns whether `placed` has few enough cells, all on empty cells of the build area.
    pub fn allows(&self, placed: &Cells) -> bool {
        placed.population() <= self.max_cells && placed.without(&self.board.buildable).is_empty()
    }

    /// Returns the stars for a win with this many cells: three up to par, two up to halfway from
    /// par to `max_cells`, and otherwise one. A daily puzzle allows no more than its own stamp, which
    /// earns two.
    pub fn stars(&self, cells: u64) -> u8 {
        let two_star_limit = self.par + self.max_cells.saturating_sub(self.par).div_ceil(2);
        1 + u8::from(cells <= two_star_limit || self.day.is_some()) + u8::from(cells <= self.par)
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
    LESSONS.iter().flat_map(Lesson::puzzles)
}
