//! Faint tints over the board: the envelope of the run, and what foresight expects.

use bevy_egui::egui::{Color32, Mesh};

use super::{app_access::AppAccess, canvas::Canvas, style::to_egui_colour};
use crate::{
    app::insight::{ForesightPreview, RunEnvelope},
    life::{Area, Cells, Offset, Pos},
};

/// In points. Smaller cells are tinted in blocks.
const SMALLEST_BLOCK: f64 = 2.0;

pub fn draw(canvas: &Canvas, app: &AppAccess) {
    let colours = canvas.colours;
    let (tint, strength) = app.settings.theme().envelope_tint();
    wash(canvas, &app.get::<RunEnvelope>().cells, colours.faded(to_egui_colour(tint), strength));
    let outlook = app.get::<ForesightPreview>();
    let Some(foresight) = &outlook.foresight else { return };
    let colour = |colour, strength| {
        colours.faded(colour, if outlook.is_stale() { strength / 3.0 } else { strength })
    };
    wash(canvas, &foresight.path, colour(colours.accent, 0.16));
    canvas.draw_ghost(&foresight.gained, |part| part, colour(colours.foresight_added, 0.6));
    canvas.draw_ghost(&foresight.lost, |part| part, colour(colours.foresight_removed, 0.8));
}

fn wash(canvas: &Canvas, cells: &Cells, colour: Color32) {
    let shift = (SMALLEST_BLOCK / canvas.viewport.zoom()).log2().ceil().clamp(0.0, 60.0) as u32;
    let mut mesh = Mesh::default();
    for run in cells.downscaled(canvas.viewport.visible_area(), shift).runs() {
        let min = Pos::new(run.start.x << shift, run.start.y << shift);
        let max = min + Offset::new(((run.length as i64) << shift) - 1, (1 << shift) - 1);
        canvas.add_area(&mut mesh, Area { min, max }, colour);
    }
    canvas.painter.add(mesh);
}
