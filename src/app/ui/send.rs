//! The dialogs that share a puzzle, a result, or a set of puzzles.

use std::sync::Arc;

use bevy_egui::egui::{Align, Button, Checkbox, Layout, Response, Ui};
use chrono::NaiveDate;

use super::{
    app_access::{AppAccess, Dialog},
    icons,
    share::ShareDialogState,
    system_text, widgets,
};
use crate::{
    app::{
        boards::PuzzleHelp,
        files::{PathPurpose, clipboard, link, question, text_file::TextFile},
        game::{PuzzleAttempt, SavedLesson, SavedPuzzles, Score, Scores},
        notices::Notice,
        platform::PageUrl,
        request::Request,
    },
    lessons::{self, Lesson, LessonError, MAX_SET_LENGTH, Puzzle, ShareOptions, daily},
    text::{counted, excerpt},
};

/// A GIF of a solution goes on for this many generations after the win.
const FRAMES_AFTER_WIN: u64 = 12;
const MAX_SOLUTION_FRAMES: u64 = 600;

#[derive(Default)]
pub struct SendState {
    /// The ids of the puzzles for which the user has chosen to include the solutions. Any other puzzle
    /// or set must be chosen afresh.
    with_solutions: Option<Vec<String>>,
    set_title: String,
    set: Vec<Arc<Puzzle>>,
}

impl SendState {
    pub fn choose_set(&mut self, title: String, puzzles: Vec<Arc<Puzzle>>) {
        *self = Self { with_solutions: None, set_title: title, set: puzzles };
    }
}

/// Returns whether the dialog should close.
pub fn show_for_puzzle(
    ui: &mut Ui,
    app: &mut AppAccess,
    state: &mut SendState,
    picture: &mut ShareDialogState,
) -> bool {
    let Some(attempt) = app.try_get::<PuzzleAttempt>() else { return true };
    let made = app.get::<SavedPuzzles>().made_copy_of(&attempt.puzzle);
    let puzzle = made.unwrap_or(&attempt.puzzle);
    let mut is_saving = false;
    if attempt.is_trial && made.is_none() {
        ui.label("Solve your puzzle first. That proves that it can be won, and sets its par.");
    } else {
        ui.label(format!("Whoever opens this gets {} to solve.", excerpt(&puzzle.title)));
        let options = options_for(ui, app, std::slice::from_ref(puzzle), &mut state.with_solutions);
        let daily_name = puzzle.day.filter(|_| !options.includes_solution).map(daily::name_of);
        is_saving =
            send_buttons(ui, app, daily_name, &|| puzzle.to_share(options)) == Some(Sent::File);
    }
    let score = app.get::<Scores>().of(puzzle);
    widgets::section_heading(ui, if score.is_some() { "Your result" } else { "The board" });
    ui.horizontal_wrapped(|ui| {
        if let Some(score) = score {
            result_buttons(ui, app, puzzle, score);
        }
        let win = attempt.shown_verdict().filter(|verdict| verdict.won);
        let (text, tooltip) = if win.is_some() {
            ("GIF of my win…", "It shows your solution")
        } else {
            ("Picture or cells…", "The board as it is, without the puzzle")
        };
        if widgets::button(ui, icons::FILM_STRIP, text, tooltip) {
            if let Some(win) = win {
                let caption = format!(
                    "{}, with {}",
                    puzzle.title,
                    counted(attempt.placed.population(), "cell")
                );
                picture.show_solution(
                    caption,
                    Some((win.generation + FRAMES_AFTER_WIN).min(MAX_SOLUTION_FRAMES)),
                );
            }
            app.shared.dialog = Some(Dialog::Share);
        }
    });
    widgets::notice_line(ui, app, " ");
    is_saving
}

fn result_buttons(ui: &mut Ui, app: &mut AppAccess, puzzle: &Puzzle, score: &Score) {
    let address = app.site_address();
    if let Some(day) = puzzle.day
        && widgets::button(ui, icons::COPY, "Copy my result", "A few lines that give nothing away")
    {
        let mut lines = result_lines(day, puzzle, score, app.get());
        lines.extend(
            address
                .as_ref()
                .and_then(|address| link::encode_lesson(address, &daily::name_of(day)).ok()),
        );
        clipboard::copy_text(lines.join("\n"), "your result", app);
    }
    if puzzle.is_prediction() {
        return;
    }
    let dare = format!("Beat my {}", counted(score.cells, "cell"));
    if widgets::button(ui, icons::MEDAL, &dare, "The puzzle with your score, but not your solution")
    {
        match (
            puzzle.to_share(ShareOptions { includes_solution: false, to_beat: Some(score.cells) }),
            address,
        ) {
            (Err(error), _) => app.queue(Notice::problem(error)),
            (Ok(lesson), Some(address)) => {
                copy_link(app, &format!("{dare} in {}: ", puzzle.title), &address, lesson.source())
            }
            (Ok(lesson), None) => {
                app.shared.dialog = None;
                save_file(app, &lesson);
            }
        }
    }
}

fn result_lines(day: NaiveDate, puzzle: &Puzzle, score: &Score, scores: &Scores) -> Vec<String> {
    const MAX_SQUARES: u64 = 12;
    let kind = daily::kind_of(day).title();
    let mut lines = vec![
        format!("Lifescope {day}: {kind} ({})", daily::difficulty_of(day)),
        format!(
            "{} {}, par {}",
            "⭐".repeat(score.stars.into()),
            counted(score.cells, "cell"),
            puzzle.par
        ),
    ];
    lines.extend(score.first_win.map(|win| {
        let losses = "⬛".repeat(win.tries.saturating_sub(1).min(MAX_SQUARES) as usize);
        let help = match win.help {
            PuzzleHelp { answer: true, .. } => ", after a look at the answer".into(),
            PuzzleHelp { hints: 0, .. } => String::new(),
            PuzzleHelp { hints, .. } => format!(", with {}", counted(hints as u64, "hint")),
        };
        format!("{losses}🟩 won on try {}{help}", win.tries)
    }));
    let streak = scores.streak(day);
    lines.extend(
        (streak > 1 && day == daily::today()).then(|| format!("🔥 {streak} days in a row")),
    );
    lines
}

/// Returns whether the dialog should close.
pub fn show_for_set(ui: &mut Ui, app: &mut AppAccess, state: &mut SendState, height: f32) -> bool {
    widgets::labelled_row(ui, "Title", |ui| {
        let field =
            system_text::text_field(&mut state.set_title).char_limit(80).hint_text("Puzzles");
        ui.add(field.margin(6).desired_width(f32::INFINITY))
    });
    widgets::note(ui, "Choose the puzzles in the order in which they are to be played.");
    let mut all = Vec::from_iter(lessons::puzzles());
    all.splice(
        ..0,
        app.get::<SavedPuzzles>().entries.iter().flat_map(|entry| entry.lesson.puzzles()),
    );
    let mut listed = std::collections::HashSet::new();
    widgets::scroll_area_up_to(height).auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for puzzle in all.into_iter().filter(|puzzle| listed.insert(&puzzle.id)) {
            let place = state.set.iter().position(|own| own.id == puzzle.id);
            let number = place.map(|index| format!("{}. ", index + 1)).unwrap_or_default();
            let text = format!("{number}{}", excerpt(&puzzle.title));
            let whole_row = Layout::top_down_justified(Align::LEFT);
            if ui
                .with_layout(whole_row, |ui| ui.checkbox(&mut place.is_some(), text))
                .inner
                .changed()
            {
                match place {
                    Some(index) => _ = state.set.remove(index),
                    None => {
                        state.set.extend((state.set.len() < MAX_SET_LENGTH).then(|| puzzle.clone()))
                    }
                }
            }
        }
    });
    let options = options_for(ui, app, &state.set, &mut state.with_solutions);
    let title = Some(state.set_title.trim()).filter(|title| !title.is_empty()).unwrap_or("Puzzles");
    let write = |options| Lesson::set_to_share(title, &state.set, options);
    let sent = ui
        .add_enabled_ui(!state.set.is_empty(), |ui| send_buttons(ui, app, None, &|| write(options)))
        .inner;
    // The set is kept, so that it can be sent again.
    if let Some(lesson) =
        sent.and_then(|_| write(ShareOptions { includes_solution: true, to_beat: None }).ok())
    {
        app.change(|saved: &mut SavedPuzzles| saved.add(SavedLesson { is_mine: true, lesson }));
    }
    widgets::notice_line(
        ui,
        app,
        &format!("{} chosen.", counted(state.set.len() as u64, "puzzle")),
    );
    sent == Some(Sent::File)
}

/// Shows the choice of whether to include the solutions, and on a desktop the site for links.
fn options_for(
    ui: &mut Ui,
    app: &mut AppAccess,
    puzzles: &[Arc<Puzzle>],
    with_solutions: &mut Option<Vec<String>>,
) -> ShareOptions {
    let ids = Vec::from_iter(puzzles.iter().map(|puzzle| puzzle.id.clone()));
    let mut includes_solution = with_solutions.as_ref() == Some(&ids);
    // The box is always there, so that nothing moves while the puzzles of a set are chosen.
    let text = if puzzles.len() == 1 { "Include the solution" } else { "Include the solutions" };
    let has_solution = puzzles.iter().any(|puzzle| puzzle.has_written_solution());
    ui.add_enabled(has_solution, Checkbox::new(&mut includes_solution, text))
        .on_hover_text("The player can then ask for it after a few tries")
        .on_disabled_hover_text("There is no solution to send");
    *with_solutions = includes_solution.then_some(ids);
    if app.try_get::<PageUrl>().is_none() {
        site_field(ui, app, "file");
    }
    ShareOptions { includes_solution, to_beat: None }
}

/// Asks for the address with which links begin, and names the `alternative` that needs none.
pub fn site_field(ui: &mut Ui, app: &mut AppAccess, alternative: &str) -> Response {
    let field = widgets::labelled_row(ui, "Site", |ui| {
        let field =
            system_text::text_field(&mut app.settings.site).char_limit(500).hint_text("https://…");
        ui.add(field.margin(6).desired_width(f32::INFINITY))
    });
    widgets::note(
        ui,
        format!(
            "A link needs the address of a site that has Lifescope. A {alternative} needs none."
        ),
    );
    field
}

#[derive(Clone, Copy, PartialEq)]
enum Sent {
    Link,
    File,
}

/// Shows the buttons that send what `write` returns. A link has only the `name`, if there is one.
fn send_buttons(
    ui: &mut Ui,
    app: &mut AppAccess,
    name: Option<String>,
    write: &dyn Fn() -> Result<Lesson, LessonError>,
) -> Option<Sent> {
    let address = app.site_address();
    let clicked = ui.horizontal_wrapped(|ui| {
        let text = format!("{}  Copy link", icons::LINK);
        let button =
            if address.is_some() { widgets::primary_button(app, text) } else { Button::new(text) };
        let link = ui
            .add_enabled(address.is_some(), button)
            .on_disabled_hover_text("Type the site's address first");
        let saves =
            widgets::button(ui, icons::FLOPPY_DISK, "Save file…", "A file that Lifescope opens");
        link.clicked().then_some(Sent::Link).or(saves.then_some(Sent::File))
    });
    let sent = clicked.inner?;
    let lesson = write()
        .inspect_err(|error| app.queue(Notice::problem(format!("Cannot share it: {error}"))))
        .ok()?;
    match address.filter(|_| sent == Sent::Link) {
        Some(address) => copy_link(app, "", &address, name.as_deref().unwrap_or(lesson.source())),
        None => save_file(app, &lesson),
    }
    Some(sent)
}

fn copy_link(app: &mut AppAccess, words: &str, address: &str, text: &str) {
    match link::encode_lesson(address, text) {
        Ok(link) => clipboard::copy_text(format!("{words}{link}"), "the link", app),
        Err(error) => app.queue(Notice::problem(format!("Cannot copy a link: {error}"))),
    }
}

fn save_file(app: &mut AppAccess, lesson: &Lesson) {
    let file = TextFile {
        dialog_title: "Save a puzzle file",
        extension: "toml",
        name: lesson.title().into(),
        text: lesson.source().into(),
    };
    app.run_with(question::choose_path, PathPurpose::Text(file));
}
