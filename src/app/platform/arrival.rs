//! What a web page hands to the app.

use std::path::PathBuf;

use bevy::prelude::*;

/// Where the app is on the web, if it is. A link to a pattern begins with this.
#[derive(Resource)]
pub struct PageUrl(pub String);

/// Hears whether a pattern has opened, or why not.
pub type LoadCallback = Box<dyn FnOnce(Result<(), String>) + Send + Sync>;

#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only in a page"))]
pub enum PageInput {
    /// It was picked or dropped.
    File(PathBuf),
    /// What follows the `#` of a link.
    Link(String),
    /// A pattern from a script of the page's.
    Text(String, LoadCallback),
    /// Something that the user should know.
    Problem(String),
}
