//! The states that the pencil can draw, under a rule that has more than two.

use bevy_egui::egui::{DragValue, Pos2, Rect, Ui, Vec2};

use super::{controls::DRAW, screen::Screen, style::to_egui, widgets};
use crate::{
    app::{edit::Editor, request::Request, view::Look},
    life::{Afterlife, Ink},
    picture::{Palette, Texel},
};

/// With more states, the rest are chosen by number.
const MOST_SWATCHES: u32 = 8;

/// What a state is called.
pub fn name_of(state: u8, afterlife: Afterlife) -> &'static str {
    match state {
        0 => "Empty",
        1 => "Alive",
        _ if afterlife.decays() => "Dying",
        2 => "Has been alive",
        3 => "Marked and alive",
        4 => "Marked and dead",
        5 => "Alive from the start",
        _ => "Barrier",
    }
}

/// As the board shows it.
pub fn paint_cell(ui: &Ui, middle: Pos2, texel: Texel, palette: &Palette) {
    let (cell, size) = (Rect::from_center_size(middle, Vec2::splat(18.0)), palette.size(texel));
    if palette.has_ground() {
        ui.painter().rect_filled(cell, 2, to_egui(palette.ground(texel)));
    }
    ui.painter().rect_filled(
        cell.scale_from_center(size),
        4.0 * size,
        to_egui(palette.colour(texel)),
    );
}

pub fn swatch(ui: &Ui, button: Rect, ink: Ink, palette: &Palette) {
    let mark = if ink == Ink::ALIVE { 0 } else { ink.state() };
    let plate = Rect::from_center_size(button.center(), Vec2::splat(22.0));
    ui.painter().rect_filled(plate, 4, to_egui(palette.theme.background));
    paint_cell(ui, button.center(), Texel { level: ink.has(0).into(), age: 4, mark }, palette);
}

pub fn choose(ui: &mut Ui, screen: &mut Screen) {
    let afterlife = screen.grid().ruleset().rule.afterlife;
    let current = screen.get::<Editor>().brush.ink_under(afterlife).state();
    let (mut chosen, last) = (None, (afterlife.states() - 1) as u8);
    for state in 1..=last.min(MOST_SWATCHES as u8) {
        let button = widgets::icon(ui, "", state == current);
        let ink = afterlife.ink(state.into()).unwrap_or(Ink::ALIVE);
        swatch(ui, button.rect, ink, &screen.get::<Look>().palette);
        if widgets::named(button, &format!("{} (state {state})", name_of(state, afterlife)), "")
            .clicked()
        {
            chosen = Some(state);
        }
    }
    if u32::from(last) > MOST_SWATCHES {
        let mut state = current;
        if ui.add(DragValue::new(&mut state).range(1..=last).prefix("state ")).changed() {
            chosen = Some(state);
        }
    }
    widgets::fixed_width(ui, 140.0, |ui| ui.weak(format!("  {}", name_of(current, afterlife))));
    if let Some(ink) = chosen.and_then(|state| afterlife.ink(state.into())) {
        screen.change(move |editor: &mut Editor| editor.brush.ink = ink);
        (DRAW.perform)(screen);
    }
}
