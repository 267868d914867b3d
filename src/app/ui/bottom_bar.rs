//! The bar along the bottom: the timeline, play and step, the speed slider and the counters.

use bevy_egui::egui::{
    self, Align, Align2, FontId, Layout, Margin, Rect, RichText, Sense, Ui, pos2, vec2,
};

use super::{
    app_access::AppAccess,
    controls,
    form_factor::{FormFactor, icon_button_side},
    icons,
    sliders::{self, SliderSpec},
    timeline_graph, widgets,
};
use crate::{
    app::{
        request::Request,
        simulation::{Playback, Speed},
    },
    life::engine::why_hashlife_cannot_run,
    text::{counted, roughly, with_commas},
};

pub const SPEED_SLIDER: &str = "Speed slider";
const HEIGHT: f32 = 88.0;
const COUNTER_WIDTH: f32 = 88.0;
const RATE_WIDTH: f32 = 112.0;
const ENGINE_WIDTH: f32 = 62.0;

pub fn show(ui: &mut Ui, app: &mut AppAccess) {
    match FormFactor::of(ui).is_compact() {
        true => show_compact(ui, app),
        false => show_full(ui, app),
    }
}

/// Shows the bar in one row if the window is wide. Otherwise the timeline and the counters get a
/// row above, if there is room for one.
fn show_compact(ui: &mut Ui, app: &mut AppAccess) {
    const TIME_ROW: f32 = 38.0;
    const PLAY_ROW: f32 = 44.0;
    let room = ui.content_rect().size();
    let side = icon_button_side(ui);
    let has_two_rows = (280.0..660.0).contains(&room.x) && room.y >= 340.0;
    let is_wide = !has_two_rows && room.x >= 440.0;
    let counters_width = if has_two_rows || room.x >= 660.0 { 2.0 * COUNTER_WIDTH } else { 0.0 };
    let frame = egui::Frame::new().fill(app.colours().panel).inner_margin(6);
    let height = PLAY_ROW + 12.0 + if has_two_rows { TIME_ROW + 4.0 } else { 0.0 };
    let row = |ui: &mut Ui, size, contents: &mut dyn FnMut(&mut Ui)| {
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), contents);
    };
    let timeline_and_counters = |ui: &mut Ui, app: &mut AppAccess| {
        let size = vec2(ui.available_width() - counters_width - 4.0, TIME_ROW);
        row(ui, size, &mut |ui| timeline_graph::show(ui, app));
        if counters_width > 0.0 {
            widgets::right_aligned(ui, |ui| counters(ui, app));
        }
    };
    egui::Panel::bottom("bar").exact_size(height).resizable(false).frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(0.0, 4.0);
        let width = ui.available_width();
        if has_two_rows {
            row(ui, vec2(width, TIME_ROW), &mut |ui| timeline_and_counters(ui, app));
        }
        row(ui, vec2(width, PLAY_ROW), &mut |ui| {
            let leading_buttons =
                if width < 300.0 { &[][..] } else { &[controls::RESET, controls::STEP_BACK] };
            playback_buttons(ui, app, leading_buttons, vec2(side + 8.0, PLAY_ROW));
            ui.add_space(8.0);
            let spare = ui.available_width() - 8.0;
            captioned_speed_slider(
                ui,
                app,
                if is_wide { 0.55 * (spare - counters_width) } else { spare },
            );
            if is_wide {
                ui.add_space(14.0);
                timeline_and_counters(ui, app);
            }
        });
    });
}

/// Shows the speed slider with the speed written under it.
fn captioned_speed_slider(ui: &mut Ui, app: &mut AppAccess, width: f32) {
    let playback = app.get::<Playback>();
    let room = ui.available_rect_before_wrap();
    let speed = playback.speed();
    let width = width.max(20.0);
    let caption = match notable_measured_speed(playback) {
        Some(rate) => format!("{speed}, reaching {rate}"),
        None => format!("Speed: {speed} a second"),
    };
    app.shared.report_control_rect(SPEED_SLIDER, room.with_max_x(room.left() + width));
    let slider_rect = Rect::from_min_size(room.left_top(), vec2(width, 30.0));
    let layout = Layout::left_to_right(Align::Center);
    ui.scope_builder(egui::UiBuilder::new().max_rect(slider_rect).layout(layout), |ui| {
        speed_slider(ui, app, width)
    });
    let font = FontId::proportional(11.5);
    let colour = ui.visuals().weak_text_color();
    ui.painter().text(room.left_bottom(), Align2::LEFT_BOTTOM, caption, font, colour);
}

fn show_full(ui: &mut Ui, app: &mut AppAccess) {
    let frame = egui::Frame::new().fill(app.colours().panel).inner_margin(Margin::symmetric(14, 6));
    egui::Panel::bottom("bar").exact_size(HEIGHT).resizable(false).frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 5.0);
        timeline_graph::show(ui, app);
        let size = vec2(ui.available_width(), 38.0);
        let layout = Layout::left_to_right(Align::Center);
        ui.allocate_ui_with_layout(size, layout, |ui| {
            let leading_buttons = [controls::RESET, controls::BACKWARDS, controls::STEP_BACK];
            playback_buttons(ui, app, &leading_buttons, vec2(52.0, 36.0));
            ui.add_space(16.0);
            speed_controls(ui, app);
            widgets::right_aligned(ui, |ui| counters(ui, app));
        });
    });
}

/// Shows `leading_buttons`, then the play button and the step button.
fn playback_buttons(
    ui: &mut Ui,
    app: &mut AppAccess,
    leading_buttons: &[controls::Control],
    play_size: egui::Vec2,
) {
    app.icon_buttons(ui, leading_buttons);
    let icon = if app.get::<Playback>().is_playing() { icons::PAUSE } else { icons::PLAY };
    let button = widgets::primary_button(app, RichText::new(icon).size(20.0)).corner_radius(18);
    app.bind_control(ui.add_sized(play_size, button), controls::PLAY, controls::PLAY.name);
    app.icon_buttons(ui, &[controls::STEP]);
}

/// Shows the engine's name, the speed slider and the speed.
fn speed_controls(ui: &mut Ui, app: &mut AppAccess) {
    let playback = app.get::<Playback>();
    let speed = playback.speed();
    let (engine, explanation) = match app.grid().present().is_tree() {
        true => ("HashLife", "HashLife is a shortcut: it remembers what repeats, and skips ahead"),
        false => (
            if speed.is_warp() { "one by one" } else { "" },
            match why_hashlife_cannot_run(app.grid().ruleset()) {
                None => {
                    "Every generation is worked out in turn. At high speeds a shortcut takes over if it can"
                }
                Some(_) => {
                    "Every generation is worked out in turn. The HashLife shortcut needs an endless board, a range of 1, and a background that does not flash"
                }
            },
        ),
    };
    captioned_value(ui, ENGINE_WIDTH, Align::Min, ["Speed", engine], Sense::hover())
        .on_hover_text(explanation);
    ui.add_space(4.0);
    let width = (ui.available_width() - RATE_WIDTH - 2.0 * COUNTER_WIDTH - 16.0).clamp(60.0, 320.0);
    speed_slider(ui, app, width);
    ui.add_space(6.0);
    let measured = playback.measured_speed().map(|rate| Speed::rounded(rate, 3));
    let remark = match notable_measured_speed(playback) {
        _ if !playback.is_playing() => "paused".into(),
        Some(rate) => format!("reaching {rate}"),
        None => "generations a second".into(),
    };
    let tooltip = measured.map(|rate| format!(", and {rate} are being made")).unwrap_or_default();
    captioned_value(ui, RATE_WIDTH, Align::Min, [&speed.to_string(), &remark], Sense::hover())
        .on_hover_text(format!("{speed} generations a second are asked for{tooltip}"));
}

fn speed_slider(ui: &mut Ui, app: &mut AppAccess, width: f32) {
    let speed = app.get::<Playback>().speed();
    let step = |speed: Speed, steps: i32| if steps > 0 { speed.faster() } else { speed.slower() };
    let spec = SliderSpec {
        name: SPEED_SLIDER,
        tooltip: "Generations a second. The warp end is too fast to show them all",
        keys: "+ and -",
        range: 0.0..=1.0,
        stepped: &|steps| {
            (0..steps.abs()).fold(speed, |speed, _| step(speed, steps)).slider_position()
        },
    };
    paint_warp_band(ui, app, width);
    let slider_rect =
        Rect::from_min_size(ui.cursor().left_center() - vec2(0.0, 17.0), vec2(width, 36.0));
    app.shared.report_control_rect(SPEED_SLIDER, slider_rect);
    let moved = sliders::bare_slider(ui, &spec, speed.slider_position(), width);
    if let Some(speed) = moved.map(Speed::at_slider_position) {
        app.change(move |playback: &mut Playback| playback.set_speed(speed));
    }
}

/// Returns the measured speed at warp, or when it falls well short of the chosen speed.
fn notable_measured_speed(playback: &Playback) -> Option<Speed> {
    let speed = playback.speed();
    let is_notable = |rate: &Speed| speed.is_warp() || rate.per_second() < 0.9 * speed.per_second();
    playback.measured_speed().map(|rate| Speed::rounded(rate, 3)).filter(is_notable)
}

/// Paints a band behind the warp end of the slider. Call it just before adding the slider.
fn paint_warp_band(ui: &Ui, app: &AppAccess, width: f32) {
    // The handle's middle stays this far from the slider's ends.
    const INSET: f32 = 8.0;
    let room = ui.available_rect_before_wrap();
    let accent = app.colours().accent;
    let left = room.left() + INSET + Speed::WARP_POSITION as f32 * (width - 2.0 * INSET);
    let right = room.left() + width + 4.0;
    let middle = room.center().y;
    let band = Rect::from_x_y_ranges(left..=right, middle - 7.0..=middle + 7.0);
    ui.painter().rect_filled(band, 7, accent.gamma_multiply(0.25));
    if FormFactor::of(ui).is_compact() {
        return;
    }
    let anchor = Align2::CENTER_BOTTOM;
    let font = FontId::proportional(11.5);
    ui.painter().text(pos2(band.center().x, room.bottom() + 1.0), anchor, "warp", font, accent);
}

/// Shows the population and the generation.
fn counters(ui: &mut Ui, app: &mut AppAccess) {
    let grid = app.grid();
    let generation =
        if grid.is_seeking_unseen() { grid.target_generation() } else { grid.generation() };
    // The generation has the first claim on any spare room.
    let spare = ui.available_width() - 2.0 * COUNTER_WIDTH - 8.0;
    let (generation_text, generation_width) = counter_text_and_width(generation.into(), spare);
    let (text, width) =
        counter_text_and_width(grid.population(), spare + COUNTER_WIDTH - generation_width);
    let (caption, noun) = match grid.ruleset().rule {
        rule if rule.has_dying_states() => ("live or dying", "live or dying cell"),
        rule if rule.counts_extra_states() => ("cells", "cell"),
        _ => ("live cells", "live cell"),
    };
    captioned_value(ui, width, Align::Max, [&text, caption], Sense::hover())
        .on_hover_text(counted(grid.population(), noun));
    let caption = match app.get::<Playback>().step_size().generations() {
        1 => "generation".into(),
        size => format!("gen. · step {}", with_commas(size)),
    };
    let counter = captioned_value(
        ui,
        generation_width,
        Align::Max,
        [&generation_text, &caption],
        Sense::click(),
    );
    let counter = counter.on_hover_cursor(egui::CursorIcon::PointingHand);
    app.bind_control(counter, controls::GO_TO, controls::GO_TO.name);
}

/// Returns a counter's text, with every digit if there is room, and the width that it needs. Widths
/// grow in a few large steps, so that the counters seldom move.
fn counter_text_and_width(number: u128, spare: f32) -> (String, f32) {
    let width = match number {
        ..100_000_000 => COUNTER_WIDTH,
        100_000_000..1_000_000_000_000_000 => 170.0,
        1_000_000_000_000_000..10_000_000_000_000_000_000 => 215.0,
        _ => f32::INFINITY,
    };
    if width <= COUNTER_WIDTH + spare.max(0.0) {
        (with_commas(number), width)
    } else {
        (roughly(number), COUNTER_WIDTH)
    }
}

/// Shows a value above its caption, in a box whose size depends on neither.
fn captioned_value(
    ui: &mut Ui,
    width: f32,
    align: Align,
    text: [&str; 2],
    sense: Sense,
) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 36.0), sense);
    let is_highlighted = sense.senses_click() && response.hovered();
    let colour = if is_highlighted {
        ui.visuals().selection.stroke.color
    } else {
        ui.visuals().text_color()
    };
    let line = |edge, text, size, colour| {
        let anchor = Align2([align, edge]);
        let at = anchor.pos_in_rect(&rect.shrink2(vec2(0.0, 1.0)));
        ui.painter().text(at, anchor, text, FontId::proportional(size), colour);
    };
    line(if text[1].is_empty() { Align::Center } else { Align::Min }, text[0], 16.0, colour);
    line(Align::Max, text[1], 11.5, ui.visuals().weak_text_color());
    response
}
