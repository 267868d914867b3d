//! Names and swatches for cell states, and the picker for the state that the brush draws.

use bevy_egui::egui::{DragValue, Pos2, Rect, Ui, Vec2};

use super::{app_access::AppAccess, controls::DRAW, style::to_egui_colour, widgets};
use crate::{
    app::{edit::Editor, request::Request, view::VisibleCells},
    life::{CellState, RuleFamily},
    picture::{Palette, Texel},
};

/// States beyond this many have no swatch, and are chosen by number.
const MAX_SWATCHES: u32 = 8;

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

/// Paints one cell as the board would show it.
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

pub fn paint_swatch(ui: &Ui, button: Rect, state: CellState, palette: &Palette) {
    let extra_state = if state == CellState::ALIVE { 0 } else { state.number() };
    let background = Rect::from_center_size(button.center(), Vec2::splat(22.0));
    ui.painter().rect_filled(background, 4, to_egui_colour(palette.theme.background));
    paint_cell(
        ui,
        button.center(),
        Texel { density: state.has_plane(0).into(), age: 4, extra_state },
        palette,
    );
}

pub fn show_picker(ui: &mut Ui, app: &mut AppAccess) {
    let family = app.grid().ruleset().rule.family;
    let current = app.get::<Editor>().brush.state_under(family).number();
    let mut chosen = None;
    let last = (family.state_count() - 1) as u8;
    for number in 1..=last.min(MAX_SWATCHES as u8) {
        let button = widgets::icon_button(ui, "", number == current);
        let state = family.cell_state(number.into()).unwrap_or(CellState::ALIVE);
        paint_swatch(ui, button.rect, state, &app.get::<VisibleCells>().palette);
        if widgets::with_name(
            button,
            &format!("{} (state {number})", state_name(number, family)),
            "",
        )
        .clicked()
        {
            chosen = Some(number);
        }
    }
    if u32::from(last) > MAX_SWATCHES {
        let mut number = current;
        if ui.add(DragValue::new(&mut number).range(1..=last).prefix("state ")).changed() {
            chosen = Some(number);
        }
    }
    widgets::fixed_width(ui, 140.0, |ui| ui.weak(format!("  {}", state_name(current, family))));
    if let Some(state) = chosen.and_then(|number| family.cell_state(number.into())) {
        app.change(move |editor: &mut Editor| editor.brush.state = state);
        (DRAW.perform)(app);
    }
}
