//! The [`Job`] trait, for slow work that runs in the background.

use std::{any::Any, error::Error, fmt::Display, path::PathBuf};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::progress::Progress;

/// Background work that owns all of its input. A browser's workers share no memory with the page,
/// so both the job and its output must be serialisable.
pub trait Job: Serialize + DeserializeOwned + Send + Sync + 'static {
    type Output: Serialize + DeserializeOwned + Send + 'static;

    #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "any thread will do"))]
    const WORKPLACE: Workplace = Workplace::AnyWorker;

    /// Returns the files that the job reads, so that a browser can send them to the worker.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "threads share files"))]
    fn files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn run(self, progress: &Progress) -> Result<Self::Output, JobError>;
}

/// Where a browser runs a job. `assets/web/jobs.js` knows these by their numbers.
pub enum Workplace {
    AnyWorker = 0,
    /// Always the same worker, for a job that holds a [`WorkerCache`](super::WorkerCache).
    DedicatedWorker = 1,
    /// Any worker, unless the page is hidden. A hidden page may be frozen at any moment, so it runs
    /// the job itself at once.
    WorkerUnlessHidden = 2,
    /// The page's own thread, for a brief job that needs the page or all of the stored files.
    Page = 3,
}

/// Why a job failed, in words for the user.
#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
#[error("{0}")]
pub struct JobError(String);

impl JobError {
    pub fn new(cause: impl Into<Box<dyn Error>>) -> Self {
        Self(cause.into().to_string())
    }

    /// Returns a function for `map_err` that puts `what`, such as "Cannot paste", before the cause.
    pub fn context<E: Into<Box<dyn Error>>>(what: impl Display) -> impl Fn(E) -> Self {
        move |cause| Self(format!("{what}: {}", cause.into()))
    }

    /// Returns the error for a job that has crashed, or could not be started.
    pub(super) fn crashed() -> Self {
        Self::new("A background task failed; the board is unchanged")
    }
}

/// A job's result, with the type of its output erased.
pub type JobResult = Result<Box<dyn Any + Send>, JobError>;
