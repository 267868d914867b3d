//! The boxes that take over the window: shortcuts, "go to", a typed path, an oversized jump.

use std::path::PathBuf;

use bevy_egui::egui::{self, Align, Context, Key, Layout, TextEdit, Ui};
use egui_phosphor::regular as icons;

use super::{Screen, shortcuts, widgets};
use crate::{
    app::{
        files::{FileAction, Files, Purpose},
        jump::{Jump, JumpAction, Oversized},
    },
    source::shown,
    text::{grouped, parse_count},
};

#[derive(Clone, Copy)]
pub enum Dialog {
    Shortcuts,
    GoTo,
}

pub fn is_open(screen: &Screen) -> bool {
    screen.state.dialog.is_some()
        || screen.get::<Files>().asking.is_some()
        || screen.get::<Jump>().oversized.is_some()
}

pub fn show(context: &Context, screen: &mut Screen) {
    if let Some(purpose) = &screen.get::<Files>().asking {
        if modal(context, purpose.title(), 440.0, |ui| typed_path(ui, purpose, screen)) {
            screen.send(FileAction::AskByTyping(None));
        }
    } else if let Some(Oversized { document, extent }) = &screen.get::<Jump>().oversized {
        let closed = modal(context, "Too large for the board", 420.0, |ui| {
            let (generation, limit) = (grouped(document.state.generation), screen.grid().limit());
            ui.label(format!("Generation {generation} has {extent}, which needs more than the memory limit of {limit}. Your board is unchanged."));
            let save = ui.add(widgets::primary(screen, "Save as macrocell…")).clicked();
            if save {
                screen.send(FileAction::Choose(Purpose::SaveTree(document.clone())));
            }
            save
        });
        if closed {
            screen.send(JumpAction::SetOversized(None));
        }
    } else if let Some(dialog) = screen.state.dialog {
        let closed = match dialog {
            Dialog::GoTo => modal(context, "Go to generation", 340.0, |ui| go_to(ui, screen)),
            Dialog::Shortcuts => modal(
                context,
                "Shortcuts",
                (context.content_rect().width() - 60.0).min(760.0),
                |ui| {
                    let room = context.content_rect().height() - 100.0;
                    egui::ScrollArea::vertical()
                        .max_height(room)
                        .min_scrolled_height(room)
                        .show(ui, shortcuts::sheet);
                    ui.input(|input| {
                        input.key_pressed(Key::F1)
                            || input.events.contains(&egui::Event::Text("?".into()))
                    })
                },
            ),
        };
        screen.state.dialog.take_if(|_| closed);
    } else {
        screen.state.typed = None;
    }
}

/// Returns whether it should close, which `contents` may ask for.
fn modal(
    context: &Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> bool,
) -> bool {
    let shown = egui::Modal::new(egui::Id::new(title))
        .frame(egui::Frame::window(&context.global_style()))
        .show(context, |ui| {
            ui.set_width(width);
            let close = ui.horizontal(|ui| {
                ui.heading(title);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    widgets::named(widgets::icon(ui, icons::X, false), "Close", "Esc").clicked()
                })
                .inner
            });
            contents(ui) || close.inner
        });
    shown.inner || shown.should_close()
}

/// A field that has the keyboard. Returns whether Enter was pressed.
fn field(ui: &mut Ui, text: &mut String, hint: &str) -> bool {
    let response =
        ui.add(TextEdit::singleline(text).hint_text(hint).margin(8).desired_width(f32::INFINITY));
    if ui.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
    }
    ui.input(|input| input.key_pressed(Key::Enter))
}

fn go_to(ui: &mut Ui, screen: &mut Screen) -> bool {
    let warning = screen.colours().warning;
    let typed = screen.state.typed.get_or_insert_default();
    let entered = field(ui, typed, "1,000,000 or 1e9 or 2^30");
    let generation = parse_count(typed);
    match &generation {
        Ok(generation) => widgets::note(ui, format!("Generation {}", grouped(*generation))),
        Err(_) if typed.is_empty() => widgets::note(ui, "Anything up to 10^18. Undo comes back."),
        Err(error) => widgets::problem(ui, warning, error),
    }
    let clicked = ui.add_enabled(generation.is_ok(), widgets::primary(screen, "Go")).clicked();
    generation
        .ok()
        .filter(|_| entered || clicked)
        .map(|generation| screen.send(JumpAction::GoTo(generation)))
        .is_some()
}

fn typed_path(ui: &mut Ui, purpose: &Purpose, screen: &mut Screen) -> bool {
    let (suggestion, warning) = (purpose.suggested_name(screen.grid()), screen.colours().warning);
    let typed = screen.state.typed.get_or_insert(suggestion);
    let entered = field(ui, typed, "Type a path");
    let typed = typed.trim().trim_matches(['"', '\'']);
    let in_home =
        typed.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    let path = purpose.complete(in_home.unwrap_or(PathBuf::from(typed)));
    let is_usable = !typed.is_empty() && typed != "-";

    let is_opening = matches!(purpose, Purpose::Open);
    let replaces = !is_opening && path.is_file();
    let absolute = shown(
        &std::path::absolute(if is_usable { path.as_path() } else { ".".as_ref() })
            .unwrap_or_default(),
    );
    if replaces {
        widgets::problem(ui, warning, format!("{absolute} exists, and will be replaced"));
    } else {
        widgets::note(ui, absolute);
    }
    if let Purpose::Save = purpose {
        widgets::note(ui, "The extension picks the format: .rle, .cells, .lif, .mc or .json");
    }
    let verb = if is_opening {
        "Open it"
    } else if replaces {
        "Replace it"
    } else {
        "Save it"
    };
    let confirmed =
        ui.add_enabled(is_usable, widgets::primary(screen, verb)).clicked() || entered && is_usable;
    if confirmed {
        screen.send(FileAction::Chosen(purpose.clone(), path));
    }
    confirmed
}
