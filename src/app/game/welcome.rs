//! The welcome of a first start. It stays until the user does anything to the board.

use bevy::prelude::*;

use crate::app::{
    edit::queue::Edited, request::Request, settings::Settings, simulation::BoardReplaced,
};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, keep_time.run_if(resource_exists::<Welcome>));
    app.add_observer(|_: On<BoardReplaced>, mut commands: Commands| commands.run(dismiss));
    app.add_observer(|_: On<Edited>, mut commands: Commands| commands.run(dismiss));
}

#[derive(Resource, Default)]
pub struct Welcome {
    pub seconds_shown: f32,
}

pub fn dismiss(door: Option<Res<Welcome>>, mut settings: ResMut<Settings>, mut commands: Commands) {
    settings.tour_offered |= door.is_some();
    commands.remove_resource::<Welcome>();
}

fn keep_time(mut door: ResMut<Welcome>, time: Res<Time>) {
    // The first frames are long, and show nothing.
    door.seconds_shown += time.delta_secs().min(0.12);
}
