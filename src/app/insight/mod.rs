//! Analyses the board for the user: its objects, its envelope, what an edit would do, when it
//! settles, and why each cell lives or dies. Background jobs do the work, paced by [`derived`].

mod derived;
mod envelope;
pub mod explain;
pub mod foresight;
mod objects;
mod selection_count;
mod settling;
mod survey;

use bevy::prelude::*;
pub use envelope::RunEnvelope;
pub use explain::ExplainMode;
pub use foresight::ForesightPreview;
pub use objects::Objects;
pub use selection_count::SelectionCount;
pub use settling::{BoardSettled, Settling};

pub fn plugin(app: &mut App) {
    app.add_plugins((explain::plugin, objects::plugin, settling::plugin));
    app.add_plugins((envelope::plugin, foresight::plugin, selection_count::plugin));
}
