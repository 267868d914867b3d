//! Draws faint tints over the board: the envelope of the run, the lanes, and what foresight expects.

use bevy_egui::egui::{Color32, Mesh};

use super::{app_access::AppAccess, canvas::Canvas, style::to_egui_colour};
use crate::{
    app::insight::{ForesightPreview, Lanes, RunEnvelope},
    life::{Area, Cells, Offset, Pos},
};

/// Cells smaller than this many points are tinted in blocks.
const MIN_BLOCK_SIDE: f64 = 2.0;

pub fn draw(canvas: &Canvas, app: &AppAccess) {
    let colours = canvas.colours;
    let (tint, strength) = app.settings.theme().envelope_tint();
    tint_cells(
        canvas,
        &app.get::<RunEnvelope>().cells,
        colours.faded(to_egui_colour(tint), strength),
    );
    tint_cells(canvas, &app.get::<Lanes>().cells, colours.faded(colours.gold, 0.13));
    let preview = app.get::<ForesightPreview>();
    let Some(foresight) = &preview.foresight else { return };
    let fade = |colour, strength| {
        colours.faded(colour, if preview.is_stale() { strength / 3.0 } else { strength })
    };
    tint_cells(canvas, &foresight.path, fade(colours.accent, 0.16));
    canvas.draw_ghost(&foresight.gained, |part| part, fade(colours.foresight_added, 0.6));
    canvas.draw_ghost(&foresight.lost, |part| part, fade(colours.foresight_removed, 0.8));
}

fn tint_cells(canvas: &Canvas, cells: &Cells, colour: Color32) {
    let shift = (MIN_BLOCK_SIDE / canvas.viewport.zoom()).log2().ceil().clamp(0.0, 60.0) as u32;
    let mut mesh = Mesh::default();
    for run in cells.downscaled(canvas.viewport.visible_area(), shift).runs() {
        let min = Pos::new(run.start.x << shift, run.start.y << shift);
        let max = min + Offset::new(((run.length as i64) << shift) - 1, (1 << shift) - 1);
        canvas.add_area(&mut mesh, Area { min, max }, colour);
    }
    canvas.painter.add(mesh);
}
