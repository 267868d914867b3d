//! How long one frame may spend on advancing the board, however many ticks the frame has.

use std::time::Duration;

use bevy::prelude::*;
use web_time::Instant;

use super::Playback;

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
    /// Whether the frame began within a step of several generations.
    is_finishing_step: bool,
}

impl Default for FrameBudget {
    fn default() -> Self {
        let per_frame = Duration::from_millis(10);
        Self {
            per_frame,
            allowed: per_frame,
            started: None,
            tiles_since_clock_read: 0,
            is_finishing_step: false,
        }
    }
}

impl FrameBudget {
    pub(super) fn is_spent(&self) -> bool {
        self.started.is_some_and(|started| started.elapsed() >= self.allowed)
    }

    /// Ends the frame's work once a step from an earlier frame is whole. Otherwise a board that
    /// cannot keep up would end every frame within a step, and never be shown.
    #[inline]
    pub(super) fn note_step(&mut self, is_within_step: bool) {
        if self.is_finishing_step && !is_within_step {
            self.allowed = Duration::ZERO;
            self.tiles_since_clock_read = TILES_BETWEEN_CLOCK_READS;
        }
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
pub(super) fn renew(
    mut budget: ResMut<FrameBudget>,
    playback: Res<Playback>,
    time: Res<Time<Real>>,
) {
    budget.is_finishing_step = playback.is_within_step();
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
