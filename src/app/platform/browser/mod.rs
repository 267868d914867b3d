//! The platform layer for a web page. Its scripts are in `assets/web`, and `desktop` documents the
//! names that the two layers share.

pub mod clipboard;
pub(super) mod dialog;
pub mod files;
mod host;
mod page;
pub mod system_fonts;
mod task;

use bevy::{app::PluginGroupBuilder, prelude::*};
use bevy_egui::egui::Key;
pub use host::{
    announce, announce_ready, focus_page, frame_identity, has_full_screen, is_hidden, is_mac,
    is_touch_first, search_workers, startup_link,
};
pub use page::{connect, next_page_input, publish_board, publish_status};
pub use task::{JobHandle, serves_as_worker};

pub const IS_DESKTOP: bool = false;

/// Returns the main window's settings. `_size` is ignored, because the page sizes the canvas.
pub fn window(_size: Vec2) -> Window {
    let mut window = Window {
        canvas: Some("#board".into()),
        fit_canvas_to_parent: true,
        focused: false,
        ..default()
    };
    (window.resize_constraints.min_width, window.resize_constraints.min_height) = (1.0, 1.0);
    window
}

/// Changes nothing, because a browser always draws with WebGL2.
pub fn with_renderer(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    plugins
}

/// The whole page goes full screen, because a phone's keyboard needs a field beside the canvas.
pub fn sync_full_screen(_window: &mut Mut<Window>, is_wanted: &mut bool) -> bool {
    *is_wanted = host::sync_full_screen(*is_wanted);
    !*is_wanted
}

/// Returns whether the browser needs Ctrl with this key: for reloading, windows and tabs,
/// searching, or the developer tools.
pub fn is_reserved_shortcut(key: Key) -> bool {
    matches!(
        key,
        Key::R
            | Key::N
            | Key::Q
            | Key::Num5
            | Key::E
            | Key::I
            | Key::T
            | Key::W
            | Key::Tab
            | Key::PageUp
            | Key::PageDown
    )
}

/// Does nothing, because WebAssembly memory never shrinks.
pub fn release_memory_if_short(_limit: crate::life::MemoryLimit) {}
