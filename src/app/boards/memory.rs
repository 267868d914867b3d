//! Shares the memory limit between the boards. Those that are out of sight get a part of it, and
//! the ones that do not fit are left in the data folder until they are shown again.

use std::time::Duration;

use bevy::{prelude::*, time::common_conditions::on_real_timer};

use super::{board::Run, list::Boards};
use crate::app::{
    jobs::{Jobs, QueuePolicy},
    platform,
    settings::records::SaveSystems,
    simulation::Grid,
};

/// The hidden boards together may take this fraction of the working memory.
const HIDDEN_SHARE: u64 = 4;
/// This many closed boards stay in the list, so that the last ones can be brought back by a key.
const MAX_CLOSED_BOARDS: usize = 10;
const RELEASE_INTERVAL: Duration = Duration::from_millis(250);

pub fn plugin(app: &mut App) {
    let release_memory = |grid: Res<Grid>| platform::release_memory_if_short(grid.limit());
    app.add_systems(Last, unload_boards.before(SaveSystems));
    app.add_systems(Last, release_memory.run_if(on_real_timer(RELEASE_INTERVAL)));
}

fn unload_boards(mut boards: ResMut<Boards>, grid: Res<Grid>, jobs: Res<Jobs>) {
    // A save's result names the board's edits by their ids, which do not outlast unloading.
    if jobs.active().any(|job| job.queue.policy == QueuePolicy::Saves) {
        return;
    }
    let share = grid.limit().divided_by(HIDDEN_SHARE);
    let mut by_recency: Vec<_> = boards.all.iter_mut().collect();
    by_recency.sort_by_key(|board| (!board.is_open(), std::cmp::Reverse(board.last_shown)));
    let mut memory = 0;
    let mut closed = 0;
    let mut forgotten = Vec::new();
    for board in by_recency {
        let is_idle = jobs.active().all(|job| job.board() != Some(board.id));
        if let Run::Hidden(run) = &board.run {
            let needed = memory + u128::from(run.grid.memory());
            if share.check_working(needed).is_err() && board.is_stored() && is_idle {
                board.run = Run::Stored;
            } else {
                memory = needed;
            }
        }
        closed += usize::from(!board.is_open());
        let is_safe = board.is_stored() || !board.summary.holds_work;
        if closed > MAX_CLOSED_BOARDS && is_safe && is_idle {
            forgotten.push(board.id);
        }
    }
    boards.all.retain(|board| !forgotten.contains(&board.id));
}
