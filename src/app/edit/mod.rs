//! Changing the board: strokes, the selection, stamps, annotations, undo and jumps.
//!
//! A stroke takes this way. The pointer calls [`gestures::press`], [`gestures::drag`] and
//! [`gestures::release`], which turn each segment into an [`EditRequest`].
//! The [`queue`] has [`ComputeEdit`] work out which cells that changes, and applies them to the
//! grid, whose timeline joins the segments into one edit. Autosave notices the new edit by itself,
//! in `boards/storage/autosave.rs`.

mod ageing;
pub mod annotating;
mod annotation_change;
mod brush;
mod compute;
pub mod editor;
pub mod gestures;
pub mod jump;
mod motion;
mod press;
pub mod queue;
mod request;
mod restrictions;
mod selection;
mod stamp;
pub mod transform;
pub mod undo;

use bevy::prelude::*;
pub use compute::{ComputeEdit, EditError};
pub use editor::{Editor, Tool};
pub use motion::Motion;
pub use request::{EditRequest, LONGEST_SIDE, QUICK_EDIT_TILES};
pub use restrictions::Restrictions;
pub use selection::Selection;
pub use stamp::{Blend, Stamp};

pub fn plugin(app: &mut App) {
    app.add_plugins((queue::plugin, editor::plugin, jump::plugin));
}
