//! Undo and redo, and what they do to the selection.

use bevy::prelude::*;

use super::{editor::Editor, queue::EditQueue, transform::follow_placed_stamp};
use crate::app::{
    jobs::Jobs,
    request::Request,
    simulation::{Grid, Playback},
};

/// Takes back the last step. If an edit is still being computed, that is the one taken back.
pub fn undo(
    mut grid: ResMut<Grid>,
    mut editor: ResMut<Editor>,
    mut queue: ResMut<EditQueue>,
    mut jobs: ResMut<Jobs>,
    mut commands: Commands,
) {
    if queue.is_busy() {
        queue.cancel(&mut jobs);
    } else if grid.can_undo() {
        let last_edit = grid.last_edit();
        grid.undo();
        queue.end_series();
        // The last edit stays the same if only a jump was undone.
        let undone = (grid.last_edit() != last_edit).then_some(last_edit);
        editor.selection.follow_undo(undone, grid.revision());
        editor.end_gesture();
        commands.run(follow_placed_stamp);
        commands.change(Playback::pause);
    }
}

pub fn redo(mut grid: ResMut<Grid>, mut editor: ResMut<Editor>, mut commands: Commands) {
    if grid.can_redo() {
        let last_edit = grid.last_edit();
        grid.redo();
        let redone = Some(grid.last_edit()).filter(|&edit| edit != last_edit);
        editor.selection.follow_redo(redone, grid.revision());
        editor.end_gesture();
        commands.run(follow_placed_stamp);
        commands.change(Playback::pause);
    }
}

/// Takes back a press that was not meant, such as the first finger of a pinch. Unlike undo, this
/// leaves no trace, and touches nothing that the press itself did not do.
pub fn revert_press(
    mut editor: ResMut<Editor>,
    mut grid: ResMut<Grid>,
    mut queue: ResMut<EditQueue>,
    mut jobs: ResMut<Jobs>,
) {
    editor.cancel_gesture();
    queue.revert_press(&mut grid, &mut jobs);
}
