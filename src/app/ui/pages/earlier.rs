//! The Earlier boards section of the File page: every stored board that is not open.

use bevy_egui::egui::{Label, RichText, Ui, vec2};
use web_time::SystemTime;

use crate::{
    app::{
        boards::{
            storage::{
                autosave::Autosave,
                earlier::{self, EarlierBoard, EarlierBoards},
            },
            tabs,
        },
        request::Request,
        ui::{
            app_access::AppAccess,
            form_factor::icon_button_side,
            icons,
            list_items::{ROW_HEIGHT, thumbnail_row},
            system_text, widgets,
        },
    },
    library::NameMatch,
    life::Bytes,
    text::{counted, with_commas},
};

#[derive(Default)]
pub struct BoardSearch {
    text: String,
    /// The file of the newest board. Another ends the search, which might hide a board just closed.
    newest: String,
}

pub fn show(ui: &mut Ui, app: &mut AppAccess, search: &mut BoardSearch) {
    if app.try_get::<Autosave>().is_none() {
        return;
    }
    app.run(earlier::refresh_list);
    widgets::section_heading(ui, "Earlier boards");
    let mut boards: Vec<_> = app.get::<EarlierBoards>().closed(app.boards()).collect();
    if boards.is_empty() {
        return widgets::note(ui, "Boards that you close are kept for you, and listed here.");
    }
    if search.newest != boards[0].file_name {
        *search = BoardSearch { text: String::new(), newest: boards[0].file_name.clone() };
    }
    let hint = format!("{}  Search by name or rule", icons::MAGNIFYING_GLASS);
    let field = ui.add(
        system_text::text_field(&mut search.text)
            .hint_text(hint)
            .margin(6)
            .desired_width(f32::INFINITY),
    );
    boards.retain(|board| board.summary.matches(&search.text));
    boards.sort_by_cached_key(|board| NameMatch::of(&board.summary.title(), &search.text));
    let best = boards.iter().find(|board| !app.get::<EarlierBoards>().is_deleted(board));
    if let Some(board) =
        best.filter(|_| widgets::is_entered(&field) && !search.text.trim().is_empty())
    {
        app.run_with(tabs::reopen, board.file_name.clone());
        search.text.clear();
    }
    if boards.is_empty() {
        widgets::note(ui, "No earlier board has that name or rule.");
    }
    for board in boards {
        ui.push_id(&board.file_name, |ui| ui.horizontal(|ui| board_row(ui, app, board)));
    }
}

fn board_row(ui: &mut Ui, app: &mut AppAccess, board: &EarlierBoard) {
    let summary = &board.summary;
    let title = summary.title();
    let file_name = board.file_name.clone();
    let is_deleted = app.get::<EarlierBoards>().is_deleted(board);
    ui.spacing_mut().item_spacing.x = 0.0;
    let size = vec2(ui.available_width() - icon_button_side(ui) - 6.0, ROW_HEIGHT);
    ui.allocate_ui(size, |ui| {
        ui.set_min_size(size);
        if is_deleted {
            ui.add_space(8.0);
            ui.add(Label::new(RichText::new(format!("Deleted {title}")).weak()).truncate());
            return;
        }
        let facts = format!(
            "{} · {} · {}",
            counted(summary.population, "cell"),
            Bytes(board.bytes_on_disk),
            summary.rule
        );
        let age = RichText::new(time_ago(board.saved_at)).small().weak();
        let (width, height) = summary.size;
        let tooltip = format!(
            "{facts}\n{} × {}. Go on with it, at generation {}",
            with_commas(width),
            with_commas(height),
            with_commas(summary.generation)
        );
        let row = thumbnail_row(ui, app, || summary.thumbnail(), [&title, &facts], age, false);
        if row.on_hover_text(tooltip).clicked() {
            app.run_with(tabs::reopen, file_name.clone());
        }
    });
    // One button deletes and undoes, so it keeps the keyboard focus.
    let (icon, name) = match is_deleted {
        true => (icons::ARROW_U_UP_LEFT, format!("Undo deleting {title}")),
        false => (icons::TRASH, format!("Delete {title}")),
    };
    let button = ui.push_id("delete", |ui| widgets::icon_button(ui, icon, is_deleted)).inner;
    match widgets::with_name(button, &name, "").clicked() {
        true if is_deleted => app.run_with(earlier::undelete, file_name),
        true => app.run_with(earlier::delete, file_name),
        false => {}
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
