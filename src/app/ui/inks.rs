//! The states that the pencil can draw, under a rule that has more than two.

use bevy_egui::egui::{DragValue, Rect, Ui, Vec2};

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

/// Paints a cell as the board shows it.
pub fn swatch(ui: &Ui, button: Rect, ink: Ink, palette: &Palette) {
    let cell = Rect::from_center_size(button.center(), Vec2::splat(18.0));
    let mark = if ink == Ink::ALIVE { 0 } else { ink.state() };
    let texel = Texel { level: ink.has(0).into(), age: 4, mark };
    let ground = if palette.has_ground() { palette.ground(texel) } else { palette.background };
    ui.painter().rect_filled(cell.expand(2.0), 4, to_egui(palette.background));
    ui.painter().rect_filled(cell, 2, to_egui(ground));
    let sprite = cell.scale_from_center(0.9 * palette.size(texel));
    ui.painter().rect_filled(sprite, 4, to_egui(palette.colour(texel)));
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
