//! The small strips that float over the board's corners, and the options of the tool in hand.

use bevy_egui::egui::{self, Align2, Context, Rect, Ui, vec2};

use super::{Screen, commands::Command, widgets};
use crate::{
    app::{
        editing::{EditAction, Editor, Tool},
        lesson::Lessons,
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
        buttons(ui, screen, &[Tool::Draw, Tool::Select, Tool::Inspect].map(Command::Use));
        ui.separator();
        buttons(ui, screen, &[Command::Undo, Command::Redo]);
        ui.separator();
        buttons(ui, screen, &[Command::Soup, Command::Clear]);
    });
    widgets::floating(context, "view", Align2::RIGHT_TOP, board.right_top(), strip, |ui| {
        in_a_row(ui, |ui| {
            buttons(ui, screen, &[Command::Explain, Command::Fit, Command::Follow, Command::Help]);
            if !screen.settings.panel_open {
                ui.spacing_mut().interact_size.y = widgets::ICON_BUTTON;
                screen.text_button(ui, Command::Panel, "Patterns");
            }
        });
    });

    let Some(options) = options(screen) else { return };
    // Beside the tools where there is room, and otherwise along the bottom.
    let is_roomy = board.width() > 800.0 && !screen.get::<Lessons>().is_active();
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

fn buttons(ui: &mut Ui, screen: &mut Screen, commands: &[Command]) {
    for &command in commands {
        screen.icon_button(ui, command);
    }
}

fn caption(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.weak(text);
    ui.add_space(8.0);
}

const TURNS: [Command; 4] = [Command::TurnLeft, Command::TurnRight, Command::FlipX, Command::FlipY];

fn stamp_options(ui: &mut Ui, screen: &mut Screen) {
    caption(ui, "Click the board to place");
    buttons(ui, screen, &TURNS);
    buttons(ui, screen, &[Command::Drop]);
}

fn selection_options(ui: &mut Ui, screen: &mut Screen) {
    let Some(size) = screen.get::<Editor>().selected(screen.grid()).map(|area| area.size()) else {
        caption(ui, "Drag to select");
        return buttons(ui, screen, &[Command::SelectAll, Command::Paste]);
    };
    caption(ui, &format!("{} × {}", grouped(size.width), grouped(size.height)));
    buttons(ui, screen, &TURNS);
    buttons(
        ui,
        screen,
        &[Command::Cut, Command::Copy, Command::Fill, Command::Delete, Command::Drop],
    );
}

fn brush_options(ui: &mut Ui, screen: &mut Screen) {
    let editor = screen.get::<Editor>();
    caption(ui, "Brush");
    if let Some(width) = widgets::rail(
        ui,
        "Brush size",
        "The brush's width in cells",
        editor.brush.into(),
        1.0..=15.0,
        100.0,
    ) {
        screen.send(EditAction::SetBrush(width.round() as u8));
    }
    widgets::fixed_width(ui, 34.0, |ui| caption(ui, &editor.brush.to_string()));
    if let Some(symmetry) = symmetry_menu(ui, "stroke symmetry", editor.symmetry) {
        screen.send(EditAction::SetSymmetry(symmetry));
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
    let menu = egui::ComboBox::from_id_salt(id).width(140.0).selected_text(name(current)).show_ui(
        ui,
        |ui| {
            for symmetry in Symmetry::ALL {
                ui.selectable_value(&mut chosen, symmetry, name(symmetry));
            }
        },
    );
    menu.response.on_hover_text("Repeats the cells by mirroring or turning them");
    (chosen != current).then_some(chosen)
}
