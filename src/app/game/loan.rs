//! A lesson borrows the grid, and the user's own board comes back as it was.

use bevy::prelude::*;

use crate::{
    app::{
        edit::board,
        request::Request,
        settings::Settings,
        simulation::{BoardReplaced, Grid, Playback},
        view::{View, camera::SavedView},
    },
    life::{Area, Metadata, Pattern, timeline::Recording},
};

pub fn plugin(app: &mut App) {
    app.add_observer(restore);
}

/// Where the user's own board was looked at.
#[derive(Resource)]
struct OwnView(SavedView);

pub struct Loan {
    pub pattern: Pattern,
    pub title: String,
    pub frame: Area,
    pub speed: f64,
}

pub fn borrow(
    In(Loan { pattern, title, frame, speed }): In<Loan>,
    mut grid: ResMut<Grid>,
    mut playback: ResMut<Playback>,
    view: Res<View>,
    mut commands: Commands,
) {
    if !grid.is_lent() {
        commands.insert_resource(OwnView(view.to_saved()));
    }
    let recording = Recording::new(pattern, Metadata::named(title), grid.limit());
    commands.trigger(grid.lend(recording));
    commands.run_with(board::show_area, frame);
    playback.pause();
    playback.set_speed(speed);
}

pub fn give_back(mut grid: ResMut<Grid>, mut commands: Commands) {
    if grid.is_lent() {
        commands.trigger(grid.end_loan());
    }
}

fn restore(
    _: On<BoardReplaced>,
    own: Option<Res<OwnView>>,
    (grid, settings): (Res<Grid>, Res<Settings>),
    (mut view, mut playback): (ResMut<View>, ResMut<Playback>),
    mut commands: Commands,
) {
    let Some(own) = own.filter(|_| !grid.is_lent()) else { return };
    view.restore(own.0);
    playback.set_speed(settings.speed);
    if settings.playing {
        playback.play()
    } else {
        playback.pause()
    }
    commands.remove_resource::<OwnView>();
}
