//! Slow work as a value.

use std::{any::Any, error::Error, fmt::Display, path::PathBuf};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::progress::Progress;

/// All that it needs goes in, and its result comes out. In a browser, both travel as bytes.
pub trait Job: Serialize + DeserializeOwned + Send + Sync + 'static {
    type Output: Serialize + DeserializeOwned + Send + 'static;

    #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "any thread will do"))]
    const WORKPLACE: Workplace = Workplace::AnyWorker;

    /// The file that it reads, which a worker has to be given.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "threads share files"))]
    fn file(&self) -> Option<PathBuf> {
        None
    }

    fn run(self, progress: &Progress) -> Result<Self::Output, JobError>;
}

/// Where a browser runs a job. `assets/web/jobs.js` knows these by their numbers.
pub enum Workplace {
    AnyWorker = 0,
    /// Always the same, for a job that holds a [`WorkerCache`](super::WorkerCache).
    DedicatedWorker = 1,
    /// A hidden page may be frozen at any moment, so it does such a job on the spot.
    WorkerUnlessHidden = 2,
    /// For a brief job that needs the page itself, or all that is stored.
    Page = 3,
}

/// Why a job came to nothing, as the user is told.
#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
#[error("{0}")]
pub struct JobError(String);

impl JobError {
    pub fn new(cause: impl Into<Box<dyn Error>>) -> Self {
        Self(cause.into().to_string())
    }

    /// For `map_err`. `what` says what could not be done.
    pub fn context<E: Into<Box<dyn Error>>>(what: impl Display) -> impl Fn(E) -> Self {
        move |cause| Self(format!("{what}: {}", cause.into()))
    }

    /// A job has crashed, or could not be started.
    pub(super) fn crashed() -> Self {
        Self::new("A background task failed; the board is unchanged")
    }
}

pub type JobResult = Result<Box<dyn Any + Send>, JobError>;
