//! Reads and writes text on the clipboard. The browser answers later, and may ask the user first.

use bevy::{ecs::system::SystemParam, prelude::*};
use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::{host, page};

#[derive(Debug, thiserror::Error)]
pub enum ClipboardError {
    #[error("the browser did not allow it")]
    CannotWrite,
    #[error("the browser did not allow it. Use its own key for pasting")]
    CannotRead,
    #[error("the clipboard holds no text")]
    Empty,
}

#[derive(SystemParam)]
pub struct Clipboard;

impl Clipboard {
    pub fn read(
        &mut self,
        _: &mut Commands,
        then: impl FnOnce(Result<String, ClipboardError>, &mut Commands) + 'static,
    ) {
        host::read_clipboard(callback(|text, commands| match text {
            Some(text) if text.is_empty() => then(Err(ClipboardError::Empty), commands),
            text => then(text.ok_or(ClipboardError::CannotRead), commands),
        }));
    }

    pub fn write(
        &mut self,
        text: &str,
        _: &mut Commands,
        then: impl FnOnce(Result<(), ClipboardError>, &mut Commands) + 'static,
    ) {
        let then = callback(|written, commands| {
            then(written.map(drop).ok_or(ClipboardError::CannotWrite), commands)
        });
        host::write_clipboard(text, then);
    }

    /// Returns nothing, because a text field receives pasted text from the browser itself.
    pub fn get(&mut self) -> Option<String> {
        None
    }
}

/// Wraps `then` in a JavaScript function that makes it run at the start of the next frame.
fn callback(then: impl FnOnce(Option<String>, &mut Commands) + 'static) -> Function {
    Closure::once_into_js(|text| page::next_frame(|commands| then(text, commands))).unchecked_into()
}
