//! The window: the only module that names Bevy or egui.
//!
//! It is built in layers, and each imports only from those before it: `request` and `platform`;
//! `notices`, `jobs` and `settings`; `simulation`, `view`, `edit`, `insight`, `files`, `game`, `ui`;
//! `window`, `measure` and `launch`. Requests go down as commands, and news goes up as events.

mod edit;
mod files;
mod game;
mod insight;
mod jobs;
mod launch;
mod measure;
mod notices;
mod platform;
mod request;
mod settings;
mod simulation;
#[cfg(test)]
mod tests;
mod ui;
mod view;
mod window;

pub use launch::{WindowArgs, run};
