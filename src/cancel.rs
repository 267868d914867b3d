//! Stops a cancelled job wherever it has got to.
//!
//! The loops that all long work goes through, such as reading lines, copying tiles and counting
//! neighbours, call [`stop_if_cancelled`]. That unwinds the job's thread, which frees all that the
//! job holds. Outside [`run`] it does nothing, so the window's systems, the subcommands and the
//! library never unwind. Nor does a job in a browser, where its worker is ended instead.

use std::{
    cell::RefCell,
    ops::Deref,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, OnceLock},
};

use crate::progress::Progress;

thread_local! {
    /// The progress of the job that is running on this thread, if there is one.
    static RUNNING: RefCell<Option<Arc<Progress>>> = const { RefCell::new(None) };
}

/// Does `work` on this thread. Returns `None` if it was stopped by cancelling `progress`, or if it
/// panicked.
pub fn run<T>(progress: &Arc<Progress>, work: impl FnOnce() -> T) -> Option<T> {
    let outer = RUNNING.replace(Some(Arc::clone(progress)));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    RUNNING.set(outer);
    outcome.ok()
}

/// Unwinds to the enclosing [`run`], if its job has been cancelled.
#[inline]
pub fn stop_if_cancelled() {
    if RUNNING.with_borrow(|job| job.as_ref().is_some_and(|progress| progress.is_cancelled())) {
        // Unlike a panic, this prints nothing.
        panic::resume_unwind(Box::new(()));
    }
}

/// A static that is initialised on first use. If a job is stopped during the initialisation, the
/// next use starts it again, whereas a `LazyLock` would be poisoned.
pub struct Lazy<T> {
    value: OnceLock<T>,
    make: fn() -> T,
}

impl<T> Lazy<T> {
    pub const fn new(make: fn() -> T) -> Self {
        Self { value: OnceLock::new(), make }
    }
}

impl<T> Deref for Lazy<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.get_or_init(self.make)
    }
}

/// Runs `work` as a job that is cancelled from the start.
#[cfg(test)]
pub fn run_cancelled<T>(work: impl FnOnce(&Progress) -> T) -> Option<T> {
    let progress = Arc::new(Progress::default());
    progress.cancel();
    run(&progress, || work(&progress))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_cancelled_job_stops_and_a_static_that_it_began_is_made_later() {
        static ANSWER: Lazy<u8> = Lazy::new(|| {
            stop_if_cancelled();
            42
        });
        assert_eq!(run_cancelled(|_| *ANSWER), None);
        assert_eq!(run(&Arc::default(), || *ANSWER), Some(42));
    }
}
