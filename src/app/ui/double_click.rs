//! Keeps the second half of a double click from reaching whatever the first half has revealed.

use bevy_egui::egui::{Context, Event, Plugin, PointerButton, Pos2, RawInput, Rect};

const MAX_SECONDS: f64 = 0.45;
const MAX_MOVEMENT: f32 = 10.0;

/// An egui plugin that drops a second click, unless it lands on the same control as the first.
#[derive(Default)]
pub struct DoubleClickGuard {
    last: Option<ControlPress>,
    is_dropping: bool,
}

struct ControlPress {
    at: Pos2,
    /// A control is known by its rectangle, because egui gives its id to whatever takes its place.
    control: Rect,
    released_at: f64,
}

impl Plugin for DoubleClickGuard {
    fn debug_name(&self) -> &'static str {
        "double click guard"
    }

    fn input_hook(&mut self, context: &Context, input: &mut RawInput) {
        let now = input
            .time
            .unwrap_or_else(|| context.input(|last| last.time) + f64::from(input.predicted_dt));
        input.events.retain(|event| match *event {
            Event::PointerButton { button: PointerButton::Primary, pos, pressed, .. } => {
                if pressed { self.press(context, pos, now) } else { self.release(now) }
            }
            _ => true,
        });
    }
}

impl DoubleClickGuard {
    /// Returns whether egui should see the press.
    fn press(&mut self, context: &Context, at: Pos2, now: f64) -> bool {
        let control =
            context.interactive_rects_last_pass().into_iter().rfind(|rect| rect.contains(at));
        self.is_dropping = self.last.take().is_some_and(|last| {
            now - last.released_at < MAX_SECONDS
                && last.at.distance(at) < MAX_MOVEMENT
                && control != Some(last.control)
        });
        if !self.is_dropping {
            self.last = control.map(|control| ControlPress { at, control, released_at: now });
        }
        !self.is_dropping
    }

    /// Returns whether egui should see the release.
    fn release(&mut self, now: f64) -> bool {
        if let Some(last) = &mut self.last {
            last.released_at = now;
        }
        !std::mem::take(&mut self.is_dropping)
    }
}
