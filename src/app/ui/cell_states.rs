//! The states that the pencil can draw, under a rule that has more than two.

use bevy_egui::egui::{DragValue, Pos2, Rect, Ui, Vec2};

use super::{app_access::AppAccess, controls::DRAW, style::to_egui_colour, widgets};
use crate::{
    app::{edit::Editor, request::Request, view::VisibleCells},
    life::{CellState, RuleFamily},
    picture::{Palette, Texel},
};

/// With more states, the rest are chosen by number.
const MOST_SWATCHES: u32 = 8;

/// What a state is called.
pub fn state_name(state: u8, family: RuleFamily) -> &'static str {
    match state {
        0 => "Empty",
        1 => "Alive",
        _ if family.is_generations() => "Dying",
        2 => "Has been alive",
        3 => "Marked and alive",
        4 => "Marked and dead",
        5 => "Alive from the start",
        _ => "Barrier",
    }
}

/// As the board shows it.
pub fn paint_cell(ui: &Ui, middle: Pos2, texel: Texel, palette: &Palette) {
    let cell = Rect::from_center_size(middle, Vec2::splat(18.0));
    let size = palette.sprite_size(texel);
    if palette.has_cell_backgrounds() {
        ui.painter().rect_filled(cell, 2, to_egui_colour(palette.background_colour(texel)));
    }
    ui.painter().rect_filled(
        cell.scale_from_center(size),
        4.0 * size,
        to_egui_colour(palette.colour(texel)),
    );
}

pub fn paint_swatch(ui: &Ui, button: Rect, ink: CellState, palette: &Palette) {
    let mark = if ink == CellState::ALIVE { 0 } else { ink.number() };
    let plate = Rect::from_center_size(button.center(), Vec2::splat(22.0));
    ui.painter().rect_filled(plate, 4, to_egui_colour(palette.theme.background));
    paint_cell(
        ui,
        button.center(),
        Texel { density: ink.has_plane(0).into(), age: 4, extra_state: mark },
        palette,
    );
}

pub fn show_picker(ui: &mut Ui, app: &mut AppAccess) {
    let family = app.grid().ruleset().rule.family;
    let current = app.get::<Editor>().brush.state_under(family).number();
    let mut chosen = None;
    let last = (family.state_count() - 1) as u8;
    for state in 1..=last.min(MOST_SWATCHES as u8) {
        let button = widgets::icon_button(ui, "", state == current);
        let ink = family.cell_state(state.into()).unwrap_or(CellState::ALIVE);
        paint_swatch(ui, button.rect, ink, &app.get::<VisibleCells>().palette);
        if widgets::with_name(button, &format!("{} (state {state})", state_name(state, family)), "")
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
    widgets::fixed_width(ui, 140.0, |ui| ui.weak(format!("  {}", state_name(current, family))));
    if let Some(ink) = chosen.and_then(|state| family.cell_state(state.into())) {
        app.change(move |editor: &mut Editor| editor.brush.state = ink);
        (DRAW.perform)(app);
    }
}
