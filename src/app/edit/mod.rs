//! Changing the board: strokes, the selection, stamps, undo, new boards and jumps.

mod alteration;
pub mod board;
pub mod consent;
pub mod editor;
pub mod hand;
pub mod jump;
mod motion;
pub mod queue;
mod restrictions;
mod selection;
mod stamp;
mod stroke;

pub use alteration::{Alter, Alteration, QUICK, Refusal};
use bevy::prelude::*;
pub use editor::{Editor, Tool};
pub use motion::Motion;
pub use restrictions::Restrictions;
pub use stamp::{Blend, Stamp};

pub fn plugin(app: &mut App) {
    app.add_plugins((queue::plugin, editor::plugin, board::plugin, jump::plugin));
}
