//! Takes in what a web page hands over: files, links and a script's patterns.

use bevy::prelude::*;

use super::{link, open};
use crate::app::{
    notices::Notice,
    platform::{self, PageInput},
    request::Request,
};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, |mut commands: Commands| {
        std::iter::from_fn(platform::next_page_input).for_each(|own| handle(own, &mut commands));
    });
}

pub fn handle(arrival: PageInput, commands: &mut Commands) {
    match arrival {
        PageInput::File(path) => commands.run_with(open::open, path),
        PageInput::Link(fragment) => commands.run_with(link::follow, fragment),
        PageInput::Text(text, reply) => commands.run_with(link::load_from_script, (text, reply)),
        PageInput::Problem(text) => commands.queue(Notice::problem(text)),
    }
}
