//! The time that a search has, which it also reports as its progress.

use std::time::Duration;

use web_time::Instant;

use crate::{cancel::stop_if_cancelled, progress::Progress};

#[derive(Clone, Copy)]
pub struct Clock<'a> {
    started: Instant,
    /// The time from the start at which the work must end.
    limit: Duration,
    progress: &'a Progress,
}

impl<'a> Clock<'a> {
    /// Starts the clock. Progress is counted in whole seconds.
    pub fn start(limit: Duration, progress: &'a Progress) -> Self {
        progress.set_total(limit.as_secs());
        Self { started: Instant::now(), limit, progress }
    }

    pub fn elapsed(self) -> Duration {
        self.started.elapsed()
    }

    /// Returns a clock that has only one in `parts` of the time that is left.
    pub fn share(self, parts: u32) -> Self {
        let elapsed = self.elapsed().min(self.limit);
        Self { limit: elapsed + (self.limit - elapsed) / parts, ..self }
    }

    pub fn has_run_out(self) -> bool {
        stop_if_cancelled();
        let elapsed = self.elapsed();
        if elapsed.as_secs() != self.progress.done() {
            self.progress.set_done(elapsed.as_secs());
        }
        elapsed >= self.limit
    }
}
