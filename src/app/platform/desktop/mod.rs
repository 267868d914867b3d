//! Linux, macOS and Windows.

pub mod clipboard;
pub(super) mod dialog;
pub mod files;
mod memory;
#[cfg(unix)]
mod signals;
mod task;
mod window;

use bevy::prelude::*;
use bevy_egui::egui::{FontDefinitions, Key};
pub use memory::release_memory_if_short;
pub use task::JobHandle;
pub use window::window;

use super::PageInput;
use crate::life::timeline::Snapshot;

/// Whether the program ends when the user says, and saves to paths of the user's choosing.
pub const IS_DESKTOP: bool = true;

/// Added after Bevy's own. `_chords` are the keys that the app uses with Ctrl.
pub fn connect(app: &mut App, _chords: impl Iterator<Item = (Key, bool)>) {
    app.add_plugins(window::plugin);
    #[cfg(unix)]
    app.add_plugins(signals::plugin);
}

/// Whether this copy of the program is only there to run jobs.
pub fn serves_as_worker() -> bool {
    false
}

pub fn is_mac() -> bool {
    cfg!(target_os = "macos")
}

/// Whether Ctrl with this key belongs to something else.
pub fn is_reserved_shortcut(_key: Key) -> bool {
    false
}

/// Whether the program may be frozen or ended without another word.
pub fn is_hidden() -> bool {
    false
}

pub fn fonts() -> FontDefinitions {
    FontDefinitions::default()
}

/// The link that the program was started with.
pub fn startup_link() -> Option<String> {
    None
}

pub fn next_page_input() -> Option<PageInput> {
    None
}

/// What scripts may look at until the next frame begins.
pub fn publish_board(_board: &Snapshot) {}

/// For those who cannot see the window.
pub fn announce(_text: &str) {}
