//! Shows foresight's summary in one line, with a key to its colours.

use bevy_egui::egui::{
    Align, Align2, Color32, Context, FontId, LayerId, TextFormat, text::LayoutJob, vec2,
};

use super::{app_access::AppAccess, overlay_layout::OverlayLayout};
use crate::app::insight::ForesightPreview;

/// The line moves to the top of the board while the pointer is within this many points of it.
const POINTER_CLEARANCE: f32 = 60.0;

pub fn show(context: &Context, overlays: &mut OverlayLayout, app: &AppAccess) {
    let preview = app.get::<ForesightPreview>();
    let colours = app.colours();
    let stack = overlays.stack_area;
    if preview.summary.is_empty() {
        return;
    }
    let font = FontId::proportional;
    let mut layout = match preview.is_stale() {
        true => LayoutJob::simple("Looking ahead…".into(), font(14.0), colours.weak, 0.0),
        false => {
            LayoutJob::simple(preview.summary.clone(), font(14.0), colours.foresight_added, 0.0)
        }
    };
    layout.wrap.max_width = stack.width() - 24.0;
    let legend = preview.foresight.iter().filter(|_| !preview.is_stale()).flat_map(|foresight| {
        [
            (&foresight.gained, colours.foresight_added, "left"),
            (&foresight.lost, colours.foresight_removed, "lost"),
        ]
    });
    for (_, colour, word) in legend.filter(|entry| !entry.0.is_empty()) {
        let small = |size, background| TextFormat {
            background,
            valign: Align::Center,
            ..TextFormat::simple(font(size), colours.weak)
        };
        layout.append("\u{a0}\u{a0}\u{a0}\u{a0}", 14.0, small(6.5, colour));
        layout.append(word, 5.0, small(11.5, Color32::TRANSPARENT));
    }

    let painter = context.layer_painter(LayerId::background());
    let text = painter.layout_job(layout);
    let size = text.size() + vec2(24.0, 12.0);
    let mut rect = Align2::CENTER_BOTTOM.anchor_size(stack.center_bottom(), size);
    overlays.reserve_in_stack(rect);
    let near_line = stack.with_min_y(rect.top() - POINTER_CLEARANCE);
    if context.pointer_latest_pos().is_some_and(|at| near_line.contains(at)) {
        rect = Align2::CENTER_TOP.anchor_size(stack.center_top(), size);
    }
    painter.rect_filled(rect, 8, colours.panel.gamma_multiply(0.92));
    painter.galley(rect.min + vec2(12.0, 6.0), text, colours.foresight_added);
}
