//! The window: the only module that names Bevy or egui.
//!
//! One frame: [`Action`](action::Action)s from the last frame's input edit the
//! [`Grid`](simulation::Grid), `FixedUpdate` advances it, the camera and the sprites follow it,
//! and the panels read it and turn new input into actions.

mod action;
mod board;
mod camera;
mod cells;
mod editing;
mod explain;
mod far_view;
mod files;
mod jobs;
mod jump;
mod keyboard;
mod launch;
mod lesson;
mod look;
mod measure;
mod notices;
mod objects;
mod pictures;
mod playback;
mod settings;
mod settling;
mod simulation;
mod storage;
#[cfg(test)]
mod tests;
mod ui;
mod window;

use bevy::prelude::*;
pub use launch::{Args, run};

/// The order of a frame's work in `Update`, after the simulation has advanced.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Stage {
    /// Features that watch the board.
    React,
    Aim,
    Look,
    Draw,
}

/// Everything that works without a display.
fn game(app: &mut App) {
    app.configure_sets(Update, (Stage::React, Stage::Aim, Stage::Look, Stage::Draw).chain());
    app.init_resource::<settings::Settings>()
        .init_resource::<editing::Editor>()
        .init_resource::<ui::UiState>();
    app.init_resource::<board::SoupRecipe>().init_resource::<files::Files>();
    app.add_plugins((
        action::plugin,
        jobs::plugin,
        notices::plugin,
        simulation::plugin,
        camera::plugin,
        look::plugin,
    ));
    app.add_plugins((
        cells::plugin,
        far_view::plugin,
        explain::plugin,
        objects::plugin,
        settling::plugin,
        jump::plugin,
        lesson::plugin,
    ));
}
