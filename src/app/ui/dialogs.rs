//! The dialogs that the user opens: Boards, Puzzles, Share, Shortcuts, Go to, and Name and comments.

use bevy_egui::egui::{Context, Event, Key, Ui};

use super::{
    app_access::{AppAccess, Dialog},
    board_tabs, go_to, puzzle_list, share, shortcuts, system_text,
    widgets::{self, modal},
};
use crate::{
    app::{request::Request, simulation::Grid},
    life::Metadata,
    text::one_line,
};

/// Shows the open dialog, if any. `fields` holds the texts that have been typed into it.
pub fn show(
    context: &Context,
    app: &mut AppAccess,
    fields: &mut Option<[String; 3]>,
    share_state: &mut share::ShareDialogState,
) {
    let room = context.content_rect().size();
    let is_closed = match app.shared.dialog {
        None => true,
        Some(Dialog::Puzzles) => modal(context, "Puzzles", 940.0, |ui| {
            puzzle_list::show(ui, app, (room.y - 190.0).max(100.0))
        }),
        Some(Dialog::Boards { .. }) => modal(context, "Open boards", 420.0, |ui| {
            board_tabs::show_list(ui, app, (room.y - 220.0).max(100.0))
        }),
        Some(Dialog::Share) => {
            modal(context, "Share", 600.0, |ui| share::show(ui, app, share_state))
        }
        Some(Dialog::GoTo(first)) => {
            modal(context, "Go to", 360.0, |ui| go_to::show(ui, app, fields, first))
        }
        Some(Dialog::Details(run)) if run != app.grid().run_id() => true,
        Some(Dialog::Details(_)) => modal(context, "Name and comments", 680.0, |ui| {
            details_dialog(ui, app, fields, (room.y - 270.0).max(100.0))
        }),
        Some(Dialog::Shortcuts) => modal(context, "Shortcuts", 760.0, |ui| {
            let height = room.y - 100.0;
            widgets::scroll_area_up_to(height).show(ui, shortcuts::show_list);
            ui.input(|input| {
                input.key_pressed(Key::F1) || input.events.contains(&Event::Text("?".into()))
            })
        }),
    };
    if is_closed {
        app.shared.dialog = None;
        *fields = None;
    }
}

/// Returns whether the dialog should close. Each keystroke is applied to the board at once, so no
/// way of closing the dialog loses any text.
fn details_dialog(
    ui: &mut Ui,
    app: &mut AppAccess,
    fields: &mut Option<[String; 3]>,
    height: f32,
) -> bool {
    let [name, author, comments] = fields.get_or_insert_with(|| {
        let Metadata { name, author, comments } = &*app.grid().metadata();
        [name.clone().unwrap_or_default(), author.clone().unwrap_or_default(), comments.join("\n")]
    });
    let name_from_file = app.boards().shown().details.file.as_ref().and_then(|file| file.name());
    let mut is_changed = false;
    let mut is_entered = false;
    for (label, text, hint) in
        [("Name", &mut *name, name_from_file), ("Author", &mut *author, None)]
    {
        let field = system_text::text_field(text).hint_text(hint.unwrap_or_default()).margin(6);
        let field =
            widgets::labelled_row(ui, label, |ui| field.desired_width(f32::INFINITY).show(ui));
        is_changed |= field.response.changed();
        is_entered |= widgets::is_entered(&field.response);
        widgets::take_free_focus(ui, field);
    }
    widgets::scroll_area_up_to(height).show(ui, |ui| {
        // Comments often hold diagrams and tables, which need a monospace font.
        let field = system_text::text_area(comments);
        let field = field.hint_text("Comments").margin(6).desired_rows(10);
        is_changed |= ui.add(field.desired_width(f32::INFINITY)).changed();
    });
    if is_changed {
        let non_empty = |text: &str| Some(one_line(text.trim())).filter(|text| !text.is_empty());
        let comments = comments.lines().map(one_line).collect();
        let metadata = Metadata { name: non_empty(name), author: non_empty(author), comments };
        app.change(|grid: &mut Grid| grid.set_metadata(metadata));
    }
    ui.add(widgets::primary_button(app, "Done")).clicked() || is_entered
}
