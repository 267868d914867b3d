//! The input that a web page sends to the app, and the status that it gets back.

use std::path::PathBuf;

use bevy::prelude::*;
use serde::Serialize;

/// The page's URL, with which a link to a pattern begins. The resource is absent on a desktop.
#[derive(Resource)]
pub struct PageUrl(pub String);

/// Tells a script that its pattern has opened, or why it has not.
pub type LoadCallback = Box<dyn FnOnce(Result<(), String>) + Send + Sync>;

#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only in a page"))]
pub enum PageInput {
    /// A file that the user picked, or dropped on the page.
    File(PathBuf),
    /// A folder that the user picked has more files to list.
    Folder(PathBuf),
    /// Text that the user dropped on the page.
    DroppedText(String),
    /// The fragment of a link, which is the text after its `#`.
    Link(String),
    /// A pattern that a script passed to `window.lifescope.load`.
    Text(String, LoadCallback),
    /// A problem to show to the user.
    Problem(String),
    /// Why the browser does not keep the stored files, or `None` if it does so again.
    StorageProblem(Option<String>),
    /// The page's own controls, for screen readers, have been used.
    PlayOrPause,
    Step,
    /// A position on the speed slider, from 0 to 1.
    Speed(f64),
}

/// What the page needs to know after each frame. `assets/web/page.js` has the same type.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PageStatus {
    pub title: String,
    pub description: String,
    pub is_playing: bool,
    pub speed: String,
    pub speed_position: f64,
    /// The text fields that can be tapped.
    pub text_fields: Vec<PageRect>,
    /// The text field that has the keyboard focus.
    pub focused_field: Option<PageRect>,
    /// Whether any control has the keyboard focus.
    pub has_focus: bool,
    /// Whether a dialog, a menu or a sheet is open.
    pub is_covered: bool,
    /// Whether any board has work that is in no file of the user's.
    pub has_work: bool,
}

/// A rectangle on the page, in CSS pixels.
#[derive(Serialize)]
pub struct PageRect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}
