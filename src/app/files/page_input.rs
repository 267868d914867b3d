//! Opens the files, links and patterns that a web page sends to the app.

use bevy::prelude::*;

use super::{
    link, open,
    pasting::{self, PasteMode},
};
use crate::app::{
    notices::Notice,
    platform::{self, PageInput},
    request::Request,
};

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
        PageInput::DroppedText(text) => {
            commands.run_with(pasting::paste_text, (PasteMode::AsBoard, text))
        }
        PageInput::Link(fragment) => commands.run_with(link::follow, fragment),
        PageInput::Text(text, callback) => {
            commands.run_with(link::load_from_script, (text, callback))
        }
        PageInput::Problem(text) => commands.queue(Notice::problem(text)),
    }
}
