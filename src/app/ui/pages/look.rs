//! Themes, zoom, trails and motion.

use bevy_egui::egui::{Align2, Rect, RichText, Ui, Vec2, vec2};

use super::tiles::{paint_line, tile};
use crate::{
    app::{
        request::Request,
        ui::{controls, screen::Screen, style::to_egui, widgets},
        view::View,
    },
    picture::{Palette, Theme, Viewport},
    text::grouped,
};

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    widgets::section(ui, "Theme");
    let width = (ui.available_width() - 8.0) / 3.0;
    for themes in Theme::all().chunks(3) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            themes.iter().for_each(|theme| swatch(ui, screen, theme, width));
        });
    }

    widgets::section(ui, "View");
    let zoom = screen.get::<View>().zoom();
    let shown = match (1.0 / zoom).round() as u64 {
        _ if zoom >= 1.0 => format!("{zoom:.0} px"),
        cells @ ..10_000 => format!("1:{}", grouped(cells)),
        cells => format!("1:{cells:.0e}"),
    };
    let (tip, range) = ("The size of a cell   ] and [", -6.0..=Viewport::CLOSEST.log2());
    if let Some(power) = widgets::slider_row(ui, "Zoom", tip, zoom.log2(), range, &shown) {
        screen.change(move |view: &mut View| view.zoom_by(power.exp2() / view.zoom(), None));
    }
    let trail = screen.settings.trail();
    let shown = if trail == 0 { "off".into() } else { format!("{trail} gen") };
    let (tip, longest) =
        ("Generations over which a dead cell fades", Palette::LONGEST_TRAIL.into());
    if let Some(trail) = widgets::slider_row(ui, "Trail", tip, trail.into(), 0.0..=longest, &shown)
    {
        screen.settings.trail = trail.round() as u8;
    }
    ui.checkbox(&mut screen.settings.grid_lines, "Grid lines")
        .on_hover_text("They show when zoomed in");
    ui.checkbox(&mut screen.settings.reduced_motion, "Reduced motion").on_hover_text(
        "No gliding or growing, and a running board is redrawn only four times a second",
    );
    ui.horizontal(|ui| {
        screen.text_button(ui, controls::FULL_SCREEN, "Full screen");
        screen.text_button(ui, controls::HIDE, "Hide controls");
    });
}

fn swatch(ui: &mut Ui, screen: &mut Screen, theme: &Theme, width: f32) {
    let response = tile(ui, vec2(width, 64.0), &theme.name, screen.settings.theme() == theme);
    let picture =
        Rect::from_min_size(response.rect.min + Vec2::splat(4.0), vec2(width - 8.0, 38.0));
    ui.painter().rect_filled(picture, 6, to_egui(theme.background));
    for age in (0..5u8).map(f32::from) {
        let middle = picture.center() + vec2((age - 2.0) * 15.0, 0.0);
        let cell = Rect::from_center_size(middle, Vec2::splat(12.0));
        ui.painter().rect_filled(cell, 3, to_egui(theme.alive_at(age / 4.0)));
    }
    let below = response.rect.center_bottom() - vec2(0.0, 4.0);
    paint_line(ui, below, Align2::CENTER_BOTTOM, width, RichText::new(&theme.name).size(11.5));
    if response.clicked() {
        screen.settings.theme.clone_from(&theme.name);
    }
}
