//! Fingers as a pointer: one presses and drags, a resting one hovers, and two pan and zoom.
//!
//! Nothing is pressed until it is clear what a finger means. If a second joins one that is already
//! dragging, that drag is cancelled, for whoever can take it back.

use bevy_egui::egui::{
    self, Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchDeviceId, TouchId,
};
use winit::event::TouchPhase;

/// A finger that stays within this many points has not moved.
const SLOP: f32 = 8.0;
const LONG_PRESS: f64 = 0.45;

#[derive(Default)]
pub struct TouchTranslator {
    /// In the order in which they came down.
    down: Vec<(u64, Pos2)>,
    gesture: Gesture,
}

#[derive(Clone, Copy, Default)]
enum Gesture {
    #[default]
    None,
    Undecided {
        from: Pos2,
        since: f64,
    },
    Drag,
    Hover,
    /// It lasts until every finger has lifted.
    Pinch,
}

impl TouchTranslator {
    pub fn translate(&mut self, id: u64, phase: TouchPhase, at: Pos2, seconds: f64) -> Vec<Event> {
        let index = self.down.iter().position(|own| own.0 == id);
        let pair = self.pair();
        match (phase, index) {
            (TouchPhase::Started, _) => {
                self.down.retain(|own| own.0 != id);
                self.down.push((id, at));
                self.come_down(at, seconds)
            }
            (_, None) => Vec::new(),
            (TouchPhase::Moved, Some(index)) => {
                self.down[index].1 = at;
                self.move_to(at, pair)
            }
            (_, Some(index)) => {
                self.down.remove(index);
                self.lift(at, phase == TouchPhase::Cancelled)
            }
        }
    }

    pub fn detect_long_press(&mut self, seconds: f64) -> Vec<Event> {
        match self.gesture {
            Gesture::Undecided { from, since } if seconds - since > LONG_PRESS => {
                self.gesture = Gesture::Hover;
                vec![touch(from, egui::TouchPhase::End), Event::PointerMoved(from)]
            }
            _ => Vec::new(),
        }
    }

    /// The middle of the first two, and the distance between them.
    fn pair(&self) -> Option<(Pos2, f32)> {
        let [(_, a), (_, b), ..] = self.down[..] else { return None };
        Some((a.lerp(b, 0.5), a.distance(b).max(1.0)))
    }

    fn come_down(&mut self, at: Pos2, since: f64) -> Vec<Event> {
        let alone = Gesture::Undecided { from: at, since };
        let next = if self.down.len() == 1 { alone } else { Gesture::Pinch };
        match std::mem::replace(&mut self.gesture, next) {
            Gesture::Drag => release(self.down[0].1, egui::TouchPhase::Cancel),
            _ => Vec::new(),
        }
    }

    fn move_to(&mut self, at: Pos2, pair: Option<(Pos2, f32)>) -> Vec<Event> {
        match (self.gesture, pair.zip(self.pair())) {
            (Gesture::Undecided { from, .. }, _) if from.distance(at) > SLOP => {
                self.gesture = Gesture::Drag;
                [press(from), vec![Event::PointerMoved(at)]].concat()
            }
            (Gesture::Drag | Gesture::Hover, _) => vec![Event::PointerMoved(at)],
            (Gesture::Pinch, Some(((old_middle, old_span), (middle, span)))) => vec![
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

    fn lift(&mut self, at: Pos2, is_cancelled: bool) -> Vec<Event> {
        if !self.down.is_empty() {
            return Vec::new();
        }
        let mut events = match (std::mem::take(&mut self.gesture), is_cancelled) {
            (Gesture::Undecided { from, .. }, false) => {
                [press(from), release(from, egui::TouchPhase::End)].concat()
            }
            (Gesture::Drag, false) => release(at, egui::TouchPhase::End),
            (Gesture::Drag, true) => release(at, egui::TouchPhase::Cancel),
            _ => Vec::new(),
        };
        events.push(Event::PointerGone);
        events
    }
}

fn press(at: Pos2) -> Vec<Event> {
    vec![touch(at, egui::TouchPhase::Start), Event::PointerMoved(at), button(at, true)]
}

fn release(at: Pos2, phase: egui::TouchPhase) -> Vec<Event> {
    vec![touch(at, phase), button(at, false)]
}

/// From these egui learns that this is a touch screen, where lists are scrolled by dragging.
fn touch(pos: Pos2, phase: egui::TouchPhase) -> Event {
    Event::Touch { device_id: TouchDeviceId(0), id: TouchId(0), phase, pos, force: None }
}

fn button(pos: Pos2, pressed: bool) -> Event {
    let button = PointerButton::Primary;
    let modifiers = Modifiers::NONE;
    Event::PointerButton { pos, button, pressed, modifiers }
}
