//! Small pictures of patterns, drawn from their cells.

use bevy_egui::egui::{Color32, Mesh, Pos2, Rect, Ui, Vec2, vec2};

use super::style::to_egui_colour;
use crate::{
    life::{Area, Pos},
    picture::Theme,
};

const LARGEST_CELL: f32 = 9.0;

/// Where a thumbnail has put its cells.
#[derive(Default)]
pub struct ThumbnailTransform {
    first: Pos,
    corner: Pos2,
    side: f32,
}

impl ThumbnailTransform {
    pub fn rect_of(&self, area: Area) -> Rect {
        let offset = area.min - self.first;
        let size = area.size();
        let corner = self.corner + vec2(offset.dx as f32, offset.dy as f32) * self.side;
        Rect::from_min_size(corner, vec2(size.width as f32, size.height as f32) * self.side)
    }
}

/// Draws `cells` on a plate that fills `plate`, at the scale that fits `frame`.
pub fn draw(
    ui: &Ui,
    theme: &Theme,
    plate: Rect,
    frame: Option<Area>,
    cells: impl Iterator<Item = Pos>,
) -> ThumbnailTransform {
    draw_with_colours(
        ui,
        [theme.background, theme.alive_at(0.4)].map(to_egui_colour),
        plate,
        frame,
        cells,
    )
}

pub fn draw_with_colours(
    ui: &Ui,
    [background, colour]: [Color32; 2],
    plate: Rect,
    frame: Option<Area>,
    cells: impl Iterator<Item = Pos>,
) -> ThumbnailTransform {
    let painter = ui.painter_at(plate);
    let rect = plate.shrink(3.0);
    painter.rect_filled(plate, 6, background);
    let Some(frame) = frame else { return ThumbnailTransform::default() };
    let size = vec2(frame.size().width as f32, frame.size().height as f32);
    let pixel = 1.0 / painter.pixels_per_point();
    let fitting = (rect.size() / size).min_elem().min(LARGEST_CELL);
    // Whole pixels keep small cells crisp and even.
    let side = if fitting >= 2.0 * pixel { (fitting / pixel).floor() * pixel } else { fitting };
    let corner = ((rect.center() - size * side / 2.0) / pixel).round() * pixel;
    let scale = ThumbnailTransform { first: frame.min, corner, side };
    let mut specks = Mesh::default();
    for at in cells.map(|cell| scale.rect_of(Area::of_cell(cell)).min) {
        if side >= 4.0 {
            painter.rect_filled(
                Rect::from_min_size(at, Vec2::splat(side - 1.0)),
                side / 5.0,
                colour,
            );
        } else {
            specks.add_colored_rect(Rect::from_min_size(at, Vec2::splat(side.max(pixel))), colour);
        }
    }
    painter.add(specks);
    scale
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{Context, RawInput, Shape};

    use super::*;
    use crate::life::Size;

    #[test]
    fn every_cell_of_a_wide_object_covers_a_pixel() {
        for width in [31, 400] {
            let frame = Area::centred(Size::new(width, 8));
            let plate = Rect::from_min_size(Pos2::ZERO, Vec2::splat(44.0));
            let output = Context::default().run_ui(RawInput::default(), |ui| {
                draw_with_colours(
                    ui,
                    [Color32::BLACK, Color32::WHITE],
                    plate,
                    Some(frame),
                    frame.positions(),
                );
            });
            let specks = output.shapes.iter().flat_map(|clipped| match &clipped.shape {
                Shape::Mesh(mesh) => &mesh.vertices[..],
                _ => &[],
            });
            let corners: Vec<_> = specks.map(|vertex| vertex.pos).collect();
            let is_seen = |own: Rect| own.size().min_elem() > 0.99 && plate.contains_rect(own);
            assert_eq!(
                corners.chunks(4).map(Rect::from_points).filter(|&own| is_seen(own)).count() as u64,
                8 * width
            );
        }
    }
}
