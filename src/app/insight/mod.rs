//! Understanding the board: its objects, when it settles, and why each cell lives or dies.

pub mod explain;
mod objects;
mod pacer;
mod settling;

use bevy::prelude::*;
pub use explain::Explain;
pub use objects::Objects;
pub use settling::{BoardSettled, Settling};

pub fn plugin(app: &mut App) {
    app.add_plugins((explain::plugin, objects::plugin, settling::plugin));
}
