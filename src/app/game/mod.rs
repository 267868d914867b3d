//! The game around the board: the welcome, lessons (tours and puzzles), the making of puzzles, the
//! field guide, hunts, new rules, and finding a past.
//!
//! A lesson or a hunt is a board with that [`Purpose`](super::boards::Purpose). The resources here
//! follow the board on show.

pub mod attempt;
pub mod field_guide;
mod finds;
pub mod hunt;
mod judging;
pub mod lesson_start;
pub mod maker;
pub mod new_rules;
pub mod past;
pub mod replay;
pub mod reveal;
mod saved_puzzles;
mod scores;
pub mod search;
pub mod tour;
pub mod watch;
pub mod welcome;

pub use attempt::PuzzleAttempt;
use bevy::prelude::*;
pub use field_guide::FieldGuide;
pub use hunt::Hunt;
pub use lesson_start::{begin_lesson, continue_tour};
pub use saved_puzzles::{SavedLesson, SavedPuzzles};
#[cfg(test)]
pub use scores::FirstWin;
pub use scores::{Score, Scores};
pub use tour::ActiveTour;
pub use welcome::Welcome;

use super::settings::records;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        records::plugin::<Scores>,
        records::plugin::<SavedPuzzles>,
        records::plugin::<FieldGuide>,
    ));
    app.add_plugins((
        tour::plugin,
        attempt::plugin,
        judging::plugin,
        lesson_start::plugin,
        maker::plugin,
    ));
    app.add_plugins((welcome::plugin, finds::plugin, hunt::plugin, replay::plugin));
    app.add_plugins((watch::plugin, search::plugin, reveal::plugin));
}
