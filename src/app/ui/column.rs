//! The column of cards at the right of the board: a lesson's, and explain mode's legend.

use bevy_egui::egui::{Align2, Context, Frame, Rect, ScrollArea, Ui};

use super::{canvas::Canvas, fates, puzzle_card, screen::Screen, tour_card, widgets};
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
    let text_height = (column.height() - 200.0).max(60.0);
    widgets::floating(context, "cards", Align2::LEFT_TOP, column.min, Frame::NONE, |ui| {
        ui.set_max_size(column.size());
        ScrollArea::vertical().max_height(column.height()).show(ui, |ui| {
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
