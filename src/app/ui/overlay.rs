//! Draws over the cells: grid lines, the board's edges, the selection, and ghosts, which are
//! translucent previews of edits.

use bevy_egui::egui::{Align2, FontId, Stroke, vec2};

use super::{
    app_access::AppAccess, board_edges, canvas::Canvas, grid_lines, input_device::is_touch,
};
use crate::{
    app::{
        boards::tabs,
        edit::{Editor, Restrictions, Tool},
        insight::{ExplainMode, Settling},
        jobs::Jobs,
    },
    life::{Area, BitPlanes, CellStore, Pos, Rule, Symmetry},
};

pub fn draw(canvas: &Canvas, app: &AppAccess, hovered: Option<Pos>) {
    let edges = app.grid().ruleset().edges;
    if app.settings.grid_lines {
        grid_lines::draw(canvas, edges);
    }
    board_edges::draw(canvas, edges);
    if app.shared.hides_controls {
        return;
    }
    draw_empty_board_hint(canvas, app);
    draw_selection(canvas, app);
    draw_symmetry_axes(canvas, app.get());
    draw_stamp_or_brush(canvas, app, hovered);
}

fn draw_empty_board_hint(canvas: &Canvas, app: &AppAccess) {
    let grid = app.grid();
    let editor = app.get::<Editor>();
    let is_idle = editor.tool == Tool::Draw
        && !editor.is_busy()
        && !app.is_lesson()
        && app.boards().shown().details.shown_draft().is_none()
        && grid.metadata().annotations.is_empty();
    if is_idle && grid.present().bounds().is_none() && !tabs::is_opening(app.get::<Jobs>()) {
        let at = canvas.rect.lerp_inside([0.5, 0.3]);
        let font = FontId::proportional(20.0);
        let rule = grid.ruleset().rule;
        let thing = match rule.ant_turns() {
            Some(_) => "an ant",
            None if rule.is_wireworld() => "a wire",
            None => "anything",
        };
        let start = if is_touch(canvas.painter.ctx()) { "tap Play" } else { "press Space" };
        let text = format!("Draw {thing}, then {start}");
        canvas.painter.text(at, Align2::CENTER_CENTER, text, font, canvas.colours.weak);
        if rule.is_wireworld() {
            let text = "To add an electron, choose the brown square\namong the tools, and then the bright one.";
            canvas.painter.text(
                at + vec2(0.0, 46.0),
                Align2::CENTER_TOP,
                text,
                FontId::proportional(14.0),
                canvas.colours.weak,
            );
        }
        if app.get::<Settling>().settled_at().is_some() {
            let at = at + vec2(0.0, 30.0);
            let font = FontId::proportional(14.0);
            let text = "That died out. A cell needs two or three neighbours to live on.";
            let text = if rule.without_history() == Rule::LIFE { text } else { "That died out." };
            canvas.painter.text(at, Align2::CENTER_CENTER, text, font, canvas.colours.weak);
        }
    }
}

fn draw_selection(canvas: &Canvas, app: &AppAccess) {
    let grid = app.grid();
    let editor = app.get::<Editor>();
    if let Some(area) = editor.selected(grid) {
        let offset = editor.dragged_by();
        canvas.highlight_area(area.moved(offset.unwrap_or_default()), 0.1);
        let in_view = offset
            .and_then(|offset| canvas.viewport.visible_area().moved(-offset).intersection(area));
        // When zoomed far out, the view may hold too many cells to copy for a ghost.
        if let Some((offset, area)) =
            offset.zip(in_view).filter(|drag| drag.1.size().cell_count() < 1 << 24)
        {
            draw_ghost(
                canvas,
                &grid.present().planes_within(area),
                |part| part.moved(offset),
                0.55,
            );
        }
    }
}

fn draw_symmetry_axes(canvas: &Canvas, editor: &Editor) {
    if editor.tool == Tool::Draw && editor.brush.symmetry != Symmetry::None {
        let frame = canvas.viewport.lattice.symmetry_frame(editor.brush.symmetry_area);
        let stroke = Stroke::new(1.0, canvas.colours.accent.gamma_multiply(0.35));
        let middle = Area::spanning(frame.centre(), frame.max + (frame.min - frame.centre()));
        canvas.painter.vline(canvas.rect_of(middle).center().x, canvas.rect.y_range(), stroke);
        canvas.painter.hline(canvas.rect.x_range(), canvas.rect_of(middle).center().y, stroke);
    }
}

/// Previews what a click would do.
fn draw_stamp_or_brush(canvas: &Canvas, app: &AppAccess, hovered: Option<Pos>) {
    let grid = app.grid();
    let editor = app.get::<Editor>();
    let accent = canvas.colours.accent;
    let is_drawing = editor.tool == Tool::Draw;
    let is_locked = app.try_get::<Restrictions>().is_some() && grid.generation() > 0;
    let Some(cell) = hovered.or(parked_stamp_position(canvas, app)).filter(|_| !is_locked) else {
        return;
    };
    if let Some(stamp) = &editor.stamp {
        let zone = app.try_get::<Restrictions>().map(|restrictions| restrictions.zone);
        let cell = zone.map_or(cell, |zone| stamp.kept_within(zone, cell));
        if let CellStore::Planes(cells) = &*stamp.cells {
            draw_ghost(canvas, cells, |part| stamp.placed_area(part, cell), 0.65);
        }
        let placed_area = stamp.placed_area(stamp.bounds, cell);
        let fits = zone.is_none_or(|zone| zone.encloses(placed_area));
        let colour = if fits { accent.gamma_multiply(0.5) } else { canvas.colours.warning };
        canvas.outline_area_dashed(placed_area, 3.0, colour);
    } else if app.try_get::<Restrictions>().is_some_and(|own| own.takes_rings) {
        canvas.outline_cell(cell, 2.0, 1.0, accent.gamma_multiply(0.5));
    } else if is_drawing && canvas.viewport.zoom() >= 1.0 && !app.get::<ExplainMode>().is_on {
        draw_ghost(
            canvas,
            &editor.brush_preview(cell, canvas.viewport.lattice).into(),
            |part| part,
            0.3,
        );
    }
}

/// Draws a ghost of every plane. Marks and dying cells are fainter than live cells.
fn draw_ghost(
    canvas: &Canvas,
    cells: &BitPlanes,
    place_area: impl Fn(Area) -> Area,
    strength: f32,
) {
    for (plane, cells) in cells.planes().enumerate() {
        let strength = if plane == 0 { strength } else { strength / 4.0 };
        canvas.draw_ghost(
            cells,
            &place_area,
            canvas.colours.faded(canvas.colours.accent, strength),
        );
    }
}

/// Returns where the stamp is shown while the pointer is off the board.
///
/// The stamp stays where the pointer left, so that the user sees what its buttons do. In a lesson
/// that would distract, so it only stays on a touch screen, where nothing hovers.
pub fn parked_stamp_position(canvas: &Canvas, app: &AppAccess) -> Option<Pos> {
    let is_touched = is_touch(canvas.painter.ctx());
    let editor = app.get::<Editor>();
    editor.pointer.filter(|_| editor.stamp.is_some() && (is_touched || !app.is_lesson()))
}
