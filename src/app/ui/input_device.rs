//! Remembers what the user last worked with, so that the interface names only what is at hand.

use bevy_egui::egui::{Context, Event, Id};

use crate::app::platform;

#[derive(Clone, Copy, PartialEq)]
pub enum InputDevice {
    Mouse,
    Keyboard,
    Finger,
}

impl InputDevice {
    pub fn of(context: &Context) -> Self {
        let assumed = || if platform::is_touch_first() { Self::Finger } else { Self::Mouse };
        context.data_mut(|data| *data.get_temp_mut_or_insert_with(Id::NULL, assumed))
    }

    /// Looks at this frame's events. Call it before anything is drawn.
    pub fn update(context: &Context) {
        // Text may come from a phone's own keyboard, so typing says nothing.
        let is_typing = context.text_edit_focused();
        let used = context.input(|input| {
            // A touch is sent before the press that it stands for.
            input.events.iter().find_map(|event| match event {
                Event::Touch { .. } => Some(Self::Finger),
                Event::PointerButton { .. } => Some(Self::Mouse),
                Event::Key { pressed: true, .. } if !is_typing => Some(Self::Keyboard),
                _ => None,
            })
        });
        if let Some(device) = used {
            context.data_mut(|data| data.insert_temp(Id::NULL, device));
        }
    }
}

pub fn is_touch(context: &Context) -> bool {
    InputDevice::of(context) == InputDevice::Finger
}
