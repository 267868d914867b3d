//! What a puzzle draws on the board: its zone, its target, where it was lost, and confetti.

use bevy_egui::egui::{Align2, FontId, Rect, Vec2, vec2};

use super::{
    canvas::Canvas,
    screen::{Help, Screen},
    style::to_egui,
};
use crate::{
    app::{game::Attempt, insight::Explain},
    life::Area,
};

pub fn draw(canvas: &Canvas, attempt: &Attempt, screen: &Screen) {
    let (puzzle, colours, now) = (&attempt.puzzle, canvas.colours, screen.grid().generation());
    let title = |area: Area, text: &str, colour| {
        if screen.get::<Explain>().is_on {
            return;
        }
        let below = canvas.rect_of(area).center_bottom() + vec2(0.0, 4.0);
        canvas.painter.text(below, Align2::CENTER_TOP, text, FontId::proportional(12.5), colour);
    };
    if now == 0 {
        canvas.highlight(puzzle.site, 0.07);
        title(puzzle.site, "Place cells here", colours.accent);
        if screen.state.help_for(puzzle) == Help::Answer {
            canvas.guide(&puzzle.board.solution);
        }
    } else {
        canvas.outline(canvas.rect_of(puzzle.site), 3, 1.0, colours.faded(colours.accent, 0.5));
    }
    if let Some(target) = puzzle.board.target {
        canvas.dashed(canvas.rect_of(target), colours.text);
        if attempt.result().is_none() {
            title(target, "Target", colours.text);
        }
    }
    let Some((verdict, seconds)) = attempt.result().zip(attempt.shown_for) else { return };
    if let Some(place) = verdict.place.filter(|_| now == verdict.generation) {
        canvas.outline(canvas.rect_of(place).expand(5.0), 10, 2.5, colours.warning);
    }
    if verdict.won && !screen.settings.reduced_motion {
        confetti(canvas, canvas.rect_of(puzzle.board.frame), seconds, screen);
    }
}

/// Cells in the theme's colours burst from the middle of `stage`, and fall.
fn confetti(canvas: &Canvas, stage: Rect, seconds: f32, screen: &Screen) {
    const LASTS: f32 = 2.2;
    const GOLDEN_ANGLE: f32 = 2.399_963;
    if seconds > LASTS {
        return;
    }
    for piece in (0..140u8).map(f32::from) {
        let (spread, tint) = ((piece * 0.7549).fract(), (piece * 0.5698).fract());
        let flown = (0.15 + 0.45 * spread) * canvas.rect.height() * (1.0 - (-3.5 * seconds).exp());
        let at = stage.center()
            + Vec2::angled(piece * GOLDEN_ANGLE) * vec2(1.5 * flown, flown)
            + vec2(0.0, 70.0 * seconds * seconds);
        let colour = to_egui(screen.settings.theme().alive_at(tint));
        let side = (6.0 + 7.0 * tint) * (2.0 * (1.0 - seconds / LASTS)).min(1.0);
        canvas.painter.rect_filled(Rect::from_center_size(at, Vec2::splat(side)), 2, colour);
    }
    canvas.painter.ctx().request_repaint();
}
