//! The fixed-timestep system that advances the [`Grid`] resource.
//!
//! The fixed clock never changes. The speed slider only changes how many generations each tick
//! adds to [`Playback`]'s debt, so a new speed takes hold at once and releases no burst.

mod grid;
pub mod playback;
mod speed;
mod stride;
pub mod warp;

use std::time::Duration;

use bevy::{prelude::*, time::common_conditions::on_real_timer};
pub use grid::{BoardId, BoardReplaced, CapturedBoard, Grid};
pub use playback::{Direction, Playback};
pub use speed::Speed;
use warp::Warp;
use web_time::Instant;

use super::{
    jobs::Jobs,
    notices::Notice,
    platform,
    request::Request,
    settings::{Settings, records::SaveSystems},
};
use crate::life::{LimitError, engine::why_hashlife_cannot_run};

const TICKS_PER_SECOND: f64 = 120.0;
/// On a small board, reading the clock in every generation would slow it.
const TILES_BETWEEN_TIMINGS: u64 = 256;
const BETWEEN_RELEASES: Duration = Duration::from_millis(250);

pub fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_hz(TICKS_PER_SECOND))
        .init_resource::<Playback>()
        .init_resource::<Warp>()
        .add_observer(|_: On<BoardReplaced>, mut warp: ResMut<Warp>| *warp = default())
        .insert_resource(FrameBudget { per_frame: Duration::from_millis(10), left: None })
        .add_systems(First, renew_budget.after(bevy::time::TimeSystems))
        .add_systems(PreUpdate, take_in_results)
        .add_systems(FixedUpdate, advance_generations)
        .add_systems(
            RunFixedMainLoop,
            (take_readings, warp::steer).in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        )
        .add_systems(
            Last,
            (
                remember_pace.before(SaveSystems),
                release_memory.run_if(on_real_timer(BETWEEN_RELEASES)),
            ),
        );
}

/// The time that stepping may take in one frame, however many ticks that frame has.
#[derive(Resource)]
pub struct FrameBudget {
    pub per_frame: Duration,
    /// `None` once it is overdrawn.
    left: Option<Duration>,
}

/// Where drawing is slow, stepping still gets about a quarter of the time.
fn renew_budget(mut budget: ResMut<FrameBudget>, time: Res<Time<Real>>) {
    let frames = (time.delta().as_millis() / 40).clamp(1, 6) as u32;
    budget.left = Some(budget.per_frame.saturating_mul(frames));
}

/// Works off the generations owed: counts every cell's neighbours from the grid, then applies
/// the update to all cells at once. The counting itself is in `src/life/universe/counting.rs`.
/// A board that is a tree pays many generations at once, worked out as [`warp`] describes.
fn advance_generations(
    mut grid: ResMut<Grid>,
    mut playback: ResMut<Playback>,
    mut budget: ResMut<FrameBudget>,
    mut warp: ResMut<Warp>,
    time: Res<Time<Fixed>>,
    mut commands: Commands,
) {
    if playback.is_held {
        return;
    }
    playback.accrue(time.delta(), &grid);
    let Some(allowed) = budget.left else { return };
    let began = Instant::now();
    let out_of_time = || began.elapsed() >= allowed;
    let (grid, playback) = (&mut *grid, &mut *playback);
    let mut work_off_debt = || -> Result<(), LimitError> {
        warp.apply_stride(grid, playback)?;
        // What a stride has brought is shown before the next seek leaves it.
        let rewinds = playback.direction() == Some(Direction::Backwards) && !warp.has_just_landed();
        if rewinds && !grid.is_seeking() {
            playback.rewind(grid);
        }
        let mut tiles_untimed = u64::MAX;
        while grid.is_seeking() || playback.is_generation_due() {
            // A generation that outlasts the budget resumes next frame, unseen until it is whole.
            if !grid.count_neighbours(out_of_time)? {
                break;
            }
            if !grid.is_seeking() {
                playback.pay(1);
            }
            grid.apply_update();
            tiles_untimed = tiles_untimed.saturating_add(grid.tile_count() + 1);
            if tiles_untimed > TILES_BETWEEN_TIMINGS {
                tiles_untimed = 0;
                if out_of_time() {
                    break;
                }
            }
        }
        Ok(())
    };
    if let Err(error) = work_off_debt() {
        playback.pause();
        grid.cancel_seek();
        let remedy = match grid.is_tree() && why_hashlife_cannot_run(grid.ruleset()).is_some() {
            true => ". HashLife would need less, but cannot run these edges or this rule",
            false => "",
        };
        commands.queue(Notice::problem(format!("Paused: {error}{remedy}")));
    }
    budget.left = allowed.checked_sub(began.elapsed());
}

/// One at a time, because each result may make the next one stale.
fn take_in_results(grid: Res<Grid>, mut jobs: ResMut<Jobs>, mut commands: Commands) {
    // Jobs share a tree, and copy only a grid.
    jobs.is_board_large =
        !grid.is_tree() && grid.limit().check_board(4 * u128::from(grid.memory())).is_err();
    if jobs.deliver(grid.revision(), &mut commands) {
        commands.run(take_in_results);
    }
}

fn take_readings(mut grid: ResMut<Grid>, mut playback: ResMut<Playback>, time: Res<Time<Real>>) {
    // However slow a rewind is, it must not be seen to run forwards.
    let is_rewinding = playback.direction() == Some(Direction::Backwards);
    let longest = if is_rewinding { Duration::ZERO } else { Duration::from_millis(50) };
    grid.take_readings(time.delta().min(longest));
    playback.meter_rate(time.elapsed());
}

/// A borrowed board's pace is not the user's choice.
fn remember_pace(grid: Res<Grid>, playback: Res<Playback>, mut settings: ResMut<Settings>) {
    if !grid.is_lent() {
        (settings.speed, settings.playing) = (playback.speed().per_second(), playback.is_playing());
    }
}

fn release_memory(grid: Res<Grid>) {
    platform::release_memory_if_short(grid.limit());
}
