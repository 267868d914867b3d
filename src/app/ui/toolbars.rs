//! The tools along the board's left edge, and the options of the one in hand.

use bevy_egui::egui::{
    self, Align2, Context, Id, Popup, PopupCloseBehavior, RectAlign, Response, Ui, Vec2,
};

use super::{
    app_access::AppAccess,
    cell_states,
    controls::*,
    form_factor::{FormFactor, icon_button_gap, icon_button_side},
    icons,
    overlay_layout::{GAP, OverlayLayout},
    sliders, widgets,
};
use crate::{
    app::{
        edit::{Blend, Editor, editor},
        request::Request,
        view::VisibleCells,
    },
    life::{Lattice, RuleFamily, Symmetry},
};

const BRUSH: &str = "Brush size";
const SYMMETRY: &str = "Draw with symmetry";
/// The width that a stamp's options need.
const ONE_ROW: f32 = 560.0;

pub fn show(context: &Context, places: &mut OverlayLayout, screen: &mut AppAccess) {
    let (strip, is_compact) = (screen.colours().toolbar_frame(), places.form_factor.is_compact());
    if let Some((pivot, at)) = places.tools {
        widgets::floating(context, "tools", pivot, at, strip, |ui| match is_compact {
            true => widgets::icon_row(ui, |ui| row_of_tools(ui, screen)),
            false => column_of_tools(ui, screen),
        });
    }
    if places.shows_tool_options {
        options(context, places, screen);
    }
}

fn column_of_tools(ui: &mut Ui, screen: &mut AppAccess) {
    let line = |ui: &mut Ui| ui.add(egui::Separator::default().spacing(5.0));
    ui.set_width(icon_button_side(ui));
    ui.spacing_mut().item_spacing.y = 2.0;
    screen.icon_buttons(ui, &[DRAW, SELECT, INSPECT]);
    line(ui);
    if !screen.grid().is_lent() {
        brush(ui, screen);
        brush_symmetry(ui, screen);
        line(ui);
    }
    screen.icon_buttons(ui, &[UNDO, REDO]);
    line(ui);
    screen.icon_buttons(ui, &[SOUP, CLEAR]);
}

/// `Places` counts on their number. The rest are in the menu.
fn row_of_tools(ui: &mut Ui, screen: &mut AppAccess) {
    if screen.grid().is_lent() {
        return screen.icon_buttons(ui, &[DRAW, SELECT, UNDO]);
    }
    screen.icon_buttons(ui, &[DRAW, SELECT, INSPECT]);
    brush(ui, screen);
    brush_symmetry(ui, screen);
    screen.icon_buttons(ui, &[UNDO, SOUP, CLEAR]);
}

fn options(context: &Context, places: &mut OverlayLayout, screen: &mut AppAccess) {
    let (editor, lane, strip) =
        (screen.get::<Editor>(), places.stack_area, screen.colours().toolbar_frame());
    let shown = widgets::floating(
        context,
        "options",
        Align2::CENTER_BOTTOM,
        lane.center_bottom(),
        strip,
        |ui| {
            ui.set_max_width(lane.width() - 10.0);
            ui.spacing_mut().item_spacing = Vec2::splat(2.0);
            ui.spacing_mut().interact_size.y = icon_button_side(ui);
            ui.horizontal_wrapped(|ui| {
                if editor.stamp.is_some() {
                    if !places.form_factor.is_compact() {
                        ui.weak("  Click to place  ");
                    }
                    screen.icon_buttons(
                        ui,
                        &[TURN_LEFT, TURN_RIGHT, FLIP_X, FLIP_Y, REWIND_STAMP, ADVANCE],
                    );
                    if !screen.grid().is_lent() {
                        if lane.width() < ONE_ROW {
                            ui.end_row();
                        }
                        blend(ui, screen);
                    }
                    screen.icon_buttons(ui, &[FORESIGHT, DESELECT]);
                } else if editor.selected(screen.grid()).is_some() {
                    screen.icon_buttons(
                        ui,
                        &[TURN_LEFT, TURN_RIGHT, FLIP_X, FLIP_Y, ADVANCE, SHRINK_SELECTION],
                    );
                    screen.icon_buttons(ui, &[CUT, COPY, FILL, DELETE, FORESIGHT, DESELECT]);
                } else {
                    ui.weak("  Drag to select  ");
                    screen.icon_buttons(ui, &[SELECT_ALL, PASTE]);
                }
            });
        },
    );
    places.reserve_in_stack(shown);
}

fn blend(ui: &mut Ui, screen: &mut AppAccess) {
    for (blend, name, tip) in [
        (Blend::Add, "Add", "Keep the cells that are there"),
        (Blend::Replace, "Replace", "Clear the stamp's rectangle first"),
        (Blend::Flip, "Flip", "Kill the live cells under the stamp's, and bring the dead to life"),
    ] {
        let button = egui::Button::selectable(screen.get::<Editor>().blend == blend, name);
        if widgets::with_tooltip(ui.add(button), tip, &BLEND.shortcut_text()).clicked() {
            screen.change(move |editor: &mut Editor| editor.blend = blend);
        }
    }
}

/// The choices that a tool's button opens beside it.
fn flyout(
    button: &Response,
    name: &str,
    closing: PopupCloseBehavior,
    contents: impl FnOnce(&mut Ui),
) {
    let popup = Popup::from_toggle_button_response(button).id(Id::new(name));
    let side =
        if FormFactor::of(&button.ctx).is_compact() { RectAlign::TOP } else { RectAlign::RIGHT };
    let popup = popup.align(side).gap(GAP + 4.0).close_behavior(closing);
    popup.show(contents);
}

pub fn is_flyout_open(context: &Context) -> bool {
    [BRUSH, SYMMETRY].iter().any(|name| Popup::is_id_open(context, Id::new(name)))
}

/// Under a rule with more than two states, its button shows the one that it draws.
fn brush(ui: &mut Ui, screen: &mut AppAccess) {
    let (brush, afterlife) = (&screen.get::<Editor>().brush, screen.grid().ruleset().rule.family);
    let (width, has_inks) = (brush.width, afterlife != RuleFamily::TwoState);
    let (glyph, name) =
        if has_inks { ("", "State to draw, and brush size") } else { (icons::PAINT_BRUSH, BRUSH) };
    let button = widgets::with_name(widgets::icon_button(ui, glyph, width > 1), name, "");
    if has_inks {
        cell_states::paint_swatch(
            ui,
            button.rect,
            brush.state_under(afterlife),
            &screen.get::<VisibleCells>().palette,
        );
    }
    flyout(&button, BRUSH, PopupCloseBehavior::CloseOnClickOutside, |ui| {
        if has_inks {
            widgets::icon_row(ui, |ui| cell_states::show_picker(ui, screen));
        }
        widgets::icon_row(ui, |ui| {
            ui.weak("Brush  ");
            let tip = "The brush's width in cells";
            if let Some(width) =
                sliders::bare_slider(ui, "Brush width", tip, width.into(), 1.0..=15.0, 120.0)
            {
                screen.change(move |editor: &mut Editor| editor.brush.width = width.round() as u8);
                (DRAW.perform)(screen);
            }
            widgets::fixed_width(ui, 26.0, |ui| ui.weak(format!("  {width}")));
        });
    });
}

fn brush_symmetry(ui: &mut Ui, screen: &mut AppAccess) {
    let current = screen.get::<Editor>().brush.symmetry;
    let is_on = current != Symmetry::None;
    let glyph = face_of(if is_on { current } else { Symmetry::Mirror }).0;
    let button = widgets::with_name(widgets::icon_button(ui, glyph, is_on), SYMMETRY, "");
    flyout(&button, SYMMETRY, PopupCloseBehavior::CloseOnClick, |ui| {
        widgets::icon_row(ui, |ui| {
            if let Some(symmetry) =
                symmetry_buttons(ui, current, screen.grid().ruleset().rule.lattice())
            {
                screen.change(move |editor: &mut Editor| editor.brush.symmetry = symmetry);
                screen.run(editor::centre_symmetry);
                (DRAW.perform)(screen);
            }
        });
    });
}

fn face_of(symmetry: Symmetry) -> (&'static str, &'static str) {
    match symmetry {
        Symmetry::None => (icons::SCRIBBLE, "No symmetry"),
        Symmetry::Mirror => (icons::BUTTERFLY, "Mirror"),
        Symmetry::Diagonal => (icons::LINE_SEGMENT, "Diagonal mirror"),
        Symmetry::TwoDiagonals => (icons::X_SQUARE, "Two diagonal mirrors"),
        Symmetry::TwoMirrors => (icons::CLOVER, "Two mirrors"),
        Symmetry::HalfTurn => (icons::YIN_YANG, "Half turn"),
        Symmetry::QuarterTurn => (icons::PINWHEEL, "Quarter turn"),
        Symmetry::Kaleidoscope => (icons::SNOWFLAKE, "Kaleidoscope"),
    }
}

/// An icon for each. Returns the one that was clicked.
pub fn symmetry_buttons(ui: &mut Ui, current: Symmetry, lattice: Lattice) -> Option<Symmetry> {
    ui.spacing_mut().item_spacing.x = icon_button_gap(ui);
    let mut chosen = None;
    for symmetry in Symmetry::ALL {
        let (glyph, name) = face_of(symmetry);
        let is_sixth = (symmetry, lattice) == (Symmetry::QuarterTurn, Lattice::Hexagonal);
        let name = if is_sixth { "Sixth of a turn" } else { name };
        let button = widgets::icon_button(ui, glyph, symmetry == current);
        if widgets::with_name(button, &format!("{name} ({})", symmetry.group_name(lattice)), "")
            .clicked()
        {
            chosen = Some(symmetry);
        }
    }
    chosen
}
