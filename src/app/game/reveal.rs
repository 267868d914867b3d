//! Plays a message or a past up to what it turns into, and pauses there if that would not last.

use bevy::prelude::*;

use crate::{
    app::{
        boards::Boards,
        edit::{Editor, Tool},
        request::Request,
        simulation::{BoardShown, Direction, Grid, Playback, playback},
        view::VisibleCells,
    },
    life::timeline::EditId,
};

pub fn plugin(app: &mut App) {
    // It runs after the last tick and before the cells are drawn, so no later generation is seen.
    app.add_systems(
        RunFixedMainLoop,
        pause_at_reveal.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
    );
    app.add_systems(Update, keep_message_readable);
    app.add_observer(guard_message_from_drawing);
}

/// A stray tap would wreck a message, so the tool is Pan and inspect for as long as one is on show.
fn guard_message_from_drawing(
    _: On<BoardShown>,
    boards: Res<Boards>,
    mut editor: ResMut<Editor>,
    mut has_changed_tool: Local<bool>,
) {
    let reveal = boards.shown().details.reveal.as_ref();
    let is_message = reveal.is_some_and(|reveal| !reveal.is_past());
    if std::mem::take(&mut *has_changed_tool) && editor.tool == Tool::Inspect {
        editor.tool = Tool::Draw;
    }
    if is_message && editor.tool == Tool::Draw {
        editor.tool = Tool::Inspect;
        *has_changed_tool = true;
    }
}

/// On a phone, old still lifes are too dim to read, and the trail of a scatter blurs its letters.
fn keep_message_readable(boards: Res<Boards>, grid: Res<Grid>, mut visible: ResMut<VisibleCells>) {
    let reveal = boards.shown().details.reveal.as_ref();
    visible.keeps_cells_bright = reveal.is_some_and(|reveal| !reveal.is_fleeting());
    visible.hides_trails = reveal.is_some_and(|reveal| {
        reveal.is_fleeting() && !reveal.is_past() && grid.generation() <= reveal.generation
    });
}

fn pause_at_reveal(
    (boards, grid, playback): (Res<Boards>, Res<Grid>, Res<Playback>),
    mut last_frame: Local<Option<(EditId, u64)>>,
    mut commands: Commands,
) {
    let now = grid.target_generation();
    let before = last_frame.replace((grid.run_id(), now));
    let Some((_, before)) = before.filter(|&(run, _)| run == grid.run_id()) else { return };
    if let Some(reveal) = boards.shown().details.reveal_in(&grid)
        && reveal.is_fleeting()
        && playback.direction() == Some(Direction::Forwards)
        && (before + 1..=now).contains(&reveal.generation)
    {
        commands.run_with(playback::seek, reveal.generation);
    }
}

pub fn play_from_start(grid: Res<Grid>, mut commands: Commands) {
    commands.run_with(playback::seek, grid.log().first_generation());
    commands.change(Playback::play);
}

pub fn close_card(mut boards: ResMut<Boards>) {
    if let Some(reveal) = &mut boards.shown_mut().details.reveal {
        reveal.is_card_closed = true;
    }
}
