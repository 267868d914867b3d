//! Gets boards into and out of the app.
//!
//! - In: [`open`] reads a file, [`pasting`] the clipboard, [`link`] a link, and [`matrix`] typed
//!   text. [`message`] makes a board from words. [`page_input`] passes on what a web page sends.
//! - Out: [`save`] writes a file, [`pictures`] a PNG or GIF, [`text_file`] a puzzle or a sheet, and
//!   [`clipboard`] copies text.
//!   [`question`] first asks the user whatever a save needs to know, and [`quit`] waits for the saves.
//! - Both: [`backup`] writes and restores all of the user's work as one file.

pub mod backup;
pub mod caption;
pub mod clipboard;
pub mod link;
pub mod matrix;
pub mod message;
pub mod open;
pub mod page_input;
pub mod pasting;
pub mod pictures;
pub mod question;
pub mod quit;
pub mod save;
pub mod text_file;

use bevy::prelude::*;
pub use question::{PathPurpose, Question};

pub fn plugin(app: &mut App) {
    app.add_plugins((question::plugin, quit::plugin, pasting::plugin, page_input::plugin));
    app.add_plugins(backup::plugin).init_resource::<pictures::PicturePreview>();
}
