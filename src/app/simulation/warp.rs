//! Chooses the engine, so that nobody has to.
//!
//! When the grid falls behind, HashLife sets out from the same board in the background while the
//! grid plays on. If it gets ahead, the board becomes its tree, and from then on each debt is paid
//! by a stride. If not, it rests, and tries for longer next time. A tree goes back to the grid
//! once that would keep up with ease, or do better than HashLife does.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    Direction, Grid, Playback,
    stride::{Advance, Advanced, Means},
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

/// How long the grid may be behind before HashLife is tried.
const GRACE: Duration = Duration::from_millis(100);
const FIRST_TRIAL: Duration = Duration::from_millis(250);
const LONGEST_TRIAL: Duration = Duration::from_secs(4);
/// The rest after a trial that failed, as a multiple of its length.
const REST: u32 = 12;
/// A tree that has won stays for this long, so that the engines do not flicker.
const TENURE: Duration = Duration::from_millis(1500);
/// A low estimate of the tiles that the grid steps in a second of play.
const GRID_PACE: f64 = 2e6;
/// A larger grid would be slow to draw and to copy.
const LARGEST_GRID: u64 = 1 << 16;
/// A seek on a grid that is shorter than this is not worth a search for laps.
const WORTH_LAPS: u64 = 1 << 18;
const WORK_BETWEEN_KEYFRAMES: Duration = Duration::from_millis(60);

#[derive(Resource, Default)]
pub struct Warp {
    strider: WorkerCache<HashLifeRun>,
    /// The furthest that the stride under way can get.
    heading_for: u64,
    /// A stride that waits for the next tick.
    arrival: Option<(EditId, Means, Advanced)>,
    has_just_landed: bool,
    trial: Trial,
    /// How long the board has been a tree, and HashLife's pace if it is behind.
    tenure: Duration,
    pace: Option<f64>,
    /// Whether HashLife has run out of memory on the present tree.
    is_full: bool,
    work_since_keyframe: Duration,
}

/// HashLife's tries at overtaking the grid, since the grid last kept up.
#[derive(Default)]
struct Trial {
    /// How far the present try has come, and under which edit.
    scout: Option<(EditId, Snapshot)>,
    spent: Duration,
    last_length: Duration,
    /// The time that the grid has been behind since the last try.
    waited: Duration,
}

impl Warp {
    pub fn has_just_landed(&self) -> bool {
        self.has_just_landed
    }

    /// Shows a stride that has arrived, if it is still wanted and leads anywhere.
    pub(super) fn apply_stride(
        &mut self,
        grid: &mut Grid,
        playback: &mut Playback,
    ) -> Result<(), LimitError> {
        let Some((edit, means, Advanced { board, took, pace })) = self.arrival.take() else {
            return Ok(());
        };
        let board = match board {
            _ if edit != grid.revision().edit => return Ok(()),
            Ok(board) => board,
            Err(_) if !grid.is_tree() => {
                self.give_up_trial(took);
                return Ok(());
            }
            Err(LimitError::Memory { .. }) if means == Means::HashLife => {
                (self.strider, self.is_full) = (default(), true);
                return Ok(());
            }
            Err(error) => {
                self.is_full = false;
                return Err(error);
            }
        };
        let is_conversion = means == Means::Expanding;
        match board
            .generation()
            .checked_sub(grid.generation())
            .filter(|&ahead| ahead > 0 || is_conversion)
        {
            Some(ahead) if ahead <= playback.allowance(grid) => {
                if !grid.is_seeking() {
                    playback.pay(ahead);
                }
                self.work_since_keyframe += took;
                let is_keyframe =
                    self.work_since_keyframe > WORK_BETWEEN_KEYFRAMES || !grid.is_tree();
                if is_keyframe {
                    self.work_since_keyframe = Duration::ZERO;
                }
                if is_conversion {
                    self.strider = default();
                }
                grid.land(board, is_keyframe);
                (self.pace, self.is_full, self.has_just_landed) = (pace, false, true);
            }
            None if board.is_tree() && !grid.is_tree() => {
                (self.trial.scout, self.trial.spent) =
                    (Some((edit, board)), self.trial.spent + took);
                if self.trial.spent > (2 * self.trial.last_length).clamp(FIRST_TRIAL, LONGEST_TRIAL)
                {
                    self.give_up_trial(Duration::ZERO);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn give_up_trial(&mut self, took: Duration) {
        let last_length = (self.trial.spent + took).max(FIRST_TRIAL);
        (self.trial, self.strider) = (Trial { last_length, ..default() }, default());
    }

    fn means_for_tree(&self, grid: &Grid, playback: &Playback) -> Means {
        let rate = playback.speed().finite_per_second().min(self.pace.unwrap_or(f64::INFINITY));
        let is_grids_work = playback.direction() == Some(Direction::Forwards)
            && !grid.is_seeking()
            && self.tenure > TENURE
            && grid.tile_count() <= LARGEST_GRID
            && GRID_PACE / (grid.tile_count() + 1) as f64 > 2.0 * rate
            && leaves_room(grid);
        let must_leave = self.is_full || why_hashlife_cannot_run(grid.ruleset()).is_some();
        if is_grids_work || must_leave { Means::Expanding } else { Means::HashLife }
    }

    fn means_beside_grid(&self, grid: &Grid) -> Option<Means> {
        let is_rested = self.trial.waited > GRACE + REST * self.trial.last_length;
        // A lesson has no shortcuts through time.
        if !is_rested || grid.is_lent() || !leaves_room(grid) {
            return None;
        }
        match why_hashlife_cannot_run(grid.ruleset()) {
            None => Some(Means::HashLife),
            Some(_) => (grid.is_seeking() && grid.clear_run() > WORTH_LAPS).then_some(Means::Laps),
        }
    }
}

/// Whether the board fits on a grid with room for the other engine, and for copies between them.
fn leaves_room(grid: &Grid) -> bool {
    grid.limit().divided_by(4).check_tiles(grid.tile_count().into()).is_ok()
}

/// After a frame's ticks: begins a stride for what is still due, and calls off one that is not.
pub(super) fn steer(
    mut warp: ResMut<Warp>,
    mut jobs: ResMut<Jobs>,
    grid: Res<Grid>,
    playback: Res<Playback>,
    time: Res<Time<Real>>,
) {
    let (due, revision) = (playback.due(&grid), grid.revision());
    warp.has_just_landed = false;
    warp.tenure = if grid.is_tree() { warp.tenure + time.delta() } else { Duration::ZERO };
    match due > 0 && !grid.is_tree() {
        true => warp.trial.waited += time.delta(),
        false => warp.trial = Trial::default(),
    }
    if warp.heading_for.saturating_sub(grid.generation()) > playback.allowance(&grid) {
        jobs.cancel(STRIDES);
    }
    if due == 0 || playback.is_held || warp.arrival.is_some() || jobs.is_running(STRIDES) {
        return;
    }
    let means = match grid.is_tree() {
        true => warp.means_for_tree(&grid, &playback),
        false => match warp.means_beside_grid(&grid) {
            Some(means) => means,
            None => return,
        },
    };
    let is_on_course = |(edit, scout): &(EditId, Snapshot)| {
        *edit == revision.edit && scout.generation() <= grid.generation()
    };
    let from =
        warp.trial.scout.take().filter(is_on_course).map_or_else(|| grid.clone(), |scout| scout.1);
    // Round strides keep HashLife to a few lengths of step, whose results it can reuse.
    let grain = 1 << (due.min(playback.speed().finite_per_second() as u64 / 32).max(1)).ilog2();
    let wanted = match means {
        Means::Expanding => 0,
        _ if due == grid.clear_run() || !playback.is_playing() => due,
        _ => due - due % grain,
    };
    warp.heading_for = grid.generation() + wanted;
    let (most, strider) = (warp.heading_for - from.generation(), warp.strider.clone());
    let job = Advance { from, most, means, strider, limit: grid.limit() };
    jobs.start(STRIDES, ValidWhile::SameEdit(revision), job, move |advanced, commands| {
        commands
            .change(move |warp: &mut Warp| warp.arrival = Some((revision.edit, means, advanced)));
    });
}
