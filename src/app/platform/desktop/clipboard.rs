//! Text to and from other programs.

use bevy::{ecs::system::SystemParam, prelude::*};
#[cfg(not(test))]
use bevy_egui::EguiClipboard as SystemClipboard;

use crate::life::Bytes;

/// The text must fit in one request to an X server, with that request's header.
const MOST_ON_X11: Bytes = Bytes(Bytes::mebibytes(16).0 - 1024);

#[derive(Debug, thiserror::Error)]
pub enum ClipboardError {
    #[error("it takes {0}, and the clipboard holds {MOST_ON_X11}. Save it to a file instead")]
    TooLarge(Bytes),
    #[error("the clipboard did not take it")]
    Unavailable,
    #[error("the clipboard holds no text")]
    Empty,
}

#[derive(SystemParam)]
pub struct Clipboard<'w>(Option<ResMut<'w, SystemClipboard>>);

impl Clipboard<'_> {
    pub fn read(
        &mut self,
        commands: &mut Commands,
        then: impl FnOnce(Result<String, ClipboardError>, &mut Commands),
    ) {
        then(self.get().ok_or(ClipboardError::Empty), commands);
    }

    pub fn write(
        &mut self,
        text: &str,
        commands: &mut Commands,
        then: impl FnOnce(Result<(), ClipboardError>, &mut Commands),
    ) {
        then(self.set(text), commands);
    }

    /// For a text field.
    pub fn get(&mut self) -> Option<String> {
        self.0.as_mut()?.get_text().filter(|text| !text.is_empty())
    }

    fn set(&mut self, text: &str) -> Result<(), ClipboardError> {
        let is_wayland = std::env::var_os("WAYLAND_DISPLAY").is_some();
        let size = Bytes(text.len() as u64);
        if cfg!(all(unix, not(target_os = "macos"))) && !is_wayland && size > MOST_ON_X11 {
            return Err(ClipboardError::TooLarge(size));
        }
        self.0.as_mut().ok_or(ClipboardError::Unavailable)?.set_text(text);
        // Setting reports nothing. Wayland answers too late to be asked back.
        let is_there = is_wayland || self.get().is_some_and(|held| held == text);
        is_there.then_some(()).ok_or(ClipboardError::Unavailable)
    }
}

/// Tests have no display, and so no clipboard but this one, where they insert it.
#[cfg(test)]
#[derive(Resource, Default)]
pub struct SystemClipboard(Option<String>);

#[cfg(test)]
impl SystemClipboard {
    pub fn get_text(&mut self) -> Option<String> {
        self.0.clone()
    }

    fn set_text(&mut self, text: &str) {
        self.0 = Some(text.into());
    }
}
