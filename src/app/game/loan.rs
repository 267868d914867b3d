//! Lends the grid to a lesson, and afterwards restores the user's own board, view and speed.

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
    app.add_observer(restore_view_and_playback);
}

/// The view of the user's own board, kept while the grid is lent.
#[derive(Resource)]
struct UserView(SavedView);

/// The board that a lesson shows on the borrowed grid.
pub struct Loan {
    pub pattern: Pattern,
    pub title: String,
    /// The area to bring into view.
    pub view_area: Area,
    /// The speed, in generations per second.
    pub speed: f64,
}

pub fn borrow(
    In(Loan { pattern, title, view_area, speed }): In<Loan>,
    mut grid: ResMut<Grid>,
    mut playback: ResMut<Playback>,
    view: Res<View>,
    mut commands: Commands,
) {
    if !grid.is_lent() {
        commands.insert_resource(UserView(view.to_saved()));
    }
    let recording = Recording::new(pattern, Metadata::named(title), grid.limit());
    commands.trigger(grid.lend(recording));
    commands.run_with(board::show_area, view_area);
    playback.pause();
    playback.set_speed(speed);
}

pub fn give_back(mut grid: ResMut<Grid>, mut commands: Commands) {
    if grid.is_lent() {
        commands.trigger(grid.end_loan());
    }
}

fn restore_view_and_playback(
    _: On<BoardReplaced>,
    user_view: Option<Res<UserView>>,
    (grid, settings): (Res<Grid>, Res<Settings>),
    (mut view, mut playback): (ResMut<View>, ResMut<Playback>),
    mut commands: Commands,
) {
    let Some(user_view) = user_view.filter(|_| !grid.is_lent()) else { return };
    view.restore(user_view.0);
    playback.set_speed(settings.speed);
    if settings.playing {
        playback.play()
    } else {
        playback.pause()
    }
    commands.remove_resource::<UserView>();
}
