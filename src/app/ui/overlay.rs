//! What lies over the cells: grid lines, the rim, the selection, and ghosts of edits to come.

use bevy_egui::egui::{Align2, FontId, Stroke, vec2};

use super::{app_access::AppAccess, board_edges, canvas::Canvas, grid_lines};
use crate::{
    app::{
        edit::{Editor, Restrictions, Tool, board::OPENING},
        insight::{ExplainMode, Settling},
        jobs::Jobs,
    },
    life::{Area, BitPlanes, CellStore, Pos, Rule, Symmetry},
};

pub fn draw(canvas: &Canvas, app: &AppAccess, hovered: Option<Pos>) {
    let grid = app.grid();
    let editor = app.get::<Editor>();
    let edges = grid.ruleset().edges;
    if app.settings.grid_lines {
        grid_lines::draw(canvas, edges);
    }
    board_edges::draw(canvas, edges);
    if app.shared.hides_controls {
        return;
    }
    let accent = canvas.colours.accent;
    let is_idle = editor.tool == Tool::Draw && !editor.is_busy() && !grid.is_lent();
    if is_idle && grid.bounds().is_none() && !app.get::<Jobs>().is_running(OPENING) {
        let at = canvas.rect.lerp_inside([0.5, 0.3]);
        let font = FontId::proportional(20.0);
        let words = "Draw anything, then press Space";
        canvas.painter.text(at, Align2::CENTER_CENTER, words, font, canvas.colours.weak);
        if app.get::<Settling>().settled_at().is_some() {
            let at = at + vec2(0.0, 30.0);
            let font = FontId::proportional(14.0);
            let words = "That died out. A cell needs two or three neighbours to live on.";
            let words = if grid.ruleset().rule.without_history() == Rule::LIFE {
                words
            } else {
                "That died out."
            };
            canvas.painter.text(at, Align2::CENTER_CENTER, words, font, canvas.colours.weak);
        }
    }
    if let Some(area) = editor.selected(grid) {
        let by = editor.dragged_by();
        canvas.highlight_area(area.moved(by.unwrap_or_default()), 0.1);
        let in_view =
            by.and_then(|by| canvas.viewport.visible_area().moved(-by).intersection(area));
        // From afar, the cells in view may be any number.
        if let Some((by, area)) =
            by.zip(in_view).filter(|drag| drag.1.size().cell_count() < 1 << 24)
        {
            draw_ghost(canvas, &grid.planes_within(area), |part| part.moved(by), 0.55);
        }
    }
    let is_drawing = editor.tool == Tool::Draw;
    if is_drawing && editor.brush.symmetry != Symmetry::None {
        let frame = canvas.viewport.lattice.symmetry_frame(editor.brush.symmetry_area);
        let stroke = Stroke::new(1.0, accent.gamma_multiply(0.35));
        let middle = Area::spanning(frame.centre(), frame.max + (frame.min - frame.centre()));
        canvas.painter.vline(canvas.rect_of(middle).center().x, canvas.rect.y_range(), stroke);
        canvas.painter.hline(canvas.rect.x_range(), canvas.rect_of(middle).center().y, stroke);
    }
    let is_locked = app.try_get::<Restrictions>().is_some() && grid.generation() > 0;
    let Some(cell) = hovered.or(parked_stamp_position(canvas, app)).filter(|_| !is_locked) else {
        return;
    };
    if let Some(stamp) = &editor.stamp {
        if let CellStore::Planes(cells) = &*stamp.cells {
            draw_ghost(canvas, cells, |part| stamp.placed_area(part, cell), 0.65);
        }
        let landing = stamp.placed_area(stamp.bounds, cell);
        let fits = app.try_get::<Restrictions>().is_none_or(|own| own.zone.encloses(landing));
        let colour = if fits { accent.gamma_multiply(0.5) } else { canvas.colours.warning };
        canvas.outline_area_dashed(landing, 3.0, colour);
    } else if is_drawing && canvas.viewport.zoom() >= 1.0 && !app.get::<ExplainMode>().is_on {
        draw_ghost(
            canvas,
            &editor.brush_preview(cell, canvas.viewport.lattice).into(),
            |part| part,
            0.3,
        );
    }
}

/// Marks and dying cells are fainter than live ones.
fn draw_ghost(canvas: &Canvas, cells: &BitPlanes, landing: impl Fn(Area) -> Area, strength: f32) {
    for (plane, cells) in cells.planes().enumerate() {
        let strength = if plane == 0 { strength } else { strength / 4.0 };
        canvas.draw_ghost(cells, &landing, canvas.colours.faded(canvas.colours.accent, strength));
    }
}

/// A stamp waits where the pointer left the board, so that its buttons show what they do. In a
/// lesson that would only distract, unless it is a finger, which is never over the board for long.
pub fn parked_stamp_position(canvas: &Canvas, app: &AppAccess) -> Option<Pos> {
    let is_touched = canvas.painter.ctx().input(|input| input.has_touch_screen());
    let editor = app.get::<Editor>();
    editor.pointer.filter(|_| editor.stamp.is_some() && (is_touched || !app.grid().is_lent()))
}
