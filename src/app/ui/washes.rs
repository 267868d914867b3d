//! Faint tints over the board: the envelope of the run, and what foresight expects.

use bevy_egui::egui::{Color32, Mesh};

use super::{canvas::Canvas, screen::Screen, style::to_egui};
use crate::{
    app::insight::{Outlook, RunEnvelope},
    life::{Area, Cells, Offset, Pos},
};

/// In points. Smaller cells are tinted in blocks.
const SMALLEST_BLOCK: f64 = 2.0;

pub fn draw(canvas: &Canvas, screen: &Screen) {
    let colours = canvas.colours;
    let (tint, strength) = screen.settings.theme().envelope();
    wash(canvas, &screen.get::<RunEnvelope>().cells, colours.faded(to_egui(tint), strength));
    let outlook = screen.get::<Outlook>();
    let Some(foresight) = &outlook.foresight else { return };
    let ink = |colour, strength| {
        colours.faded(colour, if outlook.is_stale() { strength / 3.0 } else { strength })
    };
    wash(canvas, &foresight.path, ink(colours.accent, 0.16));
    canvas.draw_ghost(&foresight.left, |part| part, ink(colours.foreseen, 0.6));
    canvas.draw_ghost(&foresight.lost, |part| part, ink(colours.forgone, 0.8));
}

fn wash(canvas: &Canvas, cells: &Cells, ink: Color32) {
    let shift = (SMALLEST_BLOCK / canvas.view.zoom()).log2().ceil().clamp(0.0, 60.0) as u32;
    let mut mesh = Mesh::default();
    for run in cells.coarsened(canvas.view.visible(), shift).runs() {
        let min = Pos::new(run.start.x << shift, run.start.y << shift);
        let max = min + Offset::new(((run.length as i64) << shift) - 1, (1 << shift) - 1);
        canvas.add_area(&mut mesh, Area { min, max }, ink);
    }
    canvas.painter.add(mesh);
}
