//! Runs a [`Job`] on a pool of threads.

use std::sync::Arc;

use bevy::tasks::{self, TaskPool, TaskPoolBuilder};

use crate::{
    app::platform::{Job, JobError, JobResult},
    cancel::{self, Lazy},
    progress::Progress,
};

/// The pool has enough threads that a file dialog, a jump, a picture and the like leave one for a
/// save. Bevy's own pool has a single thread on a small machine.
const THREADS: usize = 8;

static POOL: Lazy<TaskPool> =
    Lazy::new(|| TaskPoolBuilder::new().num_threads(THREADS).thread_name("Job".into()).build());

/// A job that is waiting, running or done.
pub struct JobHandle {
    pub progress: Arc<Progress>,
    /// The job, until it begins.
    work: Option<Box<dyn FnOnce() -> JobResult + Send + Sync>>,
    running: Option<tasks::Task<JobResult>>,
}

impl JobHandle {
    /// Wraps a job, which waits until [`Self::begin`] is called.
    pub fn new(job: impl Job) -> Self {
        let progress = Arc::new(Progress::default());
        let job_progress = Arc::clone(&progress);
        #[cfg(test)]
        let job = tests::Transported::new(job);
        let work = move || -> JobResult {
            let result = cancel::run(&job_progress, || job.run(&job_progress));
            Ok(Box::new(result.ok_or_else(JobError::crashed)??))
        };
        Self { progress, work: Some(Box::new(work)), running: None }
    }

    pub fn begin(&mut self) {
        if let Some(work) = self.work.take() {
            self.running = Some(POOL.spawn(async { work() }));
        }
    }

    pub fn has_begun(&self) -> bool {
        self.running.is_some()
    }

    pub fn is_done(&self) -> bool {
        self.running.as_ref().is_some_and(tasks::Task::is_finished)
    }

    /// Begins the job if need be, and waits for its result.
    pub fn finish(mut self) -> JobResult {
        self.begin();
        tasks::block_on(self.running.ok_or_else(JobError::crashed)?)
    }
}

/// In tests, each job and its result pass through [`wire`], as they must in a browser, unless the
/// test asks for shared memory.
#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use serde::{Serialize, de::DeserializeOwned};

    use super::*;
    use crate::wire;

    thread_local! {
        static SHARES_MEMORY: Cell<bool> = const { Cell::new(false) };
    }

    impl JobHandle {
        /// Runs `test`. The jobs that this thread creates meanwhile share memory with it, as they
        /// do on the desktop.
        pub fn with_shared_memory<T>(test: impl FnOnce() -> T) -> T {
            SHARES_MEMORY.set(true);
            let result = test();
            SHARES_MEMORY.set(false);
            result
        }

        /// Returns whether this thread is within [`Self::with_shared_memory`].
        pub fn shares_memory() -> bool {
            SHARES_MEMORY.get()
        }
    }

    /// A job as it reaches its thread. Its result goes back the same way.
    pub enum Transported<J> {
        Shared(J),
        Copied(J),
    }

    impl<J: Job> Transported<J> {
        pub fn new(job: J) -> Self {
            if SHARES_MEMORY.get() { Self::Shared(job) } else { Self::Copied(through_wire(job)) }
        }

        pub fn run(self, progress: &Progress) -> Result<J::Output, JobError> {
            match self {
                Self::Shared(job) => job.run(progress),
                Self::Copied(job) => through_wire(job.run(progress)),
            }
        }
    }

    fn through_wire<T: Serialize + DeserializeOwned>(value: T) -> T {
        wire::decode(&wire::encode(&value).unwrap()).unwrap()
    }
}
