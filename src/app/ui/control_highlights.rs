//! Draws rings around the control that has the keyboard focus, and the one that a tour points at.

use bevy_egui::egui::{Context, Id, LayerId, Order, Popup, Stroke, StrokeKind};

use super::app_access::AppAccess;

pub fn draw(context: &Context, app: &mut AppAccess) {
    let colours = app.colours();
    let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::new("rings")));
    // A text field needs no ring, because its cursor shows the focus.
    let focused =
        context.memory(|memory| memory.focused()).filter(|_| !context.text_edit_focused());
    if let Some(control) = focused.and_then(|id| context.read_response(id)) {
        let stroke = Stroke::new(2.0, colours.text);
        painter.rect_stroke(control.interact_rect.expand(1.0), 8, stroke, StrokeKind::Outside);
    }
    let is_covered = app.has_dialog() || Popup::is_any_open(context);
    if let Some(rect) = app.shared.tour_control_rect.take().filter(|_| !is_covered) {
        let pulse = match app.settings.reduced_motion {
            true => 0.0,
            false => (context.input(|input| input.time) % 1.4 / 1.4) as f32,
        };
        for (expansion, strength) in [(2.0, 1.0), (2.0 + 12.0 * pulse, 0.6 * (1.0 - pulse))] {
            let stroke = Stroke::new(3.0, colours.faded(colours.gold, strength));
            painter.rect_stroke(
                rect.expand(expansion),
                12.0 + expansion,
                stroke,
                StrokeKind::Outside,
            );
        }
        if !app.settings.reduced_motion {
            context.request_repaint();
        }
    }
}
