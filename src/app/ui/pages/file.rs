//! The board as a document, recent files and earlier boards.

use bevy_egui::egui::{Align2, Label, RichText, Ui, vec2};
use web_time::SystemTime;

use crate::{
    app::{
        files::{
            Documents,
            autosave::Autosave,
            earlier::{self, Earlier},
            open,
        },
        request::Request,
        ui::{
            controls, icons,
            screen::Screen,
            tiles::{paint_line, pictured_row, tile},
            widgets,
        },
    },
    source::shown,
    text::{counted, excerpt, grouped},
};

/// The bytes of comments on the page. The rest is read in the dialog.
const COMMENTS_SHOWN: usize = 160;

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    about(ui, screen);
    ui.horizontal_wrapped(|ui| {
        screen.text_button(ui, controls::OPEN, "Open…");
        screen.text_button(ui, controls::SAVE, "Save");
        screen.text_button(ui, controls::SAVE_AS, "Save as…");
        screen.text_button(ui, controls::SHARE, "Share…");
        screen.text_button(ui, controls::OPEN_CLIPBOARD, "Open the clipboard");
    });
    ui.spacing_mut().item_spacing.y = 2.0;
    recent_files(ui, screen);
    earlier_boards(ui, screen);
}

fn about(ui: &mut Ui, screen: &mut Screen) {
    let (grid, documents) = (screen.grid(), screen.get::<Documents>());
    let about = grid.about();
    let line = |ui: &mut Ui, text: RichText| ui.add(Label::new(text).truncate());
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        line(ui, RichText::new(documents.name(grid).unwrap_or("Untitled".into())).heading());
        for author in about.author.iter() {
            line(ui, RichText::new(author).color(screen.colours().accent));
        }
        let file = documents
            .current(grid)
            .file
            .map_or("Not in a file of yours yet".into(), |file| shown(&file.path));
        let mark = if documents.is_unsaved(grid) { "Edited · " } else { "" };
        line(ui, RichText::new(format!("{mark}{file}")).small().weak());
        let words = about.comments.iter().flat_map(|line| line.split_whitespace());
        let text = words.take(COMMENTS_SHOWN).collect::<Vec<_>>().join(" ");
        let (start, rest) = text.split_at(text.floor_char_boundary(COMMENTS_SHOWN));
        if !start.is_empty() {
            let more = if rest.is_empty() { "" } else { "…" };
            ui.label(RichText::new(format!("{start}{more}")).size(13.0));
        }
    });
    screen.text_button(ui, controls::DETAILS, "Name and comments…");
}

fn recent_files(ui: &mut Ui, screen: &mut Screen) {
    if !screen.settings.recent_files.is_empty() {
        widgets::section(ui, "Recent files");
    }
    for path in screen.settings.recent_files.clone() {
        let name = shown(path.file_name().unwrap_or_default().as_ref());
        let row = tile(ui, vec2(ui.available_width(), 26.0), &name, false);
        let (rect, text) = (row.rect.shrink(6.0), format!("{}  {name}", icons::FILE));
        paint_line(ui, rect.left_center(), Align2::LEFT_CENTER, rect.width(), text);
        if row.on_hover_text(shown(&path)).clicked() {
            screen.run_with(open::open, path);
        }
    }
}

fn earlier_boards(ui: &mut Ui, screen: &mut Screen) {
    let Some(autosave) = screen.find::<Autosave>() else { return };
    screen.run(earlier::refresh);
    widgets::section(ui, "Earlier boards");
    let mut boards: Vec<_> = screen.get::<Earlier>().boards.iter().collect();
    boards.retain(|board| {
        board.summary.population > 0
            && autosave.slots.is_earlier(&board.name, screen.grid().revision().board)
    });
    if boards.is_empty() {
        widgets::note(ui, "Boards that you work on are saved for you, and listed here.");
    }
    for board in boards {
        let (summary, (width, height)) = (&board.summary, board.summary.size);
        let mark = if summary.differs_from_its_file { "*" } else { "" };
        let name = summary
            .name
            .as_deref()
            .map_or("Drawing".into(), |name| format!("{mark}{}", excerpt(name)));
        let size = format!(
            "{}, {} × {}",
            counted(summary.population, "cell"),
            grouped(width),
            grouped(height)
        );
        let age = RichText::new(age_of(board.saved)).small().weak();
        let row = pictured_row(ui, screen, || summary.thumbnail(), [&name, &size], age, false);
        if row
            .on_hover_text(format!("Go on with it, at generation {}", grouped(summary.generation)))
            .clicked()
        {
            screen.run_with(earlier::reopen, board.name.clone());
        }
    }
}

fn age_of(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() / 60 {
        0 => "just now".into(),
        minutes @ ..60 => format!("{minutes} min ago"),
        minutes @ ..1440 => format!("{} ago", counted(minutes / 60, "hour")),
        minutes => format!("{} ago", counted(minutes / 1440, "day")),
    }
}
