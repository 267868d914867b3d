//! The game around the board: the welcome, lessons (tours and puzzles), and the field guide.

mod attempt;
pub mod field_guide;
pub mod hunt;
mod loan;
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
    edit::Editor,
    files::open::LessonOpened,
    insight::Settling,
    notices::Notices,
    request::Request,
    settings::{Settings, records},
};
use crate::lessons::{self, Lesson};

pub fn plugin(app: &mut App) {
    app.add_plugins((records::plugin::<Scores>, records::plugin::<FieldGuide>));
    app.add_plugins((loan::plugin, tour::plugin, attempt::plugin));
    app.add_plugins((welcome::plugin, hunt::plugin));
    app.add_systems(Update, mute_settling_in_lessons);
    app.add_observer(|opened: On<LessonOpened>, mut commands: Commands| {
        begin_lesson(opened.0.clone(), &mut commands)
    });
}

pub fn begin_lesson(lesson: Lesson, commands: &mut Commands) {
    leave_lesson(commands);
    commands.run(welcome::dismiss);
    commands.change(|settings: &mut Settings| settings.panel_open = false);
    commands.change(Notices::clear_temporary_info);
    match lesson {
        Lesson::Tour(tour) => commands.run_with(tour::begin_step, (tour, 0, default())),
        Lesson::Puzzle(puzzle) => commands.run_with(attempt::begin, puzzle),
    }
}

/// Ends the tour or puzzle, if there is one, and brings back the user's own board.
pub fn leave_lesson(commands: &mut Commands) {
    commands.remove_resource::<ActiveTour>();
    commands.insert_resource(Editor::default());
    commands.run(loan::give_back);
}

/// Begins the tour's next step. After the last step, begins the first puzzle or leaves the tour.
pub fn continue_tour(active: Res<ActiveTour>, mut commands: Commands) {
    let tour = active.tour.clone();
    match lessons::puzzles().next().filter(|_| tour.ends_at_first_puzzle) {
        _ if !active.is_last_step() => {
            commands.run_with(tour::begin_step, (tour, active.step_index + 1, default()))
        }
        Some(first) => begin_lesson(Lesson::Puzzle(first.clone()), &mut commands),
        None => leave_lesson(&mut commands),
    }
}

fn mute_settling_in_lessons(
    tour: Option<Res<ActiveTour>>,
    attempt: Option<Res<PuzzleAttempt>>,
    mut settling: ResMut<Settling>,
) {
    settling.mute(tour.is_some() || attempt.is_some());
}
