//! Keeps up with the speed when the grid engine cannot, by letting HashLife take over. That is
//! mostly at the speeds that the slider calls *warp*, but a huge board needs it at any speed.
//!
//! A frame at warp goes like this. [`request_stride`] starts a background job for the generations
//! that are due. Some frames later the job's result arrives, and in the next tick [`apply_stride`]
//! shows it as the present. Then the next stride is requested.
//!
//! A board starts on the grid engine. When that falls behind, HashLife gets a *trial*: it sets out
//! from the same board in the background, while the grid engine plays on. If HashLife gets ahead,
//! the board becomes its tree, and from then on advances only by strides. If not, HashLife rests,
//! and gets a longer trial next time. A tree goes back to the grid engine once that would keep up
//! with ease, or would do better than HashLife does.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    Direction, Grid, Playback,
    stride::{StrideJob, StrideMethod, StrideResult},
};
use crate::{
    app::{
        jobs::{JobQueue, Jobs, QueuePolicy, ValidWhile},
        platform::WorkerCache,
        request::Request,
    },
    life::{
        LimitError,
        engine::{HashLifeRun, why_hashlife_cannot_run},
        timeline::{EditId, Snapshot},
    },
};

pub const STRIDES: JobQueue = JobQueue::quiet("striding", QueuePolicy::NewestOnly);

/// How long the grid engine may be behind before HashLife gets its first trial.
const DELAY_BEFORE_TRIAL: Duration = Duration::from_millis(100);
const SHORTEST_TRIAL: Duration = Duration::from_millis(250);
const LONGEST_TRIAL: Duration = Duration::from_secs(4);
/// The wait after a trial that failed, as a multiple of its length.
const REST_PER_TRIAL: u32 = 12;
/// A board stays a tree for at least this long, so that the engines do not keep changing.
const MIN_TIME_AS_TREE: Duration = Duration::from_millis(1500);
/// A low estimate of the tiles that the grid engine steps in a second of play.
const GRID_TILES_PER_SECOND: f64 = 2e6;
/// A tree of more tiles stays a tree, because as a grid it would be slow to draw and to copy.
const MAX_TILES_TO_EXPAND: u64 = 1 << 16;
/// A seek of fewer generations is not worth a search for a period.
const MIN_SEEK_TO_SKIP_PERIODS: u64 = 1 << 18;
const WORK_BETWEEN_KEYFRAMES: Duration = Duration::from_millis(60);

#[derive(Resource, Default)]
pub struct Warp {
    /// Whether a board on the grid engine must stay there, to show every generation.
    keeps_to_grid_engine: bool,
    hashlife: WorkerCache<HashLifeRun>,
    /// The furthest generation that the stride under way can reach.
    stride_end: u64,
    /// A stride that waits for the next tick.
    finished: Option<FinishedStride>,
    applied_stride_this_frame: bool,
    trial: HashLifeTrial,
    time_as_tree: Duration,
    /// HashLife's generations a second, if it cannot keep up.
    hashlife_top_speed: Option<f64>,
    /// Whether HashLife has run out of memory on the present tree.
    is_hashlife_full: bool,
    /// The time that strides have taken since one was kept as a keyframe.
    work_since_keyframe: Duration,
}

struct FinishedStride {
    /// The edit that was in force when the stride began.
    edit: EditId,
    method: StrideMethod,
    result: StrideResult,
}

/// HashLife's attempts to overtake the grid engine, since that last kept up.
#[derive(Default)]
struct HashLifeTrial {
    /// The board that the present trial has reached, and the edit that it follows from.
    reached: Option<(EditId, Snapshot)>,
    /// The time that the present trial has taken.
    spent: Duration,
    /// The time that the last trial took before it failed.
    last_length: Duration,
    /// The time that the grid engine has been behind since the last trial.
    waited: Duration,
}

impl Warp {
    pub fn new(keeps_to_grid_engine: bool) -> Self {
        Self { keeps_to_grid_engine, ..default() }
    }

    pub fn applied_stride_this_frame(&self) -> bool {
        self.applied_stride_this_frame
    }

    /// Returns whether the stride that took this long should be kept as a keyframe.
    fn is_keyframe_due(&mut self, time_taken: Duration, was_tree: bool) -> bool {
        self.work_since_keyframe += time_taken;
        let is_due = self.work_since_keyframe > WORK_BETWEEN_KEYFRAMES || !was_tree;
        if is_due {
            self.work_since_keyframe = Duration::ZERO;
        }
        is_due
    }

    /// HashLife is still behind the grid engine. It goes on from `board`, unless its time is up.
    fn continue_trial(&mut self, edit: EditId, board: Snapshot, time_taken: Duration) {
        self.trial.reached = Some((edit, board));
        self.trial.spent += time_taken;
        if self.trial.spent > (2 * self.trial.last_length).clamp(SHORTEST_TRIAL, LONGEST_TRIAL) {
            self.end_trial();
        }
    }

    fn end_trial(&mut self) {
        self.trial =
            HashLifeTrial { last_length: self.trial.spent.max(SHORTEST_TRIAL), ..default() };
        self.hashlife = default();
    }

    /// Chooses how the next stride is made. Returns `None` if the grid engine plays on alone.
    fn choose_method(&self, grid: &Grid, playback: &Playback) -> Option<StrideMethod> {
        let suits_hashlife = why_hashlife_cannot_run(grid.ruleset()).is_none();
        if grid.present().is_tree() {
            let expands = !suits_hashlife
                || self.is_hashlife_full
                || self.is_grid_engine_better(grid, playback);
            return Some(if expands { StrideMethod::ExpandTree } else { StrideMethod::HashLife });
        }
        let rest = DELAY_BEFORE_TRIAL + REST_PER_TRIAL * self.trial.last_length;

        if self.trial.waited <= rest
            || self.keeps_to_grid_engine
            || !has_room_for_both_engines(grid)
        {
            None
        } else if suits_hashlife {
            Some(StrideMethod::HashLife)
        } else {
            let is_long_seek =
                grid.is_seeking() && grid.generations_to_next_stop() > MIN_SEEK_TO_SKIP_PERIODS;
            is_long_seek.then_some(StrideMethod::GridSkippingPeriods)
        }
    }

    /// Whether a board that is a tree would play at least twice as fast as needed on the grid.
    fn is_grid_engine_better(&self, grid: &Grid, playback: &Playback) -> bool {
        let tiles = grid.present().tile_count();
        let top_speed = self.hashlife_top_speed.unwrap_or(f64::INFINITY);
        let speed_to_beat = playback.speed().finite_per_second().min(top_speed);
        playback.direction() == Some(Direction::Forwards)
            && !grid.is_seeking()
            && self.time_as_tree > MIN_TIME_AS_TREE
            && tiles <= MAX_TILES_TO_EXPAND
            && GRID_TILES_PER_SECOND / (tiles + 1) as f64 > 2.0 * speed_to_beat
            && has_room_for_both_engines(grid)
    }
}

/// Whether the board fits on the grid engine with room for HashLife, and for copies between them.
fn has_room_for_both_engines(grid: &Grid) -> bool {
    grid.limit().divided_by(4).check_tiles(grid.present().tile_count().into()).is_ok()
}

/// After a frame's ticks, starts a stride for what is still due, or cancels one that goes too far.
pub(super) fn request_stride(
    mut warp: ResMut<Warp>,
    mut jobs: ResMut<Jobs>,
    grid: Res<Grid>,
    playback: Res<Playback>,
    time: Res<Time<Real>>,
) {
    let due = playback.generations_due(&grid);
    let is_tree = grid.present().is_tree();
    warp.applied_stride_this_frame = false;
    warp.time_as_tree = if is_tree { warp.time_as_tree + time.delta() } else { Duration::ZERO };
    if due > 0 && !is_tree {
        warp.trial.waited += time.delta();
    } else {
        warp.trial = HashLifeTrial::default();
    }
    if warp.stride_end.saturating_sub(grid.generation()) > playback.longest_stride(&grid) {
        jobs.cancel(STRIDES);
    }
    if due == 0 || playback.is_held || warp.finished.is_some() || jobs.has_active_job(STRIDES) {
        return;
    }
    let Some(method) = warp.choose_method(&grid, &playback) else { return };

    let revision = grid.revision();
    // A trial goes on from where it had got to, which is behind the present.
    let board = match warp.trial.reached.take() {
        Some((edit, board)) if edit == revision.edit && board.generation() <= grid.generation() => {
            board
        }
        _ => grid.present().clone(),
    };
    warp.stride_end = grid.generation() + stride_length(method, due, &grid, &playback);
    let job = StrideJob {
        max_generations: warp.stride_end - board.generation(),
        board,
        method,
        hashlife: warp.hashlife.clone(),
        limit: grid.limit(),
    };
    jobs.enqueue(STRIDES, ValidWhile::SameEdit(revision), job, move |result, commands| {
        let stride = FinishedStride { edit: revision.edit, method, result };
        commands.change(|warp: &mut Warp| warp.finished = Some(stride));
    });
}

/// Returns how many of the generations that are `due` the next stride should make.
fn stride_length(method: StrideMethod, due: u64, grid: &Grid, playback: &Playback) -> u64 {
    if method == StrideMethod::ExpandTree {
        return 0;
    }
    if due == grid.generations_to_next_stop() || !playback.is_playing() || playback.is_within_step()
    {
        return due;
    }
    // Round strides keep HashLife to a few lengths of step, whose results it can reuse.
    let step = playback.step_size().generations();
    let steps = due.min(playback.speed().finite_per_second() as u64 / 32) / step;
    due - due % (step << steps.max(1).ilog2())
}

/// Shows a finished stride as the present, if it is still wanted and is ahead of the board.
pub(super) fn apply_stride(
    mut warp: ResMut<Warp>,
    mut grid: ResMut<Grid>,
    mut playback: ResMut<Playback>,
) -> Result<(), LimitError> {
    let Some(FinishedStride { edit, method, result }) = warp.finished.take() else { return Ok(()) };
    if edit != grid.revision().edit {
        return Ok(());
    }
    let was_tree = grid.present().is_tree();
    let board = match result.board {
        Ok(board) => board,
        // Only a trial has failed, and the grid engine plays on.
        Err(_) if !was_tree => {
            warp.trial.spent += result.time_taken;
            warp.end_trial();
            return Ok(());
        }
        // The next stride tries the grid engine instead.
        Err(LimitError::Memory { .. }) if method == StrideMethod::HashLife => {
            warp.hashlife = default();
            warp.is_hashlife_full = true;
            return Ok(());
        }
        Err(error) => {
            warp.is_hashlife_full = false;
            return Err(error);
        }
    };

    let is_expansion = method == StrideMethod::ExpandTree;
    let lead = board.generation().checked_sub(grid.generation());
    let Some(lead) = lead.filter(|&lead| lead > 0 || is_expansion) else {
        if board.is_tree() && !was_tree {
            warp.continue_trial(edit, board, result.time_taken);
        }
        return Ok(());
    };
    if lead <= playback.longest_stride(&grid) {
        playback.note_generations_made(lead, &grid);
        grid.show_advanced(board, warp.is_keyframe_due(result.time_taken, was_tree));
        if is_expansion {
            warp.hashlife = default();
        }
        warp.hashlife_top_speed = result.top_speed;
        warp.is_hashlife_full = false;
        warp.applied_stride_this_frame = true;
    }
    Ok(())
}
