//! Where a lesson's board lies in the view.

use bevy::prelude::*;

use crate::{
    app::{edit::board, request::Request},
    life::{Area, Offset},
};

/// Shows `frame` with room above it for the lesson's card.
pub fn frame_below_card(frame: Area, commands: &mut Commands) {
    let headroom = Offset::new(0, -(frame.size().height as i64 * 2 / 5 + 1));
    commands.run_with(board::frame, frame.union(Area::of(frame.min + headroom)));
}
