//! Runs the final saves as the program exits.
//!
//! On macOS, Cmd+Q runs no further frame. It only drops the world's resources, in no set order, so
//! every kind of exit saves from `Drop`. Each resource that holds unsaved work keeps a clone of
//! [`ExitJobs`], and adds a job to it as it is dropped. Dropping the last clone runs the jobs.

use std::{
    collections::VecDeque,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use crate::{
    app::platform::{Job, JobHandle},
    cli::print_message,
};

/// A shared list of jobs, which run in order when the last clone of it is dropped.
#[derive(Clone, Default)]
pub struct ExitJobs(Arc<SharedExitJobs>);

#[derive(Default)]
struct SharedExitJobs {
    tasks: Mutex<VecDeque<Box<dyn FnOnce() -> JobHandle + Send>>>,
    has_failed: Arc<AtomicBool>,
}

impl ExitJobs {
    /// Adds the job that `make_job` returns. That is called once the whole world has been dropped,
    /// so it can use what other resources have left behind.
    pub fn add<J: Job>(&self, make_job: impl FnOnce() -> J + Send + 'static) {
        let mut tasks = self.0.tasks.lock().unwrap_or_else(PoisonError::into_inner);
        tasks.push_back(Box::new(|| JobHandle::new(make_job())));
    }

    pub(super) fn add_first(&self, task: JobHandle) {
        self.0.tasks.lock().unwrap_or_else(PoisonError::into_inner).push_front(Box::new(|| task));
    }

    /// Returns a function that says whether any job failed. Call it after the world is dropped.
    pub fn failure_check(&self) -> impl Fn() -> bool + use<> {
        let flag = Arc::clone(&self.0.has_failed);
        move || flag.load(Ordering::Relaxed)
    }
}

impl Drop for SharedExitJobs {
    fn drop(&mut self) {
        let tasks = self.tasks.get_mut().unwrap_or_else(PoisonError::into_inner).drain(..);
        for error in tasks.filter_map(|make_task| make_task().finish().err()) {
            print_message(error);
            self.has_failed.store(true, Ordering::Relaxed);
        }
    }
}

/// The place where a resource leaves a value as it is dropped. The exit jobs wait for that.
pub struct LeftAtExit<T> {
    value: Arc<Mutex<Option<T>>>,
    _exit_jobs: ExitJobs,
}

impl<T> LeftAtExit<T> {
    /// Returns the place, and a function with which an exit job takes the value from it.
    pub fn new(exit_jobs: &ExitJobs) -> (Self, impl FnOnce() -> Option<T> + use<T>) {
        let value = Arc::new(Mutex::new(None));
        let place = Self { value: Arc::clone(&value), _exit_jobs: exit_jobs.clone() };
        (place, move || value.lock().unwrap_or_else(PoisonError::into_inner).take())
    }

    pub fn leave(self, value: T) {
        *self.value.lock().unwrap_or_else(PoisonError::into_inner) = Some(value);
    }
}
