//! Running a [`Job`] away from the frame.

use std::{any::Any, error::Error, fmt::Display, io, sync::Arc, thread::JoinHandle};

use crate::progress::Progress;

/// Slow work as a value: all that it needs goes in, and its result comes out.
pub trait Job: Send + Sync + 'static {
    type Output: Send + 'static;

    fn run(self, progress: &Progress) -> Result<Self::Output, Failure>;
}

/// Why a job came to nothing, as the user is told.
#[derive(Debug, thiserror::Error)]
#[error("{lead}{cause}")]
pub struct Failure {
    lead: String,
    cause: Box<dyn Error + Send + Sync>,
}

impl Failure {
    pub fn new(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self { lead: String::new(), cause: cause.into() }
    }

    /// For `map_err`. `what` says what could not be done.
    pub fn of<E: Into<Box<dyn Error + Send + Sync>>>(what: impl Display) -> impl Fn(E) -> Self {
        move |cause| Self { lead: format!("{what}: "), cause: cause.into() }
    }
}

pub type Outcome = Result<Box<dyn Any + Send>, Failure>;

pub struct Task {
    pub progress: Arc<Progress>,
    work: Option<Box<dyn FnOnce() -> Outcome + Send + Sync>>,
    thread: Option<io::Result<JoinHandle<Outcome>>>,
}

impl Task {
    pub fn new(job: impl Job) -> Self {
        let progress = Arc::new(Progress::default());
        let shared = Arc::clone(&progress);
        let work = move || -> Outcome { Ok(Box::new(job.run(&shared)?)) };
        Self { progress, work: Some(Box::new(work)), thread: None }
    }

    pub fn begin(&mut self) {
        if let Some(work) = self.work.take() {
            self.thread = Some(std::thread::Builder::new().spawn(work));
        }
    }

    pub fn has_begun(&self) -> bool {
        self.thread.is_some()
    }

    pub fn is_done(&self) -> bool {
        self.thread.as_ref().is_some_and(|t| t.as_ref().map_or(true, JoinHandle::is_finished))
    }

    /// Waits for the outcome.
    pub fn finish(mut self) -> Outcome {
        self.begin();
        let outcome = self.thread.and_then(|thread| thread.ok()?.join().ok());
        outcome.ok_or_else(|| Failure::new("A background task failed; the board is unchanged"))?
    }
}
