//! The input that a web page sends to the app.

use std::path::PathBuf;

use bevy::prelude::*;

/// The page's URL, with which a link to a pattern begins. The resource is absent on a desktop.
#[derive(Resource)]
pub struct PageUrl(pub String);

/// Tells a script that its pattern has opened, or why it has not.
pub type LoadCallback = Box<dyn FnOnce(Result<(), String>) + Send + Sync>;

#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only in a page"))]
pub enum PageInput {
    /// A file that the user picked, or dropped on the page.
    File(PathBuf),
    /// Text that the user dropped on the page.
    DroppedText(String),
    /// The fragment of a link, which is the text after its `#`.
    Link(String),
    /// A pattern that a script passed to `window.lifescope.load`.
    Text(String, LoadCallback),
    /// A problem to show to the user.
    Problem(String),
}
