//! Explain mode: a step is played in two beats, first marking every cell and then changing all.

use bevy::prelude::*;

use crate::{
    app::{
        simulation::{Grid, Playback},
        view::{View, VisibleCells},
    },
    life::Area,
};

/// Pixels per cell from which a count can be read.
pub const LEGIBLE_ZOOM: f64 = 15.0;
const SECONDS_PER_BEAT: f32 = 0.8;

pub fn plugin(app: &mut App) {
    app.init_resource::<ExplainMode>().add_systems(Update, keep_the_beat);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExplainStage {
    ShowFates,
    ApplyChanges,
}

#[derive(Resource, Default)]
pub struct ExplainMode {
    pub is_on: bool,
    /// The beat of a step in progress, and its seconds so far.
    stepping: Option<(ExplainStage, f32)>,
    /// Steps asked for and not yet begun.
    waiting: u32,
    pub steps_explained: u64,
}

impl ExplainMode {
    pub fn is_stepping(&self) -> bool {
        self.stepping.is_some() || self.waiting > 0
    }

    /// The beat that is showing, and how far into it from 0 to 1. `None` at rest.
    pub fn stage(&self, playback: &Playback) -> Option<(ExplainStage, f32)> {
        const CHANGE_SHARE: f32 = 0.4;
        let phase = playback.phase() as f32;
        match self.stepping {
            Some((beat, seconds)) => Some((beat, seconds / SECONDS_PER_BEAT)),
            None if !playback.is_playing() => None,
            None if phase < CHANGE_SHARE => {
                Some((ExplainStage::ApplyChanges, phase / CHANGE_SHARE))
            }
            None => Some((ExplainStage::ShowFates, (phase - CHANGE_SHARE) / (1.0 - CHANGE_SHARE))),
        }
    }
}

pub fn toggle(
    mut explain: ResMut<ExplainMode>,
    mut playback: ResMut<Playback>,
    mut view: ResMut<View>,
    mut look: ResMut<VisibleCells>,
    grid: Res<Grid>,
) {
    (explain.is_on, explain.stepping, explain.waiting) = (!explain.is_on, None, 0);
    // Trails and glow would blur the marks.
    look.hides_effects = explain.is_on;
    if explain.is_on {
        playback.pause();
    }
    // A lesson has framed its board already.
    if explain.is_on && !grid.is_lent() && view.target_zoom() < 1.5 * LEGIBLE_ZOOM {
        // Go where there is something to explain.
        let middle = view.centre_cell();
        let near = grid.live_within(Area::of_cell(middle).grown(256));
        let nearest =
            near.iter().min_by_key(|&cell| (cell - middle).chebyshev_length()).unwrap_or(middle);
        view.glide_to(Area::of_cell(nearest).grown(7));
    }
}

/// One generation on: in two beats if they are being explained.
pub fn step(mut explain: ResMut<ExplainMode>, mut playback: ResMut<Playback>) {
    explain.waiting += u32::from(explain.is_on);
    if explain.is_on { playback.pause() } else { playback.step() }
}

fn keep_the_beat(
    mut explain: ResMut<ExplainMode>,
    mut playback: ResMut<Playback>,
    time: Res<Time>,
) {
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
        Some((ExplainStage::ShowFates, _)) => {
            playback.step();
            explain.steps_explained += 1;
            Some((ExplainStage::ApplyChanges, 0.0))
        }
        _ if explain.waiting > 0 => {
            explain.waiting -= 1;
            Some((ExplainStage::ShowFates, 0.0))
        }
        _ => None,
    };
}
