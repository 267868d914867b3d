//! Draws the board's labels, arrows and rings, and the sign of where a replayed find forms.

use bevy_egui::egui::{Align, Align2, FontId, Rect, Stroke, text::LayoutJob, vec2};

use super::{app_access::AppAccess, canvas::Canvas};
use crate::{
    app::{edit::Editor, files::caption::LABEL, game::replay::Replay},
    library::noun_phrase,
    life::{Annotation, Pos, Rule},
    picture::{
        Point,
        annotations::{LINE_WIDTH, RING_RADIUS, arrow_lines},
    },
    text::{capitalised, counted, with_commas},
};

/// Below this zoom a ring could not be told from its cell.
const MIN_RING_ZOOM: f64 = 4.0;

/// Returns where it drew labels.
pub fn draw(canvas: &Canvas, app: &AppAccess) -> Vec<Rect> {
    let metadata = app.grid().metadata();
    let dragged = app
        .get::<Editor>()
        .annotation_drag()
        .map(|drag| drag.applied_to(metadata.annotations.clone()));
    let annotations = dragged.as_ref().unwrap_or(&metadata.annotations);
    let colours = canvas.colours;
    let to_screen = |Point { x, y }| canvas.rect.min + vec2(x as f32, y as f32);
    // A wider line in the background's colour keeps a line visible over live cells.
    let strokes = |colour| {
        [
            Stroke::new(LINE_WIDTH as f32 + 3.0, colours.background),
            Stroke::new(LINE_WIDTH as f32, colour),
        ]
    };
    for annotation in annotations {
        match *annotation {
            Annotation::Arrow { from, to } => {
                for stroke in strokes(colours.text) {
                    for line in arrow_lines([from, to], canvas.viewport, 1.0) {
                        canvas.painter.line_segment(line.map(to_screen), stroke);
                    }
                }
            }
            Annotation::Ring { at } if canvas.viewport.zoom() >= MIN_RING_ZOOM => {
                let radius = (RING_RADIUS * canvas.viewport.zoom()) as f32;
                for stroke in strokes(colours.gold) {
                    canvas.painter.circle_stroke(
                        canvas.middle_of(at),
                        radius - stroke.width / 2.0,
                        stroke,
                    );
                }
            }
            _ => {}
        }
    }
    let mut label_rects = Vec::new();
    for annotation in annotations {
        if let Annotation::Label { at, text } = annotation {
            label_rects.extend(draw_label(canvas, *at, text));
        }
    }
    if let Some(replay) = app.try_get::<Replay>() {
        let (rule, now) = (app.grid().ruleset().rule, app.grid().generation());
        label_rects.extend(draw_replay_sign(canvas, replay, rule, now));
    }
    label_rects
}

fn draw_label(canvas: &Canvas, cell: Pos, text: &str) -> Option<Rect> {
    let at = canvas.middle_of(cell);
    canvas.rect.expand(LABEL.wrap_width / 2.0).contains(at).then(|| {
        let font = FontId::proportional(LABEL.font_size);
        let job = LayoutJob::simple(text.into(), font, canvas.colours.text, LABEL.wrap_width);
        let lines = canvas.painter.layout_job(LayoutJob { halign: Align::Center, ..job });
        let rect = Align2::CENTER_CENTER.anchor_size(at, lines.size());
        let backing = rect.expand2(vec2(LABEL.margin, LABEL.margin / 2.0));
        canvas.painter.rect_filled(backing, 5, canvas.colours.panel);
        canvas.painter.galley(rect.center_top(), lines, canvas.colours.text);
        backing
    })
}

fn draw_replay_sign(canvas: &Canvas, replay: &Replay, rule: Rule, now: u64) -> Option<Rect> {
    let noun = capitalised(&noun_phrase(&replay.apgcode, 1, rule));
    let text = match replay.generation.checked_sub(now)? {
        0 => format!("{noun}, in generation {}", with_commas(now)),
        left => format!("{noun} forms here in {}", counted(left, "generation")),
    };
    let rect = canvas.rect_of(replay.area).expand(5.0);
    canvas.outline_rect(rect, 6, 2.0, canvas.colours.accent);
    let above = canvas.cell_at(rect.center_top() - vec2(0.0, 26.0));
    if canvas.rect.intersects(rect) { draw_label(canvas, above, &text) } else { None }
}
