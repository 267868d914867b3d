//! Tells the web page around the app how things stand after each frame.

use bevy::prelude::*;
use bevy_egui::EguiContext;

use crate::app::{
    boards::{Boards, tabs},
    jobs::Jobs,
    platform::{self, PageStatus},
    simulation::{Grid, Playback},
    ui::{self, UiState},
};

pub fn plugin(app: &mut App) {
    app.add_systems(Last, publish);
}

fn publish(
    (grid, boards, playback, jobs): (Res<Grid>, Res<Boards>, Res<Playback>, Res<Jobs>),
    (window, mut context): (Single<&Window>, Single<&mut EguiContext>),
    ui_state: Res<UiState>,
) {
    let context = context.get_mut();
    platform::publish_board(grid.present());
    platform::publish_status(|| PageStatus {
        title: window.title.clone(),
        description: ui::describe_board(&boards, &grid),
        is_playing: playback.is_playing(),
        speed: playback.speed().to_string(),
        speed_position: playback.speed().slider_position(),
        is_typing: context.text_edit_focused(),
        has_focus: context.egui_wants_keyboard_input(),
        is_covered: ui_state.is_board_covered(),
        has_work: boards.has_unsaved_work(),
    });
    if !tabs::is_opening(&jobs) {
        platform::announce_ready();
    }
}
