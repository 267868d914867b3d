//! One quiet line in the board's corner: the rule, the zoom, the pointer and what is in hand.

use bevy_egui::egui::{Color32, FontId, Rect, text::LayoutJob, text::TextWrapping, vec2};

use super::{canvas::Canvas, screen::Screen};
use crate::{
    app::{
        edit::Editor,
        insight::{Headcount, RunEnvelope},
        view::View,
    },
    life::{Offset, Pos, Rule, Size},
    text::{counted, grouped},
};

pub const HEIGHT: f32 = 18.0;

pub fn show(canvas: &Canvas, place: Rect, screen: &Screen, hovered: Option<Pos>) {
    let mut job = LayoutJob::simple_singleline(
        text(screen, hovered),
        FontId::monospace(11.0),
        Color32::PLACEHOLDER,
    );
    job.wrap = TextWrapping::truncate_at_width(place.width() - 12.0);
    let line = canvas.painter.layout_job(job);
    let plate = place.with_max_x(place.left() + line.size().x + 12.0);
    canvas.painter.rect_filled(plate, 5, canvas.colours.panel.gamma_multiply(0.85));
    let corner = plate.left_center() + vec2(6.0, -line.size().y / 2.0);
    canvas.painter.galley(corner, line, canvas.colours.weak);
}

/// What changes most comes last, so that it pushes nothing along.
fn text(screen: &Screen, hovered: Option<Pos>) -> String {
    let (grid, editor) = (screen.grid(), screen.get::<Editor>());
    let rule = Some(grid.ruleset().rule).filter(|&rule| rule != Rule::LIFE);
    let rule =
        rule.map(|rule| rule.name().map_or(rule.to_string(), |name| format!("{name} {rule}")));
    let sized = |Size { width, height }| format!("{} × {}", grouped(width), grouped(height));
    let selection = editor.selected(grid).map(|area| {
        let cells =
            screen.get::<Headcount>().cells.map(|cells| format!(", {}", counted(cells, "cell")));
        sized(area.size()) + &cells.unwrap_or_default()
    });
    let stamp = editor.stamp.as_ref().map(|stamp| {
        let age =
            if stamp.age == 0 { String::new() } else { format!(", generation {:+}", stamp.age) };
        format!("stamp {}{age}", sized(stamp.turn.of_area(stamp.bounds).size()))
    });
    let moved = editor.dragged_by().or(editor.nudged_by());
    let envelope = screen.get::<RunEnvelope>();
    let lag = envelope.lags_at.map(|generation| {
        let state = if envelope.is_full { "full at" } else { "up to" };
        format!("envelope {state} generation {}", grouped(generation))
    });
    let parts = [
        rule,
        Some(format!("zoom {}", zoom_in_words(screen.get::<View>().zoom()))),
        stamp.or(selection),
        moved.map(|Offset { dx, dy }| format!("moved {dx:+}, {dy:+}")),
        hovered.map(|Pos { x, y }| format!("x {x:<4} y {y:<4}")),
        lag,
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// The width of a cell, or the cells in a pixel.
pub fn zoom_in_words(zoom: f64) -> String {
    match (1.0 / zoom).round() as u64 {
        _ if zoom >= 1.0 => format!("{zoom:.0} px"),
        cells @ ..10_000 => format!("1:{}", grouped(cells)),
        cells => format!("1:{cells:.0e}"),
    }
}
