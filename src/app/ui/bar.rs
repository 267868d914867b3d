//! The bar along the bottom: the timeline, play and step, the speed slider and the counters.

use bevy_egui::egui::{
    self, Align, Align2, FontId, Layout, Margin, RichText, Sense, Ui, pos2, vec2,
};
use egui_phosphor::regular as icons;

use super::{Screen, commands::Command, timeline, widgets};
use crate::{
    app::playback::{PlayAction, Playback, Speed},
    text::grouped,
};

const HEIGHT: f32 = 88.0;
const COUNTER_WIDTH: f32 = 104.0;
const RATE_WIDTH: f32 = 112.0;

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    let frame = egui::Frame::new().fill(screen.colours().panel).inner_margin(Margin {
        left: 14,
        right: 14,
        top: 6,
        bottom: 6,
    });
    egui::Panel::bottom("bar").exact_size(HEIGHT).resizable(false).frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 5.0);
        timeline::show(ui, screen);
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), 38.0),
            Layout::left_to_right(Align::Center),
            |ui| {
                transport(ui, screen);
                ui.add_space(16.0);
                speed(ui, screen);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| counters(ui, screen));
            },
        );
    });
}

fn transport(ui: &mut Ui, screen: &mut Screen) {
    for command in [Command::Reset, Command::PlayBackwards, Command::StepBack] {
        screen.icon_button(ui, command);
    }
    let glyph = if screen.get::<Playback>().is_playing() { icons::PAUSE } else { icons::PLAY };
    let button = ui.add_sized(
        [52.0, 36.0],
        widgets::primary(screen, RichText::new(glyph).size(20.0)).corner_radius(18),
    );
    if widgets::named(button, Command::Play.face().1, &Command::Play.keys()).clicked() {
        Command::Play.perform(screen);
    }
    screen.icon_button(ui, Command::Step);
}

fn speed(ui: &mut Ui, screen: &mut Screen) {
    let (speed, playback) = (screen.settings.speed, screen.get::<Playback>());
    ui.weak("Speed");
    ui.add_space(4.0);
    let width = (ui.available_width() - RATE_WIDTH - 2.0 * COUNTER_WIDTH - 24.0).clamp(60.0, 260.0);
    if let Some(position) = widgets::rail(
        ui,
        "Speed slider",
        "Generations a second   + and -",
        speed.slider_position(),
        0.0..=1.0,
        width,
    ) {
        screen.send(PlayAction::SetSpeed(Speed::at_slider_position(position)));
    }
    ui.add_space(6.0);
    let wanted = if speed == Speed::MAX { speed.to_string() } else { format!("{speed} gen/s") };
    let achieved = match playback.achieved() {
        _ if !playback.is_playing() => "paused".into(),
        Some(rate) => format!("actual {}", Speed::from(to_three_digits(rate))),
        None => "actual …".into(),
    };
    readout(ui, screen, RATE_WIDTH, Align::Min, &wanted, &achieved, Sense::hover())
        .on_hover_text("The speed asked for, and the speed really achieved");
}

fn to_three_digits(rate: f64) -> f64 {
    let unit = 10f64.powf(rate.max(1.0).log10().floor() - 2.0);
    (rate / unit).round() * unit
}

fn counters(ui: &mut Ui, screen: &mut Screen) {
    let grid = screen.grid();
    readout(
        ui,
        screen,
        COUNTER_WIDTH,
        Align::Max,
        &grouped(grid.population()),
        "live cells",
        Sense::hover(),
    );
    let generation = grouped(grid.generation());
    // Only a jump makes a number this long, so the width does not change during play.
    let width = if generation.len() > 13 { 200.0 } else { COUNTER_WIDTH };
    let counter = readout(ui, screen, width, Align::Max, &generation, "generation", Sense::click());
    if widgets::named(
        counter.on_hover_cursor(egui::CursorIcon::PointingHand),
        Command::GoTo.face().1,
        &Command::GoTo.keys(),
    )
    .clicked()
    {
        Command::GoTo.perform(screen);
    }
}

/// A value over its caption, in a box whose size does not depend on either.
fn readout(
    ui: &mut Ui,
    screen: &Screen,
    width: f32,
    align: Align,
    value: &str,
    caption: &str,
    sense: Sense,
) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 36.0), sense);
    let colours = screen.colours();
    let x = if align == Align::Min { rect.left() } else { rect.right() };
    let ink =
        if sense.senses_click() && response.hovered() { colours.accent } else { colours.text };
    ui.painter().text(
        pos2(x, rect.top() + 1.0),
        Align2([align, Align::Min]),
        value,
        FontId::proportional(16.0),
        ink,
    );
    ui.painter().text(
        pos2(x, rect.bottom() - 1.0),
        Align2([align, Align::Max]),
        caption,
        FontId::proportional(11.5),
        colours.weak,
    );
    response
}
