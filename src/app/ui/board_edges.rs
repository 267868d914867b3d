//! Draws a bounded board's edges. Walls are solid, seams are dashed, and matching labels show which
//! places a skewed seam joins.

use bevy_egui::egui::{Align2, Color32, FontId, Mesh, Pos2, Shape, Stroke, Vec2};

use super::canvas::Canvas;
use crate::life::{Area, Boundary, Edges, Offset, Pos};

const BADGE_RADIUS: f32 = 8.5;
/// The least room along a side for one badge, in points.
const BADGE_SPACING: f32 = 44.0;

pub fn draw(canvas: &Canvas, edges: Edges) {
    let Some(boundary) = edges.boundary() else { return };
    let board = edges.area();
    let colours = canvas.colours;
    shade_outside(canvas, board);
    match boundary {
        Boundary::Wall => canvas.outline_area(board, 2, 2.5, colours.weak),
        _ => canvas.outline_area_dashed(board, 1.0, colours.weak),
    }
    if boundary.is_skewed() {
        let (north, east) = (Offset::new(0, -1), Offset::new(1, 0));
        label_seam(canvas, edges, north, ['A', 'B', 'C'], colours.accent);
        label_seam(canvas, edges, east, ['1', '2', '3'], colours.gold);
    }
}

fn shade_outside(canvas: &Canvas, board: Area) {
    let visible = canvas.viewport.visible_area();
    let (before, after) = (board.grown(1).min, board.grown(1).max);
    let mut mesh = Mesh::default();
    for (min, max) in [
        (visible.min, Pos::new(visible.max.x, before.y)),
        (Pos::new(visible.min.x, after.y), visible.max),
        (Pos::new(visible.min.x, board.min.y), Pos::new(before.x, board.max.y)),
        (Pos::new(after.x, board.min.y), Pos::new(visible.max.x, board.max.y)),
    ] {
        if let Some(beyond) = visible.intersection(Area { min, max }) {
            canvas.add_area(&mut mesh, beyond, canvas.colours.faded(canvas.colours.raised, 0.45));
        }
    }
    canvas.painter.add(mesh);
}

/// Labels up to three places on the side that faces `direction`, and the places joined to them.
fn label_seam(canvas: &Canvas, edges: Edges, direction: Offset, names: [char; 3], colour: Color32) {
    let board = edges.area();
    let size = edges.size();
    let (first, along, length) = match direction.dx {
        0 => (board.min, Offset::new(1, 0), size.width),
        _ => (Pos::new(board.max.x, board.min.y), Offset::new(0, 1), size.height),
    };
    let side_in_points = (length as f64 * canvas.viewport.zoom()) as f32;
    let count = ((side_in_points / BADGE_SPACING) as u64).min(length).min(3);
    for (index, name) in (0..count).zip(names) {
        let cell = first + along * (length / count * index + length / count / 2) as i64;
        let Some((partner, partner_outside)) =
            edges.resolve(cell + direction).zip(edges.outside_copy(cell, direction))
        else {
            continue;
        };
        for (inside, outside) in [(cell, cell + direction), (partner, partner_outside)] {
            let (border, outwards) = border_between(canvas, inside, outside);
            let at = border + outwards * (BADGE_RADIUS + 3.0);
            canvas.painter.add(Shape::line_segment([border, at], Stroke::new(2.0, colour)));
            canvas.painter.circle_filled(at, BADGE_RADIUS, colour);
            let font = FontId::proportional(12.0);
            canvas.painter.text(at, Align2::CENTER_CENTER, name, font, canvas.colours.panel);
        }
    }
}

/// Returns the middle of the border between two cells, and the direction across it.
fn border_between(canvas: &Canvas, from: Pos, to: Pos) -> (Pos2, Vec2) {
    let [x, y] =
        canvas.viewport.lattice.cells_to_display([(to.x - from.x) as f64, (to.y - from.y) as f64]);
    (canvas.middle_of(from).lerp(canvas.middle_of(to), 0.5), Vec2::new(x as f32, y as f32))
}
