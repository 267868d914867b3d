//! The interactive app. No other module uses Bevy or egui.
//!
//! It is built in layers, and each layer imports only from those listed before it:
//!
//! 1. `request` and `platform`.
//! 2. `notices`, `jobs`, `settings` and `fonts`, which know nothing of the board.
//! 3. `simulation`, `view`, `edit`, `boards`, `insight`, `files`, `collection`, `game` and `ui`, in
//!    that order.
//! 4. `window`, `measure` and `launch`.
//!
//! A higher layer asks a lower one for something by queueing a command. A lower layer tells the
//! higher ones what has happened by triggering an event.

mod boards;
mod collection;
mod edit;
mod files;
mod fonts;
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

pub use files::caption::render_label;
pub use launch::{WindowArgs, run};
