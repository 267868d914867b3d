//! The pattern's name and comments, opening and saving, pictures, and recent files.

use std::time::SystemTime;

use bevy_egui::egui::{self, Align2, DragValue, RichText, Ui, vec2};
use egui_phosphor::regular as icons;

use super::{paint_line, tile};
use crate::{
    app::{
        files::{FileAction, Purpose},
        storage::Storage,
        ui::{Screen, commands::Command, widgets},
    },
    source::shown,
    text::{counted, excerpt},
};

/// Laying out more text than this in every frame would be felt.
const LONGEST_COMMENTS: usize = 20_000;
const MOST_EARLIER_BOARDS: usize = 30;

pub fn show(ui: &mut Ui, screen: &mut Screen) {
    about(ui, screen);
    ui.horizontal(|ui| {
        screen.text_button(ui, Command::Open, "Open…");
        screen.text_button(ui, Command::Save, "Save…");
        screen.text_button(ui, Command::Copy, "Copy");
    });
    screen.text_button(ui, Command::OpenClipboard, "Open the clipboard");
    widgets::section(ui, "Pictures");
    pictures(ui, screen);
    widgets::section(ui, "Recent");
    recent(ui, screen);
}

fn about(ui: &mut Ui, screen: &Screen) {
    ui.add_space(4.0);
    ui.heading(screen.grid().name().map_or("Untitled".into(), excerpt));
    let Some(about) = screen.grid().about() else { return };
    if let Some(author) = &about.author {
        ui.colored_label(screen.colours().accent, excerpt(author));
    }
    if !about.comments.is_empty() {
        let text: String = about
            .comments
            .iter()
            .flat_map(|line| line.chars().chain(['\n']))
            .take(LONGEST_COMMENTS)
            .collect();
        egui::ScrollArea::vertical()
            .id_salt("comments")
            .max_height(130.0)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                ui.add(
                    egui::Label::new(RichText::new(text.trim_end()).size(13.0).weak())
                        .selectable(true),
                );
            });
    }
}

fn pictures(ui: &mut Ui, screen: &mut Screen) {
    ui.horizontal(|ui| {
        if ui
            .button(format!("{}  Save PNG…", icons::IMAGE))
            .on_hover_text("The view as it is now")
            .clicked()
        {
            screen.send(FileAction::Choose(Purpose::Png));
        }
        if ui
            .button(format!("{}  Save GIF…", icons::FILM_STRIP))
            .on_hover_text("The view from this generation on, as a loop")
            .clicked()
        {
            screen.send(FileAction::Choose(Purpose::Gif { frames: screen.state.pages.gif_frames }));
        }
    });
    ui.horizontal(|ui| {
        let frames = &mut screen.state.pages.gif_frames;
        let mut is_automatic = frames.is_none();
        if ui
            .checkbox(&mut is_automatic, "GIF of one period")
            .on_hover_text("A seamless loop if the board repeats; otherwise 100 generations")
            .changed()
        {
            *frames = (!is_automatic).then_some(100);
        }
        if let Some(frames) = frames {
            ui.add(DragValue::new(frames).range(1..=10_000).suffix(" frames"))
                .on_hover_text("One frame for each generation");
        }
    });
}

fn recent(ui: &mut Ui, screen: &mut Screen) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let earlier =
        screen.world.get_resource::<Storage>().map_or(&[][..], |storage| &storage.earlier_boards);
    for path in screen.settings.recent_files.clone() {
        let name = shown(path.file_name().unwrap_or_default().as_ref());
        if recent_row(ui, screen, icons::FILE, &name, "").on_hover_text(shown(&path)).clicked() {
            screen.send(FileAction::Chosen(Purpose::Open, path));
        }
    }
    for board in earlier.iter().take(MOST_EARLIER_BOARDS) {
        let name = board.name.as_deref().map_or("Untitled".into(), excerpt);
        if recent_row(ui, screen, icons::CLOCK_COUNTER_CLOCKWISE, &name, &age_of(board.saved))
            .on_hover_text("An earlier board, saved automatically")
            .clicked()
        {
            screen.send(FileAction::Reopen(board.path.clone()));
        }
    }
    if earlier.is_empty() && screen.settings.recent_files.is_empty() {
        widgets::note(ui, "Files that you open, and your earlier boards, will be listed here.");
    }
}

fn recent_row(
    ui: &mut Ui,
    screen: &Screen,
    icon: &str,
    name: &str,
    remark: &str,
) -> egui::Response {
    let response = tile(ui, screen, vec2(ui.available_width(), 28.0), name, false);
    let rect = response.rect.shrink(6.0);
    let room = rect.width() - if remark.is_empty() { 0.0 } else { 96.0 };
    paint_line(ui, rect.left_center(), Align2::LEFT_CENTER, room, format!("{icon}  {name}").into());
    paint_line(
        ui,
        rect.right_center(),
        Align2::RIGHT_CENTER,
        96.0,
        RichText::new(remark).small().weak(),
    );
    response
}

fn age_of(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() / 60 {
        0 => "just now".into(),
        minutes @ ..60 => format!("{minutes} min ago"),
        minutes @ ..1440 => format!("{} ago", counted(minutes / 60, "hour")),
        minutes => format!("{} ago", counted(minutes / 1440, "day")),
    }
}
