//! Writes the copies of puzzles that are sent to other people.

use std::sync::Arc;

use serde::Serialize;

use super::{
    Lesson, LessonError, Puzzle,
    error::require,
    puzzle_table::{PuzzleTable, VERSION},
};
use crate::life::Cells;

pub const MAX_SET_LENGTH: usize = 100;
/// The number of failed tries after which a solution that was sent along may be seen.
const TRIES_BEFORE_ANSWER: u32 = 3;

#[derive(Clone, Copy, Default)]
pub struct ShareOptions {
    pub includes_solution: bool,
    /// The number of cells with which the sender has won.
    pub to_beat: Option<u64>,
}

impl Puzzle {
    /// Returns the same puzzle with the winning cells `placed` as its solution and its par.
    pub fn solved_by(&self, placed: &Cells) -> Result<Arc<Self>, LessonError> {
        let mut table = self.table.clone();
        require(!placed.is_empty() || self.is_prediction(), "it is won with no cells at all")?;
        if !self.is_prediction() {
            table.board.solution = placed.clone();
            table.par = Some(placed.population());
        }
        table.write()
    }

    /// Returns whether the puzzle's file shows how to win it.
    pub fn has_written_solution(&self) -> bool {
        !self.table.board.solution.is_empty()
    }

    pub fn to_share(&self, options: ShareOptions) -> Result<Lesson, LessonError> {
        self.table_to_share(options).write().map(Lesson::Puzzle)
    }

    fn table_to_share(
        &self,
        ShareOptions { includes_solution, to_beat }: ShareOptions,
    ) -> PuzzleTable {
        let mut table = PuzzleTable { to_beat, ..self.table.clone() };
        // Without a par of its own, a puzzle takes it from the solution.
        table.par = (!self.is_prediction()).then_some(self.par);
        if includes_solution {
            table.answer_after.get_or_insert(TRIES_BEFORE_ANSWER);
        } else {
            table.board.solution = Cells::default();
            table.answer_after.take_if(|_| !self.is_prediction());
        }
        table
    }
}

impl Lesson {
    /// Returns a set of `puzzles`, in that order.
    pub fn set_to_share(
        title: &str,
        puzzles: &[Arc<Puzzle>],
        options: ShareOptions,
    ) -> Result<Self, LessonError> {
        #[derive(Serialize)]
        struct SetFile<'a> {
            version: u32,
            title: &'a str,
            puzzle: Vec<PuzzleTable>,
        }
        let puzzle = puzzles.iter().map(|puzzle| puzzle.table_to_share(options)).collect();
        Self::parse(&toml::to_string(&SetFile { version: VERSION, title, puzzle })?)
    }
}
