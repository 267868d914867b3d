//! The welcome that is shown on the first start, until the user answers it or leaves the board.

use bevy::prelude::*;

use crate::app::{request::Request, settings::Settings, simulation::BoardShown};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, count_seconds_shown.run_if(resource_exists::<Welcome>));
    app.add_observer(|_: On<BoardShown>, mut commands: Commands| commands.run(dismiss));
}

/// A resource that exists while the welcome is shown.
#[derive(Resource, Default)]
pub struct Welcome {
    pub seconds_shown: f32,
}

pub fn dismiss(
    welcome: Option<Res<Welcome>>,
    mut settings: ResMut<Settings>,
    mut commands: Commands,
) {
    settings.tour_offered |= welcome.is_some();
    commands.remove_resource::<Welcome>();
}

fn count_seconds_shown(mut welcome: ResMut<Welcome>, time: Res<Time>) {
    // The first frames are long and show nothing, so each counts only for a short time.
    welcome.seconds_shown += time.delta_secs().min(0.12);
}
