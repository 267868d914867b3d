//! Names on the board: the object under the pointer, labels for all, and the card of a picked one.

use bevy_egui::egui::{Align2, Context, FontId, Rect, Stroke, StrokeKind, vec2};
use egui_phosphor::regular as icons;

use super::{Screen, canvas::Canvas, widgets};
use crate::{
    app::{
        action::Action,
        camera::{Aim, ViewAction},
        editing::{EditAction, Editor},
        explain::Explain,
        files::FileAction,
        notices::Notice,
        objects::{Objects, Sighting},
    },
    formats,
    library::{describe, name_of},
    life::{Area, Cells, Edges, Pos, Ruleset},
    text::excerpt,
};

const MOST_LABELS: usize = 300;
const MOST_HIGHLIGHTS: usize = 3000;

pub fn show(context: &Context, canvas: &Canvas, screen: &mut Screen, hovered: Option<Pos>) {
    let (objects, universe) = (screen.get::<Objects>(), screen.grid().universe());
    let rule = universe.ruleset().rule;
    let outline = |sighting: &Sighting, colour| {
        let rect = canvas.rect_of(sighting.area(universe)).expand(3.0);
        canvas.painter.rect_stroke(rect, 5, Stroke::new(1.5, colour), StrokeKind::Outside);
        rect
    };
    let hovered = hovered.filter(|_| {
        !screen.get::<Editor>().is_busy()
            && screen.state.held.is_none()
            && !screen.get::<Explain>().is_on
    });
    // A pointer over empty space is no reason to take a census.
    let is_near_cells =
        hovered.is_some_and(|cell| !universe.cells_within(Area::of(cell).grown(8)).is_empty());
    screen.wants_objects |=
        is_near_cells || screen.settings.labels || screen.state.highlighted.is_some();

    if let Some(apgcode) = &screen.state.highlighted {
        let of_kind = objects.all().filter(|sighting| sighting.apgcode() == apgcode);
        for sighting in of_kind
            .filter(|sighting| sighting.is_in(canvas.view.visible(), universe))
            .take(MOST_HIGHLIGHTS)
        {
            outline(sighting, canvas.colours.accent);
        }
    }
    if screen.settings.labels && canvas.view.zoom() >= 1.0 {
        label_all(canvas, screen);
    }

    screen.state.picked.take_if(|picked| !picked.is_on(universe));
    if let Some(picked) = screen.state.picked.clone() {
        let rect = outline(&picked, canvas.colours.accent);
        card(context, rect, &picked, screen);
    } else if let Some(sighting) = hovered.and_then(|cell| objects.at(cell, universe)) {
        let rect = outline(sighting, canvas.colours.weak);
        let corner = context.pointer_latest_pos().map_or(rect.right_bottom(), |pointer| {
            rect.right_bottom().min(pointer + vec2(60.0, 60.0))
        });
        widgets::caption(
            context,
            canvas.colours.card(),
            corner,
            &shortened(describe(sighting, rule)),
        );
    }
}

/// The apgcode of a large object runs to hundreds of characters.
fn shortened(description: String) -> String {
    description
        .rsplit_once(' ')
        .map_or(description.clone(), |(start, code)| format!("{start} {}", excerpt(code)))
}

fn label_all(canvas: &Canvas, screen: &Screen) {
    let universe = screen.grid().universe();
    let mut taken: Vec<Rect> = Vec::new();
    for sighting in screen
        .get::<Objects>()
        .all()
        .filter(|sighting| sighting.is_in(canvas.view.visible(), universe))
        .take(MOST_LABELS)
    {
        let name = name_of(sighting.apgcode(), universe.ruleset().rule)
            .map_or_else(|| excerpt(sighting.apgcode()), str::to_owned);
        let text =
            canvas.painter.layout_no_wrap(name, FontId::proportional(11.5), canvas.colours.text);
        let rect = Align2::CENTER_BOTTOM.anchor_size(
            canvas.rect_of(sighting.area(universe)).center_top() - vec2(0.0, 3.0),
            text.size(),
        );
        if !taken.iter().any(|other| other.intersects(rect.expand(2.0))) {
            canvas.painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), 4, canvas.colours.panel);
            canvas.painter.galley(rect.min, text, canvas.colours.text);
            taken.push(rect);
        }
    }
}

fn card(context: &Context, beside: Rect, picked: &Sighting, screen: &mut Screen) {
    let universe = screen.grid().universe();
    let ruleset = Ruleset { edges: Edges::OPEN, ..universe.ruleset() };
    let cells = || picked.cells_at(universe.generation()).collect::<Cells>();
    // The card stays where it was opened, so its buttons can be hit while the object flies on.
    let at = *screen.state.picked_at.get_or_insert(beside.center_bottom() + vec2(0.0, 8.0));
    widgets::floating(context, "object", Align2::CENTER_TOP, at, screen.colours().card(), |ui| {
        ui.set_max_width(290.0);
        ui.label(shortened(describe(picked, ruleset.rule)));
        ui.horizontal(|ui| {
            let mut button = |icon: &str, text: &str, tip: &str| {
                ui.button(format!("{icon}  {text}")).on_hover_text(tip).clicked()
            };
            let clicked = [
                button(icons::CROSSHAIR, "Follow", "Keep it in the middle of the view"),
                button(icons::COPY, "Copy", "Put it on the clipboard as RLE"),
                button(icons::STAMP, "Stamp", "Place more of it"),
            ];
            let action = match clicked {
                [true, _, _] => ViewAction::Aim(Aim::Object(picked.clone())).into(),
                [_, true, _] => Action::All(vec![
                    FileAction::SetClipboard(formats::to_rle(&cells(), ruleset)).into(),
                    Notice::info("Copied as RLE").into(),
                ]),
                [_, _, true] => EditAction::TakeStamp(cells()).into(),
                _ => return,
            };
            screen.send(action);
            screen.state.picked = None;
        });
    });
}
