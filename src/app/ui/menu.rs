//! The two toolbars at the top right: one for the view, and one with Patterns, Puzzles, Share and
//! the menu.

use bevy_egui::egui::{Align2, Button, Context, Popup, Ui, vec2};

use super::{
    app_access::AppAccess,
    board_tabs,
    controls::*,
    icons,
    overlay_layout::{COMPACT_GAP, GAP, OverlayLayout},
    widgets,
};

#[rustfmt::skip]
const MENU: [&[Control]; 4] = [
    &[TOUR, GUIDE, WRITE, FIND_PAST, ANNOTATE],
    &[NEW_BOARD, BOARDS, OPEN, SAVE, SAVE_AS, DETAILS, FILE_PAGE],
    &[BOARD_PAGE, OBJECTS_PAGE, LOOK_PAGE],
    &[FULL_SCREEN, HELP, QUIT],
];

/// The extra menu entries of a compact window, which may have no room for their buttons.
#[rustfmt::skip]
const OVERFLOW: [&[Control]; 2] = [
    &[PATTERNS_PAGE, PUZZLES, SHARE],
    &[UNDO, REDO, BACKWARDS, FOLLOW, ENVELOPE],
];

const ZOOM: &[Control] = &[ZOOM_OUT, ZOOM_IN];

pub fn show(context: &Context, overlays: &OverlayLayout, app: &mut AppAccess) {
    let frame = app.colours().toolbar_frame();
    let is_compact = overlays.form_factor.is_compact();
    // `OverlayLayout::compact` assumes these numbers of buttons.
    let all = [(PATTERNS_PAGE, "Patterns"), (PUZZLES, "Puzzles"), (SHARE, "Share")];
    let (page_buttons, view_controls): (_, &[Control]) = match (is_compact, app.is_lesson()) {
        _ if overlays.is_tiny => (&all[..0], &[]),
        (true, true) => (&all[..1], &[EXPLAIN, FIT]),
        (false, _) if app.is_free_play() => (&all[..], &[ENVELOPE, EXPLAIN, FIT, FOLLOW]),
        _ => (&all[..], &[EXPLAIN, FIT, FOLLOW]),
    };
    // Without room for tabs, their list takes the place of a button that is also found elsewhere.
    let lists_boards =
        overlays.tabs.is_none() && !overlays.is_tiny && app.boards().open().count() > 1;
    let (page_buttons, view_controls) = match (lists_boards, is_compact, app.is_lesson()) {
        (false, ..) => (page_buttons, view_controls),
        (true, false, _) => (page_buttons, &[EXPLAIN, FIT, FOLLOW][..]),
        (true, true, true) => (&all[..0], view_controls),
        (true, true, false) => (page_buttons, &[EXPLAIN, FIT][..]),
    };
    let shown =
        widgets::floating(context, "ways", Align2::RIGHT_TOP, overlays.menu_corner, frame, |ui| {
            widgets::icon_row(ui, |ui| {
                // It comes first, so that the other buttons stay where they were.
                if lists_boards {
                    board_tabs::list_button(ui, app);
                }
                for &(control, label) in page_buttons {
                    let text = if overlays.is_narrow { "" } else { label };
                    let response =
                        widgets::toolbar_button(ui, control.icon, text, (control.is_on)(app));
                    app.bind_control(response, control, label);
                }

                menu_button(ui, overlays, app);
            });
        });
    if !view_controls.is_empty() {
        let beside = overlays.menu_corner
            - vec2(shown.width() + if is_compact { COMPACT_GAP } else { GAP }, 0.0);
        widgets::floating(context, "view", Align2::RIGHT_TOP, beside, frame, |ui| {
            widgets::icon_row(ui, |ui| {
                if overlays.has_zoom_buttons {
                    app.icon_buttons(ui, ZOOM);
                }
                app.icon_buttons(ui, view_controls);
            });
        });
    }
}

fn menu_button(ui: &mut Ui, overlays: &OverlayLayout, app: &mut AppAccess) {
    let button = widgets::with_name(widgets::icon_button(ui, icons::LIST, false), "Menu", "");
    let height = ui.ctx().content_rect().bottom() - button.rect.bottom() - 4.0 * GAP;
    Popup::menu(&button).gap(GAP).show(|ui| {
        widgets::scroll_area_up_to(height).show(ui, |ui| menu_entries(ui, overlays, app))
    });
}

fn menu_entries(ui: &mut Ui, overlays: &OverlayLayout, app: &mut AppAccess) {
    let is_compact = overlays.form_factor.is_compact();
    ui.set_width(280.0_f32.min(ui.content_rect().width() - 20.0));
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().button_padding = vec2(8.0, 4.0);
    if is_compact {
        ui.spacing_mut().interact_size.y = 38.0;
    }
    let groups = OVERFLOW.into_iter().filter(|_| is_compact).chain(MENU);
    let groups = groups.chain((!overlays.has_zoom_buttons).then_some(ZOOM));
    for (index, group) in groups.enumerate() {
        if index > 0 {
            ui.separator();
        }
        for control in group {
            if !(control.is_available)(app) {
                continue;
            }
            let button = Button::new(format!("{}   {}", control.icon, control.name));
            let keys = if is_compact { String::new() } else { control.shortcut_text() };
            if ui.add(button.shortcut_text(keys).selected((control.is_on)(app))).clicked() {
                (control.perform)(app);
            }
        }
    }
}
