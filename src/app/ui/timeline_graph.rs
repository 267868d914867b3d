//! The graph of the population over the whole run. Dragging on it seeks to a generation.

use bevy_egui::egui::{
    self, Align2, Color32, Mesh, Pos2, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2,
};

use super::{app_access::AppAccess, focus, widgets};
use crate::{
    app::{insight::Settling, request::Request, simulation::playback},
    life::timeline::{PopulationSample, TimeAxis},
    text::{counted, with_commas},
};

pub const NAME: &str = "Timeline";
/// The fewest generations that the axis spans, so that a short run is not stretched to fill it.
const MIN_SPAN: u64 = 60;
/// The widest gap between two samples that the graph's line crosses, in points.
const MAX_GAP: f32 = 64.0;
/// The widest gap that the line crosses if a jump or an edit lies within it, in points.
const MAX_GAP_AT_BREAK: f32 = 8.0;

pub fn show(ui: &mut Ui, app: &mut AppAccess) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 32.0), Sense::click_and_drag());
    let grid = app.grid();
    let colours = app.colours();
    let first = grid.log().first_generation();
    let last = grid.log().last_generation();
    let axis = TimeAxis { first, span: (last - first).max(MIN_SPAN) };
    let plot = rect.shrink2(vec2(5.0, 4.0));
    let x_of = |generation: u64| plot.left() + axis.fraction_of(generation) as f32 * plot.width();
    let generation_at =
        |x: f32| axis.generation_at(((x - plot.left()) / plot.width()).into()).min(last);

    let painter = ui.painter();
    let playhead = x_of(grid.target_generation());
    painter.rect_filled(rect, 6, colours.background);
    let present = PopulationSample { generation: grid.generation(), population: grid.population() };
    let is_newest = present.generation == last && grid.is_population_current();
    let samples: Vec<PopulationSample> =
        grid.log().population_graph().chain(is_newest.then_some(present)).collect();
    let jumps = Vec::from_iter(grid.log().jumps());
    let edits = Vec::from_iter(grid.log().edit_generations());
    let are_joined = |earlier: &PopulationSample, later: &PopulationSample| {
        let (from, to) = (earlier.generation, later.generation);
        let has_jump = jumps.iter().any(|jump| jump.start < to && from < jump.end);
        let next_edit = edits.get(edits.partition_point(|&edit| edit <= from));
        let has_break = has_jump || next_edit.is_some_and(|&edit| edit <= to);
        let max_gap = if has_break { MAX_GAP_AT_BREAK } else { MAX_GAP };
        to - from <= 1 || x_of(to) - x_of(from) <= max_gap
    };
    let peak = samples.iter().map(|sample| sample.population).max().unwrap_or(0).max(1) as f64;
    let point_of = |sample: &PopulationSample| {
        let height = (sample.population as f64 / peak) as f32 * plot.height();
        pos2(x_of(sample.generation), plot.bottom() - height)
    };
    for segment in samples.chunk_by(are_joined) {
        draw_segment(painter, plot, segment.iter().map(point_of), playhead, colours.accent);
    }
    for gap in samples.windows(2).filter(|pair| !are_joined(&pair[0], &pair[1])) {
        let across = x_of(gap[0].generation) + 2.0..=x_of(gap[1].generation) - 2.0;
        draw_gap(painter, Rect::from_x_y_ranges(across, plot.y_range()), colours.weak);
    }

    let mut ticks: Vec<f32> = edits.iter().map(|&generation| x_of(generation).round()).collect();
    ticks.dedup();
    for x in ticks {
        let tick =
            vec![pos2(x - 3.5, rect.top()), pos2(x + 3.5, rect.top()), pos2(x, rect.top() + 6.0)];
        painter.add(Shape::convex_polygon(tick, colours.text, Stroke::NONE));
    }
    let settled = app.get::<Settling>().settled_at();
    if let Some(x) = settled.map(x_of) {
        painter.vline(x, rect.y_range(), Stroke::new(1.0, colours.weak));
        let stroke = Stroke::new(1.5, colours.text);
        painter.circle(pos2(x, rect.center().y), 3.5, colours.background, stroke);
    }
    let handle = Rect::from_center_size(pos2(playhead, rect.center().y), vec2(4.0, rect.height()));
    painter.rect_filled(handle, 2, colours.accent);

    // The pointer snaps to markers, because on a long run one pixel is many generations.
    let snapped_generation_at = |x: f32| {
        let markers = settled.into_iter().chain(grid.log().edit_generations());
        markers
            .into_iter()
            .find(|&marker| (x_of(marker) - x).abs() < 2.0)
            .unwrap_or(generation_at(x))
    };
    if let Some(generation) =
        response.interact_pointer_pos().map(|pointer| snapped_generation_at(pointer.x))
    {
        app.run_with(playback::seek, generation);
    }
    let steps = focus::arrow_steps(&response);
    if steps != 0 {
        let generation = grid.target_generation().saturating_add_signed(steps.into());
        app.run_with(playback::seek, generation.clamp(first, last));
    }
    response.widget_info(|| WidgetInfo::slider(true, grid.generation() as f64, NAME));
    app.shared.report_control_rect(NAME, rect);
    if let Some(generation) = response.hover_pos().map(|pointer| snapped_generation_at(pointer.x)) {
        let what = if Some(generation) == settled { "Settled at generation" } else { "Generation" };
        let next = samples.partition_point(|sample| sample.generation <= generation);
        let cells = match &samples[next.saturating_sub(1)..] {
            [at, ..] if at.generation == generation => counted(at.population, "cell"),
            [from, to, ..] if are_joined(from, to) => {
                format!("{} at {}", counted(from.population, "cell"), with_commas(from.generation))
            }
            _ => "Not counted".into(),
        };
        let tooltip =
            format!("{what} {}\n{cells}\nDrag to travel in time", with_commas(generation));
        // The tooltip goes above the bar, whose buttons it would otherwise cover.
        let at = pos2(x_of(generation), rect.top() - 6.0);
        widgets::caption(ui.ctx(), colours.card_frame(), Align2::CENTER_BOTTOM, at, &tooltip);
        response.on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
    }
}

/// Hatches a span without samples, so that it is not mistaken for a population of zero.
fn draw_gap(painter: &egui::Painter, gap: Rect, colour: Color32) {
    const SPACING: usize = 8;
    if gap.width() <= 0.0 {
        return;
    }
    let painter = painter.with_clip_rect(gap);
    let stroke = Stroke::new(1.0, colour.gamma_multiply(0.35));
    let first = (gap.left() as usize).next_multiple_of(SPACING);
    for x in (first..(gap.right() + gap.height()) as usize).step_by(SPACING) {
        let ends = [pos2(x as f32, gap.top()), pos2(x as f32 - gap.height(), gap.bottom())];
        painter.line_segment(ends, stroke);
    }
}

/// Draws one unbroken part of the graph. What lies after the playhead is dimmer.
fn draw_segment(
    painter: &egui::Painter,
    plot: Rect,
    samples: impl Iterator<Item = Pos2>,
    playhead: f32,
    colour: Color32,
) {
    let mut points: Vec<Pos2> = Vec::new();
    for sample in samples {
        match points.last_mut() {
            Some(column) if sample.x - column.x < 2.0 => column.y = column.y.min(sample.y),
            _ => points.push(sample),
        }
    }
    if let [lone] = points[..] {
        painter.circle_filled(lone, 1.5, colour);
        return;
    }

    let mut fill = Mesh::default();
    for (index, &point) in (0..).zip(&points) {
        let strength = if point.x <= playhead { 0.3 } else { 0.1 };
        fill.colored_vertex(point, colour.gamma_multiply(strength));
        fill.colored_vertex(
            pos2(point.x, plot.bottom() + 3.0),
            colour.gamma_multiply(strength / 4.0),
        );
        if index > 0 {
            fill.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            fill.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    painter.add(fill);
    let now = points.partition_point(|point| point.x <= playhead);
    painter.line(
        points[now.saturating_sub(1)..].to_vec(),
        Stroke::new(1.0, colour.gamma_multiply(0.4)),
    );
    painter.line(points[..now].to_vec(), Stroke::new(1.0, colour));
}
