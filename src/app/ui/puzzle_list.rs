//! The Puzzles dialog, which lists every puzzle by chapter.

use std::sync::Arc;

use bevy_egui::egui::{Align2, Rect, RichText, Stroke, StrokeKind, Ui, vec2};

use super::{
    app_access::AppAccess,
    controls, focus, icons,
    list_items::{clickable_item, paint_text_line},
    stars, thumbnail, widgets,
};
use crate::{
    app::{
        game::{self, Scores},
        request::Request,
    },
    lessons::{self, Goal, Lesson, Puzzle},
    text::counted,
};

const GAP: f32 = 6.0;

/// Returns whether a puzzle or the tour was chosen.
pub fn show(ui: &mut Ui, app: &mut AppAccess, height: f32) -> bool {
    let all: Vec<&Arc<Puzzle>> = lessons::puzzles().collect();
    let best = |puzzle: &Puzzle| app.get::<Scores>().best.get(&puzzle.title).copied();
    let earned = |puzzle: &&Arc<Puzzle>| best(puzzle).map_or(0, |cells| puzzle.stars(cells));
    let total: usize = all.iter().map(earned).map(usize::from).sum();
    let next = all.iter().find(|puzzle| best(puzzle).is_none());
    let mut chosen = None;
    ui.weak(format!(
        "{total} of {} stars. The fewer cells you use, the more you earn.",
        3 * all.len()
    ));
    widgets::scroll_area_up_to(height).show(ui, |ui| {
        let columns = ((ui.available_width() / 125.0) as usize).clamp(1, 5);
        let width = (ui.available_width() - 10.0 - GAP * (columns - 1) as f32) / columns as f32;
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        for (number, chapter) in (1..).zip(all.chunk_by(|a, b| a.chapter == b.chapter)) {
            widgets::section_heading(ui, &format!("{number} · {}", chapter[0].chapter));
            for row in chapter.chunks(columns) {
                ui.horizontal(|ui| {
                    for &puzzle in row {
                        let is_next = next.is_some_and(|next| Arc::ptr_eq(next, puzzle));
                        if puzzle_button(ui, app, puzzle, best(puzzle), is_next, width) {
                            chosen = Some(Lesson::Puzzle(puzzle.clone()));
                        }
                    }
                });
            }
        }
    });
    let mut takes_tour = false;
    ui.horizontal(|ui| {
        ui.weak("New to Life?");
        takes_tour = ui.button("Take the tour").on_hover_text(controls::TOUR.name).clicked();
    });
    let chosen = chosen.or_else(|| lessons::tour().filter(|_| takes_tour));
    chosen.map(|lesson| app.run_with(game::begin_lesson, lesson)).is_some()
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
            board.live.iter(),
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
        paint_text_line(ui, build_area.center(), Align2::CENTER_CENTER, 40.0, icon);
        let name_at = picture.left_bottom() + vec2(2.0, 4.0);
        paint_text_line(ui, name_at, Align2::LEFT_TOP, inside.width(), &puzzle.title);
        let row = Rect::from_min_size(inside.left_bottom() - vec2(0.0, 17.0), vec2(51.0, 17.0));
        stars::draw(ui, row, best.map_or(0, |cells| puzzle.stars(cells)), f32::INFINITY, colours);
        let remark = match (best, &puzzle.teaches) {
            (Some(cells), _) => RichText::new(counted(cells, "cell")).weak(),
            (None, Some(idea)) => RichText::new(format!("+ {idea}")).color(colours.accent),
            (None, None) => RichText::new(""),
        };
        let room = inside.width() - row.width();
        paint_text_line(ui, inside.right_bottom(), Align2::RIGHT_BOTTOM, room, remark.size(11.5));
    }
    let par = counted(puzzle.par, "cell");
    response.on_hover_text(format!("{}\nThree stars for {par}.", puzzle.brief)).clicked()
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
    }
}
