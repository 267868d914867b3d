//! Names the objects on the board: a caption for the hovered one, labels for all, and a card for
//! the one that was clicked.

use bevy_egui::egui::{
    self, Align2, Context, FontId, Rect, RectAlign, RichText, Sense, Ui, Vec2, vec2,
};

use super::{
    app_access::AppAccess, canvas::Canvas, icons, input_device::is_touch,
    overlay_layout::OverlayLayout, widgets,
};
use crate::{
    analysis::Object,
    app::{
        collection::kept,
        edit::{Editor, Stamp},
        files::clipboard::{self, CopyContent},
        insight::{ExplainMode, Objects},
        request::Request,
        view::{CameraMode, TrackedObject, View},
    },
    library::{describe_output, name_of},
    life::{Area, Pos, Rule},
    text::{capitalised, excerpt},
};

const MAX_LABELS: usize = 300;
const MAX_HIGHLIGHTS: usize = 3000;
const CARD_GAP: f32 = 11.0;

pub fn show(
    context: &Context,
    canvas: &Canvas,
    overlays: &OverlayLayout,
    app: &mut AppAccess,
    hovered: Option<Pos>,
    label_rects: Vec<Rect>,
) {
    let objects = app.get::<Objects>();
    let grid = app.grid();
    let outline = |tracked: &TrackedObject, colour| {
        let rect = canvas.rect_of(tracked.outline_area(grid.present())).expand(3.0);
        canvas.outline_rect(rect, 5, 1.5, colour);
        rect
    };
    let in_view = || {
        objects
            .all()
            .filter(|tracked| tracked.is_within(canvas.viewport.visible_area(), grid.present()))
    };
    let hovered =
        hovered.filter(|_| !app.get::<Editor>().is_busy() && !app.get::<ExplainMode>().is_on);
    // A pointer over empty space is no reason to take a census.
    let is_near_cells = hovered
        .is_some_and(|cell| !grid.present().live_within(Area::of_cell(cell).grown(8)).is_empty());
    if is_near_cells || app.settings.labels || app.shared.highlighted_kind.is_some() {
        app.change(Objects::request_survey);
    }

    if let Some(kind) = &app.shared.highlighted_kind {
        for tracked in in_view().filter(|tracked| tracked.kind_key() == *kind).take(MAX_HIGHLIGHTS)
        {
            outline(tracked, canvas.colours.accent);
        }
    }
    if app.settings.labels && canvas.viewport.zoom() >= 1.0 {
        draw_labels(in_view().take(MAX_LABELS), label_rects, canvas, app);
    }

    app.shared.picked_object.take_if(|picked| !picked.0.is_on_board(grid.present()));
    app.shared.hovered_object = None;
    if let Some((picked, place)) = &mut app.shared.picked_object {
        let present_place = outline(picked, canvas.colours.accent);
        // The card stays where it opened, so its buttons can be hit while the object moves.
        let has_arrived = !app.world.resource::<View>().is_moving();
        *place = place.or(has_arrived.then_some(present_place));
        let rect = place.unwrap_or(present_place);
        let picked = picked.clone();
        let id = egui::Id::new("object");
        let area = egui::Area::new(id).sense(Sense::CLICK).constrain_to(overlays.stack_area);
        let size =
            context.memory(|memory| memory.area_rect(id)).map_or(Vec2::ZERO, |rect| rect.size());
        let (pivot, at) =
            side_with_most_room(rect, size, overlays.stack_area).pivot_pos(&rect, CARD_GAP);
        area.pivot(pivot).fixed_pos(at).show(context, |ui| {
            canvas.colours.card_frame().show(ui, |ui| object_card(ui, picked, app));
        });
    } else if let Some(cell) = hovered
        && let Some(tracked) = objects.at(cell, grid)
    {
        let corner = outline(tracked, canvas.colours.weak).max;
        let pointer = canvas.middle_of(cell);
        let text = describe(tracked, grid.ruleset().rule);
        // On a touch screen the caption goes above the finger, since the hand covers what is below.
        let (pivot, at) = match is_touch(context) {
            true => (Align2::CENTER_BOTTOM, pointer - vec2(0.0, 50.0)),
            false => (Align2::LEFT_TOP, corner.min(pointer + vec2(60.0, 60.0))),
        };
        app.shared.explains_hovered_cell = true;
        app.shared.hovered_object = Some(tracked.clone());
        widgets::caption(context, canvas.colours.card_frame(), pivot, at, &text);
    }
    if let Some(object) = app.shared.next_picked_object.take() {
        app.shared.picked_object = Some((object, None));
    }
}

/// Returns the side of `object` on which most of the card lies within `stack`, so that the card
/// covers as little of the object as possible.
fn side_with_most_room(object: Rect, card: Vec2, stack: Rect) -> RectAlign {
    let outside = |side: &RectAlign| {
        let inside = stack.intersect(side.align_rect(&object, card, CARD_GAP));
        (card.x * card.y - inside.area()).round() as u32
    };
    let sides = [RectAlign::BOTTOM, RectAlign::TOP, RectAlign::RIGHT, RectAlign::LEFT];
    sides.into_iter().min_by_key(outside).unwrap_or(RectAlign::BOTTOM)
}

/// Returns a name and a description, such as `Glider: travels diagonally`.
fn describe(tracked: &TrackedObject, rule: Rule) -> String {
    match tracked {
        TrackedObject::Object(object) => {
            let kind = || format!("{}, not in the library", capitalised(object.cycle().kind()));
            let name = name_of(object.apgcode(), rule).map_or_else(kind, str::to_owned);
            format!("{name}: {}", object.cycle().plain_description())
        }
        TrackedObject::Emitter(emitter) => {
            format!("{}: {}", tracked.label(), describe_output(&emitter.growth))
        }
    }
}

/// Draws each object's name above it, unless the name would overlap an earlier one, or one of
/// `label_rects`.
fn draw_labels<'a>(
    objects: impl Iterator<Item = &'a TrackedObject>,
    mut label_rects: Vec<Rect>,
    canvas: &Canvas,
    app: &AppAccess,
) {
    let grid = app.grid();
    for tracked in objects {
        let name = tracked.label();
        let text =
            canvas.painter.layout_no_wrap(name, FontId::proportional(11.5), canvas.colours.text);
        let above =
            canvas.rect_of(tracked.outline_area(grid.present())).center_top() - vec2(0.0, 3.0);
        let rect = Align2::CENTER_BOTTOM.anchor_size(above, text.size());
        if !label_rects.iter().any(|other| other.intersects(rect.expand(2.0))) {
            canvas.painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), 4, canvas.colours.panel);
            canvas.painter.galley(rect.min, text, canvas.colours.text);
            label_rects.push(rect);
        }
    }
}

fn object_card(ui: &mut Ui, picked: TrackedObject, app: &mut AppAccess) {
    let cells = picked.cells(app.grid().present());
    ui.set_max_width(330.0);
    ui.label(describe(&picked, app.grid().ruleset().rule));
    match &picked {
        TrackedObject::Object(object) => object_facts(ui, object, app),
        TrackedObject::Emitter(emitter) => {
            widgets::note(ui, capitalised(&emitter.growth.to_string()))
        }
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        match [
            widgets::button(ui, icons::CROSSHAIR, "Follow", "Keep it in the middle of the view"),
            widgets::button(ui, icons::COPY, "Copy", "Put it on the clipboard as RLE"),
            widgets::button(ui, icons::STAMP, "Stamp", "Place more of it"),
            widgets::button(ui, icons::BOOKMARK_SIMPLE, "Keep", "Keep it under Patterns, in Mine"),
        ] {
            [.., true] => app.run_with(kept::keep_object, picked),
            [true, ..] => {
                app.change(|view: &mut View| view.mode = CameraMode::FollowObject(picked))
            }
            [_, true, ..] => {
                let content = CopyContent::Pattern(clipboard::on_open_plane(
                    cells.into(),
                    app.grid().present(),
                ));
                app.run_with(clipboard::copy_content, (content, None));
            }
            [_, _, true, _] => {
                app.change(|editor: &mut Editor| editor.set_stamp(Stamp::new(cells)))
            }
            _ => return,
        }
        app.shared.picked_object = None;
    });
}

fn object_facts(ui: &mut Ui, object: &Object, app: &mut AppAccess) {
    let cycle = object.cycle();
    let period = if cycle.moves() { format!(", period {}", cycle.period) } else { String::new() };
    widgets::note(ui, capitalised(&format!("{cycle}{period}")));
    if let Some(stats) = object.stats() {
        let tooltip = "Heat: the cells that change in a generation. Volatility: the share of its cells that ever change. Mod: the generations until it is itself again, turned or mirrored";
        ui.label(RichText::new(stats.to_string()).small().weak()).on_hover_text(tooltip);
    }
    let code = RichText::new(format!("{}  {}", icons::COPY, excerpt(object.apgcode()))).small();
    let button = ui.add(egui::Button::new(code).truncate());
    if widgets::with_name(button, "Copy the apgcode", "").clicked() {
        clipboard::copy_text(object.apgcode().into(), "the apgcode", app);
    }
}
