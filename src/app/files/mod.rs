//! A board as a document: its file, opening and saving, pictures, the clipboard and autosave.

mod archive;
pub mod autosave;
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
mod slots;

use bevy::prelude::*;
pub use document::Documents;
pub use question::{PathPurpose, Question};

pub fn plugin(app: &mut App) {
    app.add_plugins((document::plugin, question::plugin, autosave::plugin, quit::plugin));
    app.add_plugins((pasting::plugin, page_input::plugin));
    app.init_resource::<earlier::EarlierBoards>().init_resource::<pictures::PicturePreview>();
}
