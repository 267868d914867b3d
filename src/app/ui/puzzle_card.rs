//! The card of the puzzle being played: its brief, its progress, its stamps and its verdict.

use bevy_egui::egui::{ProgressBar, Sense, Ui, Vec2, vec2};

use super::{
    app_access::{AppAccess, PuzzleHelp},
    controls,
    form_factor::FormFactor,
    icons,
    list_items::clickable_item,
    stars, thumbnail, widgets,
};
use crate::{
    app::{
        boards::{Purpose, tabs},
        edit::{Editor, Stamp},
        game::{self, PuzzleAttempt},
        request::Request,
    },
    lessons::{Lesson, Puzzle},
    text::{counted, with_commas},
};

pub fn show(ui: &mut Ui, attempt: &PuzzleAttempt, app: &mut AppAccess, text_height: f32) {
    let puzzle = &*attempt.puzzle;
    let colours = app.colours();
    let cells_used = attempt.placed.population();
    let has_won = attempt.shown_verdict().is_some_and(|verdict| verdict.won);
    ui.spacing_mut().item_spacing.y = 6.0;
    if widgets::card_header(ui, &puzzle.title, "", "Leave the puzzle") {
        app.run(tabs::go_back);
    }
    let shows_stamps = !puzzle.stamps.is_empty() && attempt.shown_verdict().is_none();
    let height = text_height + if shows_stamps { 0.0 } else { 40.0 };
    let help = app.shared.help_for(puzzle);
    widgets::scrolling_text(
        ui,
        (&puzzle.title, help, attempt.shown_verdict().is_some()),
        height,
        |ui| {
            // A phone on its side has room for only a few lines, and the verdict matters most.
            if attempt.shown_verdict().is_none() || FormFactor::of(ui) != FormFactor::Landscape {
                ui.label(&puzzle.brief);
            }
            match attempt.shown_verdict() {
                Some(verdict) if verdict.won => {
                    ui.colored_label(colours.success, format!("Solved! {}", verdict.message));
                }
                Some(verdict) => _ = ui.colored_label(colours.warning, &verdict.message),
                None => {}
            }
            if help > PuzzleHelp::None && !has_won {
                let hint = ui.weak(format!("{}  {}", icons::LIGHTBULB, puzzle.hint));
                if std::mem::take(&mut app.shared.scrolls_to_hint) {
                    hint.scroll_to_me(None);
                }
            }
        },
    );
    if has_won {
        show_score(ui, puzzle, cells_used, attempt.verdict_shown_for.unwrap_or_default(), app);
    } else if attempt.shown_verdict().is_none() {
        progress_bar(ui, attempt, app);
    }
    if shows_stamps {
        stamp_buttons(ui, puzzle, app);
    }
    ui.horizontal(|ui| action_buttons(ui, attempt, has_won, app));
}

/// Shows the cells used before the run, and the progress towards the goal during the run.
fn progress_bar(ui: &mut Ui, attempt: &PuzzleAttempt, app: &AppAccess) {
    let puzzle = &attempt.puzzle;
    let cells_used = attempt.placed.population();
    let (fraction, text) = match app.grid().target_generation() {
        0 => {
            let cells = counted(puzzle.max_cells, "cell");
            let par = with_commas(puzzle.par);
            let text =
                format!("{} of at most {cells}. Three stars for {par}", with_commas(cells_used));
            (cells_used as f32 / puzzle.max_cells.max(1) as f32, text)
        }
        _ => (attempt.meter.fraction, attempt.meter.text.clone()),
    };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.add(ProgressBar::new(fraction).fill(app.colours().accent).desired_height(6.0));
        widgets::note(ui, text);
    });
}

fn show_score(ui: &mut Ui, puzzle: &Puzzle, cells_used: u64, seconds: f32, app: &AppAccess) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(78.0, 26.0), Sense::hover());
        let seconds = if app.settings.reduced_motion { f32::INFINITY } else { seconds };
        stars::draw(ui, rect, puzzle.stars(cells_used), seconds, app.colours());
        let comparison = match cells_used.cmp(&puzzle.par) {
            std::cmp::Ordering::Less => format!("under the par of {}!", puzzle.par),
            std::cmp::Ordering::Equal => "which is par".into(),
            std::cmp::Ordering::Greater => format!("and par is {}", puzzle.par),
        };
        widgets::note(ui, format!("{}, {comparison}", counted(cells_used, "cell")));
    });
}

fn stamp_buttons(ui: &mut Ui, puzzle: &Puzzle, app: &mut AppAccess) {
    let current_stamp = app.get::<Editor>().stamp.as_ref();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(2.0);
        for entry in &puzzle.stamps {
            let cells = &*entry.pattern().live();
            let selected = current_stamp.filter(|stamp| stamp.was_made_from(cells));
            let name = format!("{} stamp", entry.name());
            let button = clickable_item(ui, Vec2::splat(44.0), &name, selected.is_some());
            let turned = selected.map(|stamp| stamp.orientation.apply_to_cells(cells));
            let shown = turned.as_ref().unwrap_or(cells);
            let theme = app.settings.theme();
            thumbnail::draw(ui, theme, button.rect.shrink(3.0), shown.bounds(), shown.iter());
            let tooltip = format!("{name}: {}", counted(cells.population(), "cell"));
            if button.on_hover_text(tooltip).clicked() {
                let stamp = Stamp::new(cells.clone()).filter(|_| selected.is_none());
                app.change(|editor: &mut Editor| editor.set_stamp(stamp));
            }
        }
        if current_stamp.is_some() {
            app.icon_buttons(ui, &[controls::TURN_RIGHT, controls::FLIP_X]);
        } else {
            widgets::note(ui, if puzzle.stamps.len() == 1 { "  Stamp" } else { "  Stamps" });
        }
    });
}

fn action_buttons(ui: &mut Ui, attempt: &PuzzleAttempt, has_won: bool, app: &mut AppAccess) {
    let puzzle = &attempt.puzzle;
    if has_won {
        match puzzle.next() {
            Some(next) if ui.add(widgets::primary_button(app, "Next puzzle")).clicked() => {
                app.run_with(game::begin_lesson, Lesson::Puzzle(next.clone()))
            }
            Some(_) => {}
            None => app.primary_button(ui, controls::PUZZLES, "All puzzles"),
        }
        return app.text_button(ui, controls::REWIND_PUZZLE, "Rewind");
    }
    match app.grid().target_generation() {
        0 => app.primary_button(ui, controls::PLAY, "Run it"),
        _ => app.primary_button(ui, controls::REWIND_PUZZLE, "Rewind"),
    }
    let Purpose::Lesson(_, progress) = app.boards().purpose() else { return };
    let has_answer =
        puzzle.answer_after.is_some_and(|runs| progress.failed_placements.len() >= runs as usize);
    let (label, help) = match app.shared.help_for(puzzle) {
        PuzzleHelp::None if !puzzle.hint.is_empty() => ("Hint", PuzzleHelp::Hint),
        PuzzleHelp::None | PuzzleHelp::Hint if has_answer => ("Show an answer", PuzzleHelp::Answer),
        _ => return,
    };
    if ui.button(label).clicked() {
        app.shared.puzzle_help = Some((puzzle.title.clone(), help));
        app.shared.scrolls_to_hint = true;
        (controls::REWIND_PUZZLE.perform)(app);
    }
}
