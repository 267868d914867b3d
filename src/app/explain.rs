//! Explain mode: a step is played in two beats, first marking every cell and then changing all.

use bevy::prelude::*;

use super::{
    Stage,
    action::Perform,
    camera::{View, ViewAction},
    playback::{PlayAction, Playback},
    simulation::Grid,
};
use crate::life::Area;

/// Pixels per cell from which a count can be read.
pub const LEGIBLE_ZOOM: f64 = 15.0;
const SECONDS_PER_BEAT: f32 = 0.8;

pub fn plugin(app: &mut App) {
    app.init_resource::<Explain>().add_systems(Update, keep_the_beat.in_set(Stage::React));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beat {
    Mark,
    Change,
}

#[derive(Resource, Default)]
pub struct Explain {
    pub is_on: bool,
    /// The beat of a step in progress, and its seconds so far.
    stepping: Option<(Beat, f32)>,
    /// Steps asked for and not yet begun.
    waiting: u32,
    pub steps_explained: u64,
}

impl Explain {
    /// Returns whether the step will be played in two beats.
    pub fn take_over_step(&mut self) -> bool {
        self.waiting += u32::from(self.is_on);
        self.is_on
    }

    pub fn is_stepping(&self) -> bool {
        self.stepping.is_some() || self.waiting > 0
    }

    /// The beat that is showing, and how far into it from 0 to 1. `None` at rest.
    pub fn beat(&self, playback: &Playback) -> Option<(Beat, f32)> {
        const CHANGE_SHARE: f32 = 0.4;
        let phase = playback.phase() as f32;
        match self.stepping {
            Some((beat, seconds)) => Some((beat, seconds / SECONDS_PER_BEAT)),
            None if !playback.is_playing() => None,
            None if phase < CHANGE_SHARE => Some((Beat::Change, phase / CHANGE_SHARE)),
            None => Some((Beat::Mark, (phase - CHANGE_SHARE) / (1.0 - CHANGE_SHARE))),
        }
    }
}

pub fn toggle(world: &mut World) {
    let mut explain = world.resource_mut::<Explain>();
    *explain =
        Explain { is_on: !explain.is_on, steps_explained: explain.steps_explained, ..default() };
    if !explain.is_on {
        return;
    }
    world.perform(PlayAction::Pause);
    let view = world.resource::<View>();
    if view.zoom() < 1.5 * LEGIBLE_ZOOM {
        // Go where there is something to explain.
        let middle = view.middle();
        let near = world.resource::<Grid>().universe().cells_within(Area::of(middle).grown(256));
        let nearest = near.iter().min_by_key(|&cell| (cell - middle).steps()).unwrap_or(middle);
        world.perform(ViewAction::GlideTo(Area::of(nearest).grown(7)));
    }
}

fn keep_the_beat(mut explain: ResMut<Explain>, mut playback: ResMut<Playback>, time: Res<Time>) {
    // Pressing again hurries the step along, so that no press is lost.
    let pace = 1.0 + 8.0 * explain.waiting as f32;
    let stepping =
        explain.stepping.map(|(beat, seconds)| (beat, seconds + pace * time.delta_secs()));
    explain.stepping = match stepping {
        _ if playback.is_playing() => {
            explain.waiting = 0;
            None
        }
        Some((_, seconds)) if seconds < SECONDS_PER_BEAT => stepping,
        Some((Beat::Mark, _)) => {
            playback.step();
            explain.steps_explained += 1;
            Some((Beat::Change, 0.0))
        }
        _ if explain.waiting > 0 => {
            explain.waiting -= 1;
            Some((Beat::Mark, 0.0))
        }
        _ => None,
    };
}
