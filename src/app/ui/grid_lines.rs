//! Draws the lines between cells.

use bevy_egui::egui::{Mesh, Pos2, Rect, vec2};

use super::canvas::{Canvas, add_quad};
use crate::life::{Area, Edges, Lattice, Pos};

pub fn draw(canvas: &Canvas, edges: Edges) {
    let Some(area) = canvas.viewport.visible_area().intersection(edges.area()) else { return };
    // Each hexagon needs lines of its own, so hexagons have to be larger before they get any.
    let (min_zoom, lines): (f32, fn(&Canvas, Area, f32) -> Mesh) = match canvas.viewport.lattice {
        Lattice::Square => (7.0, square_lines),
        Lattice::Hexagonal => (13.0, hexagon_lines),
    };
    let strength = (canvas.viewport.zoom() as f32 - min_zoom).min(1.0);
    if strength > 0.0 {
        canvas.painter.add(lines(canvas, area, strength));
    }
}

/// Returns the lines of a square lattice. Every tenth line is stronger, to help with counting.
fn square_lines(canvas: &Canvas, area: Area, strength: f32) -> Mesh {
    let extent = canvas.rect_of(area);
    let pixel = 1.0 / canvas.painter.pixels_per_point();
    let colour = |index: i64| {
        let share = strength * if index % 10 == 0 { 0.2 } else { 0.12 };
        canvas.colours.faded(canvas.colours.text, share)
    };
    let line = |at: f32| {
        let snapped = (at / pixel - 0.5).round() * pixel;
        snapped..=snapped + pixel
    };
    let mut lines = Mesh::default();
    for x in area.min.x..=area.max.x {
        let across = line(canvas.rect_of(Area::of_cell(Pos::new(x, area.min.y))).left());
        lines.add_colored_rect(Rect::from_x_y_ranges(across, extent.y_range()), colour(x));
    }
    for y in area.min.y..=area.max.y {
        let down = line(canvas.rect_of(Area::of_cell(Pos::new(area.min.x, y))).top());
        lines.add_colored_rect(Rect::from_x_y_ranges(extent.x_range(), down), colour(y));
    }
    lines
}

/// Returns the lines of a hexagonal lattice. Each cell adds the three sides on its right.
fn hexagon_lines(canvas: &Canvas, area: Area, strength: f32) -> Mesh {
    let colour = canvas.colours.faded(canvas.colours.text, 0.2 * strength);
    let half = 0.5 / canvas.painter.pixels_per_point();
    let near = canvas.rect.expand(canvas.viewport.zoom() as f32);
    let mut lines = Mesh::default();
    for cell in area.positions().filter(|&cell| near.contains(canvas.middle_of(cell))) {
        let corners: [Pos2; 6] = canvas.hexagon_corners(cell, 0.0);
        for (side, width) in
            [vec2(0.0, half), vec2(half, 0.0), vec2(0.0, half)].into_iter().enumerate()
        {
            let (from, to) = (corners[side], corners[side + 1]);
            add_quad(&mut lines, [from - width, to - width, to + width, from + width], colour);
        }
    }
    lines
}
