//! What a puzzle draws on the board: its zone, its target, where it was lost, and confetti.

use bevy_egui::egui::{Align2, FontId, Rect, Stroke, Vec2, vec2};

use super::{
    app_access::{AppAccess, PuzzleHelp},
    canvas::Canvas,
    style::to_egui_colour,
};
use crate::{
    analysis::find_cycle,
    app::{
        edit::{Editor, Stamp},
        game::PuzzleAttempt,
        insight::ExplainMode,
    },
    lessons::Puzzle,
    library::Claim,
    life::{Area, Pos},
};

pub fn draw(canvas: &Canvas, attempt: &PuzzleAttempt, app: &AppAccess, hovered: Option<Pos>) {
    let puzzle = &attempt.puzzle;
    let colours = canvas.colours;
    let now = app.grid().generation();
    let title = |area: Area, text: &str, colour| {
        if app.get::<ExplainMode>().is_on {
            return;
        }
        let below = canvas.rect_of(area).center_bottom() + vec2(0.0, 4.0);
        canvas.painter.text(below, Align2::CENTER_TOP, text, FontId::proportional(12.5), colour);
    };
    if now == 0 {
        canvas.highlight_area(puzzle.build_area, 0.07);
        title(puzzle.build_area, "Place cells here", colours.accent);
        if app.shared.help_for(puzzle) == PuzzleHelp::Answer {
            canvas.outline_cells_to_draw(&puzzle.board.solution);
        }
        if let Some((stamp, at)) = app.get::<Editor>().stamp.as_ref().zip(hovered) {
            heading(canvas, puzzle, stamp, at);
        }
    } else {
        canvas.outline_rect(
            canvas.rect_of(puzzle.build_area),
            3,
            1.0,
            colours.faded(colours.accent, 0.5),
        );
    }
    if let Some(target) = puzzle.board.target {
        canvas.outline_area_dashed(target, 0.0, colours.text);
        if attempt.shown_verdict().is_none() {
            title(target, "Target", colours.text);
        }
    }
    let Some((verdict, seconds)) = attempt.shown_verdict().zip(attempt.verdict_shown_for) else {
        return;
    };
    if let Some(place) = verdict.highlight.filter(|_| now == verdict.generation) {
        canvas.outline_rect(canvas.rect_of(place).expand(5.0), 10, 2.5, colours.warning);
    }
    if verdict.won && !app.settings.reduced_motion {
        confetti(canvas, canvas.rect_of(puzzle.board.bounds), seconds, app);
    }
}

/// An arrow on a spaceship from the tray, whose shape does not tell a newcomer where it will go.
fn heading(canvas: &Canvas, puzzle: &Puzzle, stamp: &Stamp, at: Pos) {
    let entry = puzzle.stamps.iter().find(|entry| stamp.was_made_from(&entry.pattern.cells));
    let cycle = entry.and_then(|entry| match entry.claim {
        Claim::Travels { period, .. } => find_cycle(&entry.pattern, period),
        _ => None,
    });
    let Some(shift) = cycle.map(|cycle| stamp.orientation.apply_to_offset(cycle.displacement))
    else {
        return;
    };
    let way = vec2(shift.dx as f32, shift.dy as f32).normalized();
    let ghost = canvas.rect_of(stamp.placed_area(stamp.bounds, at)).expand(7.0);
    let tail = ghost.center() + way * (ghost.size() / 2.0 / way.abs()).min_elem();
    canvas.painter.arrow(tail, 34.0 * way, Stroke::new(2.0, canvas.colours.accent));
}

/// Cells in the theme's colours burst from the middle of `stage`, and fall.
fn confetti(canvas: &Canvas, stage: Rect, seconds: f32, app: &AppAccess) {
    const LASTS: f32 = 2.2;
    const GOLDEN_ANGLE: f32 = 2.399_963;
    if seconds > LASTS {
        return;
    }
    for piece in (0..140u8).map(f32::from) {
        let spread = (piece * 0.7549).fract();
        let tint = (piece * 0.5698).fract();
        let flown = (0.15 + 0.45 * spread) * canvas.rect.height() * (1.0 - (-3.5 * seconds).exp());
        let at = stage.center()
            + Vec2::angled(piece * GOLDEN_ANGLE) * vec2(1.5 * flown, flown)
            + vec2(0.0, 70.0 * seconds * seconds);
        let colour = to_egui_colour(app.settings.theme().alive_at(tint));
        let side = (6.0 + 7.0 * tint) * (2.0 * (1.0 - seconds / LASTS)).min(1.0);
        canvas.painter.rect_filled(Rect::from_center_size(at, Vec2::splat(side)), 2, colour);
    }
    canvas.painter.ctx().request_repaint();
}
