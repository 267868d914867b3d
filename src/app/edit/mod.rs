//! Changing the board: strokes, the selection, stamps, undo, new boards and jumps.

pub mod board;
mod brush;
pub mod consent;
pub mod editor;
pub mod jump;
mod motion;
pub mod queue;
mod request;
mod restrictions;
mod selection;
mod stamp;
pub mod transform;

use bevy::prelude::*;
pub use editor::{Editor, Tool};
pub use motion::Motion;
pub use request::{ComputeEdit, EditError, EditRequest, QUICK_EDIT_TILES};
pub use restrictions::Restrictions;
pub use stamp::{Blend, Stamp};

pub fn plugin(app: &mut App) {
    app.add_plugins((queue::plugin, editor::plugin, board::plugin, jump::plugin));
}
