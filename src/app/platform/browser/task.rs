//! Runs a [`Job`] in a web worker.
//!
//! A worker is another copy of this same program, so a function has the same index in both function
//! tables. The page sends the index of [`serve`] for the job's type, with the job as bytes.

use std::sync::Arc;

use super::host;
use crate::{
    app::platform::{Job, JobError, JobResult},
    progress::Progress,
    wire,
};

/// Prepares this copy of the program to run jobs, which the page does too. Returns whether this
/// copy is a worker, and so does nothing else.
pub fn serves_as_worker() -> bool {
    host::set_up(wasm_bindgen::function_table())
}

/// Decodes the current request as a `J`, runs it, and responds with the encoded result.
extern "C" fn serve<J: Job>() {
    let job = wire::decode::<J>(&host::request()).map_err(JobError::new);
    let result = job.and_then(|job| job.run(&Progress::with_listener(host::report)));
    host::respond(&wire::encode(&result).unwrap_or_default());
}

fn decode_result<J: Job>(bytes: &[u8]) -> JobResult {
    let result = wire::decode::<Result<J::Output, JobError>>(bytes);
    Ok(Box::new(result.map_err(|_| JobError::crashed())??))
}

/// A job that is waiting to begin, is running, or has finished.
pub struct JobHandle {
    pub progress: Arc<Progress>,
    send: Option<Box<dyn FnOnce() -> u32 + Send + Sync>>,
    /// The id that the page gave the job when it began.
    id: Option<u32>,
    decode: fn(&[u8]) -> JobResult,
}

impl JobHandle {
    pub fn new<J: Job>(job: J) -> Self {
        let send = move || {
            let files =
                job.files().iter().map(|path| path.to_string_lossy().into_owned()).collect();
            let entry = serve::<J> as extern "C" fn() as usize;
            host::begin(entry, &wire::encode(&job).unwrap_or_default(), J::WORKPLACE as u8, files)
        };
        Self {
            progress: Arc::default(),
            send: Some(Box::new(send)),
            id: None,
            decode: decode_result::<J>,
        }
    }

    pub fn begin(&mut self) {
        self.id = self.id.or_else(|| self.send.take().map(|send| send()));
    }

    pub fn has_begun(&self) -> bool {
        self.id.is_some()
    }

    /// Returns whether the job is over, and updates its progress. A busy worker receives no
    /// messages, so a job that is cancelled or asked to finish early is abandoned.
    pub fn is_done(&self) -> bool {
        let Some(id) = self.id else { return false };
        if let [done, total] = host::progress(id)[..] {
            self.progress.set_total(total);
            self.progress.set_done(done);
        }
        if self.progress.should_finish_early() {
            self.progress.cancel();
        }
        self.progress.is_cancelled() || host::is_done(id)
    }

    /// Returns the job's result. A page cannot block, so it runs an unfinished job itself.
    pub fn finish(mut self) -> JobResult {
        self.begin();
        let id = self.id.filter(|_| !self.progress.is_cancelled());
        (self.decode)(&id.and_then(host::finish).ok_or_else(JobError::crashed)?)
    }
}

impl Drop for JobHandle {
    fn drop(&mut self) {
        self.id.into_iter().for_each(host::forget);
    }
}
