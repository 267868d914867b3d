//! The game around the board: the welcome, lessons (tours and puzzles), the field guide, and hunts.
//!
//! A lesson or a hunt is a board with that [`Purpose`]. The resources here follow the board on show.

mod attempt;
pub mod field_guide;
mod finds;
pub mod hunt;

mod scores;
pub mod tour;
pub mod welcome;

pub use attempt::PuzzleAttempt;
use bevy::prelude::*;
pub use field_guide::FieldGuide;
pub use hunt::Hunt;
pub use scores::Scores;
pub use tour::ActiveTour;
pub use welcome::Welcome;

use super::{
    boards::{
        Boards, Placement, Purpose,
        storage::{earlier, open_list::checksum},
        tabs,
    },
    files::open::LessonOpened,
    notices::Notices,
    platform::FileStore,
    request::Request,
    settings::{Settings, records},
    simulation::Grid,
};
use crate::lessons::{self, Lesson};

pub fn plugin(app: &mut App) {
    app.add_plugins((records::plugin::<Scores>, records::plugin::<FieldGuide>));
    app.add_plugins((tour::plugin, attempt::plugin, welcome::plugin, finds::plugin, hunt::plugin));
    app.add_observer(|opened: On<LessonOpened>, mut commands: Commands| {
        commands.run_with(begin_lesson, opened.0.clone())
    });
}

/// Shows the lesson's board. A tour that is open goes on, and so does any puzzle that was begun.
pub fn begin_lesson(
    In(lesson): In<Lesson>,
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
        Lesson::Puzzle(_) => {
            earlier::find_by_key(&key, &mut boards, store.as_deref(), grid.limit(), &mut commands)
        }
    };
    match (begun, lesson) {
        (Some(id), _) => commands.run_with(tabs::show, (id, Placement::TakeOver)),
        (None, Lesson::Puzzle(puzzle)) => {
            commands.run_with(
                tabs::open,
                (attempt::board_of(puzzle, grid.limit()), Placement::TakeOver),
            );
            commands.change(|boards: &mut Boards| boards.shown_mut().set_key(key));
        }
        (None, Lesson::Tour(tour)) => commands.run_with(tour::begin, tour),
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
