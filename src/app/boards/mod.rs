//! Keeps several boards open, so that nothing ever replaces the user's work.
//!
//! A [`Board`] is everything that a person would expect to find again: a run, and its [`Details`].
//! [`Boards`] lists them. One board is on show. Its run is in `Grid` and the resources beside it, so
//! the lower layers only ever see that one.
//!
//! - [`new`] makes boards, and [`tabs`] opens, shows and closes them.
//! - [`switching`] swaps a board with the one in the resources.
//! - [`storage`] keeps every board in the data folder.
//! - [`memory`] leaves boards on disk when there is no room for them.

mod backing_file;
mod board;
mod details;
mod list;
mod memory;
pub mod new;
mod origin;
mod reveal;
pub mod storage;
mod summary;
mod switching;
pub mod tabs;
pub mod thumbnail;

pub use backing_file::{BackingFile, modified_time};
use bevy::prelude::*;
pub use board::{Board, ContentVersion, NewBoard};
pub use details::{Details, Finds, LessonProgress, Purpose, PuzzleHelp, SearchProgress};
pub use list::Boards;
pub use origin::{Origin, SeededSoup, read_pattern_file};
pub use reveal::{Reveal, Subject};

pub use tabs::Placement;

use super::{request::Request, settings::records::SaveSystems, simulation::Grid};

pub fn plugin(app: &mut App) {
    let boards = Boards::showing(app.world().resource::<Grid>());
    app.insert_resource(boards).init_resource::<new::SoupRecipe>();
    app.add_plugins((tabs::plugin, memory::plugin, storage::plugin));
    // As one command, so that no other system or command sees the hidden board in the resources.
    app.add_systems(PreUpdate, |mut commands: Commands| {
        commands.run(switching::deliver_to_hidden_boards)
    });
    app.add_systems(Last, switching::refresh_shown_board.before(SaveSystems));
}
