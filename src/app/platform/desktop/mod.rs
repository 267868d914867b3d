//! The platform layer for Linux, macOS and Windows. What only a browser needs does nothing here.

pub mod clipboard;
#[cfg(windows)]
mod console;
pub(super) mod dialog;
pub mod files;
mod graphics;
mod memory;
#[cfg(unix)]
mod signals;
pub mod system_fonts;
mod task;
mod window;

use bevy::prelude::*;
use bevy_egui::egui::Key;
pub use graphics::with_renderer;
pub use memory::release_memory_if_short;
pub use task::JobHandle;
pub use window::{sync_full_screen, window};

use super::{PageInput, PageStatus};
use crate::life::timeline::Snapshot;

/// Whether the user can quit the program, and can choose the paths that it saves to.
pub const IS_DESKTOP: bool = true;

/// Adds the platform's plugins, which must follow Bevy's own. `_chords` are the keys that the app
/// uses with Ctrl, each with whether Shift is held too.
pub fn connect(app: &mut App, _chords: impl Iterator<Item = (Key, bool)>) {
    app.add_plugins(window::plugin);
    #[cfg(unix)]
    app.add_plugins(signals::plugin);
    #[cfg(windows)]
    console::close_if_own();
}

/// Returns how many jobs of a search may run at once. A core and some threads are left for the rest.
pub fn search_workers() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).clamp(1, 4))
}

/// Returns whether this copy of the program is a web worker, which only runs jobs.
pub fn serves_as_worker() -> bool {
    false
}

pub fn is_mac() -> bool {
    cfg!(target_os = "macos")
}

/// Returns whether the device is worked by touch, as far as is known before any input.
pub fn is_touch_first() -> bool {
    false
}

pub fn has_full_screen() -> bool {
    true
}

/// Returns whether the platform keeps Ctrl with this key for itself.
pub fn is_reserved_shortcut(_key: Key) -> bool {
    false
}

/// Returns whether the app is in a hidden page, which may be frozen or ended without warning.
pub fn is_hidden() -> bool {
    false
}

/// Returns the fragment of the link that the page was opened with.
pub fn startup_link() -> Option<String> {
    None
}

/// Returns what tells this embedded frame from others, or `None` if the app is not in a frame.
pub fn frame_identity() -> Option<String> {
    None
}

/// Tells the page's scripts that no board is on its way any more.
pub fn announce_ready() {}

pub fn next_page_input() -> Option<PageInput> {
    None
}

/// Lets the page's scripts read the board's statistics until the next frame begins.
pub fn publish_board(_board: &Snapshot) {}

/// Passes `_text` to a screen reader.
pub fn announce(_text: &str) {}

/// Tells the page how things stand. `_status` is only called if there is a page.
pub fn publish_status(_status: impl FnOnce() -> PageStatus) {}

/// Moves the keyboard focus from the app to the page around it.
pub fn focus_page() {}
