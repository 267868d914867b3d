//! How far long work has come, and a way to call it off, shared between threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

#[derive(Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
    stopped: AtomicBool,
    /// Hears of each step, for someone who does not share this memory.
    messenger: Option<fn(u64, u64)>,
}

impl Progress {
    #[cfg(target_family = "wasm")]
    pub fn with_listener(messenger: fn(u64, u64)) -> Self {
        Self { messenger: Some(messenger), ..Self::default() }
    }

    pub fn set_total(&self, total: u64) {
        self.total.store(total, Relaxed);
        self.set_done(0);
    }

    pub fn set_done(&self, done: u64) {
        self.done.store(done, Relaxed);
        self.messenger.inspect(|tell| tell(done, self.total()));
    }

    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    /// Zero while it is not known.
    pub fn total(&self) -> u64 {
        self.total.load(Relaxed)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Asks for the result as far as it has come, from work that has one to give.
    pub fn finish_early(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub fn should_finish_early(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}
