//! The column beside or below the board, which holds the card of a lesson, a draft or a past, Aim's list
//! and explain mode's legend.

use bevy_egui::egui::{Align2, Context, Frame, Rect, Ui};

use super::{
    aim_card, app_access::AppAccess, canvas::Canvas, draft_card, fates, form_factor::FormFactor,
    overlay_layout::CARDS_ID, past_card, puzzle_card, tour_card, widgets,
};
use crate::app::{
    game::{ActiveTour, PuzzleAttempt},
    insight::Aim,
};

pub fn show(
    context: &Context,
    column: Rect,
    canvas: &Canvas,
    app: &mut AppAccess,
    legend: Option<fates::Legend>,
) {
    let frame = canvas.colours.card_frame();
    let card = |ui: &mut Ui, contents: &mut dyn FnMut(&mut Ui)| {
        frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            contents(ui)
        });
    };
    // A long text scrolls, so that the buttons under it stay in sight.
    let form_factor = FormFactor::of(context);
    let text_height =
        (column.height() - if form_factor.is_compact() { 226.0 } else { 200.0 }).max(40.0);
    let pivot =
        if form_factor == FormFactor::Portrait { Align2::LEFT_BOTTOM } else { Align2::LEFT_TOP };
    widgets::floating(context, CARDS_ID, pivot, pivot.pos_in_rect(&column), Frame::NONE, |ui| {
        ui.set_max_size(column.size());
        widgets::scroll_area_up_to(column.height()).show(ui, |ui| {
            if let Some(tour) = app.try_get::<ActiveTour>() {
                card(ui, &mut |ui| tour_card::show(ui, tour, app, text_height));
            } else if let Some(attempt) = app.try_get::<PuzzleAttempt>() {
                card(ui, &mut |ui| puzzle_card::show(ui, attempt, app, text_height));
            } else if let Some(draft) = app
                .boards()
                .shown()
                .details
                .shown_draft()
                .filter(|_| app.try_get::<Aim>().is_none())
            {
                card(ui, &mut |ui| draft_card::show(ui, draft, app));
            } else if let Some(reveal) = app.past_with_card() {
                card(ui, &mut |ui| past_card::show(ui, reveal, app));
            }
            if let Some(aim) = app.try_get::<Aim>() {
                let height = column.height() - frame.total_margin().sum().y - 2.0;
                card(ui, &mut |ui| aim_card::show(ui, aim, app, height));
            }
            if let Some(legend) = &legend {
                card(ui, &mut |ui| legend.show(ui, app));
            }
        });
    });
}
