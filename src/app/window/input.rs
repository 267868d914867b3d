//! Passes the keys, the pointer and fingers on to egui, in the order in which they happened.
//!
//! bevy_egui gives a whole frame's events the modifiers held at its end, guesses those from keys,
//! never says that the pointer has left, and takes pixels of scrolling for points. And egui sees
//! one click a frame at most, where the pointer ends up. So a press ends its frame's share of the
//! events, and the rest wait for the next.

use std::collections::{HashMap, VecDeque};

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
    winit::{RawWinitWindowEvent, converters::convert_keyboard_input},
};
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiInput, EguiPreUpdateSet,
    egui::{self, Event, Modifiers, MouseWheelUnit, PointerButton, vec2},
    helpers::{bevy_to_egui_key, bevy_to_egui_physical_key},
};
use winit::event::{MouseButton, MouseScrollDelta, Touch, WindowEvent};

use super::touch::TouchTranslator;
use crate::app::platform::{clipboard::Clipboard, is_mac};

pub fn plugin(app: &mut App) {
    let theirs = &mut app
        .world_mut()
        .resource_mut::<EguiGlobalSettings>()
        .into_inner()
        .input_system_settings;
    theirs.run_write_keyboard_input_messages_system = false;
    theirs.run_write_window_pointer_moved_messages = false;
    theirs.run_write_pointer_button_messages = false;
    theirs.run_write_window_touch_messages_system = false;
    theirs.run_write_mouse_wheel_messages_system = false;
    let pass_on = pass_on.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, pass_on);
}

fn pass_on(
    mut raw: MessageReader<RawWinitWindowEvent>,
    context: Single<(&mut EguiInput, &mut EguiContext)>,
    window: Single<&Window>,
    mut clipboard: Clipboard,
    time: Res<Time<Real>>,
    mut translator: Local<InputTranslator>,
) {
    let (mut input, mut context) = context.into_inner();
    raw.read().for_each(|raw| {
        translator.push_window_event(&raw.event, window.scale_factor(), time.elapsed_secs_f64())
    });
    translator.detect_long_press(time.elapsed_secs_f64());
    input.events.retain(|event| !matches!(event, Event::ModifiersChanged(_)));
    let is_typing = context.get_mut().text_edit_focused();
    for event in translator.drain_frame_events(is_typing) {
        input.events.extend(match event {
            Event::Key { key, pressed: true, modifiers, .. } if is_typing && modifiers.command => {
                match key {
                    egui::Key::C => Some(Event::Copy),
                    egui::Key::X => Some(Event::Cut),
                    egui::Key::V => clipboard.get().map(Event::Paste),
                    _ => None,
                }
            }
            _ => None,
        });
        input.events.push(event);
    }
}

#[derive(Default)]
pub struct InputTranslator {
    waiting: VecDeque<Event>,
    modifiers: Modifiers,
    /// What each key that is down was taken for when it was pressed.
    keys: HashMap<KeyCode, Option<egui::Key>>,
    pointer: egui::Pos2,
    buttons: u8,
    is_outside: bool,
    /// Until when scrolling is still taken to come from a trackpad.
    fingers_until: f64,
    touching: TouchTranslator,
}

impl InputTranslator {
    pub fn push_window_event(&mut self, event: &WindowEvent, scale: f32, seconds: f64) {
        match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => {
                return self.push_key(&convert_keyboard_input(event, Entity::PLACEHOLDER));
            }
            WindowEvent::ModifiersChanged(held) => {
                let held = held.state();
                let before = self.modifiers;
                let ctrl = held.control_key();
                let mac_cmd = is_mac() && held.super_key();
                let command = if is_mac() { mac_cmd } else { ctrl };
                self.modifiers = Modifiers {
                    alt: held.alt_key(),
                    shift: held.shift_key(),
                    ctrl,
                    mac_cmd,
                    command,
                };
                // A chord ends with its modifier: what is left of Ctrl+S is not S.
                if before.command && !command || before.alt && !self.modifiers.alt {
                    self.release_keys(|_| true);
                }
                return self.waiting.push_back(Event::ModifiersChanged(self.modifiers));
            }
            WindowEvent::Focused(false) => return self.release_keys(|_| true),
            WindowEvent::MouseWheel { delta, .. } => {
                return self.take_scroll(delta, scale, seconds);
            }
            WindowEvent::Touch(Touch { id, phase, location, .. }) => {
                let at = egui::pos2(location.x as f32, location.y as f32) / scale;
                return self.waiting.extend(self.touching.translate(id, phase, at, seconds));
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = egui::pos2(position.x as f32, position.y as f32) / scale;
                self.waiting.push_back(Event::PointerMoved(self.pointer));
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let button = match button {
                    MouseButton::Left => PointerButton::Primary,
                    MouseButton::Right => PointerButton::Secondary,
                    MouseButton::Middle => PointerButton::Middle,
                    _ => return,
                };
                let pos = self.pointer;
                let pressed = state.is_pressed();
                let modifiers = self.modifiers;
                self.buttons =
                    self.buttons & !(1 << button as u8) | u8::from(pressed) << button as u8;
                self.waiting.push_back(Event::PointerButton { pos, button, pressed, modifiers });
            }
            WindowEvent::CursorEntered { .. } => self.is_outside = false,
            WindowEvent::CursorLeft { .. } => self.is_outside = true,
            _ => return,
        }
        // A drag goes on outside the window.
        if self.is_outside && self.buttons == 0 {
            self.waiting.push_back(Event::PointerGone);
        }
    }

    pub fn detect_long_press(&mut self, seconds: f64) {
        self.waiting.extend(self.touching.detect_long_press(seconds));
    }

    pub fn push_key(&mut self, input: &KeyboardInput) {
        let code = input.key_code;
        let modifiers = self.modifiers;
        if !input.state.is_pressed() {
            return self.release_keys(|held| held == code);
        }
        if input.repeat && !self.keys.contains_key(&code) {
            return;
        }
        // Ctrl with Alt is how Windows reports AltGr, which types characters.
        let text = input.text.as_ref().filter(|text| !text.contains(char::is_control));
        let text = text.filter(|_| !modifiers.command || modifiers.alt);
        self.waiting.extend(text.map(|text| Event::Text(text.to_string())));
        // A letter's place stands in only for a letter of another script, never for punctuation.
        let is_letter =
            matches!(&input.logical_key, Key::Character(c) if c.chars().all(char::is_alphabetic));
        let is_lettered = |key: &egui::Key| (egui::Key::A..=egui::Key::Z).contains(key);
        let by_place =
            bevy_to_egui_physical_key(&code).filter(|key| is_letter || !is_lettered(key));
        if let Some(key) =
            *self.keys.entry(code).or_insert(bevy_to_egui_key(&input.logical_key).or(by_place))
        {
            self.waiting.push_back(key_event(key, true, input.repeat, modifiers));
        }
    }

    fn release_keys(&mut self, which: impl Fn(KeyCode) -> bool) {
        let keys = self.keys.extract_if(|&code, _| which(code)).filter_map(|held| held.1);
        self.waiting.extend(keys.map(|key| key_event(key, false, false, self.modifiers)));
    }

    fn take_scroll(&mut self, delta: MouseScrollDelta, scale: f32, seconds: f64) {
        const POINTS_PER_LINE: f32 = 40.0;
        let (unit, delta) = match delta {
            MouseScrollDelta::PixelDelta(by) => {
                (MouseWheelUnit::Point, vec2(by.x as f32, by.y as f32) / scale)
            }
            MouseScrollDelta::LineDelta(x, y) => {
                // X11 and Windows count a trackpad in lines too. No wheel moves by odd fractions.
                if !is_mac() && [x, y].iter().any(|lines| (8.0 * lines).fract() != 0.0) {
                    self.fingers_until = seconds + 0.5;
                }
                match seconds < self.fingers_until {
                    true => (MouseWheelUnit::Point, vec2(x, y) * POINTS_PER_LINE),
                    false => (MouseWheelUnit::Line, vec2(x, y)),
                }
            }
        };
        let modifiers = self.modifiers;
        let phase = egui::TouchPhase::Move;
        self.waiting.push_back(Event::MouseWheel { unit, delta, modifiers, phase });
    }

    pub fn drain_frame_events(&mut self, is_typing: bool) -> impl Iterator<Item = Event> + '_ {
        let ends_the_frame = |event: &Event| match event {
            Event::PointerButton { .. } => true,
            Event::Key { key, pressed: true, repeat: false, modifiers, .. } => {
                !is_typing
                    || modifiers.command
                    || matches!(key, egui::Key::Enter | egui::Key::Escape | egui::Key::Tab)
            }
            Event::ModifiersChanged(modifiers) => is_typing && modifiers.command,
            _ => false,
        };
        // What comes before the pointer leaves happens where it was.
        let gone = self.waiting.iter().skip(1).position(|event| *event == Event::PointerGone);
        let end = self.waiting.iter().position(ends_the_frame).into_iter().chain(gone).min();
        self.waiting.drain(..end.map_or(self.waiting.len(), |last| last + 1))
    }
}

fn key_event(key: egui::Key, pressed: bool, repeat: bool, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat, modifiers }
}
