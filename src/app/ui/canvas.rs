//! What is drawn over the cells: grid lines, walls, the selection, and ghosts of edits to come.

use bevy_egui::egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, pos2};

use super::{Screen, style::Colours};
use crate::{
    app::{
        camera::View,
        editing::{Editor, Tool},
        explain::Explain,
    },
    life::{Area, Boundary, Cells, Edges, Offset, Pos, Symmetry},
    picture::{Point, Viewport},
};

/// A larger ghost shows only its outline.
const MOST_GHOST_CELLS: usize = 20_000;

/// The board's rectangle of the window, and how cells map onto it.
pub struct Canvas {
    pub painter: Painter,
    pub rect: Rect,
    pub view: Viewport,
    pub colours: Colours,
}

impl Canvas {
    pub fn new(ui: &Ui, rect: Rect, screen: &Screen) -> Self {
        Self {
            painter: ui.painter_at(rect),
            rect,
            view: screen.get::<View>().shown,
            colours: screen.colours(),
        }
    }

    pub fn to_view(&self, at: Pos2) -> Point {
        Point::new((at.x - self.rect.left()).into(), (at.y - self.rect.top()).into())
    }

    pub fn cell_at(&self, at: Pos2) -> Pos {
        self.view.cell_at(self.to_view(at))
    }

    fn corner_of(&self, cell: Pos) -> Pos2 {
        let corner = self.view.corner_of(cell);
        // Far off the screen, only the side matters.
        self.rect
            .expand(200.0)
            .clamp(pos2(self.rect.left() + corner.x as f32, self.rect.top() + corner.y as f32))
    }

    pub fn rect_of(&self, area: Area) -> Rect {
        Rect::from_min_max(self.corner_of(area.min), self.corner_of(area.max + Offset::new(1, 1)))
    }

    /// A tinted, outlined area.
    pub fn highlight(&self, area: Area, colour: Color32, tint: f32) {
        self.painter.rect(
            self.rect_of(area),
            3,
            self.colours.faded(colour, tint),
            Stroke::new(1.5, colour),
            StrokeKind::Outside,
        );
    }

    pub fn dashed(&self, rect: Rect, colour: Color32) {
        let corners = [
            rect.left_top(),
            rect.right_top(),
            rect.right_bottom(),
            rect.left_bottom(),
            rect.left_top(),
        ];
        self.painter.extend(Shape::dashed_line(&corners, Stroke::new(1.5, colour), 7.0, 5.0));
    }

    pub fn draw_board(&self, screen: &Screen, hovered: Option<Pos>) {
        let (grid, editor) = (screen.grid(), screen.get::<Editor>());
        let edges = grid.universe().ruleset().edges;
        if screen.settings.grid_lines {
            self.draw_grid_lines(edges);
        }
        self.draw_edges(edges);
        if screen.state.is_hidden {
            return;
        }
        if let Some(area) = editor.selected(grid) {
            self.highlight(
                area.moved(editor.dragged_by().unwrap_or_default()),
                self.colours.accent,
                0.1,
            );
            if let Some((by, in_view)) = editor
                .dragged_by()
                .and_then(|by| Some((by, self.view.visible().moved(-by).intersection(area)?)))
            {
                self.draw_ghost(&grid.universe().cells_within(in_view), by, 0.55);
            }
        }
        if editor.tool == Tool::Draw && editor.symmetry != Symmetry::None {
            let frame = editor.symmetry_frame;
            let middle = self
                .rect_of(Area::spanning(frame.centre(), frame.max + (frame.min - frame.centre())))
                .center();
            let stroke = Stroke::new(1.0, self.colours.accent.gamma_multiply(0.35));
            self.painter.vline(middle.x, self.rect.y_range(), stroke);
            self.painter.hline(self.rect.x_range(), middle.y, stroke);
        }
        match (hovered, &editor.stamp) {
            (Some(cell), Some(stamp)) => {
                self.draw_ghost(stamp, cell - Pos::ORIGIN, 0.65);
                stamp.bounds().into_iter().for_each(|bounds| {
                    self.dashed(
                        self.rect_of(bounds.moved(cell - Pos::ORIGIN)).expand(3.0),
                        self.colours.accent.gamma_multiply(0.5),
                    )
                });
            }
            (Some(cell), None)
                if editor.tool == Tool::Draw
                    && self.view.zoom() >= 1.0
                    && !screen.get::<Explain>().is_on =>
            {
                self.draw_ghost(&editor.brush_preview(cell), Offset::ZERO, 0.3);
            }
            _ => {}
        }
    }

    fn draw_ghost(&self, cells: &Cells, by: Offset, strength: f32) {
        let visible = self.view.visible().moved(-by);
        let tiles = cells.tiles().filter(|(at, _)| at.area().intersection(visible).is_some());
        let shown: Vec<Pos> =
            tiles.flat_map(|(at, rows)| rows.cells(at)).take(MOST_GHOST_CELLS + 1).collect();
        let zoom = self.view.zoom() as f32;
        let inset = if zoom < 1.0 { (zoom - 1.0) / 2.0 } else { 0.06 * zoom };
        for cell in shown.iter().filter(|_| shown.len() <= MOST_GHOST_CELLS) {
            self.painter.rect_filled(
                self.rect_of(Area::of(*cell + by)).shrink(inset),
                0.2 * zoom,
                self.colours.faded(self.colours.accent, strength),
            );
        }
    }

    /// They fade in as the cells grow. Every tenth is stronger, to count by.
    fn draw_grid_lines(&self, edges: Edges) {
        let strength = ((self.view.zoom() as f32 - 9.0) / 10.0).min(1.0);
        let Some(area) = self.view.visible().intersection(edges.area()).filter(|_| strength > 0.0)
        else {
            return;
        };
        let (extent, pixel) = (self.rect_of(area), 1.0 / self.painter.pixels_per_point());
        let ink = |index: i64| {
            self.colours.background.lerp_to_gamma(
                self.colours.text,
                strength * if index % 10 == 0 { 0.13 } else { 0.06 },
            )
        };
        let snapped = |at: f32| (at / pixel - 0.5).round() * pixel;
        let mut lines = Mesh::default();
        for x in area.min.x..=area.max.x {
            let at = snapped(self.corner_of(Pos::new(x, area.min.y)).x);
            lines
                .add_colored_rect(Rect::from_x_y_ranges(at..=at + pixel, extent.y_range()), ink(x));
        }
        for y in area.min.y..=area.max.y {
            let at = snapped(self.corner_of(Pos::new(area.min.x, y)).y);
            lines
                .add_colored_rect(Rect::from_x_y_ranges(extent.x_range(), at..=at + pixel), ink(y));
        }
        self.painter.add(lines);
    }

    /// Walls are solid and seams are dashed. What lies beyond is shaded.
    fn draw_edges(&self, edges: Edges) {
        let Some(boundary) = edges.boundary() else { return };
        let (inside, all) = (self.rect_of(edges.area()), self.rect);
        for beyond in [
            all.with_max_y(inside.top()),
            all.with_min_y(inside.bottom()),
            inside.with_min_x(all.left()).with_max_x(inside.left()),
            inside.with_min_x(inside.right()).with_max_x(all.right()),
        ] {
            if beyond.is_positive() {
                self.painter.rect_filled(beyond, 0, self.colours.faded(self.colours.raised, 0.45));
            }
        }
        match boundary {
            Boundary::Wall => drop(self.painter.rect_stroke(
                inside,
                2,
                Stroke::new(2.5, self.colours.weak),
                StrokeKind::Outside,
            )),
            Boundary::Wrap => self.dashed(inside.expand(1.0), self.colours.weak),
        }
    }
}
