//! Tests of how key, pointer and touch events are translated for egui.

use bevy::input::{
    ButtonState,
    keyboard::{Key as Logical, KeyboardInput},
};
use bevy_egui::egui::{self, Event, ImeEvent, Key, MouseWheelUnit, vec2};
use winit::{
    dpi::PhysicalPosition,
    event::{
        DeviceId, ElementState, Ime, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent,
    },
    keyboard::ModifiersState,
};

use super::*;
use crate::app::window::input::InputTranslator;

const DEVICE: DeviceId = DeviceId::dummy();
const COMMAND: ModifiersState =
    if cfg!(target_os = "macos") { ModifiersState::SUPER } else { ModifiersState::CONTROL };

#[derive(Default)]
struct FakeUser(InputTranslator);

impl FakeUser {
    fn send_event(&mut self, event: WindowEvent) -> &mut Self {
        self.0.push_window_event(&event, 2.0, 0.0);
        self
    }

    fn hold(&mut self, modifiers: ModifiersState) -> &mut Self {
        self.send_event(WindowEvent::ModifiersChanged(modifiers.into()))
    }

    fn key(&mut self, key_code: KeyCode, typed: &str, is_down: bool, repeat: bool) -> &mut Self {
        let state = if is_down { ButtonState::Pressed } else { ButtonState::Released };
        let logical_key = Logical::Character(typed.into());
        let text = is_down.then(|| typed.into());
        self.0.push_key(&KeyboardInput {
            key_code,
            logical_key,
            state,
            text,
            repeat,
            window: Entity::PLACEHOLDER,
        });
        self
    }

    fn button(&mut self, state: ElementState) -> &mut Self {
        self.send_event(WindowEvent::MouseInput {
            device_id: DEVICE,
            state,
            button: MouseButton::Left,
        })
    }

    fn scroll(&mut self, delta: MouseScrollDelta) -> &mut Self {
        self.send_event(WindowEvent::MouseWheel {
            device_id: DEVICE,
            delta,
            phase: TouchPhase::Moved,
        })
    }

    fn frames(&mut self) -> Vec<Vec<Event>> {
        let next = || {
            Some(self.0.drain_frame_events(false).collect::<Vec<_>>())
                .filter(|frame| !frame.is_empty())
        };
        std::iter::from_fn(next).collect()
    }

    /// Describes the key events: a press as `+A`, a release as `-A`, and text in quotes.
    fn keys(&mut self) -> String {
        let describe = |event| match event {
            Event::Key { key, pressed, .. } => {
                Some(format!("{}{}", if pressed { '+' } else { '-' }, Key::name(key)))
            }
            Event::Text(text) => Some(format!("'{text}'")),
            _ => None,
        };
        self.frames().concat().into_iter().filter_map(describe).collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn a_chords_letter_ends_with_its_modifier() {
    let mut user = FakeUser::default();
    user.hold(COMMAND).key(KeyCode::KeyS, "s", true, false).hold(default());
    assert_eq!(user.keys(), "+S -S");
    user.key(KeyCode::KeyS, "s", true, true).key(KeyCode::KeyS, "s", false, false);
    assert_eq!(user.keys(), "");
    assert_eq!(user.key(KeyCode::KeyS, "s", true, false).keys(), "'s' +S");
}

#[test]
fn keys_are_what_the_layout_says_and_are_released_as_they_were_pressed() {
    for (code, down, up, expected) in [
        // Dvorak, with Shift let go first.
        (KeyCode::KeyE, ">", ".", "'>'"),
        (KeyCode::KeyW, "<", ",", "'<'"),
        (KeyCode::KeyR, "P", "p", "'P' +P -P"),
        // Russian, and a layout that changes while the key is down.
        (KeyCode::KeyZ, "я", "я", "'я' +Z -Z"),
        (KeyCode::KeyQ, "a", "q", "'a' +A -A"),
        // AZERTY's row of digits.
        (KeyCode::Digit5, "(", "(", "'(' +5 -5"),
    ] {
        assert_eq!(
            FakeUser::default().key(code, down, true, false).key(code, up, false, false).keys(),
            expected
        );
    }
    let mut user = FakeUser::default();
    assert_eq!(
        user.key(KeyCode::KeyA, "a", true, false).send_event(WindowEvent::Focused(false)).keys(),
        "'a' +A -A"
    );
}

#[test]
fn shift_is_what_the_system_says_whatever_its_release_is_called() {
    let mut user = FakeUser::default();
    user.hold(ModifiersState::SHIFT).button(ElementState::Pressed);
    user.key(KeyCode::ShiftLeft, "", false, false).hold(default()).button(ElementState::Released);
    let shift_of = |event| {
        if let Event::PointerButton { modifiers, .. } = event {
            Some(modifiers.shift)
        } else {
            None
        }
    };
    assert_eq!(
        user.frames().concat().into_iter().filter_map(shift_of).collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn clicks_within_one_slow_frame_reach_egui_one_by_one() {
    let mut user = FakeUser::default();
    for _ in 0..3 {
        user.button(ElementState::Pressed).button(ElementState::Released);
    }
    assert_eq!(user.frames().iter().map(Vec::len).collect::<Vec<_>>(), [1; 6]);
}

#[test]
fn the_pointer_is_gone_once_it_has_left_and_let_go() {
    let mut user = FakeUser::default();
    user.button(ElementState::Pressed).send_event(WindowEvent::CursorLeft { device_id: DEVICE });
    assert!(!user.frames().concat().contains(&Event::PointerGone));
    assert_eq!(
        user.button(ElementState::Released).frames().concat().last(),
        Some(&Event::PointerGone)
    );
}

#[test]
fn fingers_scroll_in_points_at_any_scale_and_wheels_in_lines() {
    for (delta, expected) in [
        (
            MouseScrollDelta::PixelDelta(PhysicalPosition::new(20.0, -60.0)),
            (MouseWheelUnit::Point, vec2(10.0, -30.0)),
        ),
        (MouseScrollDelta::LineDelta(0.0, 1.0), (MouseWheelUnit::Line, vec2(0.0, 1.0))),
        (MouseScrollDelta::LineDelta(0.0, 0.125), (MouseWheelUnit::Line, vec2(0.0, 0.125))),
        #[cfg(not(target_os = "macos"))]
        (MouseScrollDelta::LineDelta(0.0, 0.0625), (MouseWheelUnit::Point, vec2(0.0, 2.5))),
    ] {
        let [Event::MouseWheel { unit, delta, .. }] =
            FakeUser::default().scroll(delta).frames().concat()[..]
        else {
            panic!("no scroll")
        };
        assert_eq!((unit, delta), expected);
    }
}

#[test]
fn a_browsers_notches_are_lines_unless_they_continue_a_trackpads_gesture() {
    use MouseWheelUnit::{Line, Point};
    let mut scroll = InputTranslator::default().scroll;
    scroll.is_in_browser = true;
    for (seconds, x, y, expected) in [
        // The notches of Chromium, Firefox and WebKit.
        (1.0, 0.0, 120.0, Line),
        (1.1, 0.0, -114.0, Line),
        (1.2, 0.0, 74.0, Line),
        // A flick that gathers speed, and a notch well after it.
        (2.0, 0.0, 3.0, Point),
        (2.4, 0.0, 120.0, Point),
        (2.8, 0.0, 150.0, Point),
        (4.0, 0.0, 100.0, Line),
        (5.0, 2.0, 100.0, Point),
    ] {
        let delta = MouseScrollDelta::PixelDelta(PhysicalPosition::new(2.0 * x, 2.0 * y));
        assert_eq!(scroll.translate(delta, 2.0, seconds).0, expected, "at {seconds}");
    }
}

impl FakeUser {
    /// Sends a touch event for the finger `id`, at `x` points from the left.
    fn touch(&mut self, id: u64, phase: TouchPhase, x: f64) -> &mut Self {
        let location = PhysicalPosition::new(2.0 * x, 0.0);
        self.send_event(WindowEvent::Touch(Touch {
            device_id: DEVICE,
            phase,
            location,
            force: None,
            id,
        }))
    }

    /// Describes the pointer events, with `|` between frames.
    fn gestures(&mut self) -> String {
        let describe = |event| match event {
            Event::PointerMoved(at) => Some(format!("at {}", at.x)),
            Event::PointerButton { pressed, .. } => {
                Some(if pressed { "down" } else { "up" }.into())
            }
            Event::Touch { phase: egui::TouchPhase::Cancel, .. } => Some("cancel".into()),
            Event::MouseWheel { delta, .. } => Some(format!("pan {}", delta.x)),
            Event::Zoom(factor) => Some(format!("zoom {factor}")),
            Event::PointerGone => Some("gone".into()),
            _ => None,
        };
        let frame =
            |events: Vec<Event>| Vec::from_iter(events.into_iter().filter_map(describe)).join(", ");
        Vec::from_iter(self.frames().into_iter().map(frame)).join(" | ")
    }
}

#[test]
fn one_finger_taps_drags_or_hovers() {
    use TouchPhase::{Ended, Moved, Started};
    let mut user = FakeUser::default();
    assert_eq!(user.touch(0, Started, 10.0).touch(0, Moved, 14.0).gestures(), "");
    assert_eq!(user.touch(0, Ended, 14.0).gestures(), "at 10, down | up | gone");

    user.touch(1, Started, 10.0).touch(1, Moved, 40.0).0.detect_long_press(9.0, true);
    assert_eq!(user.touch(1, Ended, 40.0).gestures(), "at 10, down | at 40, up | gone");

    // The board explains a cell only after the finger has begun to rest on it.
    for (is_explained, to, expected) in [
        (true, 40.0, "at 10, at 40 | gone"),
        (true, 10.0, "at 10, at 10 | gone"),
        (false, 10.0, "at 10, at 10, down | up | gone"),
        (false, 40.0, "at 10, at 10, down | at 40, up | gone"),
    ] {
        user.touch(2, Started, 10.0).0.detect_long_press(0.5, false);
        user.0.detect_long_press(0.6, is_explained);
        assert_eq!(user.touch(2, Moved, to).touch(2, Ended, to).gestures(), expected);
    }
}

#[test]
fn two_fingers_pan_and_zoom_and_press_nothing() {
    use TouchPhase::{Ended, Moved, Started};
    let mut user = FakeUser::default();
    user.touch(0, Started, 10.0).touch(1, Started, 30.0).touch(1, Moved, 50.0);
    // The finger that stays down longer does not begin to draw.
    user.touch(1, Ended, 50.0).touch(0, Moved, 90.0).touch(0, Ended, 90.0);
    assert_eq!(user.gestures(), "at 30, pan 10, zoom 2 | gone");

    user.touch(0, Started, 10.0).touch(0, Moved, 40.0).touch(1, Started, 90.0);
    assert_eq!(user.gestures(), "at 10, down | at 40, cancel, up");
}

#[test]
fn an_input_methods_text_keeps_its_place_among_the_keys() {
    let mut user = FakeUser::default();
    user.key(KeyCode::KeyO, "o", true, false);
    user.send_event(WindowEvent::Ime(Ime::Preedit("ëé".into(), Some((2, 4)))));
    user.send_event(WindowEvent::Ime(Ime::Commit("ë".into())));
    user.key(KeyCode::KeyL, "l", true, false);
    let mut texts = user.frames().concat();
    texts.retain(|event| !matches!(event, Event::Key { .. }));
    let preedit = ImeEvent::Preedit { text: "ëé".into(), active_range_chars: Some(1..2) };
    let commit = ImeEvent::Commit("ë".into());
    assert_eq!(
        texts,
        [Event::Text("o".into()), Event::Ime(preedit), Event::Ime(commit), Event::Text("l".into())]
    );
}
