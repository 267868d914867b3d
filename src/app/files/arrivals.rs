//! Takes in what a web page hands over: files, links and a script's patterns.

use bevy::prelude::*;

use super::{link, open};
use crate::app::{
    notices::Notice,
    platform::{self, Arrival},
    request::Request,
};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, |mut commands: Commands| {
        std::iter::from_fn(platform::next_arrival).for_each(|own| take_in(own, &mut commands));
    });
}

pub fn take_in(arrival: Arrival, commands: &mut Commands) {
    match arrival {
        Arrival::File(path) => commands.run_with(open::open, path),
        Arrival::Link(fragment) => commands.run_with(link::follow, fragment),
        Arrival::Text(text, reply) => commands.run_with(link::load, (text, reply)),
        Arrival::Trouble(text) => commands.queue(Notice::problem(text)),
    }
}
