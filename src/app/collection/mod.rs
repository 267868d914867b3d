//! The user's own patterns: those kept in the data folder, and those in folders that were added.
//!
//! Nothing is read until a panel calls [`Collection::request`]. Then [`index`] lists each folder,
//! and reads a [`summary`] of each file, starting with those in sight. [`kept`] writes, renames and
//! deletes kept patterns, and [`using`] opens a file or makes a stamp of it.

mod choices;
mod folder;
mod index;
pub mod kept;
mod summary;
pub mod using;

use bevy::prelude::*;
pub use choices::PatternChoices;
pub use folder::{Collection, Folder, PatternFile};
pub use index::remove_folder;
pub use summary::Contents;

use super::settings::records;

pub fn plugin(app: &mut App) {
    app.add_plugins((records::plugin::<PatternChoices>, index::plugin, kept::plugin));
}
