//! Tells the web page around the app how things stand after each frame.

use bevy::prelude::*;
use bevy_egui::{
    EguiContext,
    egui::{self, Context, TextEdit, WidgetRect},
};

use crate::app::{
    boards::{Boards, tabs},
    jobs::Jobs,
    platform::{self, PageRect, PageStatus},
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
        text_fields: text_fields(context).map(|field| to_page(field.interact_rect)).collect(),
        focused_field: context.text_edit_focused().then(|| to_page(focused_rect(context))),
        has_focus: context.egui_wants_keyboard_input(),
        is_covered: ui_state.is_board_covered(),
        has_work: boards.has_unsaved_work(),
    });
    if !tabs::is_opening(&jobs) {
        platform::announce_ready();
    }
}

fn last_pass_widgets(context: &Context) -> Vec<WidgetRect> {
    context.viewport(|viewport| {
        viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets).copied().collect()
    })
}

/// Returns the text fields that nothing covers.
fn text_fields(context: &Context) -> impl Iterator<Item = WidgetRect> {
    last_pass_widgets(context).into_iter().filter(|widget| {
        TextEdit::load_state(context, widget.id).is_some()
            && context.memory(|memory| memory.allows_interaction(widget.layer_id))
    })
}

fn focused_rect(context: &Context) -> egui::Rect {
    let focused =
        text_fields(context).find(|field| context.memory(|memory| memory.has_focus(field.id)));
    focused.map_or(egui::Rect::ZERO, |field| field.interact_rect)
}

fn to_page(rect: egui::Rect) -> PageRect {
    PageRect { left: rect.left(), top: rect.top(), right: rect.right(), bottom: rect.bottom() }
}
