//! The small strips that float over the board's corners, and the options of the tool in hand.

use bevy_egui::egui::{self, Align2, Context, Rect, Ui, vec2};

use super::{controls::*, screen::Screen, widgets};
use crate::{
    app::{
        edit::{Editor, Tool, editor},
        game::{Attempt, Touring},
        request::Request,
    },
    life::Symmetry,
    text::grouped,
};

pub const MARGIN: f32 = 12.0;
/// How far down the strips along the top reach, and how far right the one on the left does.
pub const REACH: f32 = MARGIN + widgets::ICON_BUTTON + 18.0;

pub fn show(context: &Context, board: Rect, screen: &mut Screen) {
    let strip = screen.colours().card().inner_margin(4);
    let board = board.shrink(MARGIN);
    widgets::floating(context, "tools", Align2::LEFT_TOP, board.left_top(), strip, |ui| {
        ui.set_width(widgets::ICON_BUTTON);
        ui.spacing_mut().item_spacing.y = 2.0;
        screen.icon_buttons(ui, &[DRAW, SELECT, INSPECT]);
        ui.separator();
        screen.icon_buttons(ui, &[UNDO, REDO]);
        ui.separator();
        screen.icon_buttons(ui, &[SOUP, CLEAR]);
    });
    widgets::floating(context, "view", Align2::RIGHT_TOP, board.right_top(), strip, |ui| {
        in_a_row(ui, |ui| {
            screen.icon_buttons(ui, &[EXPLAIN, FIT, FOLLOW, HELP]);
            if !screen.settings.panel_open {
                ui.spacing_mut().interact_size.y = widgets::ICON_BUTTON;
                screen.text_button(ui, PANEL, "Patterns");
            }
        });
    });

    let Some(options) = options(screen) else { return };
    // Beside the tools where there is room, and otherwise along the bottom.
    let has_card = screen.find::<Touring>().is_some() || screen.find::<Attempt>().is_some();
    let is_roomy = board.width() > 800.0 && !has_card;
    let (pivot, at) = if is_roomy {
        (Align2::LEFT_TOP, board.left_top() + vec2(REACH - MARGIN, 0.0))
    } else {
        (Align2::CENTER_BOTTOM, board.center_bottom())
    };
    widgets::floating(context, "options", pivot, at, strip, |ui| {
        in_a_row(ui, |ui| options(ui, screen))
    });
}

/// The strip of options for the tool in hand, if it shows one.
pub fn options(screen: &Screen) -> Option<fn(&mut Ui, &mut Screen)> {
    let editor = screen.get::<Editor>();
    match editor.tool {
        _ if editor.stamp.is_some() => Some(stamp_options),
        Tool::Select => Some(selection_options),
        Tool::Draw if screen.state.shows_brush => Some(brush_options),
        _ => None,
    }
}

fn in_a_row(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    ui.allocate_ui_with_layout(vec2(0.0, widgets::ICON_BUTTON), layout, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        contents(ui);
    });
}

fn caption(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.weak(text);
    ui.add_space(8.0);
}

fn stamp_options(ui: &mut Ui, screen: &mut Screen) {
    caption(ui, "Click the board to place");
    screen.icon_buttons(ui, &TURNS);
    screen.icon_buttons(ui, &[DROP]);
}

fn selection_options(ui: &mut Ui, screen: &mut Screen) {
    let Some(size) = screen.get::<Editor>().selected(screen.grid()).map(|area| area.size()) else {
        caption(ui, "Drag to select");
        return screen.icon_buttons(ui, &[SELECT_ALL, PASTE]);
    };
    caption(ui, &format!("{} × {}", grouped(size.width), grouped(size.height)));
    screen.icon_buttons(ui, &TURNS);
    screen.icon_buttons(ui, &[CUT, COPY, FILL, DELETE, DROP]);
}

fn brush_options(ui: &mut Ui, screen: &mut Screen) {
    let editor = screen.get::<Editor>();
    caption(ui, "Brush");
    let (width, tip) = (editor.brush.width, "The brush's width in cells");
    if let Some(width) = widgets::rail(ui, "Brush size", tip, width.into(), 1.0..=15.0, 100.0) {
        screen.change(move |editor: &mut Editor| editor.brush.width = width.round() as u8);
    }
    widgets::fixed_width(ui, 34.0, |ui| caption(ui, &width.to_string()));
    if let Some(symmetry) = symmetry_menu(ui, "stroke symmetry", editor.brush.symmetry) {
        screen.change(move |editor: &mut Editor| editor.brush.symmetry = symmetry);
        screen.run(editor::centre_symmetry);
    }
    ui.add_space(4.0);
}

/// Returns a newly chosen symmetry.
pub fn symmetry_menu(ui: &mut Ui, id: &str, current: Symmetry) -> Option<Symmetry> {
    let name = |symmetry| match symmetry {
        Symmetry::None => "No symmetry",
        Symmetry::Mirror => "Mirror",
        Symmetry::TwoMirrors => "Two mirrors",
        Symmetry::HalfTurn => "Half turn",
        Symmetry::QuarterTurn => "Quarter turn",
        Symmetry::Kaleidoscope => "Kaleidoscope",
    };
    let mut chosen = current;
    let menu = egui::ComboBox::from_id_salt(id).width(140.0).selected_text(name(current));
    let menu = menu.show_ui(ui, |ui| {
        for symmetry in Symmetry::ALL {
            ui.selectable_value(&mut chosen, symmetry, name(symmetry));
        }
    });
    menu.response.on_hover_text("Repeats the cells by mirroring or turning them");
    (chosen != current).then_some(chosen)
}
