//! Foresight's one line, with the key to its colours.

use bevy_egui::egui::{
    Align, Align2, Color32, Context, FontId, LayerId, TextFormat, text::LayoutJob, vec2,
};

use super::{app_access::AppAccess, overlay_layout::OverlayLayout};
use crate::app::insight::ForesightPreview;

/// It goes to the top of the board while the pointer is this near.
const ELBOW_ROOM: f32 = 60.0;

pub fn show(context: &Context, overlays: &mut OverlayLayout, app: &AppAccess) {
    let outlook = app.get::<ForesightPreview>();
    let colours = app.colours();
    let stack = overlays.stack_area;
    if outlook.summary.is_empty() {
        return;
    }
    let font = FontId::proportional;
    let mut job = match outlook.is_stale() {
        true => LayoutJob::simple("Looking ahead…".into(), font(14.0), colours.weak, 0.0),
        false => {
            LayoutJob::simple(outlook.summary.clone(), font(14.0), colours.foresight_added, 0.0)
        }
    };
    job.wrap.max_width = stack.width() - 24.0;
    let keys = outlook.foresight.iter().filter(|_| !outlook.is_stale()).flat_map(|own| {
        [
            (&own.gained, colours.foresight_added, "left"),
            (&own.lost, colours.foresight_removed, "lost"),
        ]
    });
    for (_, colour, word) in keys.filter(|key| !key.0.is_empty()) {
        let small = |size, background| TextFormat {
            background,
            valign: Align::Center,
            ..TextFormat::simple(font(size), colours.weak)
        };
        job.append("\u{a0}\u{a0}\u{a0}\u{a0}", 14.0, small(6.5, colour));
        job.append(word, 5.0, small(11.5, Color32::TRANSPARENT));
    }

    let painter = context.layer_painter(LayerId::background());
    let text = painter.layout_job(job);
    let size = text.size() + vec2(24.0, 12.0);
    let mut plate = Align2::CENTER_BOTTOM.anchor_size(stack.center_bottom(), size);
    overlays.reserve_in_stack(plate);
    let way = stack.with_min_y(plate.top() - ELBOW_ROOM);
    if context.pointer_latest_pos().is_some_and(|at| way.contains(at)) {
        plate = Align2::CENTER_TOP.anchor_size(stack.center_top(), size);
    }
    painter.rect_filled(plate, 8, colours.panel.gamma_multiply(0.92));
    painter.galley(plate.min + vec2(12.0, 6.0), text, colours.foresight_added);
}
