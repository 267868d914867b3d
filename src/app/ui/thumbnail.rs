//! Draws small pictures of patterns from their cells.

use bevy_egui::egui::{Color32, Mesh, Pos2, Rect, Ui, Vec2, vec2};

use super::style::to_egui_colour;
use crate::{
    life::{Area, Pos},
    picture::Theme,
};

const MAX_CELL_SIDE: f32 = 9.0;

/// Maps cells to their place in a thumbnail.
#[derive(Default)]
pub struct ThumbnailTransform {
    top_left_cell: Pos,
    corner: Pos2,
    side: f32,
}

impl ThumbnailTransform {
    pub fn rect_of(&self, area: Area) -> Rect {
        let offset = area.min - self.top_left_cell;
        let size = area.size();
        let corner = self.corner + vec2(offset.dx as f32, offset.dy as f32) * self.side;
        Rect::from_min_size(corner, vec2(size.width as f32, size.height as f32) * self.side)
    }
}

/// Fills `outer` with the theme's background, and draws `cells` at the scale at which `area` fits.
pub fn draw(
    ui: &Ui,
    theme: &Theme,
    outer: Rect,
    area: Option<Area>,
    cells: impl Iterator<Item = Pos>,
) -> ThumbnailTransform {
    draw_with_colours(
        ui,
        [theme.background, theme.alive_at(0.4)].map(to_egui_colour),
        outer,
        area,
        cells,
    )
}

pub fn draw_with_colours(
    ui: &Ui,
    [background, colour]: [Color32; 2],
    outer: Rect,
    area: Option<Area>,
    cells: impl Iterator<Item = Pos>,
) -> ThumbnailTransform {
    let painter = ui.painter_at(outer);
    let inner = outer.shrink(3.0);
    painter.rect_filled(outer, 6, background);
    let Some(area) = area else { return ThumbnailTransform::default() };
    let size = vec2(area.size().width as f32, area.size().height as f32);
    let pixel = 1.0 / painter.pixels_per_point();
    let fitting = (inner.size() / size).min_elem().min(MAX_CELL_SIDE);
    // Whole pixels keep small cells crisp and even.
    let side = if fitting >= 2.0 * pixel { (fitting / pixel).floor() * pixel } else { fitting };
    let corner = ((inner.center() - size * side / 2.0) / pixel).round() * pixel;
    let transform = ThumbnailTransform { top_left_cell: area.min, corner, side };
    let mut tiny_cells = Mesh::default();
    for at in cells.map(|cell| transform.rect_of(Area::of_cell(cell)).min) {
        if side >= 4.0 {
            painter.rect_filled(
                Rect::from_min_size(at, Vec2::splat(side - 1.0)),
                side / 5.0,
                colour,
            );
        } else {
            tiny_cells
                .add_colored_rect(Rect::from_min_size(at, Vec2::splat(side.max(pixel))), colour);
        }
    }
    painter.add(tiny_cells);
    transform
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{Context, RawInput, Shape};

    use super::*;
    use crate::life::Size;

    #[test]
    fn every_cell_of_a_wide_object_covers_a_pixel() {
        for width in [31, 400] {
            let area = Area::centred(Size::new(width, 8));
            let outer = Rect::from_min_size(Pos2::ZERO, Vec2::splat(44.0));
            let output = Context::default().run_ui(RawInput::default(), |ui| {
                draw_with_colours(
                    ui,
                    [Color32::BLACK, Color32::WHITE],
                    outer,
                    Some(area),
                    area.positions(),
                );
            });
            let tiny_cells = output.shapes.iter().flat_map(|clipped| match &clipped.shape {
                Shape::Mesh(mesh) => &mesh.vertices[..],
                _ => &[],
            });
            let corners: Vec<_> = tiny_cells.map(|vertex| vertex.pos).collect();
            let is_visible =
                |rect: Rect| rect.size().min_elem() > 0.99 && outer.contains_rect(rect);
            assert_eq!(
                corners.chunks(4).map(Rect::from_points).filter(|&rect| is_visible(rect)).count()
                    as u64,
                8 * width
            );
        }
    }
}
