//! Small pictures of patterns, drawn from their cells.

use bevy_egui::egui::{Color32, Painter, Rect, Vec2, vec2};

use crate::life::{Area, Pos};

const LARGEST_CELL: f32 = 9.0;

/// Draws `cells` centred in `rect`, at the scale that fits `frame`.
pub fn draw(
    painter: &Painter,
    rect: Rect,
    frame: Area,
    cells: impl Iterator<Item = Pos>,
    colour: Color32,
) {
    let size = vec2(frame.size().width as f32, frame.size().height as f32);
    let pixel = 1.0 / painter.pixels_per_point();
    let fitting = (rect.size() / size).min_elem().min(LARGEST_CELL);
    // Whole pixels keep small cells crisp and even.
    let side = if fitting >= 2.0 * pixel { (fitting / pixel).floor() * pixel } else { fitting };
    let corner = ((rect.center() - size * side / 2.0) / pixel).round() * pixel;
    let (gap, rounding) = if side >= 4.0 { (1.0, side / 5.0) } else { (0.0, 0.0) };
    for offset in cells.map(|cell| cell - frame.min) {
        let at = corner + vec2(offset.dx as f32, offset.dy as f32) * side;
        painter.rect_filled(
            Rect::from_min_size(at, Vec2::splat((side - gap).max(pixel))),
            rounding,
            colour,
        );
    }
}
