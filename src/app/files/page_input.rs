//! Handles what a web page sends to the app: files, links, patterns and its own controls.

use bevy::prelude::*;

use super::{
    link, open,
    pasting::{self, PasteMode},
};
use crate::app::{
    insight::explain,
    notices::{self, Notice},
    platform::{self, PageInput},
    request::Request,
    simulation::{Playback, Speed},
};

const STORAGE: &str = "browser storage";

pub fn plugin(app: &mut App) {
    app.add_systems(Update, handle_waiting_input);
}

fn handle_waiting_input(mut commands: Commands) {
    while let Some(input) = platform::next_page_input() {
        handle(input, &mut commands);
    }
}

pub fn handle(input: PageInput, commands: &mut Commands) {
    match input {
        PageInput::File(path) => commands.run_with(open::open, path),
        PageInput::Folder(path) => commands.trigger(open::FolderOpened(path)),
        PageInput::DroppedText(text) => {
            commands.run_with(pasting::paste_text, (PasteMode::AsBoard, text))
        }
        PageInput::Link(fragment) => commands.run_with(link::follow, fragment),
        PageInput::Text(text, callback) => {
            commands.run_with(link::load_from_script, (text, callback))
        }
        PageInput::Problem(text) => commands.queue(Notice::problem(text)),
        PageInput::StorageProblem(problem) => notices::report_saving(STORAGE, problem, commands),
        PageInput::PlayOrPause => commands.change(Playback::toggle),
        PageInput::Step => commands.run(explain::step),
        PageInput::Speed(position) => commands.change(move |playback: &mut Playback| {
            playback.set_speed(Speed::at_slider_position(position))
        }),
    }
}
