//! Names on the board: the object under the pointer, labels for all, and the card of a picked one.

use bevy_egui::egui::{
    self, Align2, Context, FontId, Rect, RectAlign, RichText, Sense, Ui, Vec2, vec2,
};

use super::{app_access::AppAccess, canvas::Canvas, icons, overlay_layout::OverlayLayout, widgets};
use crate::{
    analysis::Object,
    app::{
        edit::{Editor, Stamp},
        files::clipboard::{self, CopyContent},
        insight::{ExplainMode, Objects},
        request::Request,
        view::{CameraMode, TrackedObject, View},
    },
    library::{describe_output, label_of, name_of},
    life::{Area, Pos, Rule},
    text::{capitalised, excerpt},
};

const MOST_LABELS: usize = 300;
const MOST_HIGHLIGHTS: usize = 3000;
const CARD_GAP: f32 = 11.0;

pub fn show(
    context: &Context,
    canvas: &Canvas,
    overlays: &OverlayLayout,
    app: &mut AppAccess,
    hovered: Option<Pos>,
) {
    let objects = app.get::<Objects>();
    let grid = app.grid();
    let outline = |tracked: &TrackedObject, colour| {
        let rect = canvas.rect_of(tracked.outline_area(grid)).expand(3.0);
        canvas.outline_rect(rect, 5, 1.5, colour);
        rect
    };
    let in_view =
        || objects.all().filter(|tracked| tracked.is_within(canvas.viewport.visible_area(), grid));
    let hovered =
        hovered.filter(|_| !app.get::<Editor>().is_busy() && !app.get::<ExplainMode>().is_on);
    // A pointer over empty space is no reason to take a census.
    let is_near_cells =
        hovered.is_some_and(|cell| !grid.live_within(Area::of_cell(cell).grown(8)).is_empty());
    if is_near_cells || app.settings.labels || app.shared.highlighted_kind.is_some() {
        app.change(Objects::request_survey);
    }

    if let Some(kind) = &app.shared.highlighted_kind {
        for tracked in in_view().filter(|seen| seen.kind_key() == *kind).take(MOST_HIGHLIGHTS) {
            outline(tracked, canvas.colours.accent);
        }
    }
    if app.settings.labels && canvas.viewport.zoom() >= 1.0 {
        label(in_view().take(MOST_LABELS), canvas, app);
    }

    app.shared.picked_object.take_if(|picked| !picked.0.is_on_board(grid));
    if let Some((picked, rect)) = app.shared.picked_object.clone() {
        outline(&picked, canvas.colours.accent);
        let id = egui::Id::new("object");
        let area = egui::Area::new(id).sense(Sense::CLICK).constrain_to(overlays.stack_area);
        let size =
            context.memory(|memory| memory.area_rect(id)).map_or(Vec2::ZERO, |own| own.size());
        let (pivot, at) = roomiest_side(rect, size, overlays.stack_area).pivot_pos(&rect, CARD_GAP);
        area.pivot(pivot).fixed_pos(at).show(context, |ui| {
            canvas.colours.card_frame().show(ui, |ui| card(ui, picked, app));
        });
    } else if let Some(tracked) = hovered.and_then(|cell| objects.at(cell, grid)) {
        let corner = outline(tracked, canvas.colours.weak).max;
        let corner =
            context.pointer_latest_pos().map_or(corner, |at| corner.min(at + vec2(60.0, 60.0)));
        let text = in_words(tracked, grid.ruleset().rule);
        // A hand covers what lies below its finger.
        let finger =
            context.input(|input| input.pointer.latest_pos().filter(|_| input.has_touch_screen()));
        let (pivot, at) = match finger {
            Some(at) => (Align2::CENTER_BOTTOM, at - vec2(0.0, 40.0)),
            None => (Align2::LEFT_TOP, corner),
        };
        widgets::caption(context, canvas.colours.card_frame(), pivot, at, &text);
    }
}

/// The side of `object` on which most of a card lies in the lane, so that it covers least of it.
fn roomiest_side(object: Rect, card: Vec2, stack: Rect) -> RectAlign {
    let outside = |side: &RectAlign| {
        let inside = stack.intersect(side.align_rect(&object, card, CARD_GAP));
        (card.x * card.y - inside.area()).round() as u32
    };
    let sides = [RectAlign::BOTTOM, RectAlign::TOP, RectAlign::RIGHT, RectAlign::LEFT];
    sides.into_iter().min_by_key(outside).unwrap_or(RectAlign::BOTTOM)
}

/// `Glider: travels diagonally`.
fn in_words(tracked: &TrackedObject, rule: Rule) -> String {
    match tracked {
        TrackedObject::Object(object) => {
            let unnamed = || format!("Unnamed {}", object.cycle().kind());
            let name = name_of(object.apgcode(), rule).map_or_else(unnamed, str::to_owned);
            format!("{name}: {}", object.cycle().plain_description())
        }
        TrackedObject::Source(source) => {
            format!("{}: {}", short_name(tracked, rule), describe_output(&source.growth))
        }
    }
}

/// `Glider`, or `p52` for what has no name.
pub fn short_name(tracked: &TrackedObject, rule: Rule) -> String {
    match tracked {
        TrackedObject::Object(object) => label_of(object, rule),
        TrackedObject::Source(source) => source.label.clone(),
    }
}

fn label<'a>(objects: impl Iterator<Item = &'a TrackedObject>, canvas: &Canvas, app: &AppAccess) {
    let grid = app.grid();
    let mut taken = Vec::<Rect>::new();
    for tracked in objects {
        let name = short_name(tracked, grid.ruleset().rule);
        let text =
            canvas.painter.layout_no_wrap(name, FontId::proportional(11.5), canvas.colours.text);
        let above = canvas.rect_of(tracked.outline_area(grid)).center_top() - vec2(0.0, 3.0);
        let rect = Align2::CENTER_BOTTOM.anchor_size(above, text.size());
        if !taken.iter().any(|other| other.intersects(rect.expand(2.0))) {
            canvas.painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), 4, canvas.colours.panel);
            canvas.painter.galley(rect.min, text, canvas.colours.text);
            taken.push(rect);
        }
    }
}

fn card(ui: &mut Ui, picked: TrackedObject, app: &mut AppAccess) {
    let cells = picked.cells(app.grid());
    ui.set_max_width(300.0);
    ui.label(in_words(&picked, app.grid().ruleset().rule));
    match &picked {
        TrackedObject::Object(object) => facts(ui, object, app),
        TrackedObject::Source(source) => widgets::note(ui, capitalised(&source.growth.to_string())),
    }
    ui.horizontal(|ui| {
        match [
            widgets::button(ui, icons::CROSSHAIR, "Follow", "Keep it in the middle of the view"),
            widgets::button(ui, icons::COPY, "Copy", "Put it on the clipboard as RLE"),
            widgets::button(ui, icons::STAMP, "Stamp", "Place more of it"),
        ] {
            [true, _, _] => {
                app.change(|view: &mut View| view.mode = CameraMode::FollowObject(picked))
            }
            [_, true, _] => {
                let copying =
                    CopyContent::Pattern(clipboard::on_open_plane(cells.into(), app.grid()));
                app.run_with(clipboard::copy_content, (copying, None));
            }
            [_, _, true] => app.change(|editor: &mut Editor| editor.set_stamp(Stamp::new(cells))),
            _ => return,
        }
        app.shared.picked_object = None;
    });
}

fn facts(ui: &mut Ui, object: &Object, app: &mut AppAccess) {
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
        app.run_with(
            clipboard::copy_content,
            (CopyContent::Apgcode(object.apgcode().into()), None),
        );
    }
}
