//! The saves that are made as the program ends.
//!
//! On macOS, Cmd+Q runs no further frame: the world is only dropped, in no set order. So every way
//! out is treated alike. Whatever holds unsaved work adds a job as it is dropped, and the jobs run
//! once the last of these has gone.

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

#[derive(Clone, Default)]
pub struct ExitJobs(Arc<Remaining>);

#[derive(Default)]
struct Remaining {
    tasks: Mutex<VecDeque<JobHandle>>,
    has_failed: Arc<AtomicBool>,
}

impl ExitJobs {
    pub fn add(&self, job: impl Job) {
        self.0.tasks.lock().unwrap_or_else(PoisonError::into_inner).push_back(JobHandle::new(job));
    }

    pub(super) fn add_first(&self, task: JobHandle) {
        self.0.tasks.lock().unwrap_or_else(PoisonError::into_inner).push_front(task);
    }

    /// Tells, once the world has gone, whether any of them failed.
    pub fn failure_check(&self) -> impl Fn() -> bool + use<> {
        let flag = Arc::clone(&self.0.has_failed);
        move || flag.load(Ordering::Relaxed)
    }
}

impl Drop for Remaining {
    fn drop(&mut self) {
        let tasks = self.tasks.get_mut().unwrap_or_else(PoisonError::into_inner).drain(..);
        for failure in tasks.filter_map(|task| task.finish().err()) {
            print_message(failure);
            self.has_failed.store(true, Ordering::Relaxed);
        }
    }
}
