//! Paints over the board in cell coordinates, whether the cells are squares or hexagons.

use std::f32::consts::FRAC_PI_6;

use bevy_egui::egui::{
    Color32, FontId, Mesh, Painter, Pos2, Rect, RectAlign, Shape, Stroke, StrokeKind, Ui, Vec2,
    vec2,
};

use super::{app_access::AppAccess, style::Colours};
use crate::{
    app::view::View,
    life::{Area, Cells, Lattice, Offset, Pos},
    picture::{Point, Viewport},
};

/// A ghost with more cells than this is not drawn, which leaves only its outline.
const MAX_GHOST_CELLS: usize = 20_000;
const OFF_SCREEN_MARGIN: f32 = 200.0;

/// A painter for the board's part of the window, and the mapping from cells to that part.
pub struct Canvas {
    pub painter: Painter,
    pub rect: Rect,
    pub viewport: Viewport,
    pub colours: Colours,
}

impl Canvas {
    pub fn new(ui: &Ui, rect: Rect, app: &AppAccess) -> Self {
        let viewport = app.get::<View>().current;
        let colours = app.colours();
        Self { painter: ui.painter_at(rect), rect, viewport, colours }
    }

    pub fn to_viewport_point(&self, at: Pos2) -> Point {
        Point::new((at.x - self.rect.left()).into(), (at.y - self.rect.top()).into())
    }

    /// Returns the cell at a screen position, or the nearest cell in view.
    pub fn cell_at(&self, at: Pos2) -> Pos {
        self.viewport.cell_at(self.to_viewport_point(self.rect.clamp(at)))
    }

    /// Converts a viewport point to a screen position. A point far off the screen is clamped, since
    /// only its direction matters.
    fn to_screen(&self, Point { x, y }: Point) -> Pos2 {
        self.rect.expand(OFF_SCREEN_MARGIN).clamp(self.rect.min + vec2(x as f32, y as f32))
    }

    pub fn middle_of(&self, cell: Pos) -> Pos2 {
        self.to_screen(self.viewport.middle_of(cell))
    }

    /// Returns the axis-aligned rectangle around an area.
    pub fn rect_of(&self, area: Area) -> Rect {
        let [top_left, top_right, bottom_right, bottom_left] =
            area.corners().map(|cell| self.viewport.middle_of(cell));
        let half = self.viewport.zoom() / 2.0;
        Rect::from_min_max(
            self.to_screen(Point::new(bottom_left.x - half, top_left.y - half)),
            self.to_screen(Point::new(top_right.x + half, bottom_right.y + half)),
        )
    }

    /// Returns an area's corners, moved outwards by `margin` points. Among hexagons they form a
    /// parallelogram. The area is first clipped to a little more than the view.
    fn corners_of(&self, area: Area, margin: f32) -> Option<Vec<Pos2>> {
        let near = self.viewport.visible_area().grown((16.0 / self.viewport.zoom()) as i64 + 1);
        let area = area.intersection(near)?;
        let corners = Area { max: area.max + Offset::new(1, 1), ..area }.corners();
        let outwards = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
        let place = |(cell, direction): (Pos, Vec2)| {
            let Point { x, y } = self.viewport.corner_of(cell);
            self.rect.min + vec2(x as f32, y as f32) + margin * direction
        };
        Some(corners.into_iter().zip(outwards).map(place).collect())
    }

    /// Returns a hexagonal cell's corners, clockwise from the top and `inset` points inside it.
    pub fn hexagon_corners(&self, cell: Pos, inset: f32) -> [Pos2; 6] {
        let radius =
            (self.viewport.zoom() as f32 / 2.0 - inset) / self.viewport.lattice.row_height() as f32;
        let middle = self.middle_of(cell);
        [-3.0, -1.0, 1.0, 3.0, 5.0, 7.0]
            .map(|step| middle + radius * Vec2::angled(step * FRAC_PI_6))
    }

    pub fn fill_cell(&self, cell: Pos, inset: f32, colour: Color32) {
        let zoom = self.viewport.zoom() as f32;
        self.painter.add(match self.viewport.lattice {
            Lattice::Hexagonal if zoom >= 4.0 => Shape::convex_polygon(
                self.hexagon_corners(cell, inset).into(),
                colour,
                Stroke::NONE,
            ),
            _ => Shape::rect_filled(
                self.rect_of(Area::of_cell(cell)).shrink(inset),
                0.2 * zoom,
                colour,
            ),
        });
    }

    pub fn outline_cell(&self, cell: Pos, inset: f32, width: f32, colour: Color32) {
        match self.viewport.lattice {
            Lattice::Square => {
                self.outline_rect(self.rect_of(Area::of_cell(cell)).shrink(inset), 3, width, colour)
            }
            Lattice::Hexagonal => {
                let corners = self.hexagon_corners(cell, inset - width / 2.0).into();
                self.painter.add(Shape::closed_line(corners, Stroke::new(width, colour)));
            }
        }
    }

    pub fn add_area(&self, mesh: &mut Mesh, area: Area, colour: Color32) {
        if let Some(&[a, b, c, d]) = self.corners_of(area, 0.0).as_deref() {
            add_quad(mesh, [a, b, c, d], colour);
        }
    }

    pub fn outline_area(&self, area: Area, radius: u8, width: f32, colour: Color32) {
        match self.viewport.lattice {
            Lattice::Square => self.outline_rect(self.rect_of(area), radius, width, colour),
            Lattice::Hexagonal => {
                let corners = self.corners_of(area, width / 2.0).unwrap_or_default();
                self.painter.add(Shape::closed_line(corners, Stroke::new(width, colour)));
            }
        }
    }

    pub fn outline_area_dashed(&self, area: Area, margin: f32, colour: Color32) {
        let Some(mut corners) = self.corners_of(area, margin) else { return };
        corners.push(corners[0]);
        self.painter.extend(Shape::dashed_line(&corners, Stroke::new(1.5, colour), 7.0, 5.0));
    }

    pub fn outline_rect(&self, rect: Rect, radius: u8, width: f32, colour: Color32) {
        self.painter.rect_stroke(rect, radius, Stroke::new(width, colour), StrokeKind::Outside);
    }

    /// Tints and outlines an area in the accent colour.
    pub fn highlight_area(&self, area: Area, tint: f32) {
        let mut mesh = Mesh::default();
        self.add_area(&mut mesh, area, self.colours.faded(self.colours.accent, tint));
        self.painter.add(mesh);
        self.outline_area(area, 3, 1.5, self.colours.accent);
    }

    /// Writes `text` on the first side of `area` where it is in sight and touches nothing that is
    /// `taken`. It then takes that place too.
    pub fn caption(&self, area: Area, text: &str, colour: Color32, taken: &mut Vec<Rect>) {
        const GAP: f32 = 4.0;
        let text = self.painter.layout_no_wrap(text.into(), FontId::proportional(12.5), colour);
        let places = [RectAlign::BOTTOM, RectAlign::TOP, RectAlign::LEFT, RectAlign::RIGHT]
            .map(|side| side.align_rect(&self.rect_of(area), text.size(), GAP));
        let is_free = |place: &Rect| {
            self.rect.contains_rect(*place)
                && !taken.iter().any(|other| other.intersects(place.expand(GAP / 2.0)))
        };
        let place = places.into_iter().find(is_free).unwrap_or(places[0]);
        self.painter.galley(place.min, text, colour);
        taken.push(place);
    }

    /// Puts a dot on each cell, which shows whether the cell is alive or dead.
    pub fn dot_cells(&self, cells: &Cells) {
        let radius = 0.13 * self.viewport.zoom() as f32;
        let rim = Stroke::new(0.4 * radius, self.colours.background);
        for cell in cells.within(self.viewport.visible_area()).iter().take(MAX_GHOST_CELLS) {
            self.painter.circle(self.middle_of(cell), radius, self.colours.text, rim);
        }
    }

    /// Outlines the cells that a lesson asks the user to draw.
    pub fn outline_cells_to_draw(&self, cells: &Cells) {
        let inset = 0.1 * self.viewport.zoom() as f32;
        for cell in cells.within(self.viewport.visible_area()).iter().take(MAX_GHOST_CELLS) {
            self.outline_cell(cell, inset + 1.0, 1.5, self.colours.gold);
        }
    }

    /// Draws a ghost: a translucent preview of cells that are not on the board. `place_area` maps
    /// an area of `cells` to where it is shown.
    pub fn draw_ghost(&self, cells: &Cells, place_area: impl Fn(Area) -> Area, colour: Color32) {
        let visible = self.viewport.visible_area();
        let tiles =
            cells.tiles().filter(|(at, _)| place_area(at.area()).intersection(visible).is_some());
        let shown: Vec<Pos> =
            tiles.flat_map(|(at, rows)| rows.cells(at)).take(MAX_GHOST_CELLS + 1).collect();
        let zoom = self.viewport.zoom() as f32;
        let inset = if zoom < 1.0 { (zoom - 1.0) / 2.0 } else { 0.06 * zoom };
        for &cell in shown.iter().filter(|_| shown.len() <= MAX_GHOST_CELLS) {
            self.fill_cell(place_area(Area::of_cell(cell)).min, inset, colour);
        }
    }
}

pub fn add_quad(mesh: &mut Mesh, corners: [Pos2; 4], colour: Color32) {
    let first = mesh.vertices.len() as u32;
    corners.into_iter().for_each(|corner| mesh.colored_vertex(corner, colour));
    mesh.add_triangle(first, first + 1, first + 2);
    mesh.add_triangle(first, first + 2, first + 3);
}
