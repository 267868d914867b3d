//! The File page: the board's name and file, recent files, and earlier boards.

use bevy_egui::egui::{Align2, Label, RichText, Ui, vec2};
use web_time::SystemTime;

use crate::{
    app::{
        files::{
            Documents,
            autosave::Autosave,
            earlier::{self, EarlierBoards},
            open,
        },
        request::Request,
        ui::{
            app_access::AppAccess,
            controls, icons,
            list_items::{clickable_item, paint_text_line, thumbnail_row},
            widgets,
        },
    },
    source::display_name,
    text::{counted, excerpt, with_commas},
};

/// The page shows this much of the comments. The Name and comments dialog shows them all.
const MAX_COMMENT_BYTES: usize = 160;

pub fn show(ui: &mut Ui, app: &mut AppAccess) {
    board_summary(ui, app);
    ui.horizontal_wrapped(|ui| {
        app.text_button(ui, controls::OPEN, "Open…");
        app.text_button(ui, controls::SAVE, "Save");
        app.text_button(ui, controls::SAVE_AS, "Save as…");
        app.text_button(ui, controls::SHARE, "Share…");
        app.text_button(ui, controls::OPEN_CLIPBOARD, "Open the clipboard");
    });
    ui.spacing_mut().item_spacing.y = 2.0;
    recent_files(ui, app);
    earlier_boards(ui, app);
}

fn board_summary(ui: &mut Ui, app: &mut AppAccess) {
    let grid = app.grid();
    let documents = app.get::<Documents>();
    let metadata = grid.metadata();
    let line = |ui: &mut Ui, text: RichText| ui.add(Label::new(text).truncate());
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        line(ui, RichText::new(documents.name(grid).unwrap_or("Untitled".into())).heading());
        for author in metadata.author.iter() {
            line(ui, RichText::new(author).color(app.colours().accent));
        }
        let file = documents
            .current_status(grid)
            .file
            .map_or("Not in a file of yours yet".into(), |file| display_name(&file.path));
        let edited = if documents.is_unsaved(grid) { "Edited · " } else { "" };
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

fn earlier_boards(ui: &mut Ui, app: &mut AppAccess) {
    let Some(autosave) = app.try_get::<Autosave>() else { return };
    app.run(earlier::refresh_list);
    widgets::section_heading(ui, "Earlier boards");
    let mut boards: Vec<_> = app.get::<EarlierBoards>().boards.iter().collect();
    boards.retain(|board| {
        board.summary.population > 0
            && autosave.files.holds_earlier_board(&board.file_name, app.grid().revision().board_id)
    });
    if boards.is_empty() {
        widgets::note(ui, "Boards that you work on are saved for you, and listed here.");
    }
    for board in boards {
        let summary = &board.summary;
        let (width, height) = board.summary.size;
        let edited = if summary.differs_from_its_file { "*" } else { "" };
        let name = summary
            .name
            .as_deref()
            .map_or("Drawing".into(), |name| format!("{edited}{}", excerpt(name)));
        let size = format!(
            "{}, {} × {}",
            counted(summary.population, "cell"),
            with_commas(width),
            with_commas(height)
        );
        let age = RichText::new(time_ago(board.saved_at)).small().weak();
        let row = thumbnail_row(ui, app, || summary.thumbnail(), [&name, &size], age, false);
        if row
            .on_hover_text(format!(
                "Go on with it, at generation {}",
                with_commas(summary.generation)
            ))
            .clicked()
        {
            app.run_with(earlier::reopen, board.file_name.clone());
        }
    }
}

fn time_ago(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() / 60 {
        0 => "just now".into(),
        minutes @ ..60 => format!("{minutes} min ago"),
        minutes @ ..1440 => format!("{} ago", counted(minutes / 60, "hour")),
        minutes => format!("{} ago", counted(minutes / 1440, "day")),
    }
}
