//! Small pictures of patterns, drawn from their cells.

use bevy_egui::egui::{Rect, Ui, Vec2, vec2};

use super::style::to_egui;
use crate::{
    life::{Area, Pos},
    picture::Theme,
};

const LARGEST_CELL: f32 = 9.0;

/// Draws `cells` on a plate that fills `plate`, at the scale that fits `frame`.
pub fn draw(
    ui: &Ui,
    theme: &Theme,
    plate: Rect,
    frame: Option<Area>,
    cells: impl Iterator<Item = Pos>,
) {
    let (painter, rect, colour) =
        (ui.painter_at(plate), plate.shrink(5.0), to_egui(theme.alive_at(0.4)));
    painter.rect_filled(plate, 6, to_egui(theme.background));
    let Some(frame) = frame else { return };
    let size = vec2(frame.size().width as f32, frame.size().height as f32);
    let pixel = 1.0 / painter.pixels_per_point();
    let fitting = (rect.size() / size).min_elem().min(LARGEST_CELL);
    // Whole pixels keep small cells crisp and even.
    let side = if fitting >= 2.0 * pixel { (fitting / pixel).floor() * pixel } else { fitting };
    let corner = ((rect.center() - size * side / 2.0) / pixel).round() * pixel;
    let (gap, rounding) = if side >= 4.0 { (1.0, side / 5.0) } else { (0.0, 0.0) };
    for offset in cells.map(|cell| cell - frame.min) {
        let at = corner + vec2(offset.dx as f32, offset.dy as f32) * side;
        let square = Rect::from_min_size(at, Vec2::splat((side - gap).max(pixel)));
        painter.rect_filled(square, rounding, colour);
    }
}
