//! The card of the puzzle being played: its brief, its progress, its stamps and its verdict.

use std::cmp::Ordering;

use bevy_egui::egui::{ProgressBar, Sense, Ui, Vec2, vec2};

use super::{
    app_access::AppAccess, controls, focus, form_factor::FormFactor, icons,
    input_device::InputDevice, list_items::clickable_item, stars, thumbnail, widgets,
};
use crate::{
    app::{
        boards::{Purpose, PuzzleHelp, tabs},
        edit::{Editor, Stamp},
        game::{self, PuzzleAttempt, SavedPuzzles, Score, Scores, attempt, lesson_start},
        request::Request,
    },
    lessons::{Goal, Lesson, Puzzle, daily},
    library::{self, NamedObject},
    life::Rule,
    text::{counted, with_commas},
};

pub fn show(ui: &mut Ui, attempt: &PuzzleAttempt, app: &mut AppAccess, text_height: f32) {
    let puzzle = &*attempt.puzzle;
    let colours = app.colours();
    let has_won = attempt.has_won();
    let saved = app.get::<SavedPuzzles>();
    let place_in_set = saved.set_with(&attempt.puzzle).and_then(|set| {
        Some(format!("{} of {}", 1 + set.iter().position(|own| own.id == puzzle.id)?, set.len()))
    });
    ui.spacing_mut().item_spacing.y = 6.0;
    if widgets::card_header(
        ui,
        &puzzle.title,
        &place_in_set.unwrap_or_default(),
        "Leave the puzzle",
    ) {
        app.run(tabs::go_back);
    }
    let shows_stamps = !puzzle.stamps.is_empty() && attempt.shown_verdict().is_none();
    let height = text_height + if shows_stamps { 0.0 } else { 40.0 };
    let help = app.puzzle_help();
    let is_compact = FormFactor::of(ui).is_compact();
    widgets::scrolling_text(
        ui,
        (&puzzle.title, help, attempt.shown_verdict().is_some()),
        height,
        |ui| {
            // A phone on its side has room for only a few lines, and the verdict matters most.
            if attempt.shown_verdict().is_none() || FormFactor::of(ui) != FormFactor::Landscape {
                ui.label(&puzzle.brief);
                show_wanted_object(ui, puzzle, app);
                if puzzle.rule != Rule::LIFE {
                    let rule = puzzle.rule.name_and_notation(", ");
                    widgets::note(ui, format!("The rule is not Life, but {rule}."));
                }
                // A phone's Back gesture counts as a key.
                if InputDevice::of(ui) == InputDevice::Keyboard
                    && !is_compact
                    && attempt.placed.is_empty()
                    && !focus::is_on_cell_cursor(ui)
                {
                    widgets::note(ui, "Press C to place cells with the keyboard.");
                }
                if let Some(cells) = puzzle.to_beat.filter(|_| !has_won) {
                    ui.colored_label(
                        colours.accent,
                        format!(
                            "The sender won with {}. Can you match or beat that?",
                            counted(cells, "cell")
                        ),
                    );
                }
            }
            match attempt.shown_verdict() {
                Some(verdict) if verdict.won => {
                    ui.colored_label(colours.success, format!("Solved! {}", verdict.message));
                }
                Some(verdict) => _ = ui.colored_label(colours.warning, &verdict.message),
                None => {}
            }
            if attempt.is_trial || saved.made_copy_of(puzzle).is_some() {
                maker_notes(ui, attempt, saved.made_copy_of(puzzle).is_some());
            }
            if is_compact {
                show_hints(ui, attempt, app);
            }
        },
    );
    if has_won {
        show_score(ui, attempt, app);
    } else if attempt.shown_verdict().is_none() && !puzzle.is_prediction() {
        progress_bar(ui, attempt, app);
    }
    if shows_stamps {
        stamp_buttons(ui, puzzle, app);
    }
    ui.horizontal_wrapped(|ui| {
        if has_won { buttons_after_win(ui, attempt, app) } else { action_buttons(ui, attempt, app) }
    });
    // This card grows downwards, so a hint above the buttons would push another under the pointer.
    if !is_compact {
        show_hints(ui, attempt, app);
    }
}

fn show_hints(ui: &mut Ui, attempt: &PuzzleAttempt, app: &mut AppAccess) {
    let count = if attempt.has_won() { 0 } else { app.puzzle_help().hints };
    let hints = attempt.puzzle.shown_hints(count);
    let shown =
        Vec::from_iter(hints.map(|hint| ui.weak(format!("{}  {}", icons::LIGHTBULB, hint.text))));
    if let Some(last) = shown.last()
        && std::mem::take(&mut app.shared.scrolls_to_hint)
    {
        last.scroll_to_me(None);
    }
}

/// Shows what a daily or a received puzzle asks for, because its name may mean nothing to the player.
fn show_wanted_object(ui: &mut Ui, puzzle: &Puzzle, app: &AppAccess) {
    let Goal::Make { object } = &puzzle.goal else { return };
    let kind = library::named_object(object);
    if let Some(NamedObject { name, cells, .. }) =
        kind.filter(|_| puzzle.rule == Rule::LIFE && !puzzle.is_built_in())
    {
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(Vec2::splat(30.0), Sense::hover());
            thumbnail::draw(ui, app.settings.theme(), rect, cells.bounds(), cells.iter());
            widgets::note(ui, *name);
        });
    }
}

fn maker_notes(ui: &mut Ui, attempt: &PuzzleAttempt, is_solved: bool) {
    let state = if is_solved {
        "It is listed under Puzzles."
    } else {
        "Solve it to set its par. Then you can share it."
    };
    let luck = match attempt.luck {
        Some(share) => format!("Luck wins {:.1}% of random tries.", 100.0 * share),
        None => "Measuring how often luck wins…".into(),
    };
    widgets::note(ui, format!("{state} {luck}"));
}

/// Shows the cells used before the run, and the progress towards the goal during the run.
fn progress_bar(ui: &mut Ui, attempt: &PuzzleAttempt, app: &AppAccess) {
    let puzzle = &attempt.puzzle;
    let cells_used = attempt.placed.population();
    let (fraction, text) = match app.grid().target_generation() {
        0 => {
            let cells = counted(puzzle.max_cells, "cell");
            let par = with_commas(puzzle.par);
            let stars =
                if attempt.is_trial { String::new() } else { format!(". Three stars for {par}") };
            let text = format!("{} of at most {cells}{stars}", with_commas(cells_used));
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

fn show_score(ui: &mut Ui, attempt: &PuzzleAttempt, app: &AppAccess) {
    let puzzle = app.get::<SavedPuzzles>().made_copy_of(&attempt.puzzle).unwrap_or(&attempt.puzzle);
    let cells_used = attempt.placed.population();
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(78.0, 26.0), Sense::hover());
        let seconds = attempt.verdict_shown_for.filter(|_| !app.settings.reduced_motion);
        stars::draw(
            ui,
            rect,
            puzzle.stars(cells_used),
            seconds.unwrap_or(f32::INFINITY),
            app.colours(),
        );
        let comparison = match (attempt.puzzle.to_beat, cells_used.cmp(&puzzle.par)) {
            _ if puzzle.is_prediction() => return,
            (Some(theirs), _) if cells_used < theirs => format!("which beats {theirs}!"),
            (Some(theirs), _) if cells_used == theirs => "a tie with the sender".into(),
            (Some(theirs), _) => format!("and the sender had {theirs}"),
            (_, Ordering::Less) => format!("under the par of {}!", puzzle.par),
            (_, Ordering::Equal) => "which is par".into(),
            (_, Ordering::Greater) => format!("and par is {}", puzzle.par),
        };
        widgets::note(ui, format!("{}, {comparison}", counted(cells_used, "cell")));
    });
    let streak = app.get::<Scores>().streak(daily::today());
    if puzzle.day == Some(daily::today()) {
        widgets::note(
            ui,
            format!(
                "{}  Your streak is {}. Come back tomorrow.",
                icons::FIRE,
                counted(streak, "day")
            ),
        );
    }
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
            if ui.is_rect_visible(button.rect) {
                thumbnail::draw(ui, theme, button.rect.shrink(3.0), shown.bounds(), shown.iter());
            }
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

fn buttons_after_win(ui: &mut Ui, attempt: &PuzzleAttempt, app: &mut AppAccess) {
    let puzzle = &attempt.puzzle;
    let next = lesson_start::puzzle_after(puzzle, app.get());
    let is_for_sharing = attempt.is_trial || puzzle.day.is_some() && next.is_none();
    match next {
        _ if is_for_sharing => app.primary_button(ui, controls::SHARE, "Share it"),
        None if puzzle.round.is_none() => app.primary_button(ui, controls::PUZZLES, "All puzzles"),
        _ if !ui.add(widgets::primary_button(app, "Next puzzle")).clicked() => {}
        Some(next) => app.run_with(game::begin_lesson, Lesson::Puzzle(next)),
        None => app.run(lesson_start::begin_practice),
    }
    app.text_button(ui, controls::REWIND_PUZZLE, "Rewind");
    if attempt.is_trial {
        edit_button(ui, app);
    } else if !is_for_sharing && !puzzle.is_prediction() {
        let share = ui.button(controls::SHARE.icon);
        app.bind_control(share, controls::SHARE, "Share it");
    }
}

fn edit_button(ui: &mut Ui, app: &mut AppAccess) {
    if ui.button("Edit").on_hover_text("Back to the board that it is made from").clicked() {
        app.run(tabs::go_back);
    }
}

fn action_buttons(ui: &mut Ui, attempt: &PuzzleAttempt, app: &mut AppAccess) {
    let puzzle = &attempt.puzzle;
    match app.grid().target_generation() {
        _ if puzzle.is_prediction() => app.primary_button(ui, controls::PLAY, "Check"),
        0 => app.primary_button(ui, controls::PLAY, "Run it"),
        _ => app.primary_button(ui, controls::REWIND_PUZZLE, "Rewind"),
    }
    let best = app.get::<Scores>().of(puzzle).and_then(Score::solution);
    if let Some(best) = best.filter(|best| *best != attempt.placed)
        && ui.button("My best").on_hover_text("Put your best solution on the board").clicked()
    {
        app.run_with(attempt::place, best);
    }
    if attempt.is_trial {
        edit_button(ui, app);
    }
    let Purpose::Lesson(_, progress) = app.boards().purpose() else { return };
    let has_answer =
        puzzle.answer_after.is_some_and(|runs| progress.failed_placements.len() >= runs as usize);
    let help = progress.help;
    let (label, help) = match help.hints {
        0 if !puzzle.hints.is_empty() => ("Hint", PuzzleHelp { hints: 1, ..help }),
        shown if shown < puzzle.hints.len() => {
            ("Another hint", PuzzleHelp { hints: shown + 1, ..help })
        }
        _ if has_answer && !help.answer => ("Show an answer", PuzzleHelp { answer: true, ..help }),
        _ => return,
    };
    if ui.button(label).clicked() {
        app.run_with(attempt::set_help, help);
        app.shared.scrolls_to_hint = true;
        (controls::REWIND_PUZZLE.perform)(app);
    }
}
