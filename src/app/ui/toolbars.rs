//! The toolbar of editing tools, and the options of the current tool.

use bevy_egui::egui::{
    self, Align2, Context, Id, Popup, PopupCloseBehavior, RectAlign, Response, Ui, Vec2,
};

use super::{
    app_access::AppAccess,
    cell_states,
    controls::*,
    form_factor::{FormFactor, icon_button_gap, icon_button_side},
    icons,
    input_device::InputDevice,
    overlay_layout::{GAP, OverlayLayout},
    sliders::{self, SliderSpec},
    widgets,
};
use crate::{
    app::{
        edit::{Blend, Editor, Tool, editor, queue::EditQueue},
        request::Request,
        view::VisibleCells,
    },
    life::{Lattice, Symmetry},
};

const BRUSH: &str = "Brush size";
const SYMMETRY: &str = "Draw with symmetry";
/// The width that a stamp's options need to fit in one row.
const STAMP_OPTIONS_WIDTH: f32 = 720.0;

pub fn show(context: &Context, overlays: &mut OverlayLayout, app: &mut AppAccess) {
    let frame = app.colours().toolbar_frame();
    let is_compact = overlays.form_factor.is_compact();
    if let Some((pivot, at)) = overlays.tools {
        widgets::floating(context, "tools", pivot, at, frame, |ui| match is_compact {
            true => widgets::icon_row(ui, |ui| row_of_tools(ui, app)),
            false => column_of_tools(ui, overlays.has_symmetry_button, app),
        });
    }
    if overlays.shows_tool_options {
        show_tool_options(context, overlays, app);
    }
}

fn column_of_tools(ui: &mut Ui, has_symmetry_button: bool, app: &mut AppAccess) {
    let separator = |ui: &mut Ui| ui.add(egui::Separator::default().spacing(5.0));
    ui.set_width(icon_button_side(ui));
    ui.spacing_mut().item_spacing.y = 2.0;
    app.icon_buttons(ui, &[DRAW, SELECT, INSPECT]);
    separator(ui);
    if !app.is_lesson() {
        brush_button(ui, !has_symmetry_button, app);
        if has_symmetry_button {
            symmetry_button(ui, app);
        }
        app.icon_buttons(ui, &[WRITE]);
        separator(ui);
    }
    app.icon_buttons(ui, &[UNDO, REDO]);
    separator(ui);
    app.icon_buttons(ui, &[SOUP, CLEAR]);
}

/// Shows the tools of a compact window. `OverlayLayout::compact` assumes these numbers of buttons.
/// The other tools are in the menu.
fn row_of_tools(ui: &mut Ui, app: &mut AppAccess) {
    if app.is_lesson() {
        return app.icon_buttons(ui, &[DRAW, SELECT, UNDO]);
    }
    app.icon_buttons(ui, &[DRAW, SELECT, INSPECT]);
    brush_button(ui, true, app);
    app.icon_buttons(ui, &[WRITE, UNDO, SOUP, CLEAR]);
}

fn show_tool_options(context: &Context, overlays: &mut OverlayLayout, app: &mut AppAccess) {
    let stack = overlays.stack_area;
    let frame = app.colours().toolbar_frame();
    let at = stack.center_bottom();
    let shown = widgets::floating(context, "options", Align2::CENTER_BOTTOM, at, frame, |ui| {
        ui.set_max_width(stack.width() - 10.0);
        ui.spacing_mut().item_spacing = Vec2::splat(2.0);
        ui.spacing_mut().interact_size.y = icon_button_side(ui);
        ui.horizontal_wrapped(|ui| option_buttons(ui, overlays, app));
    });
    overlays.reserve_in_stack(shown);
}

/// Shows the buttons for the stamp or the selection, or for making a selection.
fn option_buttons(ui: &mut Ui, overlays: &OverlayLayout, app: &mut AppAccess) {
    let editor = app.get::<Editor>();
    if let Some(stamp) = &editor.stamp {
        if !overlays.form_factor.is_compact() {
            ui.weak(match InputDevice::of(ui) {
                _ if stamp.is_pinned() => "  Enter places it  ",
                InputDevice::Finger => "  Tap to place  ",
                InputDevice::Mouse | InputDevice::Keyboard => "  Click to place  ",
            });
        }
        app.icon_buttons(ui, &[TURN_LEFT, TURN_RIGHT, FLIP_X, FLIP_Y, REWIND_STAMP, ADVANCE]);
        age_label(ui, stamp.age);
        if !app.is_lesson() {
            app.icon_buttons(ui, &[POSITION]);
            if overlays.stack_area.width() < STAMP_OPTIONS_WIDTH {
                ui.end_row();
            }
            blend_buttons(ui, app);
            let aim = widgets::toolbar_button(ui, AIM.icon, "Aim", false);
            app.bind_control(aim, AIM, "Aim");
        }
        app.icon_buttons(ui, &[FORESIGHT, DESELECT]);
    } else if editor.tool == Tool::Annotate {
        let verb = if InputDevice::of(ui) == InputDevice::Finger { "Tap" } else { "Click" };
        ui.weak(format!("  {verb} for a label, drag for an arrow  ")).on_hover_text(
            "Drag a label or an arrow's end to move it. Click an arrow's end to remove it",
        );
        let done = ui.button("Done");
        app.bind_control(done, DRAW, "Done");
    } else if editor.selected(app.grid()).is_some() {
        app.icon_buttons(ui, &[TURN_LEFT, TURN_RIGHT, FLIP_X, FLIP_Y, REWIND_STAMP, ADVANCE]);
        age_label(ui, app.get::<EditQueue>().selection_age(&editor.selection, app.grid()));
        if !app.is_lesson() {
            app.icon_buttons(ui, &[POSITION, SHRINK_SELECTION, KEEP]);
            // A phone has no room for it, and offers it in the menu.
            if !overlays.form_factor.is_compact() {
                app.icon_buttons(ui, &[FIND_PAST]);
            }
        }
        app.icon_buttons(ui, &[CUT, COPY, FILL, DELETE, FORESIGHT, DESELECT]);
    } else {
        ui.weak("  Drag to select  ");
        app.icon_buttons(ui, &[SELECT_ALL, PASTE, ANNOTATE]);
    }
}

/// Shows by how many generations the stamp or the selection is ahead of the board. It always takes
/// its room, so that the buttons stay under the pointer.
fn age_label(ui: &mut Ui, age: i64) {
    let text = if age == 0 { "0".into() } else { format!("{age:+}") };
    let label = egui::Label::new(egui::RichText::new(text).small().weak());
    ui.add_sized([26.0, icon_button_side(ui)], label)
        .on_hover_text("Its offset in time, in generations");
}

fn blend_buttons(ui: &mut Ui, app: &mut AppAccess) {
    for (blend, name, tooltip) in [
        (Blend::Add, "Add", "Keep the cells that are there"),
        (Blend::Replace, "Replace", "Clear the stamp's rectangle first"),
        (Blend::Flip, "Flip", "Kill the live cells under the stamp's, and bring the dead to life"),
    ] {
        let button = egui::Button::selectable(app.get::<Editor>().blend == blend, name);
        if widgets::with_tooltip(ui.add(button), tooltip, &BLEND.shortcut_text()).clicked() {
            app.change(move |editor: &mut Editor| editor.blend = blend);
        }
    }
}

/// Shows the popup that a tool's button opens beside itself.
fn flyout(
    button: &Response,
    name: &str,
    close_behaviour: PopupCloseBehavior,
    contents: impl FnOnce(&mut Ui),
) {
    let popup = Popup::from_toggle_button_response(button).id(Id::new(name));
    let side =
        if FormFactor::of(&button.ctx).is_compact() { RectAlign::TOP } else { RectAlign::RIGHT };
    let popup = popup.align(side).gap(GAP + 4.0).close_behavior(close_behaviour);
    popup.show(contents);
}

pub fn is_flyout_open(context: &Context) -> bool {
    [BRUSH, SYMMETRY].iter().any(|name| Popup::is_id_open(context, Id::new(name)))
}

/// Shows the brush's button. Under a rule with more than two states, it shows the state to draw.
fn brush_button(ui: &mut Ui, has_symmetries: bool, app: &mut AppAccess) {
    let brush = &app.get::<Editor>().brush;
    let rule = app.grid().ruleset().rule;
    let width = brush.width;
    let has_extra_states = rule.has_extra_states() && !app.is_lesson();
    let is_symmetric = has_symmetries && brush.symmetry != Symmetry::None;
    let (icon, name) = if has_extra_states {
        ("", "State to draw, and brush size")
    } else if has_symmetries {
        let icon = if is_symmetric { icon_and_name(brush.symmetry).0 } else { icons::PAINT_BRUSH };
        (icon, "Brush size and symmetry")
    } else {
        (icons::PAINT_BRUSH, BRUSH)
    };
    let button =
        widgets::with_name(widgets::icon_button(ui, icon, width > 1 || is_symmetric), name, "");
    if has_extra_states {
        cell_states::paint_swatch(
            ui,
            button.rect,
            brush.state_under(rule),
            &app.get::<VisibleCells>().palette,
        );
    }
    flyout(&button, BRUSH, PopupCloseBehavior::CloseOnClickOutside, |ui| {
        if has_extra_states {
            cell_states::show_picker(ui, app);
        }
        widgets::icon_row(ui, |ui| {
            ui.weak("Brush  ");
            let spec = SliderSpec {
                name: "Brush width",
                tooltip: "The brush's width in cells",
                keys: "",
                range: 1.0..=15.0,
                stepped: &|steps| f64::from(i32::from(width) + steps),
            };
            if let Some(width) = sliders::bare_slider(ui, &spec, width.into(), 120.0) {
                app.change(move |editor: &mut Editor| editor.brush.width = width.round() as u8);
                (DRAW.perform)(app);
            }
            widgets::fixed_width(ui, 26.0, |ui| ui.weak(format!("  {width}")));
        });
        if has_symmetries {
            symmetry_row(ui, app);
        }
    });
}

fn symmetry_button(ui: &mut Ui, app: &mut AppAccess) {
    let current = app.get::<Editor>().brush.symmetry;
    let is_on = current != Symmetry::None;
    let icon = icon_and_name(if is_on { current } else { Symmetry::Mirror }).0;
    let button = widgets::with_name(widgets::icon_button(ui, icon, is_on), SYMMETRY, "");
    flyout(&button, SYMMETRY, PopupCloseBehavior::CloseOnClick, |ui| symmetry_row(ui, app));
}

fn symmetry_row(ui: &mut Ui, app: &mut AppAccess) {
    let current = app.get::<Editor>().brush.symmetry;
    widgets::icon_row(ui, |ui| {
        if let Some(symmetry) = symmetry_buttons(ui, current, app.grid().ruleset().rule.lattice()) {
            app.change(move |editor: &mut Editor| editor.brush.symmetry = symmetry);
            app.run(editor::centre_symmetry);
            (DRAW.perform)(app);
            ui.close();
        }
    });
}

fn icon_and_name(symmetry: Symmetry) -> (&'static str, &'static str) {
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

/// Shows a button for each symmetry. Returns the symmetry that was clicked.
pub fn symmetry_buttons(ui: &mut Ui, current: Symmetry, lattice: Lattice) -> Option<Symmetry> {
    ui.spacing_mut().item_spacing.x = icon_button_gap(ui);
    let mut chosen = None;
    for symmetry in Symmetry::ALL {
        let (icon, name) = icon_and_name(symmetry);
        let is_sixth = (symmetry, lattice) == (Symmetry::QuarterTurn, Lattice::Hexagonal);
        let name = if is_sixth { "Sixth of a turn" } else { name };
        let button = widgets::icon_button(ui, icon, symmetry == current);
        if widgets::with_name(button, &format!("{name} ({})", symmetry.group_name(lattice)), "")
            .clicked()
        {
            chosen = Some(symmetry);
        }
    }
    chosen
}
