//! The File page: the board's name and file, recent files, and earlier boards.

use bevy_egui::egui::{Align2, Label, RichText, Ui, vec2};

use super::earlier;
use crate::{
    app::{
        files::open,
        platform::FileStore,
        request::Request,
        ui::{
            app_access::AppAccess,
            controls, icons,
            list_items::{clickable_item, paint_text_line},
            widgets,
        },
    },
    source::display_name,
};

/// The page shows this much of the comments. The Name and comments dialog shows them all.
const MAX_COMMENT_BYTES: usize = 160;

pub fn show(ui: &mut Ui, app: &mut AppAccess, search: &mut earlier::BoardSearch) {
    board_summary(ui, app);
    ui.horizontal_wrapped(|ui| {
        app.text_button(ui, controls::OPEN, "Open…");
        app.text_button(ui, controls::SAVE, "Save");
        app.text_button(ui, controls::SAVE_AS, "Save as…");
        app.text_button(ui, controls::SHARE, "Share…");
        app.text_button(ui, controls::OPEN_CLIPBOARD, "Open the clipboard");
    });
    if app.try_get::<FileStore>().is_some() {
        ui.horizontal_wrapped(|ui| {
            app.text_button(ui, controls::BACK_UP, "Back up everything");
            app.text_button(ui, controls::RESTORE, "Restore…");
        });
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    recent_files(ui, app);
    earlier::show(ui, app, search);
}

fn board_summary(ui: &mut Ui, app: &mut AppAccess) {
    let board = app.boards().shown();
    let metadata = app.grid().metadata();
    let line = |ui: &mut Ui, text: RichText| ui.add(Label::new(text).truncate());
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        line(ui, RichText::new(board.summary.name.as_deref().unwrap_or("Untitled")).heading());
        for author in metadata.author.iter() {
            line(ui, RichText::new(author).color(app.colours().accent));
        }
        let file = board
            .details
            .file
            .as_ref()
            .map_or("Not in a file of yours yet".into(), |file| display_name(&file.path));
        let edited = if board.summary.is_unsaved { "Edited · " } else { "" };
        line(ui, RichText::new(format!("{edited}{file}")).small().weak());
        let words = metadata.comments.iter().flat_map(|line| line.split_whitespace());
        let text = words.take(MAX_COMMENT_BYTES).collect::<Vec<_>>().join(" ");
        let (start, rest) = text.split_at(text.floor_char_boundary(MAX_COMMENT_BYTES));
        if !start.is_empty() {
            let more = if rest.is_empty() { "" } else { "…" };
            ui.label(RichText::new(format!("{start}{more}")).size(13.0));
        }
    });
    app.text_button(ui, controls::DETAILS, "Name and comments…");
}

fn recent_files(ui: &mut Ui, app: &mut AppAccess) {
    if !app.settings.recent_files.is_empty() {
        widgets::section_heading(ui, "Recent files");
    }
    for path in app.settings.recent_files.clone() {
        let name = display_name(path.file_name().unwrap_or_default().as_ref());
        let row = clickable_item(ui, vec2(ui.available_width(), 26.0), &name, false);
        let rect = row.rect.shrink(6.0);
        let text = format!("{}  {name}", icons::FILE);
        paint_text_line(ui, rect.left_center(), Align2::LEFT_CENTER, rect.width(), text);
        if row.on_hover_text(display_name(&path)).clicked() {
            app.run_with(open::open, path);
        }
    }
}
