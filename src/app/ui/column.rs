//! The column of cards beside or below the board: a lesson's, and explain mode's legend.

use bevy_egui::egui::{Align2, Context, Frame, Rect, Ui};

use super::{canvas::Canvas, fates, form::Form, puzzle_card, screen::Screen, tour_card, widgets};
use crate::app::game::{Attempt, Touring};

pub fn show(
    context: &Context,
    column: Rect,
    canvas: &Canvas,
    screen: &mut Screen,
    legend: Option<fates::Legend>,
) {
    let frame = canvas.colours.card();
    let card = |ui: &mut Ui, contents: &mut dyn FnMut(&mut Ui)| {
        frame.show(ui, |ui| {
            ui.set_width(column.width() - frame.total_margin().sum().x);
            contents(ui)
        });
    };
    // A long text scrolls, so that the buttons under it stay in sight.
    let form = Form::of(context);
    let text_height = (column.height() - if form.is_compact() { 226.0 } else { 200.0 }).max(40.0);
    let pivot = if form == Form::Upright { Align2::LEFT_BOTTOM } else { Align2::LEFT_TOP };
    widgets::floating(context, "cards", pivot, pivot.pos_in_rect(&column), Frame::NONE, |ui| {
        ui.set_max_size(column.size());
        widgets::scrolling_beyond(column.height()).show(ui, |ui| {
            if let Some(touring) = screen.find::<Touring>() {
                card(ui, &mut |ui| tour_card::show(ui, touring, screen, text_height));
            } else if let Some(attempt) = screen.find::<Attempt>() {
                card(ui, &mut |ui| puzzle_card::show(ui, attempt, screen, text_height));
            }
            if let Some(legend) = &legend {
                card(ui, &mut |ui| legend.show(ui, screen));
            }
        });
    });
}
