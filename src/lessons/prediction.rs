//! Puzzles in which the player marks the next generation: judging them, and making them for practice.

use std::sync::Arc;

use super::{Goal, LessonBoard, LessonError, Puzzle, puzzle_table::PuzzleTable, seeded::Seeded};
use crate::{
    analysis::Forecast,
    life::{Area, Cells, MemoryLimit, Pos, Rule, Size, timeline::Snapshot},
    text::counted,
};

const HINT: &str = "Count the live cells among the eight around each cell. A live cell stays alive with 2 or 3. An empty cell comes alive with exactly 3.";

impl Puzzle {
    /// Returns the first wrong cell in reading order, and the rule that decides it, unless all marks are right.
    pub(super) fn first_mistake(&self, marked: &Cells) -> Option<(Pos, String)> {
        let wrong = marked.symmetric_difference(&self.board.solution);
        let cell = wrong.iter().min()?;
        let board = Snapshot::of(&self.pattern_with(&Cells::default()), MemoryLimit::DEFAULT);
        let reason = Forecast::new(&board, Area::of_cell(cell)).reason(cell);
        let remedy = if marked.contains(cell) { "Take its ring away." } else { "Give it a ring." };
        let others = match wrong.population() - 1 {
            0 => "All the rest is right.".into(),
            1 => "1 other cell is wrong.".into(),
            others => format!("{} are wrong.", counted(others, "other cell")),
        };
        Some((cell, format!("{reason} {remedy} {others}")))
    }
}

/// Returns the puzzle for a round of practice, counted from 1. Later rounds are larger and fuller.
pub fn practice(round: u32) -> Result<Arc<Puzzle>, LessonError> {
    let brief = Goal::Predict.plain_brief(Rule::LIFE);
    let board = random_board(round, &mut Seeded(round.into()));
    let table = PuzzleTable::new(format!("Practice {round}"), brief, Goal::Predict, board);
    PuzzleTable { round: Some(round), hint: HINT.into(), answer_after: Some(3), ..table }.write()
}

/// Returns a board as hard as that of a practice round, on which some cells live on and some change.
pub(super) fn random_board(round: u32, random: &mut Seeded) -> LessonBoard {
    const MAX_SIDE: u64 = 12;
    let growth = u64::from(round.saturating_sub(1) / 2);
    let side = |growth: u64| (3 + growth / 2).min(MAX_SIDE);
    let bounds = Area::from_corner(Pos::ORIGIN, Size::new(side(growth + 1), side(growth)));
    let cells = Vec::from_iter(bounds.positions());
    let percent = (34 + growth).min(48) as usize;
    loop {
        let live = Cells::from_iter(random.sample(cells.clone(), cells.len() * percent / 100));
        let count_around = |cell: Pos| live.within(Area::of_cell(cell).grown(1)).population();
        let has_birth = cells.iter().any(|&cell| !live.contains(cell) && count_around(cell) == 3);
        let has_death = live.iter().any(|cell| !matches!(count_around(cell) - 1, 2 | 3));
        if has_birth && has_death {
            return LessonBoard::new(bounds, live, None, None);
        }
    }
}
