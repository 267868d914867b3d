//! Translates touches into pointer events. One finger presses and drags, and two pan and zoom.
//!
//! A finger that rests shows what a mouse would show there. If the board then explains the cell, the
//! finger only hovers. Anywhere else it still presses, because children press slowly.
//!
//! No button is pressed until the gesture is clear. If a second finger joins a drag, the drag is
//! reported as cancelled, so that the editor can revert it.

use bevy_egui::egui::{
    self, Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchDeviceId, TouchId,
};
use winit::event::TouchPhase;

/// A finger that stays within this many points has not moved.
const MAX_TAP_MOVEMENT: f32 = 8.0;
const LONG_PRESS_SECONDS: f64 = 0.45;

/// Follows the fingers on the screen, and recognises their gesture.
#[derive(Default)]
pub struct TouchTranslator {
    /// Each finger's id and position, in the order in which they came down.
    fingers: Vec<(u64, Pos2)>,
    gesture: TouchGesture,
}

#[derive(Clone, Copy, Default)]
enum TouchGesture {
    #[default]
    None,
    /// One finger is down, and may yet tap, drag or hover.
    Undecided {
        from: Pos2,
        since: f64,
    },
    /// One finger has stayed at this point for a while, and may still tap, drag or hover.
    Resting(Pos2),
    Drag,
    Hover,
    /// Two fingers pan and zoom. A pinch lasts until every finger has lifted.
    Pinch,
}

impl TouchTranslator {
    pub fn translate(&mut self, id: u64, phase: TouchPhase, at: Pos2, seconds: f64) -> Vec<Event> {
        let index = self.fingers.iter().position(|finger| finger.0 == id);
        let previous_pinch = self.pinch();
        match (phase, index) {
            (TouchPhase::Started, _) => {
                self.fingers.retain(|finger| finger.0 != id);
                self.fingers.push((id, at));
                self.finger_down(at, seconds)
            }
            (_, None) => Vec::new(),
            (TouchPhase::Moved, Some(index)) => {
                self.fingers[index].1 = at;
                self.finger_moved(at, previous_pinch)
            }
            (_, Some(index)) => {
                self.fingers.remove(index);
                self.finger_up(at, phase == TouchPhase::Cancelled)
            }
        }
    }

    /// `is_explained` says whether the last frame explained the cell under the pointer.
    pub fn detect_long_press(&mut self, seconds: f64, is_explained: bool) -> Vec<Event> {
        match self.gesture {
            TouchGesture::Undecided { from, since } if seconds - since > LONG_PRESS_SECONDS => {
                self.gesture = TouchGesture::Resting(from);
                return vec![touch_event(from, egui::TouchPhase::End), Event::PointerMoved(from)];
            }
            TouchGesture::Resting(_) if is_explained => self.gesture = TouchGesture::Hover,
            _ => {}
        }
        Vec::new()
    }

    /// Returns the midpoint of the first two fingers, and the distance between them.
    fn pinch(&self) -> Option<(Pos2, f32)> {
        let [(_, a), (_, b), ..] = self.fingers[..] else { return None };
        Some((a.lerp(b, 0.5), a.distance(b).max(1.0)))
    }

    fn finger_down(&mut self, at: Pos2, since: f64) -> Vec<Event> {
        let undecided = TouchGesture::Undecided { from: at, since };
        let next = if self.fingers.len() == 1 { undecided } else { TouchGesture::Pinch };
        match std::mem::replace(&mut self.gesture, next) {
            TouchGesture::Drag => release_events(self.fingers[0].1, egui::TouchPhase::Cancel),
            _ => Vec::new(),
        }
    }

    fn finger_moved(&mut self, at: Pos2, previous_pinch: Option<(Pos2, f32)>) -> Vec<Event> {
        match (self.gesture, previous_pinch.zip(self.pinch())) {
            (TouchGesture::Undecided { from, .. } | TouchGesture::Resting(from), _)
                if from.distance(at) > MAX_TAP_MOVEMENT =>
            {
                self.gesture = TouchGesture::Drag;
                [press_events(from), vec![Event::PointerMoved(at)]].concat()
            }
            (TouchGesture::Drag | TouchGesture::Hover, _) => vec![Event::PointerMoved(at)],
            (TouchGesture::Pinch, Some(((old_middle, old_span), (middle, span)))) => vec![
                Event::PointerMoved(middle),
                Event::MouseWheel {
                    unit: MouseWheelUnit::Point,
                    delta: middle - old_middle,
                    modifiers: Modifiers::NONE,
                    phase: egui::TouchPhase::Move,
                },
                Event::Zoom(span / old_span),
            ],
            _ => Vec::new(),
        }
    }

    fn finger_up(&mut self, at: Pos2, is_cancelled: bool) -> Vec<Event> {
        if !self.fingers.is_empty() {
            return Vec::new();
        }
        let mut events = match (std::mem::take(&mut self.gesture), is_cancelled) {
            (TouchGesture::Undecided { from, .. } | TouchGesture::Resting(from), false) => {
                [press_events(from), release_events(from, egui::TouchPhase::End)].concat()
            }
            (TouchGesture::Drag, false) => release_events(at, egui::TouchPhase::End),
            (TouchGesture::Drag, true) => release_events(at, egui::TouchPhase::Cancel),
            _ => Vec::new(),
        };
        events.push(Event::PointerGone);
        events
    }
}

fn press_events(at: Pos2) -> Vec<Event> {
    vec![touch_event(at, egui::TouchPhase::Start), Event::PointerMoved(at), button_event(at, true)]
}

fn release_events(at: Pos2, phase: egui::TouchPhase) -> Vec<Event> {
    vec![touch_event(at, phase), button_event(at, false)]
}

/// Returns the event that tells egui of a touch screen, on which dragging scrolls a list.
fn touch_event(pos: Pos2, phase: egui::TouchPhase) -> Event {
    Event::Touch { device_id: TouchDeviceId(0), id: TouchId(0), phase, pos, force: None }
}

fn button_event(pos: Pos2, pressed: bool) -> Event {
    let button = PointerButton::Primary;
    let modifiers = Modifiers::NONE;
    Event::PointerButton { pos, button, pressed, modifiers }
}
