//! The fixed-timestep systems that advance the [`Grid`] resource. [`advance_generations`] is the
//! one that plays Life.
//!
//! The fixed clock never changes. The speed slider only changes how many generations each tick
//! makes due, so a new speed takes hold at once and releases no burst.

mod budget;
mod grid;
pub mod playback;
mod speed;
mod stride;
pub mod warp;

use std::time::Duration;

use bevy::prelude::*;
pub use budget::FrameBudget;
pub use grid::{BoardShown, Grid};
pub use playback::{Direction, Playback, StepSize};
pub use speed::Speed;
use warp::Warp;

use super::{jobs::Jobs, notices::Notice, request::Request};
use crate::life::{LimitError, engine::why_hashlife_cannot_run};

const TICKS_PER_SECOND: f64 = 120.0;

pub fn plugin(app: &mut App) {
    let play = (
        budget::start_clock,
        warp::apply_stride.pipe(pause_on_error),
        rewind,
        advance_generations.pipe(pause_on_error),
    );
    let tick = (playback::accumulate_due_generations, play.chain().run_if(budget::has_time_left));

    app.insert_resource(Time::<Fixed>::from_hz(TICKS_PER_SECOND))
        .init_resource::<Playback>()
        .init_resource::<FrameBudget>()
        .init_resource::<Warp>()
        .add_systems(First, budget::renew.after(bevy::time::TimeSystems))
        .add_systems(PreUpdate, deliver_job_results)
        .add_systems(FixedUpdate, tick.chain().run_if(not(playback::is_held)))
        .add_systems(
            RunFixedMainLoop,
            (finish_frame, warp::request_stride)
                .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        );
}

/// Makes each generation that is due, for as long as this frame has time.
///
/// The sums and the rule are in `src/life/kernel/logic.rs`, for 64 cells in each word.
/// `src/life/board.rs` is the reference version, one cell at a time. At speeds that this system
/// cannot keep up with, [`warp`] takes over.
fn advance_generations(
    mut grid: ResMut<Grid>,
    mut playback: ResMut<Playback>,
    mut budget: ResMut<FrameBudget>,
) -> Result<(), LimitError> {
    while playback.is_generation_due() || grid.is_seeking() {
        // First, count every cell's neighbours, and let the rule decide its next state. No cell
        // changes yet, so a count that runs out of time can resume in the next frame.
        let is_complete = grid.count_neighbours(|| budget.is_spent())?;
        if !is_complete {
            // Time has run out, or HashLife holds the board, and only strides advance it.
            break;
        }
        playback.note_generations_made(1, &grid);

        // Then, give every cell its next state at once.
        grid.apply_update();
        budget.note_step(playback.is_within_step());
        if budget.is_spent_after(grid.present().tile_count()) {
            break;
        }
    }
    Ok(())
}

/// Plays backwards, by starting a seek for each stretch of generations that is due.
fn rewind(mut grid: ResMut<Grid>, mut playback: ResMut<Playback>, warp: Res<Warp>) {
    let is_rewinding = playback.direction() == Some(Direction::Backwards);
    // The board that a stride has just brought is shown before the next seek leaves it.
    if is_rewinding && !grid.is_seeking() && !warp.applied_stride_this_frame() {
        playback.seek_backwards(&mut grid);
    }
}

/// Stops the board at the last generation that fitted, and says which limit it has met.
fn pause_on_error(
    In(result): In<Result<(), LimitError>>,
    mut grid: ResMut<Grid>,
    mut playback: ResMut<Playback>,
    mut commands: Commands,
) {
    let Err(error) = result else { return };
    playback.pause();
    grid.cancel_seek();
    let remedy = if grid.present().is_tree() && why_hashlife_cannot_run(grid.ruleset()).is_some() {
        ". HashLife would need less, but cannot run these edges or this rule"
    } else {
        ""
    };
    commands.queue(Notice::problem(format!("Paused: {error}{remedy}")));
}

/// Hands over finished jobs' results one at a time, because each may make the next one stale.
fn deliver_job_results(grid: Res<Grid>, mut jobs: ResMut<Jobs>, mut commands: Commands) {
    // Jobs share a tree, and copy only a board that is on the grid engine.
    let board = grid.present();
    jobs.is_board_large =
        !board.is_tree() && grid.limit().check_board(4 * u128::from(board.memory())).is_err();
    if jobs.deliver(grid.revision(), &mut commands) {
        commands.run(deliver_job_results);
    }
}

/// Takes the measurements that are needed once a frame, and not in every tick.
fn finish_frame(mut grid: ResMut<Grid>, mut playback: ResMut<Playback>, time: Res<Time<Real>>) {
    // A rewind replays forwards from keyframes. Its seek time is held at zero, so that the boards
    // on the way stay hidden.
    let is_rewinding = playback.direction() == Some(Direction::Backwards);
    let longest = if is_rewinding { Duration::ZERO } else { Duration::from_millis(50) };
    grid.finish_frame(time.delta().min(longest));
    playback.measure_speed(time.elapsed());
}
