//! Keeps every board in the data folder, in one way whatever its size or purpose.
//!
//! | File | Holds |
//! |---|---|
//! | `boards/KEY.WORD.board` | One board, in the [`format`] |
//! | `cells/KEY.WORD.cells` | A large set of cells that a board file refers to. See [`cell_file`] |
//! | `open-boards.json` | Which board files are open. See [`open_list`] |
//!
//! Board files and cell files never change. A board that has changed is written under a new `WORD`,
//! and then its old file is removed. So two windows that show the same board never overwrite each
//! other's work: once both have changed it, it has two files with the same `KEY`.

pub mod archive;
pub mod autosave;
mod cell_file;
pub mod earlier;
mod format;
pub mod kept_files;
mod old_versions;
pub mod open_list;
pub(super) mod read;
mod tidy;
mod write;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins(autosave::plugin).init_resource::<earlier::EarlierBoards>();
}
