//! How long one frame may spend on advancing the board, however many ticks the frame has.

use std::time::Duration;

use bevy::prelude::*;
use web_time::Instant;

/// On a small board, reading the clock in every generation would slow it.
const TILES_BETWEEN_CLOCK_READS: u64 = 256;

#[derive(Resource)]
pub struct FrameBudget {
    /// The time for a frame of ordinary length.
    pub per_frame: Duration,
    /// The time for this frame.
    allowed: Duration,
    /// When this frame's first tick began.
    started: Option<Instant>,
    tiles_since_clock_read: u64,
}

impl Default for FrameBudget {
    fn default() -> Self {
        let per_frame = Duration::from_millis(10);
        Self { per_frame, allowed: per_frame, started: None, tiles_since_clock_read: 0 }
    }
}

impl FrameBudget {
    pub(super) fn is_spent(&self) -> bool {
        self.started.is_some_and(|started| started.elapsed() >= self.allowed)
    }

    /// Like [`Self::is_spent`], after a generation of so many tiles, but reads the clock less often.
    #[inline]
    pub(super) fn is_spent_after(&mut self, tiles: u64) -> bool {
        self.tiles_since_clock_read += tiles + 1;
        if self.tiles_since_clock_read <= TILES_BETWEEN_CLOCK_READS {
            return false;
        }
        self.tiles_since_clock_read = 0;
        self.is_spent()
    }
}

/// Where drawing is slow, the budget grows, so that stepping gets about a quarter of the time.
pub(super) fn renew(mut budget: ResMut<FrameBudget>, time: Res<Time<Real>>) {
    let multiple = (time.delta().as_millis() / 40).clamp(1, 6) as u32;
    budget.allowed = budget.per_frame.saturating_mul(multiple);
    budget.started = None;
}

pub(super) fn start_clock(mut budget: ResMut<FrameBudget>) {
    budget.started.get_or_insert_with(Instant::now);
    // The clock is always read after a tick's first generation.
    budget.tiles_since_clock_read = TILES_BETWEEN_CLOCK_READS;
}

pub(super) fn has_time_left(budget: Res<FrameBudget>) -> bool {
    !budget.is_spent()
}
