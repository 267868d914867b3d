//! What is drawn over the cells: grid lines, walls, the selection, and ghosts of edits to come.

use bevy_egui::egui::{
    Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, pos2, vec2,
};

use super::{screen::Screen, style::Colours};
use crate::{
    app::{
        edit::{Editor, Restrictions, Tool, board::OPENING},
        insight::{Explain, Settling},
        jobs::Jobs,
        view::View,
    },
    life::{Area, Body, Boundary, Cells, Edges, Offset, Pos, Rule, Symmetry},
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
        let (view, colours) = (screen.get::<View>().shown, screen.colours());
        Self { painter: ui.painter_at(rect), rect, view, colours }
    }

    pub fn to_view(&self, at: Pos2) -> Point {
        Point::new((at.x - self.rect.left()).into(), (at.y - self.rect.top()).into())
    }

    /// The nearest one in view.
    pub fn cell_at(&self, at: Pos2) -> Pos {
        self.view.cell_at(self.to_view(self.rect.clamp(at)))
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

    pub fn outline(&self, rect: Rect, radius: u8, width: f32, colour: Color32) {
        self.painter.rect_stroke(rect, radius, Stroke::new(width, colour), StrokeKind::Outside);
    }

    /// An area tinted and outlined in the accent colour.
    pub fn highlight(&self, area: Area, tint: f32) {
        self.painter.rect_filled(
            self.rect_of(area),
            3,
            self.colours.faded(self.colours.accent, tint),
        );
        self.outline(self.rect_of(area), 3, 1.5, self.colours.accent);
    }

    pub fn dashed(&self, rect: Rect, colour: Color32) {
        let corners = [rect.min, rect.right_top(), rect.max, rect.left_bottom(), rect.min];
        self.painter.extend(Shape::dashed_line(&corners, Stroke::new(1.5, colour), 7.0, 5.0));
    }

    /// Outlines cells that are to be drawn.
    pub fn guide(&self, cells: &Cells) {
        let inset = 0.1 * self.view.zoom() as f32;
        for cell in cells.within(self.view.visible()).iter().take(MOST_GHOST_CELLS) {
            self.outline(
                self.rect_of(Area::of(cell)).shrink(inset + 1.0),
                3,
                1.5,
                self.colours.gold,
            );
        }
    }

    pub fn draw_board(&self, screen: &Screen, hovered: Option<Pos>) {
        let (grid, editor) = (screen.grid(), screen.get::<Editor>());
        let edges = grid.ruleset().edges;
        if screen.settings.grid_lines {
            self.draw_grid_lines(edges);
        }
        self.draw_edges(edges);
        if screen.state.is_hidden {
            return;
        }
        let accent = self.colours.accent;
        let ghost = |strength| self.colours.faded(accent, strength);
        let is_idle = editor.tool == Tool::Draw && !editor.is_busy() && !grid.is_lent();
        if is_idle && grid.bounds().is_none() && !screen.get::<Jobs>().is_running(OPENING) {
            let (at, font) = (self.rect.lerp_inside([0.5, 0.3]), FontId::proportional(20.0));
            let words = "Draw anything, then press Space";
            self.painter.text(at, Align2::CENTER_CENTER, words, font, self.colours.weak);
            if screen.get::<Settling>().mark().is_some() {
                let (at, font) = (at + vec2(0.0, 30.0), FontId::proportional(14.0));
                let words = "That died out. A cell needs two or three neighbours to live on.";
                let words =
                    if grid.ruleset().rule == Rule::LIFE { words } else { "That died out." };
                self.painter.text(at, Align2::CENTER_CENTER, words, font, self.colours.weak);
            }
        }
        if let Some(area) = editor.selected(grid) {
            let by = editor.dragged_by();
            self.highlight(area.moved(by.unwrap_or_default()), 0.1);
            let in_view = by.and_then(|by| self.view.visible().moved(-by).intersection(area));
            // From afar, the cells in view may be any number.
            if let Some((by, area)) = by.zip(in_view).filter(|drag| drag.1.size().cells() < 1 << 24)
            {
                self.draw_ghost(&grid.cells_within(area), |part| part.moved(by), ghost(0.55));
            }
        }
        let is_drawing = editor.tool == Tool::Draw;
        if is_drawing && editor.brush.symmetry != Symmetry::None {
            let (frame, stroke) =
                (editor.brush.frame, Stroke::new(1.0, accent.gamma_multiply(0.35)));
            let middle = Area::spanning(frame.centre(), frame.max + (frame.min - frame.centre()));
            self.painter.vline(self.rect_of(middle).center().x, self.rect.y_range(), stroke);
            self.painter.hline(self.rect.x_range(), self.rect_of(middle).center().y, stroke);
        }
        let is_locked = screen.find::<Restrictions>().is_some() && grid.generation() > 0;
        // A stamp waits where the pointer left the board, so that its buttons show what they do.
        let waiting = editor.pointer.filter(|_| editor.stamp.is_some() && !grid.is_lent());
        let Some(cell) = hovered.or(waiting).filter(|_| !is_locked) else { return };
        if let Some(stamp) = &editor.stamp {
            if let Body::Flat(cells) = &*stamp.cells {
                self.draw_ghost(cells, |part| stamp.landing(part, cell), ghost(0.65));
            }
            let landing = stamp.landing(stamp.bounds, cell);
            let fits = screen.find::<Restrictions>().is_none_or(|own| own.site.encloses(landing));
            let ink = if fits { accent.gamma_multiply(0.5) } else { self.colours.warning };
            self.dashed(self.rect_of(landing).expand(3.0), ink);
        } else if is_drawing && self.view.zoom() >= 1.0 && !screen.get::<Explain>().is_on {
            self.draw_ghost(&editor.brush_preview(cell), |part| part, ghost(0.3));
        }
    }

    /// `landing` says where each part of `cells` is shown.
    pub fn draw_ghost(&self, cells: &Cells, landing: impl Fn(Area) -> Area, ink: Color32) {
        let visible = self.view.visible();
        let tiles =
            cells.tiles().filter(|(at, _)| landing(at.area()).intersection(visible).is_some());
        let shown: Vec<Pos> =
            tiles.flat_map(|(at, rows)| rows.cells(at)).take(MOST_GHOST_CELLS + 1).collect();
        let zoom = self.view.zoom() as f32;
        let inset = if zoom < 1.0 { (zoom - 1.0) / 2.0 } else { 0.06 * zoom };
        for &cell in shown.iter().filter(|_| shown.len() <= MOST_GHOST_CELLS) {
            let square = self.rect_of(landing(Area::of(cell))).shrink(inset);
            self.painter.rect_filled(square, 0.2 * zoom, ink);
        }
    }

    /// They fade in from 7 to 8 points a cell. Every tenth is stronger, to count by.
    fn draw_grid_lines(&self, edges: Edges) {
        let strength = (self.view.zoom() as f32 - 7.0).min(1.0);
        let Some(area) = self.view.visible().intersection(edges.area()).filter(|_| strength > 0.0)
        else {
            return;
        };
        let (extent, pixel) = (self.rect_of(area), 1.0 / self.painter.pixels_per_point());
        let ink = |index: i64| {
            let share = strength * if index % 10 == 0 { 0.2 } else { 0.12 };
            self.colours.faded(self.colours.text, share)
        };
        let line = |at: f32| {
            let snapped = (at / pixel - 0.5).round() * pixel;
            snapped..=snapped + pixel
        };
        let mut lines = Mesh::default();
        for x in area.min.x..=area.max.x {
            let across = line(self.corner_of(Pos::new(x, area.min.y)).x);
            lines.add_colored_rect(Rect::from_x_y_ranges(across, extent.y_range()), ink(x));
        }
        for y in area.min.y..=area.max.y {
            let down = line(self.corner_of(Pos::new(area.min.x, y)).y);
            lines.add_colored_rect(Rect::from_x_y_ranges(extent.x_range(), down), ink(y));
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
            Boundary::Wall => self.outline(inside, 2, 2.5, self.colours.weak),
            Boundary::Wrap => self.dashed(inside.expand(1.0), self.colours.weak),
        }
    }
}
