//! The bar along the bottom: the timeline, play and step, the speed slider and the counters.

use bevy_egui::egui::{self, Align, Align2, FontId, Layout, Margin, RichText, Sense, Ui, vec2};
use egui_phosphor::regular as icons;

use super::{controls, screen::Screen, timeline, widgets};
use crate::{
    app::{
        request::Request,
        simulation::{Playback, Speed},
    },
    text::grouped,
};

const HEIGHT: f32 = 88.0;
const COUNTER_WIDTH: f32 = 104.0;
const RATE_WIDTH: f32 = 112.0;

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    let frame =
        egui::Frame::new().fill(screen.colours().panel).inner_margin(Margin::symmetric(14, 6));
    egui::Panel::bottom("bar").exact_size(HEIGHT).resizable(false).frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 5.0);
        timeline::show(ui, screen);
        let (size, layout) =
            (vec2(ui.available_width(), 38.0), Layout::left_to_right(Align::Center));
        ui.allocate_ui_with_layout(size, layout, |ui| {
            transport(ui, screen);
            ui.add_space(16.0);
            speed(ui, screen);
            widgets::at_right(ui, |ui| counters(ui, screen));
        });
    });
}

fn transport(ui: &mut Ui, screen: &mut Screen) {
    screen.icon_buttons(ui, &[controls::RESET, controls::BACKWARDS, controls::STEP_BACK]);
    let glyph = if screen.get::<Playback>().is_playing() { icons::PAUSE } else { icons::PLAY };
    let button = widgets::primary(screen, RichText::new(glyph).size(20.0)).corner_radius(18);
    screen.operate(ui.add_sized([52.0, 36.0], button), controls::PLAY, controls::PLAY.name);
    screen.icon_buttons(ui, &[controls::STEP]);
}

fn speed(ui: &mut Ui, screen: &mut Screen) {
    let playback = screen.get::<Playback>();
    let (speed, tip) = (playback.speed(), "Generations a second   + and -");
    ui.weak("Speed");
    ui.add_space(4.0);
    let width = (ui.available_width() - RATE_WIDTH - 2.0 * COUNTER_WIDTH - 24.0).clamp(60.0, 260.0);
    let moved = widgets::rail(ui, "Speed slider", tip, speed.slider_position(), 0.0..=1.0, width);
    if let Some(speed) = moved.map(Speed::at_slider_position) {
        screen.change(move |playback: &mut Playback| playback.set_speed(speed));
    }
    ui.add_space(6.0);
    let wanted = if speed == Speed::MAX { speed.to_string() } else { format!("{speed} gen/s") };
    let achieved = match playback.achieved() {
        _ if !playback.is_playing() => "paused".into(),
        Some(rate) => format!("actual {}", Speed::from(to_three_digits(rate))),
        None => "actual …".into(),
    };
    readout(ui, RATE_WIDTH, Align::Min, [&wanted, &achieved], Sense::hover())
        .on_hover_text("The speed asked for, and the speed really achieved");
}

fn to_three_digits(rate: f64) -> f64 {
    let unit = 10f64.powf(rate.max(1.0).log10().floor() - 2.0);
    (rate / unit).round() * unit
}

fn counters(ui: &mut Ui, screen: &mut Screen) {
    let (population, generation) =
        (grouped(screen.grid().population()), grouped(screen.grid().generation()));
    readout(ui, COUNTER_WIDTH, Align::Max, [&population, "live cells"], Sense::hover());
    // Only a jump makes a number this long, so the width does not change during play.
    let width = if generation.len() > 13 { 200.0 } else { COUNTER_WIDTH };
    let counter = readout(ui, width, Align::Max, [&generation, "generation"], Sense::click());
    let counter = counter.on_hover_cursor(egui::CursorIcon::PointingHand);
    screen.operate(counter, controls::GO_TO, controls::GO_TO.name);
}

/// A value over its caption, in a box whose size does not depend on either.
fn readout(ui: &mut Ui, width: f32, align: Align, text: [&str; 2], sense: Sense) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 36.0), sense);
    let is_lit = sense.senses_click() && response.hovered();
    let ink = if is_lit { ui.visuals().selection.stroke.color } else { ui.visuals().text_color() };
    let line = |edge, text, size, ink| {
        let anchor = Align2([align, edge]);
        let at = anchor.pos_in_rect(&rect.shrink2(vec2(0.0, 1.0)));
        ui.painter().text(at, anchor, text, FontId::proportional(size), ink);
    };
    line(Align::Min, text[0], 16.0, ink);
    line(Align::Max, text[1], 11.5, ui.visuals().weak_text_color());
    response
}
