//! Gets boards into and out of the app.
//!
//! - In: [`open`] reads a file, [`pasting`] the clipboard, [`link`] a link, and [`matrix`] typed
//!   text. [`page_input`] passes on what a web page sends.
//! - Out: [`save`] writes a file, [`pictures`] a PNG or GIF, and [`clipboard`] copies text.
//!   [`question`] first asks the user whatever a save needs to know.
//! - Automatically: [`autosave`] stores every board, [`earlier`] brings one back, and [`quit`]
//!   waits for the saves.
//!
//! [`document`] tracks each board's file, and whether the board has unsaved changes.

mod archive;
pub mod autosave;
mod autosave_files;
mod caption;
pub mod clipboard;
pub mod document;
pub mod earlier;
pub mod link;
pub mod matrix;
pub mod open;
pub mod page_input;
pub mod pasting;
pub mod pictures;
pub mod question;
pub mod quit;
pub mod save;

use bevy::prelude::*;
pub use document::Documents;
pub use question::{PathPurpose, Question};

pub fn plugin(app: &mut App) {
    app.add_plugins((document::plugin, question::plugin, autosave::plugin, quit::plugin));
    app.add_plugins((pasting::plugin, page_input::plugin));
    app.init_resource::<earlier::EarlierBoards>().init_resource::<pictures::PicturePreview>();
}
