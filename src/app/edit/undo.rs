//! Undo and redo, and what they do to the selection and the view.

use bevy::prelude::*;

use super::{editor::Editor, queue::EditQueue};
use crate::{
    app::{
        jobs::Jobs,
        request::Request,
        simulation::{BoardReplaced, Grid, Playback},
        view::{View, camera},
    },
    life::timeline::EditId,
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
    } else if grid.log().can_undo() {
        let last_edit = grid.last_edit();
        let replaced = grid.undo();
        // The last edit stays the same if only a jump was undone.
        let undone = (grid.last_edit() != last_edit).then_some(last_edit);
        editor.selection.follow_undo(undone, grid.revision());
        show_result(replaced, &grid, &mut editor, &mut commands);
    }
}

pub fn redo(mut grid: ResMut<Grid>, mut editor: ResMut<Editor>, mut commands: Commands) {
    if grid.log().can_redo() {
        let last_edit = grid.last_edit();
        let replaced = grid.redo();
        let redone = Some(grid.last_edit()).filter(|&edit| edit != last_edit);
        editor.selection.follow_redo(redone, grid.revision());
        show_result(replaced, &grid, &mut editor, &mut commands);
    }
}

/// Pauses after undo or redo, and fits the view to the board if that is now another one.
fn show_result(
    replaced: Option<BoardReplaced>,
    grid: &Grid,
    editor: &mut Editor,
    commands: &mut Commands,
) {
    commands.change(Playback::pause);
    editor.end_gesture();
    let Some(replaced) = replaced else { return };
    commands.trigger(replaced);
    if grid.present().bounds().is_some() {
        let area = camera::area_to_fit(grid);
        commands.change(move |view: &mut View| view.jump_to(area));
    }
}

/// Takes back a gesture that was not meant, such as the first finger of a pinch. `edit_before` is
/// the board's last edit before the gesture began.
pub fn revert_gesture(
    In(edit_before): In<EditId>,
    mut editor: ResMut<Editor>,
    grid: Res<Grid>,
    playback: Res<Playback>,
    queue: Res<EditQueue>,
    mut commands: Commands,
) {
    editor.end_gesture();
    if grid.last_edit() != edit_before || queue.is_busy() {
        commands.run(undo);
        if playback.is_playing() {
            commands.change(Playback::play);
        }
    }
}
