//! Running a [`Job`] on a thread of its own.

use std::{io, sync::Arc, thread::JoinHandle};

use crate::{
    app::platform::{Failure, Job, Outcome},
    progress::Progress,
};

pub struct Task {
    pub progress: Arc<Progress>,
    work: Option<Box<dyn FnOnce() -> Outcome + Send + Sync>>,
    thread: Option<io::Result<JoinHandle<Outcome>>>,
}

impl Task {
    pub fn new(job: impl Job) -> Self {
        let progress = Arc::new(Progress::default());
        let shared = Arc::clone(&progress);
        let job = as_in_a_browser(job);
        let work = move || -> Outcome { Ok(Box::new(as_in_a_browser(job.run(&shared))?)) };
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
        outcome.ok_or_else(Failure::of_the_task)?
    }
}

/// Tests send every job and every result the way that a browser has to.
#[cfg(test)]
fn as_in_a_browser<T: serde::Serialize + serde::de::DeserializeOwned>(value: T) -> T {
    crate::wire::decode(&crate::wire::encode(&value).unwrap()).unwrap()
}

#[cfg(not(test))]
use std::convert::identity as as_in_a_browser;
