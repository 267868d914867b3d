//! Explain mode plays a generation in two stages: it shows each cell's fate, and then changes all
//! the cells at once.

use bevy::prelude::*;

use crate::{
    app::{
        boards::Boards,
        simulation::{BoardShown, Grid, Playback},
        view::{View, VisibleCells},
    },
    life::Area,
};

/// The smallest zoom, in pixels per cell, at which a cell's neighbour count can be read.
pub const LEGIBLE_ZOOM: f64 = 15.0;
const SECONDS_PER_STAGE: f32 = 0.8;

pub fn plugin(app: &mut App) {
    app.init_resource::<ExplainMode>().add_systems(Update, advance_stages);
    app.add_observer(|_: On<BoardShown>, mut explain: ResMut<ExplainMode>| explain.stop_stepping());
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExplainStage {
    ShowFates,
    ApplyChanges,
}

#[derive(Resource, Default)]
pub struct ExplainMode {
    pub is_on: bool,
    /// The stage of the step in progress, and the seconds that the stage has lasted.
    current_stage: Option<(ExplainStage, f32)>,
    /// The number of steps that were requested and have not begun.
    queued_steps: u32,
    pub steps_explained: u64,
}

impl ExplainMode {
    fn stop_stepping(&mut self) {
        self.current_stage = None;
        self.queued_steps = 0;
    }

    pub fn is_stepping(&self) -> bool {
        self.current_stage.is_some() || self.queued_steps > 0
    }

    /// Returns the stage on show and its progress from 0 to 1, or `None` if the board is still.
    pub fn stage(&self, playback: &Playback) -> Option<(ExplainStage, f32)> {
        /// The share of each generation that shows the changes, while the board plays.
        const CHANGE_SHARE: f32 = 0.4;
        let phase = playback.phase() as f32;
        match self.current_stage {
            Some((stage, seconds)) => Some((stage, seconds / SECONDS_PER_STAGE)),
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
    mut visible_cells: ResMut<VisibleCells>,
    (grid, boards): (Res<Grid>, Res<Boards>),
) {
    explain.is_on = !explain.is_on;
    explain.stop_stepping();
    // Trails and glow would blur the symbols that show the fates.
    visible_cells.hides_effects = explain.is_on;
    if explain.is_on {
        playback.pause();
        playback.set_step_size(default());
    }
    // A lesson has already fitted the view to its board.
    if explain.is_on && !boards.purpose().is_lesson() && view.target_zoom() < 1.5 * LEGIBLE_ZOOM {
        // Zoom in on the nearest live cell, so that there is something to explain.
        let centre = view.centre_cell();
        let near = grid.present().planes_within(Area::of_cell(centre).grown(256));
        let near = if near.live.is_empty() { near.occupied().into_owned() } else { near.live };
        let nearest =
            near.iter().min_by_key(|&cell| (cell - centre).chebyshev_length()).unwrap_or(centre);
        view.glide_to(Area::of_cell(nearest).grown(7));
    }
}

/// Advances one generation, in two stages if explain mode is on.
pub fn step(mut explain: ResMut<ExplainMode>, mut playback: ResMut<Playback>) {
    explain.queued_steps += u32::from(explain.is_on);
    if explain.is_on { playback.pause() } else { playback.step() }
}

fn advance_stages(
    mut explain: ResMut<ExplainMode>,
    mut playback: ResMut<Playback>,
    time: Res<Time>,
) {
    // Queued steps speed up the current one, so that the board keeps up with repeated presses.
    let pace = 1.0 + 8.0 * explain.queued_steps as f32;
    let current_stage =
        explain.current_stage.map(|(stage, seconds)| (stage, seconds + pace * time.delta_secs()));
    explain.current_stage = match current_stage {
        _ if playback.is_playing() => {
            explain.queued_steps = 0;
            None
        }
        Some((_, seconds)) if seconds < SECONDS_PER_STAGE => current_stage,
        Some((ExplainStage::ShowFates, _)) => {
            playback.step();
            explain.steps_explained += 1;
            Some((ExplainStage::ApplyChanges, 0.0))
        }
        _ if explain.queued_steps > 0 => {
            explain.queued_steps -= 1;
            Some((ExplainStage::ShowFates, 0.0))
        }
        _ => None,
    };
}
