//! Passes keyboard, input method, mouse, touch and screen reader events on to egui, in the order they happened.
//!
//! This replaces bevy_egui's own input systems. They give a whole frame's events the modifiers held
//! at its end, guess those modifiers from keys, never report that the pointer has left, and treat
//! pixels of scrolling as points.
//!
//! egui itself sees at most one click in a frame, at the pointer's last position. So a press is the
//! last event of its frame, and later events wait for the next frame.

use std::collections::{HashMap, VecDeque};

use bevy::{
    a11y::ActionRequest,
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
    winit::{RawWinitWindowEvent, converters::convert_keyboard_input},
};
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiInput, EguiPreUpdateSet,
    egui::{self, Event, ImeEvent, Modifiers, PointerButton},
    helpers::{bevy_to_egui_key, bevy_to_egui_physical_key},
};
use winit::event::{Ime, MouseButton, Touch, WindowEvent};

use super::{scroll::ScrollTranslator, touch::TouchTranslator};
use crate::app::{
    platform::{clipboard::Clipboard, is_mac},
    ui::UiState,
};

pub fn plugin(app: &mut App) {
    let built_in = &mut app
        .world_mut()
        .resource_mut::<EguiGlobalSettings>()
        .into_inner()
        .input_system_settings;
    built_in.run_write_keyboard_input_messages_system = false;
    built_in.run_write_ime_messages_system = false;
    built_in.run_write_window_pointer_moved_messages = false;
    built_in.run_write_pointer_button_messages = false;
    built_in.run_write_window_touch_messages_system = false;
    built_in.run_write_mouse_wheel_messages_system = false;
    let forward_input_to_egui = forward_input_to_egui
        .after(EguiPreUpdateSet::ProcessInput)
        .before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, forward_input_to_egui);
}

fn forward_input_to_egui(
    mut raw: MessageReader<RawWinitWindowEvent>,
    mut screen_reader: MessageReader<ActionRequest>,
    context: Single<(&mut EguiInput, &mut EguiContext)>,
    window: Single<&Window>,
    mut clipboard: Clipboard,
    (time, ui_state): (Res<Time<Real>>, Res<UiState>),
    mut translator: Local<InputTranslator>,
) {
    let (mut input, mut context) = context.into_inner();
    raw.read().for_each(|raw| {
        translator.push_window_event(&raw.event, window.scale_factor(), time.elapsed_secs_f64())
    });
    translator.detect_long_press(time.elapsed_secs_f64(), ui_state.explains_hovered_cell());
    input.events.retain(|event| !matches!(event, Event::ModifiersChanged(_)));
    let requests = screen_reader.read().map(|request| request.0.clone());
    input.events.extend(requests.map(Event::AccessKitActionRequest));
    let is_typing = context.get_mut().text_edit_focused();
    for event in translator.drain_frame_events(is_typing) {
        if is_typing {
            input.events.extend(clipboard_event(&event, &mut clipboard));
        }
        input.events.push(event);
    }
}

/// Returns the copy, cut or paste event that a key press in a text field stands for.
fn clipboard_event(event: &Event, clipboard: &mut Clipboard) -> Option<Event> {
    let Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
    match key {
        egui::Key::C if modifiers.command => Some(Event::Copy),
        egui::Key::X if modifiers.command => Some(Event::Cut),
        egui::Key::V if modifiers.command => clipboard.get().map(Event::Paste),
        _ => None,
    }
}

/// Translates winit's events into egui's, and queues them until a frame takes them.
#[derive(Default)]
pub struct InputTranslator {
    pending: VecDeque<Event>,
    modifiers: Modifiers,
    /// The egui key that each held key was translated to when it was pressed.
    held_keys: HashMap<KeyCode, Option<egui::Key>>,
    pointer: egui::Pos2,
    /// One bit for each mouse button that is down.
    held_buttons: u8,
    is_outside: bool,
    pub scroll: ScrollTranslator,
    touch: TouchTranslator,
}

impl InputTranslator {
    pub fn push_window_event(&mut self, event: &WindowEvent, scale: f32, seconds: f64) {
        match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => {
                return self.push_key(&convert_keyboard_input(event, Entity::PLACEHOLDER));
            }
            // On X11 even a letter with a dead key's accent comes from the input method.
            WindowEvent::Ime(ref event) => {
                return self.pending.extend(ime_event(event).map(Event::Ime));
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
                // Releasing the modifier ends a shortcut, so that Ctrl+S does not leave S held.
                if before.command && !command || before.alt && !self.modifiers.alt {
                    self.release_keys(|_| true);
                }
                return self.pending.push_back(Event::ModifiersChanged(self.modifiers));
            }
            WindowEvent::Focused(false) => return self.release_keys(|_| true),
            WindowEvent::MouseWheel { delta, .. } => {
                let (unit, delta) = self.scroll.translate(delta, scale, seconds);
                let modifiers = self.modifiers;
                let phase = egui::TouchPhase::Move;
                return self.pending.push_back(Event::MouseWheel { unit, delta, modifiers, phase });
            }
            WindowEvent::Touch(Touch { id, phase, location, .. }) => {
                let at = egui::pos2(location.x as f32, location.y as f32) / scale;
                return self.pending.extend(self.touch.translate(id, phase, at, seconds));
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = egui::pos2(position.x as f32, position.y as f32) / scale;
                self.pending.push_back(Event::PointerMoved(self.pointer));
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
                self.held_buttons =
                    self.held_buttons & !(1 << button as u8) | u8::from(pressed) << button as u8;
                self.pending.push_back(Event::PointerButton { pos, button, pressed, modifiers });
            }
            WindowEvent::CursorEntered { .. } => self.is_outside = false,
            WindowEvent::CursorLeft { .. } => self.is_outside = true,
            _ => return,
        }
        // A drag continues outside the window, so the pointer is only gone once no button is down.
        if self.is_outside && self.held_buttons == 0 {
            self.pending.push_back(Event::PointerGone);
        }
    }

    pub fn detect_long_press(&mut self, seconds: f64, is_explained: bool) {
        self.pending.extend(self.touch.detect_long_press(seconds, is_explained));
    }

    pub fn push_key(&mut self, input: &KeyboardInput) {
        let code = input.key_code;
        let modifiers = self.modifiers;
        if !input.state.is_pressed() {
            return self.release_keys(|held| held == code);
        }
        if input.repeat && !self.held_keys.contains_key(&code) {
            return;
        }
        // Ctrl with Alt is how Windows reports AltGr, which types characters.
        let text = input.text.as_ref().filter(|text| !text.contains(char::is_control));
        let text = text.filter(|_| !modifiers.command || modifiers.alt);
        self.pending.extend(text.map(|text| Event::Text(text.to_string())));
        // A letter of another script counts as the Latin letter on the same key. Punctuation never
        // counts as a letter.
        let is_letter =
            matches!(&input.logical_key, Key::Character(c) if c.chars().all(char::is_alphabetic));
        let is_latin_letter = |key: &egui::Key| (egui::Key::A..=egui::Key::Z).contains(key);
        let by_position =
            bevy_to_egui_physical_key(&code).filter(|key| is_letter || !is_latin_letter(key));
        if let Some(key) = *self
            .held_keys
            .entry(code)
            .or_insert(bevy_to_egui_key(&input.logical_key).or(by_position))
        {
            self.pending.push_back(key_event(key, true, input.repeat, modifiers));
        }
    }

    fn release_keys(&mut self, should_release: impl Fn(KeyCode) -> bool) {
        let held_keys =
            self.held_keys.extract_if(|&code, _| should_release(code)).filter_map(|held| held.1);
        self.pending.extend(held_keys.map(|key| key_event(key, false, false, self.modifiers)));
    }

    /// Removes and returns this frame's events, which end with the first press.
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
        // The frame ends before the pointer leaves, so that earlier events still have a position.
        let gone = self.pending.iter().skip(1).position(|event| *event == Event::PointerGone);
        let end = self.pending.iter().position(ends_the_frame).into_iter().chain(gone).min();
        self.pending.drain(..end.map_or(self.pending.len(), |last| last + 1))
    }
}

fn ime_event(event: &Ime) -> Option<ImeEvent> {
    match event {
        Ime::Preedit(text, cursor) => {
            let chars_before = |byte| text.char_indices().take_while(|own| own.0 < byte).count();
            let active_range_chars =
                cursor.map(|(start, end)| chars_before(start)..chars_before(end));
            Some(ImeEvent::Preedit { text: text.clone(), active_range_chars })
        }
        Ime::Commit(text) => Some(ImeEvent::Commit(text.clone())),
        Ime::Enabled | Ime::Disabled => None,
    }
}

fn key_event(key: egui::Key, pressed: bool, repeat: bool, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat, modifiers }
}
