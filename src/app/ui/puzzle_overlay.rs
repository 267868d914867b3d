//! Draws a puzzle over the board: its build area, its target, the place where an attempt failed,
//! and confetti for a win.

use bevy_egui::egui::{Color32, Rect, Stroke, Vec2, vec2};

use super::{app_access::AppAccess, canvas::Canvas, style::to_egui_colour};
use crate::{
    analysis::find_cycle,
    app::{
        edit::{Editor, Stamp},
        game::PuzzleAttempt,
        insight::ExplainMode,
    },
    lessons::Puzzle,
    library::Claim,
    life::{Area, Offset, Pos},
};

pub fn draw(canvas: &Canvas, attempt: &PuzzleAttempt, app: &AppAccess, hovered: Option<Pos>) {
    let puzzle = &attempt.puzzle;
    let colours = canvas.colours;
    let now = app.grid().generation();
    let areas = puzzle.board.target.into_iter().chain([puzzle.build_area]);
    let mut taken = Vec::from_iter(areas.map(|area| canvas.rect_of(area)));
    let mut draw_caption = |area: Area, text: &str, colour| {
        if !app.get::<ExplainMode>().is_on {
            canvas.caption(area, text, colour, &mut taken);
        }
    };
    if puzzle.is_prediction() {
        draw_prediction(canvas, attempt, app);
    } else if now == 0 {
        canvas.highlight_area(puzzle.build_area, 0.07);
        // Once there are cells, the caption would only be in the way of a stamp's arrow.
        if attempt.placed.is_empty() {
            let text =
                if puzzle.rule.is_wireworld() { "Lay wire here" } else { "Place cells here" };
            draw_caption(puzzle.build_area, text, colours.accent);
        }
        // Among the puzzle's own cells, the player's could not be found again.
        if !puzzle.board.live.within(puzzle.build_area).is_empty() || puzzle.rule.is_wireworld() {
            attempt
                .placed
                .iter()
                .for_each(|cell| canvas.outline_cell(cell, 0.0, 2.0, colours.text));
        }
        if app.puzzle_help().answer {
            canvas.outline_cells_to_draw(&puzzle.board.solution);
        }
        for &(area, heading) in &attempt.spaceships {
            draw_heading(canvas, area, heading, colours.weak);
        }
        let editor = app.get::<Editor>();
        let placed_at = editor.placed_at.filter(|_| !attempt.placed.is_empty());
        if let Some((stamp, at)) = editor.stamp.as_ref().zip(hovered.or(placed_at)) {
            draw_direction_arrow(canvas, puzzle, stamp, stamp.kept_within(puzzle.build_area, at));
        }
    } else {
        canvas.outline_rect(
            canvas.rect_of(puzzle.build_area),
            3,
            1.0,
            colours.faded(colours.accent, 0.5),
        );
    }
    canvas.dot_cells(&puzzle.wanted);
    let help = app.puzzle_help();
    if now == 0 && !help.answer {
        for &area in puzzle.shown_hints(help.hints).flat_map(|hint| &hint.areas) {
            canvas.outline_area(area, 3, 2.5, colours.gold);
        }
    }
    if let Some(target) = puzzle.board.target {
        canvas.outline_area_dashed(target, 0.0, colours.text);
        if attempt.shown_verdict().is_none() {
            draw_caption(target, "Target", colours.text);
        }
    }
    let Some((verdict, seconds)) = attempt.shown_verdict().zip(attempt.verdict_shown_for) else {
        return;
    };
    if let Some(area) =
        verdict.highlight.filter(|_| now == verdict.generation && !puzzle.is_prediction())
    {
        canvas.outline_rect(canvas.rect_of(area).expand(5.0), 10, 2.5, colours.warning);
    }
    if verdict.won && !app.settings.reduced_motion {
        draw_confetti(canvas, canvas.rect_of(puzzle.board.bounds), seconds, app);
    }
}

/// Outlines the wrong cell that the card explains, and its neighbours.
fn draw_prediction(canvas: &Canvas, attempt: &PuzzleAttempt, app: &AppAccess) {
    let puzzle = &attempt.puzzle;
    let colours = canvas.colours;
    let is_start = app.grid().generation() == 0;
    if app.puzzle_help().answer && is_start {
        canvas.outline_cells_to_draw(&puzzle.board.solution);
    }
    let Some(explained) = attempt.shown_verdict().and_then(|verdict| verdict.highlight) else {
        return;
    };
    canvas.outline_cell(explained.min, 2.0, 4.0, colours.warning);
    if let Some(around) = explained.grown(1).intersection(puzzle.board.bounds) {
        canvas.outline_area_dashed(around, 0.0, colours.text);
    }
}

/// Draws an arrow on a spaceship stamp, whose shape does not tell a newcomer where it will go.
fn draw_direction_arrow(canvas: &Canvas, puzzle: &Puzzle, stamp: &Stamp, at: Pos) {
    let entry = puzzle.stamps.iter().find(|entry| stamp.was_made_from(&entry.pattern().live()));
    let cycle = entry.and_then(|entry| match entry.claim {
        Claim::Travels { period, .. } => find_cycle(entry.pattern(), period),
        _ => None,
    });
    let Some(shift) = cycle.map(|cycle| stamp.orientation.apply_to_offset(cycle.displacement))
    else {
        return;
    };
    draw_heading(canvas, stamp.placed_area(stamp.bounds, at), shift, canvas.colours.accent);
}

fn draw_heading(canvas: &Canvas, ship: Area, shift: Offset, colour: Color32) {
    let direction = vec2(shift.dx as f32, shift.dy as f32).normalized();
    let ghost = canvas.rect_of(ship).expand(7.0);
    let tail = ghost.center() + direction * (ghost.size() / 2.0 / direction.abs()).min_elem();
    canvas.painter.arrow(tail, 34.0 * direction, Stroke::new(2.0, colour));
}

/// Draws cells in the theme's colours that burst from the middle of `board`, and fall.
fn draw_confetti(canvas: &Canvas, board: Rect, seconds: f32, app: &AppAccess) {
    const DURATION_SECONDS: f32 = 2.2;
    const GOLDEN_ANGLE: f32 = 2.399_963;
    if seconds > DURATION_SECONDS {
        return;
    }
    for piece in (0..140u8).map(f32::from) {
        let spread = (piece * 0.7549).fract();
        let tint = (piece * 0.5698).fract();
        let distance =
            (0.15 + 0.45 * spread) * canvas.rect.height() * (1.0 - (-3.5 * seconds).exp());
        let at = board.center()
            + Vec2::angled(piece * GOLDEN_ANGLE) * vec2(1.5 * distance, distance)
            + vec2(0.0, 70.0 * seconds * seconds);
        let colour = to_egui_colour(app.settings.theme().alive_at(tint));
        let side = (6.0 + 7.0 * tint) * (2.0 * (1.0 - seconds / DURATION_SECONDS)).min(1.0);
        canvas.painter.rect_filled(Rect::from_center_size(at, Vec2::splat(side)), 2, colour);
    }
    canvas.painter.ctx().request_repaint();
}
