//! The `--measure` option, which prints frame times and the generations run as one line of JSON.

use std::time::Duration;

use bevy::prelude::*;
use serde::Serialize;
use web_time::Instant;

use super::{
    boards::tabs,
    jobs::Jobs,
    simulation::{Grid, Playback},
    view::cells::Alive,
};
use crate::cli::{print_json, print_message};

/// The number of frames to skip, so that shaders can compile and the camera can come to rest.
const WARM_UP_FRAMES: u32 = 45;

pub fn install(app: &mut App, length: Duration, should_play: bool) {
    app.insert_resource(Measurement {
        length,
        should_play,
        warm_frames: 0,
        frame_ends: Vec::new(),
    })
    .add_systems(Last, measure);
}

#[derive(Resource)]
struct Measurement {
    length: Duration,
    should_play: bool,
    warm_frames: u32,
    frame_ends: Vec<Instant>,
}

#[derive(Serialize)]
struct FrameStats {
    seconds: f64,
    frames: usize,
    frame_ms_p50: f64,
    frame_ms_p99: f64,
    generations: u64,
    population: u128,
    sprites: usize,
}

fn measure(
    mut measurement: ResMut<Measurement>,
    grid: Res<Grid>,
    mut playback: ResMut<Playback>,
    jobs: Res<Jobs>,
    alive: Query<(), With<Alive>>,
    mut exit: MessageWriter<AppExit>,
) {
    if measurement.warm_frames < WARM_UP_FRAMES {
        measurement.warm_frames += u32::from(!tabs::is_opening(&jobs));
        if measurement.warm_frames == WARM_UP_FRAMES && measurement.should_play {
            playback.play();
        }
        return;
    }
    measurement.frame_ends.push(Instant::now());
    let elapsed = measurement.frame_ends[0].elapsed();
    if elapsed < measurement.length || measurement.frame_ends.len() < 2 {
        return;
    }
    let mut frames: Vec<Duration> =
        measurement.frame_ends.windows(2).map(|pair| pair[1] - pair[0]).collect();
    frames.sort_unstable();
    let percentile = |percent: usize| {
        frames[(frames.len() * percent).div_ceil(100) - 1].as_micros() as f64 / 1000.0
    };
    let stats = FrameStats {
        seconds: elapsed.as_millis() as f64 / 1000.0,
        frames: frames.len(),
        frame_ms_p50: percentile(50),
        frame_ms_p99: percentile(99),
        generations: playback.generations_played(),
        population: grid.population(),
        sprites: alive.iter().count(),
    };
    // Bevy may run another frame before it exits, and that frame must not print again.
    measurement.length = Duration::MAX;
    exit.write(
        print_json(&stats)
            .inspect_err(|error| print_message(error))
            .map_or(AppExit::error(), |()| AppExit::Success),
    );
}
