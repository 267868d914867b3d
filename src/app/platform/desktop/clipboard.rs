//! Reads and writes text on the system's clipboard.

use bevy::{ecs::system::SystemParam, prelude::*};
#[cfg(not(test))]
use bevy_egui::EguiClipboard as SystemClipboard;

use crate::life::Bytes;

/// The text must fit in one request to an X server, with that request's header.
const MAX_X11_SIZE: Bytes = Bytes(Bytes::mebibytes(16).0 - 1024);

#[derive(Debug, thiserror::Error)]
pub enum ClipboardError {
    #[error("it takes {0}, and the clipboard holds {MAX_X11_SIZE}. Save it to a file instead")]
    TooLarge(Bytes),
    #[error("the clipboard did not take it")]
    Unavailable,
    #[error("the clipboard holds no text")]
    Empty,
}

/// The clipboard. Its methods take callbacks to match the browser's, but call them at once.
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

    /// Returns the clipboard's text at once, as a text field needs it.
    pub fn get(&mut self) -> Option<String> {
        self.0.as_mut()?.get_text().filter(|text| !text.is_empty())
    }

    fn set(&mut self, text: &str) -> Result<(), ClipboardError> {
        let is_wayland = std::env::var_os("WAYLAND_DISPLAY").is_some();
        let size = Bytes(text.len() as u64);
        if cfg!(all(unix, not(target_os = "macos"))) && !is_wayland && size > MAX_X11_SIZE {
            return Err(ClipboardError::TooLarge(size));
        }
        self.0.as_mut().ok_or(ClipboardError::Unavailable)?.set_text(text);
        // `set_text` reports no errors, so the text is read back. Wayland is too slow for that.
        let was_set = is_wayland || self.get().is_some_and(|held| held == text);
        was_set.then_some(()).ok_or(ClipboardError::Unavailable)
    }
}

/// A stand-in for tests, which have no display. A test that needs a clipboard inserts it.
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
