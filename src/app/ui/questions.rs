//! The dialogs that ask the user a question, while opening, pasting, jumping, keeping, saving or
//! quitting.

use std::path::{Path, PathBuf};

use bevy::app::AppExit;
use bevy_egui::egui::{Context, Key, Ui};

use super::{
    app_access::AppAccess,
    controls,
    widgets::{self, modal},
};
use crate::{
    app::{
        collection::kept,
        edit::{annotating, jump},
        files::{
            PathPurpose, Question,
            clipboard::{self, CopyContent, LossyCopy},
            pasting::{self, PasteMode},
            question,
            save::{self, SaveRefused, SaveRequest},
        },
        platform::{IS_DESKTOP, files},
        request::Request,
        settings::PanelPage,
    },
    life::Annotation,
    source::{display_name, library_name},
    text::{capitalised, counted, with_commas},
};

/// Shows the open question, and returns whether there is one.
pub fn show(context: &Context, app: &mut AppAccess, typed: &mut Option<String>) -> bool {
    let Some(question) = app.try_get::<Question>() else { return false };
    let (title, width) = match question {
        Question::StartOrPresent { .. } => ("Save the start, or this generation?", 440.0),
        Question::Path { purpose, .. } => (purpose.title_and_extension().0, 520.0),
        Question::LossySave(_) => ("Saving would lose something", 440.0),
        Question::LossyCopy(_) => ("A matrix would run differently", 440.0),
        Question::CancelledJump(_) => ("The jump was cancelled", 420.0),
        Question::BoardOrStamp { .. } => ("Open this matrix as a board?", 420.0),
        Question::Name { title, .. } => (*title, 380.0),
        Question::Label(_) => ("Label", 380.0),
        Question::QuitUnsaved(_) => ("Your work is not saved", 440.0),
    };
    let is_cancelled = context.input(|input| input.key_pressed(Key::Escape));
    let mut is_answered = false;
    let is_closed = modal(context, title, width, |ui| {
        is_answered = ask(ui, question, app, typed).is_some();
        is_answered
    });
    let typed = typed.take_if(|_| is_closed);
    if is_closed && !is_answered {
        close_question(app);
        // A tap beside the dialog is how a phone's keyboard is put away, so only Esc drops the text.
        if let (Question::Label(label), Some(text)) = (question, typed)
            && !is_cancelled
        {
            app.run_with(annotating::set_label, (label.clone(), text));
        }
    }
    true
}

/// Closes the question. Call it before queueing the answer's commands, which may ask another.
fn close_question(app: &mut AppAccess) {
    app.remove_resource::<Question>();
}

/// Shows the question's text and buttons. Returns `None` until the user answers.
fn ask(
    ui: &mut Ui,
    question: &Question,
    app: &mut AppAccess,
    typed: &mut Option<String>,
) -> Option<()> {
    match question {
        Question::Path { purpose, suggestion } => {
            let path = path_field(
                ui,
                app,
                purpose,
                typed.get_or_insert(suggestion.display().to_string()),
            )?;
            close_question(app);
            question::use_path(purpose.clone(), path, app);
        }
        &Question::StartOrPresent {
            ref start,
            ref present,
            generation,
            has_later_edits,
            is_new_file,
        } => {
            ui.label("The start is the pattern as you built or opened it. This generation is what has become of it since.");
            if has_later_edits {
                widgets::error_note(
                    ui,
                    "The start leaves out what you changed while it ran, so the board would stay marked as edited.",
                );
            }
            let now = format!("Save generation {}", with_commas(generation));
            let board =
                [start, present][answer_buttons(ui, app, &["Save the start", &now])?].clone();
            app.run_with(question::save_board, (board, is_new_file));
        }
        Question::LossySave(refused) => {
            let SaveRefused { request, loss, lossless_format } = refused;
            let name = display_name(Path::new(request.path.file_name().unwrap_or_default()));
            ui.label(format!("Nothing has been written to {name}, because {loss}."));
            let save_lossless = format!("Save a new {} file…", lossless_format.name());
            match answer_buttons(ui, app, &[&save_lossless, "Save it all the same"])? {
                0 => app.run_with(question::save_in_lossless_format, refused.clone()),
                _ => {
                    let request = SaveRequest { accepts_loss: true, ..request.clone() };
                    app.run_with(save::write, request);
                }
            }
        }
        Question::LossyCopy(LossyCopy { matrix, pattern, loss }) => {
            ui.label(format!(
                "{}. It opens as a board with walls, under Conway's rule.",
                capitalised(&loss.to_string())
            ));
            let content = match answer_buttons(ui, app, &["Copy as RLE", "Copy the matrix"])? {
                0 => CopyContent::Pattern(pattern.clone()),
                _ => CopyContent::Matrix(matrix.clone()),
            };
            app.run_with(clipboard::copy_content, (content, None));
        }
        Question::CancelledJump(jump) => {
            let reached = with_commas(jump.generation());
            let current = with_commas(app.grid().target_generation());
            ui.label(format!("It had reached generation {reached}."));
            if answer_buttons(ui, app, &[&format!("Stay at {current}"), "Go there"])? == 1 {
                app.run_with(jump::go_to_result, jump.clone());
            }
        }
        Question::BoardOrStamp { text, size } => {
            let (rows, columns) = (counted(size.height, "row"), counted(size.width, "column"));
            ui.label(format!("It has {rows} and {columns}. As a board of its own it gets walls. A stamp adds its live cells to this board."));
            let opens = answer_buttons(ui, app, &["Open as a board", "Paste as a stamp"])? == 0;
            if opens {
                app.settings.open_page(PanelPage::Board);
                app.shared.scrolls_to_matrix = true;
            }
            let mode = if opens { PasteMode::AsBoard } else { PasteMode::AsStamp };
            app.run_with(pasting::paste_text, (mode, text.clone()));
        }
        Question::Name { path, name, .. } => {
            let typed = typed.get_or_insert(name.clone());
            let is_entered = widgets::focused_text_field(ui, typed, "Its name");
            widgets::note(ui, "It is listed under Patterns, in Mine.");
            (ui.add(widgets::primary_button(app, "Done")).clicked() || is_entered).then_some(())?;
            close_question(app);
            if !typed.trim().is_empty() && typed != name {
                app.run_with(kept::rename, (path.clone(), typed.clone()));
            }
        }
        Question::Label(label) => {
            let typed = typed.get_or_insert(label.text.clone());
            let is_entered = widgets::focused_text_field(ui, typed, "What it says");
            *typed = typed.chars().take(Annotation::MAX_LABEL_CHARS).collect();
            let text = ui.horizontal(|ui| {
                let is_done = ui.add(widgets::primary_button(app, "Done")).clicked();
                let is_removed = !label.text.is_empty() && ui.button("Remove it").clicked();
                (is_removed || is_done || is_entered)
                    .then(|| if is_removed { String::new() } else { typed.clone() })
            });
            let text = text.inner?;
            close_question(app);
            app.run_with(annotating::set_label, (label.clone(), text));
        }
        Question::QuitUnsaved(reason) => {
            ui.label(reason);
            match answer_buttons(ui, app, &["Save to another file…", "Try again", "Quit anyway"])?
            {
                0 => (controls::SAVE_AS.perform)(app),
                1 => (controls::QUIT.perform)(app),
                _ => _ = app.write_message(AppExit::Success),
            }
        }
    }
    Some(())
}

/// Shows a button for each answer. A click closes the question and returns the button's index.
/// Enter presses the first button, unless another has the keyboard focus.
fn answer_buttons(ui: &mut Ui, app: &mut AppAccess, labels: &[&str]) -> Option<usize> {
    let is_entered = ui.memory(|memory| memory.focused().is_none())
        && ui.input(|input| input.key_pressed(Key::Enter));
    let row = ui.horizontal_wrapped(|ui| {
        let first = ui.add(widgets::primary_button(app, labels[0])).clicked() || is_entered;
        let others: Vec<bool> =
            labels[1..].iter().map(|&label| ui.button(label).clicked()).collect();
        [first].into_iter().chain(others).position(|clicked| clicked)
    });
    row.inner.inspect(|_| close_question(app))
}

/// Shows a text field for a path, and returns the path once the user confirms it.
fn path_field(
    ui: &mut Ui,
    app: &AppAccess,
    purpose: &PathPurpose,
    typed: &mut String,
) -> Option<PathBuf> {
    let entered = widgets::focused_text_field(
        ui,
        typed,
        if IS_DESKTOP { "Type a path" } else { "Type a name" },
    );
    let typed = typed.trim().trim_matches(['"', '\'']);
    let in_home =
        typed.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    let objection = purpose.objection_to(Path::new(typed));
    let path = purpose.complete_path(in_home.unwrap_or(PathBuf::from(typed)));
    let is_typed = !typed.is_empty() && typed != "-";
    let (is_missing, kind) = match purpose {
        PathPurpose::Open | PathPurpose::Restore => {
            (!path.exists() && library_name(&path).is_none(), "file")
        }
        PathPurpose::Folder => (!path.is_dir(), "folder"),
        _ => (false, "file"),
    };
    let is_usable = is_typed && !is_missing && objection.is_none();
    let absolute = display_name(&files::destination(if is_typed { &path } else { Path::new(".") }));
    let (verb, replaces) = match purpose {
        PathPurpose::Open => ("Open it", false),
        PathPurpose::Restore => ("Restore it", false),
        PathPurpose::Folder => ("Add it", false),
        _ if path.is_file() => ("Replace it", true),
        _ => (if IS_DESKTOP { "Save it" } else { "Download it" }, false),
    };
    match replaces {
        _ if let Some(objection) = objection => widgets::error_note(ui, objection),
        true => widgets::error_note(ui, format!("{absolute} exists, and will be replaced")),
        false if is_typed && is_missing => widgets::note(ui, format!("{absolute}: no such {kind}")),
        false if absolute == typed => {}
        false => widgets::note(ui, absolute),
    }
    if let PathPurpose::Save(_) = purpose {
        widgets::note(
            ui,
            "The extension picks the format: .rle, .cells, .lif, .mc, or .json for a matrix",
        );
    }
    let clicked = ui.add_enabled(is_usable, widgets::primary_button(app, verb)).clicked();
    (clicked || entered && is_usable).then_some(path)
}
