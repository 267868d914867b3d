//! The Puzzles dialog, which lists today's puzzle, the user's own, and the built-in ones by chapter.

use std::sync::Arc;

use bevy_egui::egui::{Align2, Rect, RichText, Stroke, StrokeKind, Ui, vec2};
use chrono::NaiveDate;

use super::{
    app_access::{AppAccess, Dialog},
    controls, daily_card, focus, icons,
    list_items::{clickable_item, paint_text_line},
    send::SendState,
    stars, thumbnail, widgets,
};
use crate::{
    app::{
        boards::new::random_seed,
        files::{PathPurpose, question, text_file::TextFile},
        game::{self, SavedLesson, SavedPuzzles, Scores, lesson_start, maker},
        notices::{Notice, Notices},
        request::Request,
    },
    lessons::{self, Goal, Lesson, Puzzle, daily, sheet},
    text::{counted, excerpt},
};

const GAP: f32 = 6.0;
/// A thumbnail draws no more cells than this, however many a stranger's puzzle has.
const MAX_THUMBNAIL_CELLS: usize = 3000;

#[derive(Default)]
pub struct ListState {
    /// The first day of the month that the calendar shows, if it is open.
    month: Option<NaiveDate>,
    /// Whether a click removes one of the user's puzzles instead of opening it.
    is_removing: bool,
    /// What has been removed since the launch, which can still be brought back.
    removed: Vec<SavedLesson>,
}

/// Returns whether the dialog should close.
pub fn show(
    ui: &mut Ui,
    app: &mut AppAccess,
    state: &mut ListState,
    send: &mut SendState,
    height: f32,
) -> bool {
    let scores = app.get::<Scores>();
    let mut is_done = false;
    widgets::scroll_area_up_to(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        let (day, today_button) = daily_card::show(ui, app, &mut state.month);
        is_done |= day.map(|day| app.run_with(lesson_start::begin_daily, day)).is_some();
        // A newcomer begins with the first chapter.
        let next = lessons::puzzles().find(|puzzle| scores.of(puzzle).is_none());
        let next =
            next.filter(|_| scores.puzzles.is_empty() || scores.of_day(daily::today()).is_some());
        if next.is_none() {
            focus::offer(&today_button);
        }
        is_done |= saved_sections(ui, app, state, send);
        is_done |= chapters(ui, app, next);
    });
    ui.horizontal_wrapped(|ui| {
        if ui.button("Make a puzzle").on_hover_text("From the board on show").clicked() {
            app.run(maker::begin);
            is_done = true;
        }
        if ui
            .button("Share a set")
            .on_hover_text("Several puzzles in order, as one link or file")
            .clicked()
        {
            open_set_dialog(app);
        }
        if ui.button("Take the tour").on_hover_text(controls::TOUR.name).clicked() {
            (controls::TOUR.perform)(app);
            is_done = true;
        }
    });
    state.is_removing &= !is_done;
    is_done
}

fn open_set_dialog(app: &mut AppAccess) {
    app.change(Notices::clear_temporary_info);
    app.shared.dialog = Some(Dialog::SendSet);
}

/// Shows the puzzles that the user has made or been sent. Returns whether one was begun.
fn saved_sections(
    ui: &mut Ui,
    app: &mut AppAccess,
    state: &mut ListState,
    send: &mut SendState,
) -> bool {
    let entries = &app.get::<SavedPuzzles>().entries;
    let (sets, singles): (Vec<_>, Vec<_>) =
        entries.iter().partition(|entry| matches!(entry.lesson, Lesson::Set(_)));
    let mut sections = Vec::new();
    for (title, is_mine) in [("Made by you", true), ("Sent to you", false)] {
        sections.push((
            title.into(),
            Vec::from_iter(singles.iter().copied().filter(|entry| entry.is_mine == is_mine)),
        ));
    }
    sections.extend(
        sets.into_iter().map(|set| (format!("Set · {}", excerpt(set.lesson.title())), vec![set])),
    );
    let mut chosen = None;
    for (title, entries) in sections.into_iter().filter(|section| !section.1.is_empty()) {
        widgets::section_heading(ui, &title);
        let all =
            Vec::from_iter(entries.iter().flat_map(|&entry| {
                entry.lesson.puzzles().iter().map(move |puzzle| (entry, puzzle))
            }));
        let puzzles = Vec::from_iter(all.iter().map(|pair| pair.1));
        chosen = puzzle_grid(ui, app, &puzzles, None).map(|index| all[index]).or(chosen);
        if let Lesson::Set(set) = &entries[0].lesson
            && ui.button("Share this set").clicked()
        {
            send.choose_set(set.title.clone(), set.puzzles.clone());
            open_set_dialog(app);
        }
    }
    if !entries.is_empty() || !state.removed.is_empty() {
        ui.horizontal_wrapped(|ui| removal_buttons(ui, app, state, !entries.is_empty()));
    }
    let Some((entry, puzzle)) = chosen else { return false };
    if state.is_removing {
        let entry = entry.clone();
        state.removed.push(entry.clone());
        app.change(move |saved: &mut SavedPuzzles| saved.remove(&entry));
    } else {
        app.run_with(game::begin_lesson, Lesson::Puzzle(puzzle.clone()));
    }
    !std::mem::take(&mut state.is_removing)
}

fn removal_buttons(ui: &mut Ui, app: &mut AppAccess, state: &mut ListState, has_entries: bool) {
    if has_entries {
        let text = if state.is_removing { "Choose which to remove" } else { "Remove one" };
        ui.toggle_value(&mut state.is_removing, format!("{}  {text}", icons::TRASH));
    }
    let is_wanted_back = |entry: &mut SavedLesson| {
        ui.button(format!("Bring back {}", excerpt(entry.lesson.title()))).clicked()
    };
    if let Some(entry) = state.removed.pop_if(is_wanted_back) {
        app.change(|saved: &mut SavedPuzzles| saved.add(entry));
    }
}

/// Shows the built-in puzzles. Returns whether the dialog should close.
fn chapters(ui: &mut Ui, app: &mut AppAccess, next: Option<&Arc<Puzzle>>) -> bool {
    let all = Vec::from_iter(lessons::puzzles());
    let earned = all.iter().filter_map(|puzzle| app.get::<Scores>().of(puzzle));
    let total: usize = earned.map(|score| usize::from(score.stars)).sum();
    ui.weak(format!("{total} of {} stars in the chapters. Fewer cells earn more.", 3 * all.len()));
    let mut is_done = false;
    for (number, chapter) in (1..).zip(all.chunk_by(|a, b| a.chapter == b.chapter)) {
        widgets::section_heading(ui, &format!("{number} · {}", chapter[0].chapter));
        if let Some(index) = puzzle_grid(ui, app, chapter, next) {
            app.run_with(game::begin_lesson, Lesson::Puzzle(chapter[index].clone()));
            is_done = true;
        }
        if chapter[0].is_prediction() {
            is_done |= ui.horizontal_wrapped(|ui| prediction_buttons(ui, app)).inner;
        }
    }
    is_done
}

/// Returns whether one was clicked.
fn prediction_buttons(ui: &mut Ui, app: &mut AppAccess) -> bool {
    let round = app.get::<Scores>().practice_rounds.saturating_add(1);
    let practises = widgets::button(
        ui,
        icons::INFINITY,
        &format!("Practice, round {round}"),
        "Boards to predict, which grow harder",
    );
    let prints = widgets::button(
        ui,
        icons::PRINTER,
        "Sheet to print…",
        "Eight new boards, with the answers on another page",
    );
    if practises {
        app.run(lesson_start::begin_practice);
    } else if prints {
        let number = random_seed();
        match sheet::write(number) {
            Ok(text) => {
                let name = format!("life sheet {number}");
                let file = TextFile {
                    dialog_title: "Save a sheet to print",
                    extension: "html",
                    name,
                    text,
                };
                app.run_with(question::choose_path, PathPurpose::Text(file));
            }
            Err(error) => app.queue(Notice::problem(error)),
        }
    }
    practises || prints
}

/// Shows puzzles in rows, and returns the index of the one that was clicked.
fn puzzle_grid(
    ui: &mut Ui,
    app: &AppAccess,
    puzzles: &[&Arc<Puzzle>],
    next: Option<&Arc<Puzzle>>,
) -> Option<usize> {
    let columns = ((ui.available_width() / 125.0) as usize).clamp(1, 5);
    let width = (ui.available_width() - 10.0 - GAP * (columns - 1) as f32) / columns as f32;
    let mut chosen = None;
    for (row, puzzles) in puzzles.chunks(columns).enumerate() {
        ui.horizontal(|ui| {
            for (column, puzzle) in puzzles.iter().enumerate() {
                let best = app.get::<Scores>().of(puzzle).map(|score| score.cells);
                let is_next = next.is_some_and(|next| Arc::ptr_eq(next, puzzle));
                if puzzle_button(ui, app, puzzle, best, is_next, width) {
                    chosen = Some(row * columns + column);
                }
            }
        });
    }
    chosen
}

/// Shows a puzzle's thumbnail, title and score. Returns whether the puzzle was clicked.
fn puzzle_button(
    ui: &mut Ui,
    app: &AppAccess,
    puzzle: &Puzzle,
    best: Option<u64>,
    is_next: bool,
    width: f32,
) -> bool {
    let response = clickable_item(ui, vec2(width, 0.5 * width + 54.0), &puzzle.title, is_next);
    if is_next {
        focus::offer(&response);
    }
    let inside = response.rect.shrink(6.0);
    let colours = app.colours();
    let board = &puzzle.board;
    if ui.is_rect_visible(inside) {
        let picture = inside.with_max_y(inside.bottom() - 42.0);
        let transform = thumbnail::draw(
            ui,
            app.settings.theme(),
            picture,
            Some(board.bounds),
            board
                .live
                .iter()
                .chain(board.wire.iter())
                .chain(puzzle.wanted.iter())
                .take(MAX_THUMBNAIL_CELLS),
        );
        for (area, colour) in
            [(Some(puzzle.build_area), colours.accent), (board.target, colours.weak)]
        {
            let Some(rect) = area.map(|area| transform.rect_of(area)) else { continue };
            ui.painter().rect_stroke(rect, 2, Stroke::new(1.0, colour), StrokeKind::Outside);
        }
        // An empty build area would not tell one puzzle from another, so it shows the goal's icon.
        let build_area = transform.rect_of(puzzle.build_area);
        let icon = RichText::new(goal_icon(&puzzle.goal)).color(colours.accent);
        let icon = icon.size((0.7 * build_area.size().min_elem()).clamp(8.0, 26.0).round());
        if board.live.within(puzzle.build_area).is_empty() && puzzle.wanted.is_empty() {
            paint_text_line(ui, build_area.center(), Align2::CENTER_CENTER, 40.0, icon);
        }
        let name_at = picture.left_bottom() + vec2(2.0, 4.0);
        paint_text_line(ui, name_at, Align2::LEFT_TOP, inside.width(), &puzzle.title);
        let row = Rect::from_min_size(inside.left_bottom() - vec2(0.0, 17.0), vec2(51.0, 17.0));
        stars::draw(ui, row, best.map_or(0, |cells| puzzle.stars(cells)), f32::INFINITY, colours);
        let remark = match (best, &puzzle.teaches) {
            (Some(_), _) if puzzle.is_prediction() => RichText::new(""),
            (Some(cells), _) => RichText::new(counted(cells, "cell")).weak(),
            (None, Some(idea)) => RichText::new(format!("+ {idea}")).color(colours.accent),
            (None, None) => RichText::new(""),
        };
        let room = inside.width() - row.width();
        paint_text_line(ui, inside.right_bottom(), Align2::RIGHT_BOTTOM, room, remark.size(11.5));
    }
    let par = format!("\nThree stars for {}.", counted(puzzle.par, "cell"));
    let par = if puzzle.is_prediction() { "" } else { &par };
    response.on_hover_text(format!("{}{par}", puzzle.brief)).clicked()
}

fn goal_icon(goal: &Goal) -> &'static str {
    match goal {
        Goal::StillLife => icons::ANCHOR,
        Goal::Oscillate { .. } => icons::HEARTBEAT,
        Goal::Make { .. } => icons::HAMMER,
        Goal::Vanish => icons::BOMB,
        Goal::Stop => icons::HAND_PALM,
        Goal::Protect => icons::SHIELD,
        Goal::Reach { from: 0, .. } => icons::PAPER_PLANE_TILT,
        Goal::Reach { .. } => icons::TIMER,
        Goal::Grow { .. } => icons::PLANT,
        Goal::Last { .. } => icons::HOURGLASS,
        Goal::Become { .. } => icons::DETECTIVE,
        Goal::Predict => icons::QUESTION,
    }
}
