//! The Look page: themes and what their colours mean, zoom, trails, glow and motion.

use bevy_egui::egui::{Align2, Rect, RichText, Sense, Ui, Vec2, vec2};

use crate::{
    app::{
        insight::LOOKAHEAD_GENERATIONS,
        request::Request,
        ui::{
            app_access::AppAccess,
            cell_states, controls,
            list_items::{clickable_item, paint_text_line},
            sliders::{self, SliderSpec},
            status_line::zoom_text,
            style::to_egui_colour,
            widgets,
        },
        view::View,
    },
    life::Rule,
    picture::{Palette, Texel, Theme, Viewport},
    text::with_commas,
};

const MAX_STATES_IN_KEY: u8 = 9;

pub fn show(ui: &mut Ui, app: &mut AppAccess) {
    widgets::section_heading(ui, "Theme");
    let width = (ui.available_width() - 8.0) / 3.0;
    for themes in Theme::all().chunks(3) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            themes.iter().for_each(|theme| theme_button(ui, app, theme, width));
        });
    }

    colour_key(ui, app.settings.theme(), app.grid().ruleset().rule);

    widgets::section_heading(ui, "View");
    let zoom = app.get::<View>().target_zoom();
    let value_text = zoom_text(zoom);
    let spec = SliderSpec {
        name: "Zoom",
        tooltip: "The size of a cell",
        keys: "] and [",
        range: -6.0..=Viewport::MAX_ZOOM.log2(),
        stepped: &|steps| zoom.log2() + f64::from(steps) / 2.0,
    };
    if let Some(power) = sliders::slider_row(ui, &spec, zoom.log2(), &value_text) {
        app.change(move |view: &mut View| view.zoom_by(power.exp2() / view.target_zoom(), None));
    }
    let trail = app.settings.trail();
    let value_text = if trail == 0 { "off".into() } else { trail.to_string() };
    let spec = SliderSpec {
        name: "Trail",
        tooltip: "The generations for which a dot marks where a cell has died",
        keys: "",
        range: 0.0..=Palette::LONGEST_TRAIL.into(),
        stepped: &|steps| f64::from(i32::from(trail) + steps),
    };
    if let Some(trail) = sliders::slider_row(ui, &spec, trail.into(), &value_text) {
        app.settings.trail = trail.round() as u8;
    }
    let glow = app.settings.glow;
    let glows = app.settings.theme().glows;
    let value_text = if glows { format!("{glow}%") } else { "none".into() };
    let spec = SliderSpec {
        name: "Glow",
        tooltip: "Soft light around live cells. Paper and High contrast have none",
        keys: "",
        range: 0.0..=100.0,
        stepped: &|steps| f64::from(i32::from(glow) + 5 * steps),
    };
    let moved =
        ui.add_enabled_ui(glows, |ui| sliders::slider_row(ui, &spec, glow.into(), &value_text));
    app.settings.glow = moved.inner.map_or(glow, |glow| glow.round() as u8);
    ui.checkbox(&mut app.settings.grid_lines, "Grid lines")
        .on_hover_text("They show when zoomed in");
    let tooltip = "Tints every cell that has been alive in this run";
    widgets::with_tooltip(
        ui.checkbox(&mut app.settings.envelope, "Envelope"),
        tooltip,
        &controls::ENVELOPE.shortcut_text(),
    );
    let tooltip = format!(
        "Shows what a stamp or a moved selection would do, up to {} generations ahead",
        with_commas(LOOKAHEAD_GENERATIONS)
    );
    widgets::with_tooltip(
        ui.checkbox(&mut app.settings.foresight, "Foresight"),
        &tooltip,
        &controls::FORESIGHT.shortcut_text(),
    );
    ui.checkbox(&mut app.settings.reduced_motion, "Reduced motion").on_hover_text(
        "No gliding or growing, and a running board is redrawn only four times a second",
    );
    ui.horizontal(|ui| {
        app.text_button(ui, controls::FULL_SCREEN, "Full screen");
        app.text_button(ui, controls::HIDE_CONTROLS, "Hide controls");
    });
}

fn colour_key(ui: &mut Ui, theme: &'static Theme, rule: Rule) {
    widgets::section_heading(ui, "What the colours mean");
    let palette = Palette::new(theme, Palette::DEFAULT_TRAIL, 0).for_rule(rule);
    let living = |age| Texel { density: 1, age, extra_state: 0 };
    let dead = |extra_state| Texel { density: 0, age: 0, extra_state };
    let last_state = (rule.state_count() - 1) as u8;
    let worded = |entries: &[(Texel, &str)]| {
        Vec::from_iter(entries.iter().map(|&(texel, words)| (texel, words.to_owned())))
    };
    let entries = match last_state {
        _ if rule.table().is_some() => {
            let texel = |state| if state == 1 { living(0) } else { dead(state) };
            (1..=last_state.min(MAX_STATES_IN_KEY))
                .map(|state| (texel(state), rule.state_name(state).to_lowercase()))
                .collect()
        }
        1 => worded(&[
            (living(0), "just born"),
            (living(5), "a while"),
            (living(Palette::OLD_AGE), "long alive"),
            (dead(0), "just died"),
        ]),
        _ if rule.has_marks() => worded(&[
            (living(4), "alive"),
            (dead(2), "has lived"),
            (dead(4), "marked"),
            (dead(6), "barrier"),
        ]),
        2 => worded(&[(living(0), "alive"), (dead(2), "dying")]),
        _ => worded(&[
            (living(0), "alive"),
            (dead(2), "just died"),
            (dead(last_state), "nearly gone"),
        ]),
    };
    for row in entries.chunks(if rule.table().is_some() { 3 } else { 4 }) {
        let (key, _) = ui.allocate_exact_size(vec2(ui.available_width(), 52.0), Sense::hover());
        ui.painter().rect_filled(key, 6, to_egui_colour(theme.background));
        for (index, (texel, words)) in row.iter().enumerate() {
            let middle = key.lerp_inside([(index as f32 + 0.5) / row.len() as f32, 0.33]);
            cell_states::paint_cell(ui, middle, *texel, &palette);
            let words = RichText::new(words).small().weak();
            paint_text_line(
                ui,
                middle + vec2(0.0, 13.0),
                Align2::CENTER_TOP,
                key.width() / row.len() as f32,
                words,
            );
        }
    }
    if rule.table().is_some() && last_state > MAX_STATES_IN_KEY {
        widgets::note(ui, "The coloured square among the tools has all the states.");
    }
}

fn theme_button(ui: &mut Ui, app: &mut AppAccess, theme: &Theme, width: f32) {
    let response =
        clickable_item(ui, vec2(width, 64.0), &theme.name, app.settings.theme() == theme);
    let picture =
        Rect::from_min_size(response.rect.min + Vec2::splat(4.0), vec2(width - 8.0, 38.0));
    ui.painter().rect_filled(picture, 6, to_egui_colour(theme.background));
    for age in (0..5u8).map(f32::from) {
        let middle = picture.center() + vec2((age - 2.0) * 15.0, 0.0);
        let cell = Rect::from_center_size(middle, Vec2::splat(12.0));
        ui.painter().rect_filled(cell, 3, to_egui_colour(theme.alive_at(age / 4.0)));
    }
    let below = response.rect.center_bottom() - vec2(0.0, 4.0);
    paint_text_line(ui, below, Align2::CENTER_BOTTOM, width, RichText::new(&theme.name).size(11.5));
    if response.clicked() {
        app.settings.theme.clone_from(&theme.name);
    }
}
