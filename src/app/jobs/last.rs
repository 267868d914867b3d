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
    app::platform::{Job, Task},
    cli::tell,
};

#[derive(Clone, Default)]
pub struct LastJobs(Arc<Remaining>);

#[derive(Default)]
struct Remaining {
    tasks: Mutex<VecDeque<Task>>,
    has_failed: Arc<AtomicBool>,
}

impl LastJobs {
    pub fn add(&self, job: impl Job) {
        self.0.tasks.lock().unwrap_or_else(PoisonError::into_inner).push_back(Task::new(job));
    }

    pub(super) fn put_first(&self, task: Task) {
        self.0.tasks.lock().unwrap_or_else(PoisonError::into_inner).push_front(task);
    }

    /// Tells, once the world has gone, whether any of them failed.
    pub fn has_failed(&self) -> impl Fn() -> bool + use<> {
        let flag = Arc::clone(&self.0.has_failed);
        move || flag.load(Ordering::Relaxed)
    }
}

impl Drop for Remaining {
    fn drop(&mut self) {
        let tasks = self.tasks.get_mut().unwrap_or_else(PoisonError::into_inner).drain(..);
        for failure in tasks.filter_map(|task| task.finish().err()) {
            tell(failure);
            self.has_failed.store(true, Ordering::Relaxed);
        }
    }
}
