//! Draws explain mode: a symbol for each cell's fate, a legend, and the reason for the fate of the
//! cell under the pointer.

use std::collections::HashMap;

use bevy_egui::egui::{
    Align2, Color32, Context, FontId, Painter, Rect, RichText, Sense, Shape, Stroke, StrokeKind,
    Ui, WidgetInfo, WidgetType, vec2,
};

use super::{
    app_access::AppAccess,
    canvas::Canvas,
    controls,
    style::{Colours, to_egui_colour},
    widgets,
};
use crate::{
    analysis::{CellFate, legend},
    app::{
        insight::explain::{ExplainMode, ExplainStage, LEGIBLE_ZOOM},
        simulation::Playback,
        view::VisibleCells,
    },
    life::{Area, NEIGHBOURS, Offset, Pos, Ruleset},
    text::with_commas,
};

/// Above this many generations a second, explain mode's two stages would only flicker.
const MAX_STAGED_SPEED: f64 = 3.0;

/// The key to the symbols, with the number of cells in view that have each fate.
pub struct Legend {
    /// The number of cells with each fate, or `None` if the cells are too small for symbols.
    counts: Option<HashMap<CellFate, u64>>,
    stage: Option<ExplainStage>,
}

/// Draws the symbols and returns their legend, if explain mode is on.
pub fn draw(
    context: &Context,
    canvas: &Canvas,
    app: &AppAccess,
    hovered: Option<Pos>,
) -> Option<Legend> {
    let explain = app.get::<ExplainMode>();
    let grid = app.grid();
    if !explain.is_on {
        return None;
    }
    let playback = app.get::<Playback>();
    let is_slow = !playback.is_playing() || playback.speed().per_second() <= MAX_STAGED_SPEED;
    let stage = explain.stage(playback).filter(|_| is_slow);
    let colours = canvas.colours;
    let edges = grid.ruleset().edges;
    let legible_area = canvas
        .viewport
        .visible_area()
        .intersection(edges.area())
        .filter(|_| canvas.viewport.zoom() >= LEGIBLE_ZOOM);
    // A symbol has less room in a hexagon than in a square.
    let symbol_scale = canvas.viewport.lattice.row_height() as f32;
    let square = |cell| canvas.rect_of(Area::of_cell(cell)).scale_from_center(symbol_scale);

    let forecast = grid.forecast(legible_area.unwrap_or(Area::of_cell(Pos::ORIGIN)));
    let mut counts: HashMap<CellFate, u64> = HashMap::new();
    let in_view = |&cell: &Pos| canvas.rect.intersects(square(cell));
    for cell in legible_area.into_iter().flat_map(Area::positions).filter(in_view) {
        let (fate, number) = forecast.fate_of(cell);
        *counts.entry(fate).or_default() += 1;
        let emphasis = match stage {
            Some((ExplainStage::ApplyChanges, _)) => continue,
            Some((ExplainStage::ShowFates, progress)) => (4.0 * progress).min(1.0),
            None => 0.0,
        };
        if fate == CellFate::Changes {
            let colour =
                to_egui_colour(app.get::<VisibleCells>().palette.colour_of_state(number as u8));
            draw_dot(&canvas.painter, square(cell), colour, emphasis, colours);
        } else if fate != CellFate::Stays && (fate != CellFate::StaysDead || number > 0) {
            // A live cell is covered by a plain backing for its symbol. The backing fades out under
            // the cells that are about to die.
            if grid.present().is_alive(cell) {
                let share = if fate == CellFate::Survives { 0.3 } else { 0.3 * (1.0 - emphasis) };
                let backing = colours.background.lerp_to_gamma(colours.text, share);
                canvas.fill_cell(cell, 0.03 * canvas.viewport.zoom() as f32, backing);
            } else if fate == CellFate::Fades {
                canvas.fill_cell(cell, 0.0, colours.faded(colours.background, 0.85));
            }
            let count = (!matches!(fate, CellFate::Fades | CellFate::Barrier)).then_some(number);
            draw_symbol(&canvas.painter, square(cell), fate, count, emphasis, colours);
        }
    }

    if let Some(cell) =
        hovered.filter(|&cell| legible_area.is_some() && edges.area().contains(cell))
    {
        outline_neighbours(canvas, grid.ruleset(), cell);
        canvas.outline_cell(cell, 1.5, 3.0, colours.accent);
        let around = canvas.rect_of(Area::of_cell(cell).grown(1));
        widgets::caption(
            context,
            colours.card_frame(),
            Align2::LEFT_TOP,
            around.max,
            &forecast.reason(cell),
        );
    }

    Some(Legend { counts: legible_area.map(|_| counts), stage: stage.map(|stage| stage.0) })
}

fn outline_neighbours(canvas: &Canvas, Ruleset { rule, edges }: Ruleset, cell: Pos) {
    let colours = canvas.colours;
    let Some(wide) = rule.wide() else {
        let offsets = NEIGHBOURS.into_iter().filter(|&offset| rule.is_neighbour(offset));
        let neighbours = offsets.filter_map(|offset| edges.resolve(cell + offset));
        return neighbours
            .for_each(|neighbour| canvas.outline_cell(neighbour, 0.75, 1.5, colours.text));
    };
    for dy in -rule.range()..=rule.range() {
        let [left, right] = [-1, 1].map(|side| cell + Offset::new(side * wide.half_width(dy), dy));
        for row in edges.resolve_area(Area::spanning(left, right)) {
            canvas.painter.rect_filled(canvas.rect_of(row), 0, colours.faded(colours.accent, 0.2));
        }
    }
}

impl Legend {
    pub fn show(&self, ui: &mut Ui, app: &mut AppAccess) {
        let colours = app.colours();
        let counts = self.counts.as_ref();
        let stage = self.stage;
        ui.spacing_mut().item_spacing.y = 4.0;
        match (counts, stage) {
            (None, _) => ui.colored_label(colours.accent, "Zoom in to see each cell's fate"),
            (_, Some(ExplainStage::ShowFates)) => {
                ui.colored_label(colours.accent, "1. Every cell is marked…")
            }
            (_, Some(ExplainStage::ApplyChanges)) => {
                ui.colored_label(colours.accent, "2. …then all change at once")
            }
            (_, None) => ui.weak("What happens next, to the cells in view"),
        };
        for (fate, name, condition) in legend(app.grid().present()) {
            ui.horizontal(|ui| {
                let (rect, _) = ui.allocate_exact_size(vec2(30.0, 30.0), Sense::hover());
                draw_symbol(ui.painter(), rect, fate, None, 0.0, colours);
                ui.vertical(|ui| {
                    ui.set_max_width(172.0);
                    ui.spacing_mut().item_spacing.y = 0.0;
                    ui.label(name);
                    widgets::note(ui, condition);
                });
                widgets::right_aligned(ui, |ui| {
                    let count = counts.map(|counts| with_commas(*counts.get(&fate).unwrap_or(&0)));
                    ui.label(RichText::new(count.unwrap_or("–".into())).size(16.0));
                });
            });
        }
        // In a lesson the button is left out, because the lesson's card needs the room.
        if !app.is_lesson() {
            ui.add_space(2.0);
            app.text_button(ui, controls::STEP, "Step");
        }
    }
}

/// Shows only the symbols and their names, where there is no room for the [`Legend`].
pub fn show_short_key(ui: &mut Ui, app: &AppAccess) {
    const SIDE: f32 = 18.0;
    let colours = app.colours();
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = SIDE;
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.horizontal_wrapped(|ui| {
            for (fate, name, condition) in legend(app.grid().present()) {
                let text = ui.painter().layout_no_wrap(
                    name.into(),
                    FontId::proportional(12.0),
                    colours.text,
                );
                let (rect, response) =
                    ui.allocate_exact_size(vec2(SIDE + 3.0 + text.size().x, SIDE), Sense::hover());
                draw_symbol(
                    ui.painter(),
                    rect.with_max_x(rect.left() + SIDE),
                    fate,
                    None,
                    0.0,
                    colours,
                );
                ui.painter().galley(
                    rect.right_center() - text.size() * vec2(1.0, 0.5),
                    text,
                    colours.text,
                );
                response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, name));
                response.on_hover_text(condition);
            }
        });
    });
}

/// Draws the symbol of a cell that a table changes, in the `colour` of its next state.
fn draw_dot(painter: &Painter, cell: Rect, colour: Color32, emphasis: f32, colours: Colours) {
    let radius = (0.2 + 0.1 * emphasis) * cell.width();
    painter.circle_filled(cell.center(), radius + 3.0, colours.background);
    painter.circle(cell.center(), radius, colour, Stroke::new(1.5, colours.text));
}

/// Draws a fate's symbol. Each fate has its own shape, so that colour is never the only clue.
fn draw_symbol(
    painter: &Painter,
    cell: Rect,
    fate: CellFate,
    count: Option<u32>,
    emphasis: f32,
    colours: Colours,
) {
    const DARK_TEXT: Color32 = Color32::from_rgb(16, 18, 28);
    let middle = cell.center();
    let side = cell.width();
    let polygon = |corners: &[(f32, f32)], fill| {
        let points = corners.iter().map(|&(x, y)| middle + vec2(x, y) * side).collect();
        painter.add(Shape::convex_polygon(points, fill, Stroke::NONE));
    };
    let [green, blue, orange, violet] =
        [[94, 224, 150], [130, 190, 255], [255, 160, 90], [214, 160, 255]]
            .map(|[r, g, b]| Color32::from_rgb(r, g, b));
    let mut text_colour = DARK_TEXT;
    let mut text_offset = 0.0;
    match fate {
        CellFate::Survives => {
            painter.rect_filled(cell.shrink(0.14 * side), 0.12 * side, green);
        }
        CellFate::Underpopulated => {
            polygon(&[(-0.42, -0.36), (0.42, -0.36), (0.0, 0.44)], blue);
            text_offset = -0.1;
        }
        CellFate::Overpopulated => {
            polygon(&[(0.0, -0.44), (0.42, 0.36), (-0.42, 0.36)], orange);
            text_offset = 0.1;
        }
        CellFate::DiesOtherwise => {
            polygon(&[(0.0, -0.43), (0.43, 0.0), (0.0, 0.43), (-0.43, 0.0)], violet)
        }
        CellFate::Born => {
            let stroke = Stroke::new(0.07 * side, green.lerp_to_gamma(colours.text, 0.2));
            painter.circle(
                middle,
                0.35 * side,
                green.gamma_multiply(0.12 + 0.4 * emphasis),
                stroke,
            );
            text_colour = colours.text;
        }
        CellFate::KilledByBarrier => drop(painter.circle_filled(middle, 0.38 * side, violet)),
        CellFate::Fades => {
            let dash = Rect::from_center_size(middle, vec2(0.4, 0.11) * side);
            painter.rect(dash, 2, colours.text, Stroke::new(1.0, DARK_TEXT), StrokeKind::Outside);
        }
        CellFate::Changes => draw_dot(painter, cell, colours.accent, emphasis, colours),
        CellFate::Barrier | CellFate::Stays => {}
        CellFate::StaysDead => text_colour = colours.weak.gamma_multiply(1.0 - 0.7 * emphasis),
    }
    if let Some(count) = count {
        let digits = count.max(1).ilog10() as f32 + 1.0;
        let font = FontId::monospace((0.42 * side).round().max(9.0).min(1.4 * side / digits));
        painter.text(
            middle + vec2(0.0, text_offset * side),
            Align2::CENTER_CENTER,
            count,
            font,
            text_colour,
        );
    }
}
