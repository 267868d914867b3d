//! Passes keys on to egui with the modifiers that were held as each one was pressed.
//!
//! bevy_egui gives every key of a frame the modifiers held at its end, which turns a quick
//! Ctrl+Z into a plain Z whenever frames are slow.

use bevy::{
    input::keyboard::{Key, KeyboardFocusLost, KeyboardInput},
    prelude::*,
};
use bevy_egui::{
    EguiClipboard, EguiContext, EguiGlobalSettings, EguiInput, EguiInputSet, EguiPreUpdateSet,
    PrimaryEguiContext,
    egui::{self, Event},
    helpers::{bevy_to_egui_key, bevy_to_egui_physical_key},
    input::EguiInputEvent,
};

pub fn plugin(app: &mut App) {
    app.world_mut()
        .resource_mut::<EguiGlobalSettings>()
        .input_system_settings
        .run_write_keyboard_input_messages_system = false;
    app.add_systems(PreUpdate, translate_keys.in_set(EguiInputSet::ReadBevyMessages));
    let before_the_pass = drop_unchanged_modifiers
        .after(EguiPreUpdateSet::ProcessInput)
        .before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, before_the_pass);
}

/// bevy_egui reports the modifiers in every frame, and any event makes egui ask for another frame.
fn drop_unchanged_modifiers(context: Single<(&mut EguiInput, &mut EguiContext)>) {
    let (mut input, mut context) = context.into_inner();
    let known = context.get_mut().input(|input| input.modifiers);
    input.events.retain(|event| *event != Event::ModifiersChanged(known));
}

fn translate_keys(
    mut keys: MessageReader<KeyboardInput>,
    mut focus_lost: MessageReader<KeyboardFocusLost>,
    context: Single<(Entity, &mut EguiContext), With<PrimaryEguiContext>>,
    mut clipboard: ResMut<EguiClipboard>,
    mut events: MessageWriter<EguiInputEvent>,
    mut held: Local<egui::Modifiers>,
) {
    let (context, mut egui) = context.into_inner();
    let mut send = |event| {
        events.write(EguiInputEvent { context, event });
    };
    for input in keys.read() {
        let pressed = input.state.is_pressed();
        match input.logical_key {
            Key::Shift => held.shift = pressed,
            Key::Control => held.ctrl = pressed,
            Key::Alt => held.alt = pressed,
            Key::Super | Key::Meta if cfg!(target_os = "macos") => held.mac_cmd = pressed,
            // With Shift held, X11 names the Alt key Meta.
            Key::Meta if !pressed => held.alt = false,
            _ => {}
        }
        held.command = if cfg!(target_os = "macos") { held.mac_cmd } else { held.ctrl };

        let physical_key = bevy_to_egui_physical_key(&input.key_code);
        if let Some(key) = bevy_to_egui_key(&input.logical_key).or(physical_key) {
            send(Event::Key { key, physical_key, pressed, repeat: false, modifiers: *held });
            match key {
                _ if !pressed || !held.command || !egui.get_mut().text_edit_focused() => {}
                egui::Key::C => send(Event::Copy),
                egui::Key::X => send(Event::Cut),
                egui::Key::V => send(Event::Paste(clipboard.get_text().unwrap_or_default())),
                _ => {}
            }
        }
        // Ctrl with Alt is how Windows reports AltGr, which types characters.
        let types = pressed && (!held.command || held.alt);
        if let Some(text) =
            input.text.as_ref().filter(|text| types && !text.contains(char::is_control))
        {
            send(Event::Text(text.to_string()));
        }
    }
    if focus_lost.read().count() > 0 {
        *held = default();
    }
}
