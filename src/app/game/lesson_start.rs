//! Begins a lesson on a board of its own, and says which puzzle follows which.

use std::sync::Arc;

use bevy::prelude::*;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::{
    attempt,
    saved_puzzles::{SavedLesson, SavedPuzzles},
    scores::Scores,
    tour::{self, ActiveTour},
};
use crate::{
    app::{
        boards::{
            Boards, LessonProgress, Placement, Purpose,
            storage::earlier,
            tabs::{self, OPENING},
        },
        files::open::LessonOpened,
        jobs::{Job, JobError, Jobs, ValidWhile},
        notices::{Notice, Notices},
        platform::FileStore,
        request::Request,
        settings::Settings,
        simulation::Grid,
    },
    lessons::{self, Lesson, Puzzle, daily, prediction},
    progress::Progress,
    text::{checksum, counted},
};

pub fn plugin(app: &mut App) {
    app.add_observer(receive_lesson);
}

/// Lists a puzzle or a set that has come from a file or a link, and begins it.
fn receive_lesson(
    opened: On<LessonOpened>,
    (mut saved, mut scores): (ResMut<SavedPuzzles>, ResMut<Scores>),
    mut commands: Commands,
) {
    /// Scores were kept by title up to this version of a lesson's file.
    const LAST_VERSION_BY_TITLE: u32 = 3;
    let lesson = opened.0.clone();
    let is_listed = match &lesson {
        Lesson::Tour(_) => false,
        Lesson::Set(_) => true,
        Lesson::Puzzle(puzzle) => {
            if lesson.version() <= LAST_VERSION_BY_TITLE {
                scores.claim(puzzle);
            }
            !puzzle.is_built_in() && puzzle.day.is_none() && puzzle.round.is_none()
        }
    };
    if is_listed {
        saved.add(SavedLesson { is_mine: false, lesson: lesson.clone() });
    }
    commands.run_with(begin_lesson, lesson.clone());
    if let Lesson::Set(set) = lesson {
        let length = counted(set.puzzles.len() as u64, "puzzle");
        commands.queue(Notice::info(format!("This set has {length}. It is listed under Puzzles")));
    }
}

/// Shows the lesson's board. A set begins at its first unsolved puzzle.
pub fn begin_lesson(In(lesson): In<Lesson>, scores: Res<Scores>, mut commands: Commands) {
    let puzzles = lesson.puzzles();
    let first = puzzles.iter().find(|puzzle| scores.of(puzzle).is_none()).or(puzzles.first());
    commands
        .run_with(show_board, (first.cloned().map_or(lesson.clone(), Lesson::Puzzle), default()));
}

/// A tour that is open goes on, and so does any puzzle that was begun. Any other starts at `progress`.
pub(super) fn show_board(
    In((lesson, progress)): In<(Lesson, LessonProgress)>,
    mut boards: ResMut<Boards>,
    (grid, store): (Res<Grid>, Option<Res<FileStore>>),
    mut commands: Commands,
) {
    commands.change(|settings: &mut Settings| settings.panel_open = false);
    commands.change(Notices::clear_temporary_info);
    let is_of_lesson =
        |purpose: &Purpose| matches!(purpose, Purpose::Lesson(own, _) if *own == lesson);
    if is_of_lesson(boards.purpose()) {
        return;
    }
    // One puzzle makes way for the next, because the list of puzzles leads back to it.
    let left = Some(boards.shown())
        .filter(|board| matches!(board.details.purpose, Purpose::Lesson(Lesson::Puzzle(_), _)));
    let left = left.map(|board| board.id);
    let key = format!("puzzle-{}", checksum(lesson.source()));
    let begun = match lesson {
        Lesson::Tour(_) => {
            boards.open().find(|board| is_of_lesson(&board.details.purpose)).map(|board| board.id)
        }
        _ => earlier::find_by_key(&key, &mut boards, store.as_deref(), grid.limit(), &mut commands),
    };
    match (begun, lesson) {
        (Some(id), _) => commands.run_with(tabs::show, (id, Placement::TakeOver)),
        (None, Lesson::Puzzle(puzzle)) => {
            commands.run_with(
                tabs::open,
                (attempt::board_of(puzzle, progress, grid.limit()), Placement::TakeOver),
            );
            commands.change(|boards: &mut Boards| boards.shown_mut().set_key(key));
        }
        (None, Lesson::Tour(tour)) => commands.run_with(tour::begin, tour),
        (None, Lesson::Set(_)) => return,
    }
    if let Some(id) = left {
        commands.run_with(tabs::close, id);
    }
}

/// Begins the tour's next step. After the last step, leaves the tour, perhaps for the first puzzle.
pub fn continue_tour(active: Res<ActiveTour>, mut commands: Commands) {
    if !active.is_last_step() {
        return commands.run_with(tour::begin_step, (active.step_index + 1, default()));
    }
    commands.run(tabs::go_back);
    if let Some(first) = lessons::puzzles().next().filter(|_| active.tour.ends_at_first_puzzle) {
        commands.run_with(begin_lesson, Lesson::Puzzle(first.clone()));
    }
}

#[derive(Serialize, Deserialize)]
struct MakeDailyPuzzle(NaiveDate);

impl Job for MakeDailyPuzzle {
    type Output = Lesson;

    fn run(self, _: &Progress) -> Result<Lesson, JobError> {
        daily::puzzle(self.0).map(Lesson::Puzzle).map_err(JobError::new)
    }
}

pub fn begin_daily(In(day): In<NaiveDate>, mut jobs: ResMut<Jobs>) {
    jobs.enqueue(OPENING, ValidWhile::Always, MakeDailyPuzzle(day), |lesson, commands| {
        commands.run_with(begin_lesson, lesson)
    });
}

/// Begins the first round of practice that has not been won.
pub fn begin_practice(scores: Res<Scores>, mut commands: Commands) {
    match prediction::practice(scores.practice_rounds.saturating_add(1)) {
        Ok(puzzle) => commands.run_with(begin_lesson, Lesson::Puzzle(puzzle)),
        Err(error) => commands.queue(Notice::problem(error)),
    }
}

/// Returns the puzzle that follows this one in its set, or else among the built-in puzzles.
pub fn puzzle_after(puzzle: &Arc<Puzzle>, saved: &SavedPuzzles) -> Option<Arc<Puzzle>> {
    let built_in = || Vec::from_iter(lessons::puzzles().cloned());
    let all = saved.set_with(puzzle).map_or_else(built_in, Vec::from);
    all.into_iter().skip_while(|other| other.id != puzzle.id).nth(1)
}
