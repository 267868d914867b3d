//! Names and swatches for cell states, and the picker for the state that the brush draws.

use bevy_egui::egui::{DragValue, Label, Pos2, Rect, ScrollArea, Shape, Stroke, Ui, Vec2};

use super::{app_access::AppAccess, controls::DRAW, style::to_egui_colour, widgets};
use crate::{
    app::{edit::Editor, request::Request, view::VisibleCells},
    life::{CellState, Rule},
    picture::{Palette, Texel},
};

const SWATCHES_IN_A_ROW: usize = 6;
/// With more states than this, one can also be chosen by its number.
const MAX_STATES_WITHOUT_FIELD: u8 = 8;

/// Returns a state's name with its number.
pub fn label(rule: Rule, state: u8) -> String {
    match rule.state_name(state) {
        name if name == format!("State {state}") => name,
        name => format!("{name} (state {state})"),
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
    // An ant's states share one colour.
    let colours = palette.rule().ant_turns().map(str::len);
    if let Some(ant) = colours.and_then(|colours| usize::from(state.number()).checked_sub(colours))
    {
        let heading = [-Vec2::Y, Vec2::X, Vec2::Y, -Vec2::X][ant % 4];
        let corners = [heading, heading.rot90() - heading, -heading.rot90() - heading]
            .map(|corner| button.center() + 5.0 * corner);
        let ground = to_egui_colour(palette.colour_of_state((ant / 4) as u8));
        ui.painter().add(Shape::convex_polygon(corners.into(), ground, Stroke::NONE));
    }
}

pub fn show_picker(ui: &mut Ui, app: &mut AppAccess) {
    let rule = app.grid().ruleset().rule;
    let current = app.get::<Editor>().brush.state_under(rule).number();
    let last = (rule.state_count() - 1) as u8;
    let mut chosen = None;
    ScrollArea::vertical().max_height(180.0).show(ui, |ui| {
        for numbers in Vec::from_iter(1..=last).chunks(SWATCHES_IN_A_ROW) {
            widgets::icon_row(ui, |ui| {
                for &number in numbers {
                    let button = widgets::icon_button(ui, "", number == current);
                    let state = rule.cell_state(number.into()).unwrap_or(CellState::ALIVE);
                    paint_swatch(ui, button.rect, state, &app.get::<VisibleCells>().palette);
                    if widgets::with_name(button, &label(rule, number), "").clicked() {
                        chosen = Some(number);
                    }
                }
            });
        }
    });
    widgets::icon_row(ui, |ui| {
        let mut number = current;
        if last > MAX_STATES_WITHOUT_FIELD
            && ui.add(DragValue::new(&mut number).range(1..=last).prefix("state ")).changed()
        {
            chosen = Some(number);
        }
        widgets::fixed_width(ui, 170.0, |ui| {
            ui.add(Label::new(format!(" {}", rule.state_name(current))).truncate())
        });
    });
    if let Some(state) = chosen.and_then(|number| rule.cell_state(number.into())) {
        app.change(move |editor: &mut Editor| editor.brush.state = Some((rule, state)));
        (DRAW.perform)(app);
    }
}
