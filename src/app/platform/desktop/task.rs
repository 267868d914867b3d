//! Running a [`KernelTask`] on a pool of threads.

use std::sync::Arc;

use bevy::tasks::{self, TaskPool, TaskPoolBuilder};

use crate::{
    app::platform::{Job, JobError, JobResult},
    cancel::{self, Lazy},
    progress::Progress,
};

/// Enough that a file dialog, a jump, a picture and the like leave room for a save. Bevy's own
/// pool has a single thread on a small machine.
const THREADS: usize = 8;

static POOL: Lazy<TaskPool> =
    Lazy::new(|| TaskPoolBuilder::new().num_threads(THREADS).thread_name("Job".into()).build());

pub struct JobHandle {
    pub progress: Arc<Progress>,
    work: Option<Box<dyn FnOnce() -> JobResult + Send + Sync>>,
    running: Option<tasks::Task<JobResult>>,
}

impl JobHandle {
    pub fn new(job: impl Job) -> Self {
        let progress = Arc::new(Progress::default());
        let shared = Arc::clone(&progress);
        let job = as_in_a_browser(job);
        let work = move || -> JobResult {
            let outcome = cancel::run(&shared, || as_in_a_browser(job.run(&shared)));
            Ok(Box::new(outcome.ok_or_else(JobError::crashed)??))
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

    /// Waits for the outcome.
    pub fn finish(mut self) -> JobResult {
        self.begin();
        tasks::block_on(self.running.ok_or_else(JobError::crashed)?)
    }
}

/// Tests send every job and every result the way that a browser has to.
#[cfg(test)]
fn as_in_a_browser<T: serde::Serialize + serde::de::DeserializeOwned>(value: T) -> T {
    crate::wire::decode(&crate::wire::encode(&value).unwrap()).unwrap()
}

#[cfg(not(test))]
use std::convert::identity as as_in_a_browser;
