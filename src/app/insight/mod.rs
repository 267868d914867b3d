//! Analyses the board for the user: its objects, its envelope, its lanes, what an edit would do,
//! where to aim a stamp, when it settles, and why each cell lives or dies. Background jobs do the
//! work, paced by [`derived`].

pub mod aim;
mod derived;
mod envelope;
pub mod explain;
pub mod foresight;
mod lanes;
mod lookahead;
mod objects;
mod selection_count;
mod settling;
mod survey;

pub use aim::Aim;
use bevy::prelude::*;
pub use envelope::RunEnvelope;
pub use explain::ExplainMode;
pub use foresight::ForesightPreview;
pub use lanes::Lanes;
pub use lookahead::LOOKAHEAD_GENERATIONS;
pub use objects::Objects;
pub use selection_count::SelectionCount;
pub use settling::{BoardSettled, Settling};

pub fn plugin(app: &mut App) {
    app.add_plugins((explain::plugin, objects::plugin, settling::plugin));
    app.add_plugins((envelope::plugin, foresight::plugin, selection_count::plugin));
    app.add_plugins((aim::plugin, lanes::plugin));
}
