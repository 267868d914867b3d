//! The strips at the top right: the view's controls, the ways into everything else, and the menu.

use bevy_egui::egui::{Align2, Button, Context, Popup, Ui, vec2};
use egui_phosphor::regular as icons;

use super::{
    controls::*,
    places::{GAP, Places},
    screen::Screen,
    widgets,
};

#[rustfmt::skip]
const MENU: [&[Control]; 4] = [
    &[TOUR, GUIDE],
    &[OPEN, SAVE, SAVE_AS, FILE_PAGE],
    &[BOARD_PAGE, OBJECTS_PAGE, LOOK_PAGE],
    &[FULL_SCREEN, HELP, QUIT],
];

pub fn show(context: &Context, places: &Places, screen: &mut Screen) {
    let strip = screen.colours().strip();
    let ways = widgets::floating(context, "ways", Align2::RIGHT_TOP, places.strips, strip, |ui| {
        widgets::in_a_row(ui, |ui| {
            for (control, word) in [(PANEL, "Patterns"), (PUZZLES, "Puzzles"), (SHARE, "Share")] {
                let face = if places.is_narrow { "" } else { word };
                let response = widgets::flat(ui, control.icon, face, (control.is_on)(screen));
                screen.operate(response, control, word);
            }
            let button = widgets::named(widgets::icon(ui, icons::LIST, false), "Menu", "");
            Popup::menu(&button).gap(GAP).show(|ui| entries(ui, screen));
        });
    });
    let beside = places.strips - vec2(ways.width() + GAP, 0.0);
    widgets::floating(context, "view", Align2::RIGHT_TOP, beside, strip, |ui| {
        let controls = &[ENVELOPE, EXPLAIN, FIT, FOLLOW][usize::from(!screen.is_free_play())..];
        widgets::in_a_row(ui, |ui| screen.icon_buttons(ui, controls));
    });
}

fn entries(ui: &mut Ui, screen: &mut Screen) {
    ui.set_width(280.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().button_padding = vec2(8.0, 4.0);
    for (index, group) in MENU.into_iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for control in group {
            let button = Button::new(format!("{}   {}", control.icon, control.name));
            if ui.add(button.shortcut_text(control.keys())).clicked() {
                (control.perform)(screen);
            }
        }
    }
}
