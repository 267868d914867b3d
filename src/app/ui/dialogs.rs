//! The dialogs that the user opens: Boards, Puzzles, Share, Shortcuts, Go to, Name and comments, Write,
//! Find a past, and those for making and sending puzzles.

use bevy_egui::egui::{Context, Event, Key, Ui};

use super::{
    app_access::{AppAccess, Dialog},
    board_tabs, draft_form, go_to, message_bar, past_card, puzzle_list, send, share, shortcuts,
    system_text,
    widgets::{self, modal},
    write_dialog,
};
use crate::{
    app::{request::Request, simulation::Grid},
    life::Metadata,
    text::one_line,
};

#[derive(Default)]
pub struct DialogStates {
    /// The texts that have been typed into the open dialog.
    fields: Option<[String; 3]>,
    share: share::ShareDialogState,
    send: send::SendState,
    puzzles: puzzle_list::ListState,
    write: write_dialog::WriteState,
}

/// Shows the open dialog, if any.
pub fn show(context: &Context, app: &mut AppAccess, states: &mut DialogStates) {
    let DialogStates {
        fields,
        share: share_state,
        send: send_state,
        puzzles: list_state,
        write: write_state,
    } = states;
    let room = context.content_rect().size();
    let is_closed = match app.shared.dialog {
        None => true,
        Some(Dialog::Puzzles) => modal(context, "Puzzles", 940.0, |ui| {
            puzzle_list::show(ui, app, list_state, send_state, (room.y - 190.0).max(100.0))
        }),
        Some(Dialog::SendPuzzle) => modal(context, "Share this puzzle", 460.0, |ui| {
            send::show_for_puzzle(ui, app, send_state, share_state)
        }),
        Some(Dialog::SendSet) => modal(context, "Share a set of puzzles", 460.0, |ui| {
            send::show_for_set(ui, app, send_state, (room.y - 400.0).max(110.0))
        }),
        Some(Dialog::Draft) => {
            modal(context, "Goal and words", 480.0, |ui| draft_form::show(ui, app))
        }
        Some(Dialog::Write) => {
            modal(context, "Write a message", 460.0, |ui| write_dialog::show(ui, app, write_state))
        }
        Some(Dialog::Site) => {
            modal(context, "Copy a link", 460.0, |ui| message_bar::ask_for_site(ui, app))
        }
        Some(Dialog::FindPast) => {
            modal(context, "Find a past", 420.0, |ui| past_card::show_dialog(ui, app))
        }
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
        write_state.has_begun = false;
        if share_state.is_for_solution {
            *share_state = Default::default();
        }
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
        let Metadata { name, author, comments, .. } = &*app.grid().metadata();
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
        let annotations = app.grid().metadata().annotations.clone();
        let metadata =
            Metadata { name: non_empty(name), author: non_empty(author), comments, annotations };
        app.change(|grid: &mut Grid| grid.set_metadata(metadata));
    }
    ui.add(widgets::primary_button(app, "Done")).clicked() || is_entered
}
