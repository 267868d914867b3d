//! The status line in the board's corner: the rule, the zoom, the pointer's position, and the stamp
//! or selection.

use bevy_egui::egui::{Color32, FontId, Rect, vec2};

use super::{app_access::AppAccess, canvas::Canvas, cell_states};
use crate::{
    app::{
        boards::Boards,
        edit::{Editor, queue::EditQueue},
        insight::{RunEnvelope, SelectionCount},
        simulation::Grid,
        view::View,
    },
    life::{Area, Offset, Pos, Rule, Size},
    text::{counted, with_commas},
};

pub const HEIGHT: f32 = 18.0;

pub fn show(canvas: &Canvas, rect: Rect, app: &AppAccess, hovered: Option<Pos>) {
    let parts = status_parts(app, hovered);
    // If the line is too long, parts are dropped from its start.
    let mut lines = (0..parts.len()).map(|first| {
        let text = parts[first..].join(" · ");
        canvas.painter.layout_no_wrap(text, FontId::monospace(11.0), Color32::PLACEHOLDER)
    });
    let Some(line) = lines.find(|line| line.size().x <= rect.width() - 12.0) else { return };
    let background = rect.with_max_x(rect.left() + line.size().x + 12.0);
    canvas.painter.rect_filled(background, 5, canvas.colours.panel);
    let corner = background.left_center() + vec2(6.0, -line.size().y / 2.0);
    canvas.painter.galley(corner, line, canvas.colours.weak);
}

/// Returns the parts of the line. Those that change most come last, so that the others stay still.
fn status_parts(app: &AppAccess, hovered: Option<Pos>) -> Vec<String> {
    let grid = app.grid();
    let editor = app.get::<Editor>();
    let rule = Some(grid.ruleset().rule).filter(|&rule| rule != Rule::LIFE);
    let rule = rule.map(|rule| match rule.name_and_notation(" ") {
        text if rule.is_life_like() && text.starts_with("MAP") => "a MAP rule".into(),
        text => text,
    });
    let surface = grid.ruleset().edges.boundary().filter(|boundary| boundary.is_skewed());
    let size_text =
        |Size { width, height }| format!("{} × {}", with_commas(width), with_commas(height));
    let area_text =
        |area: Area| format!("{} at {}, {}", size_text(area.size()), area.min.x, area.min.y);
    let age_text =
        |age: i64| if age == 0 { String::new() } else { format!(" · generation {age:+}") };
    let selection = editor.selected(grid).map(|area| {
        let cells = app
            .get::<SelectionCount>()
            .cells
            .map(|cells| format!("{} in ", counted(cells, "cell")));
        let age = app.get::<EditQueue>().selection_age(&editor.selection, grid);
        cells.unwrap_or_default()
            + &area_text(area.moved(editor.dragged_by().unwrap_or_default()))
            + &age_text(age)
    });
    let stamp = editor.stamp.as_ref().map(|stamp| {
        let age = age_text(stamp.age);
        let size = || size_text(stamp.orientation.apply_to_area(stamp.bounds).size());
        let placement = editor.pointer.map(|at| area_text(stamp.placed_area(stamp.bounds, at)));
        format!("stamp {}{age}", placement.unwrap_or_else(size))
    });
    let moved = editor.dragged_by().or(editor.nudged_by());
    let envelope = app.get::<RunEnvelope>();
    let envelope_progress = envelope.computed_up_to.map(|generation| {
        let state = if envelope.is_out_of_memory { "full at" } else { "up to" };
        format!("envelope {state} generation {}", with_commas(generation))
    });
    let own_rule = grid.ruleset().rule;
    let state = hovered.map(|cell| grid.present().state_at(cell).number());
    let state = state.filter(|&state| state > u8::from(own_rule.table().is_none()));
    let parts = [
        rule,
        surface.map(|surface| surface.name().into()),
        Some(format!("zoom {}", zoom_text(app.get::<View>().target_zoom()))),
        stamp.or(selection),
        moved.map(|Offset { dx, dy }| format!("moved {dx:+}, {dy:+}")),
        hovered.map(|Pos { x, y }| format!("x {x:<4} y {y:<4}")),
        state.map(|state| cell_states::label(own_rule, state).to_lowercase()),
        envelope_progress,
    ];
    parts.into_iter().flatten().collect()
}

/// Formats a zoom as pixels per cell (`16 px`), or as cells per pixel (`1:8`).
pub fn zoom_text(zoom: f64) -> String {
    match (1.0 / zoom).round() as u64 {
        _ if zoom >= 1.0 => format!("{zoom:.0} px"),
        cells @ ..10_000 => format!("1:{}", with_commas(cells)),
        cells => format!("1:{cells:.0e}"),
    }
}

/// Describes the board in a sentence, for a screen reader.
pub fn describe_board(boards: &Boards, grid: &Grid) -> String {
    let summary = &boards.shown().summary;
    let extent = grid.present().bounds().map(Area::size).map(|Size { width, height }| {
        format!(", {} wide and {} high", with_commas(width), with_commas(height))
    });
    format!(
        "{}, under the rule {}. Generation {} has {}{}.",
        summary.title(),
        summary.rule,
        with_commas(grid.generation()),
        counted(grid.population(), "cell"),
        extent.unwrap_or_default()
    )
}
