//! One quiet line in the board's corner: the rule, the zoom, the pointer and what is in hand.

use bevy_egui::egui::{Color32, FontId, Rect, vec2};

use super::{app_access::AppAccess, canvas::Canvas, cell_states};
use crate::{
    app::{
        edit::Editor,
        insight::{RunEnvelope, SelectionCount},
        view::View,
    },
    life::{Area, Offset, Pos, Rule, Size},
    text::{counted, with_commas},
};

pub const HEIGHT: f32 = 18.0;

pub fn show(canvas: &Canvas, place: Rect, app: &AppAccess, hovered: Option<Pos>) {
    let parts = parts(app, hovered);
    // Where room is short, the first parts give way.
    let mut lines = (0..parts.len()).map(|first| {
        let text = parts[first..].join(" · ");
        canvas.painter.layout_no_wrap(text, FontId::monospace(11.0), Color32::PLACEHOLDER)
    });
    let Some(line) = lines.find(|line| line.size().x <= place.width() - 12.0) else { return };
    let plate = place.with_max_x(place.left() + line.size().x + 12.0);
    canvas.painter.rect_filled(plate, 5, canvas.colours.panel);
    let corner = plate.left_center() + vec2(6.0, -line.size().y / 2.0);
    canvas.painter.galley(corner, line, canvas.colours.weak);
}

/// What changes most comes last, so that it pushes nothing along.
fn parts(app: &AppAccess, hovered: Option<Pos>) -> Vec<String> {
    let grid = app.grid();
    let editor = app.get::<Editor>();
    let rule = Some(grid.ruleset().rule).filter(|&rule| rule != Rule::LIFE);
    let rule = rule.map(|rule| match rule.name() {
        Some(name) => format!("{name} {rule}"),
        None if rule.to_string().starts_with("MAP") => "a MAP rule".into(),
        None => rule.to_string(),
    });
    let surface = grid.ruleset().edges.boundary().filter(|own| own.is_skewed());
    let sized =
        |Size { width, height }| format!("{} × {}", with_commas(width), with_commas(height));
    let placed = |area: Area| format!("{} at {}, {}", sized(area.size()), area.min.x, area.min.y);
    let selection = editor.selected(grid).map(|area| {
        let cells = app
            .get::<SelectionCount>()
            .cells
            .map(|cells| format!("{} in ", counted(cells, "cell")));
        cells.unwrap_or_default() + &placed(area.moved(editor.dragged_by().unwrap_or_default()))
    });
    let stamp = editor.stamp.as_ref().map(|stamp| {
        let age =
            if stamp.age == 0 { String::new() } else { format!(" · generation {:+}", stamp.age) };
        let size = || sized(stamp.orientation.apply_to_area(stamp.bounds).size());
        let landing = editor.pointer.map(|at| placed(stamp.placed_area(stamp.bounds, at)));
        format!("stamp {}{age}", landing.unwrap_or_else(size))
    });
    let moved = editor.dragged_by().or(editor.nudged_by());
    let envelope = app.get::<RunEnvelope>();
    let lag = envelope.computed_up_to.map(|generation| {
        let state = if envelope.is_out_of_memory { "full at" } else { "up to" };
        format!("envelope {state} generation {}", with_commas(generation))
    });
    let family = grid.ruleset().rule.family;
    let state = hovered.map(|cell| grid.state_at(cell).number()).filter(|&state| state > 1);
    let parts = [
        rule,
        surface.map(|surface| surface.name().into()),
        Some(format!("zoom {}", zoom_text(app.get::<View>().target_zoom()))),
        stamp.or(selection),
        moved.map(|Offset { dx, dy }| format!("moved {dx:+}, {dy:+}")),
        hovered.map(|Pos { x, y }| format!("x {x:<4} y {y:<4}")),
        state.map(|state| {
            format!("{} (state {state})", cell_states::state_name(state, family).to_lowercase())
        }),
        lag,
    ];
    parts.into_iter().flatten().collect()
}

/// The width of a cell, or the cells in a pixel.
pub fn zoom_text(zoom: f64) -> String {
    match (1.0 / zoom).round() as u64 {
        _ if zoom >= 1.0 => format!("{zoom:.0} px"),
        cells @ ..10_000 => format!("1:{}", with_commas(cells)),
        cells => format!("1:{cells:.0e}"),
    }
}
