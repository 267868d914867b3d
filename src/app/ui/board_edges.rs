//! The board's rim: walls are solid, seams are dashed, and letters show where skewed seams meet.

use bevy_egui::egui::{Align2, Color32, FontId, Mesh, Pos2, Shape, Stroke, Vec2};

use super::canvas::Canvas;
use crate::life::{Area, Boundary, Edges, Offset, Pos};

const BADGE: f32 = 8.5;
/// The least room along a side for one badge, in points.
const SPACING: f32 = 44.0;

pub fn draw(canvas: &Canvas, edges: Edges) {
    let Some(boundary) = edges.boundary() else { return };
    let board = edges.area();
    let colours = canvas.colours;
    shade_beyond(canvas, board);
    match boundary {
        Boundary::Wall => canvas.outline_area(board, 2, 2.5, colours.weak),
        _ => canvas.outline_area_dashed(board, 1.0, colours.weak),
    }
    if boundary.is_skewed() {
        let (north, east) = (Offset::new(0, -1), Offset::new(1, 0));
        mark_join(canvas, edges, north, ['A', 'B', 'C'], colours.accent);
        mark_join(canvas, edges, east, ['1', '2', '3'], colours.gold);
    }
}

fn shade_beyond(canvas: &Canvas, board: Area) {
    let all = canvas.viewport.visible_area();
    let (before, after) = (board.grown(1).min, board.grown(1).max);
    let mut mesh = Mesh::default();
    for (min, max) in [
        (all.min, Pos::new(all.max.x, before.y)),
        (Pos::new(all.min.x, after.y), all.max),
        (Pos::new(all.min.x, board.min.y), Pos::new(before.x, board.max.y)),
        (Pos::new(after.x, board.min.y), Pos::new(all.max.x, board.max.y)),
    ] {
        if let Some(beyond) = all.intersection(Area { min, max }) {
            canvas.add_area(&mut mesh, beyond, canvas.colours.faded(canvas.colours.raised, 0.45));
        }
    }
    canvas.painter.add(mesh);
}

/// Names places along the side that faces `way`, and the places that they are joined to.
fn mark_join(canvas: &Canvas, edges: Edges, way: Offset, names: [char; 3], colour: Color32) {
    let board = edges.area();
    let size = edges.size();
    let (first, along, length) = match way.dx {
        0 => (board.min, Offset::new(1, 0), size.width),
        _ => (Pos::new(board.max.x, board.min.y), Offset::new(0, 1), size.height),
    };
    let room = (length as f64 * canvas.viewport.zoom()) as f32;
    let count = ((room / SPACING) as u64).min(length).min(3);
    for (index, name) in (0..count).zip(names) {
        let cell = first + along * (length / count * index + length / count / 2) as i64;
        let Some((partner, echo)) = edges.resolve(cell + way).zip(edges.outside_copy(cell, way))
        else {
            continue;
        };
        for (inside, outside) in [(cell, cell + way), (partner, echo)] {
            let (rim, outwards) = between(canvas, inside, outside);
            let at = rim + outwards * (BADGE + 3.0);
            canvas.painter.add(Shape::line_segment([rim, at], Stroke::new(2.0, colour)));
            canvas.painter.circle_filled(at, BADGE, colour);
            let font = FontId::proportional(12.0);
            canvas.painter.text(at, Align2::CENTER_CENTER, name, font, canvas.colours.panel);
        }
    }
}

/// The middle of the border between two cells, and the way across it.
fn between(canvas: &Canvas, from: Pos, to: Pos) -> (Pos2, Vec2) {
    let [x, y] =
        canvas.viewport.lattice.cells_to_display([(to.x - from.x) as f64, (to.y - from.y) as f64]);
    (canvas.middle_of(from).lerp(canvas.middle_of(to), 0.5), Vec2::new(x as f32, y as f32))
}
