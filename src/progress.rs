//! The progress of long work, and requests to end it, shared between threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

#[derive(Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
    finishing_early: AtomicBool,
    /// A function that is told `done` and `total` at each step. A browser's worker needs one,
    /// because it shares no memory with the page.
    listener: Option<fn(u64, u64)>,
}

impl Progress {
    #[cfg(target_family = "wasm")]
    pub fn with_listener(listener: fn(u64, u64)) -> Self {
        Self { listener: Some(listener), ..Self::default() }
    }

    /// Sets the number of steps, and starts counting them from zero.
    pub fn set_total(&self, total: u64) {
        self.total.store(total, Relaxed);
        self.set_done(0);
    }

    pub fn set_done(&self, done: u64) {
        self.done.store(done, Relaxed);
        self.listener.inspect(|listener| listener(done, self.total()));
    }

    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    /// Returns the number of steps, or zero while it is not known.
    pub fn total(&self) -> u64 {
        self.total.load(Relaxed)
    }

    /// Asks the work to stop without a result.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Asks the work to stop and return its result so far, if it can give a partial result.
    pub fn finish_early(&self) {
        self.finishing_early.store(true, Relaxed);
    }

    pub fn should_finish_early(&self) -> bool {
        self.finishing_early.load(Relaxed)
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}
