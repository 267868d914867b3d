//! Running a [`KernelTask`] in a worker.
//!
//! A worker is another copy of this very program, so a function has the same number in both. The
//! page sends the number of [`serve`] for the job's type, with the job as bytes.

use std::sync::Arc;

use super::host;
use crate::{
    app::platform::{Job, JobError, JobResult},
    progress::Progress,
    wire,
};

/// Every copy can run jobs. Returns whether this one is to do nothing else.
pub fn serves_as_worker() -> bool {
    host::set_up(wasm_bindgen::function_table())
}

extern "C" fn serve<J: Job>() {
    let job = wire::decode::<J>(&host::request()).map_err(JobError::new);
    let outcome = job.and_then(|job| job.run(&Progress::with_listener(host::report)));
    host::respond(&wire::encode(&outcome).unwrap_or_default());
}

fn outcome_of<J: Job>(bytes: &[u8]) -> JobResult {
    let outcome = wire::decode::<Result<J::Output, JobError>>(bytes);
    Ok(Box::new(outcome.map_err(|_| JobError::crashed())??))
}

pub struct JobHandle {
    pub progress: Arc<Progress>,
    send: Option<Box<dyn FnOnce() -> u32 + Send + Sync>>,
    /// The page's number for it, once it has begun.
    number: Option<u32>,
    read: fn(&[u8]) -> JobResult,
}

impl JobHandle {
    pub fn new<J: Job>(job: J) -> Self {
        let send = move || {
            let file = job.file().map(|path| path.to_string_lossy().into_owned());
            let entry = serve::<J> as extern "C" fn() as usize;
            host::begin(entry, &wire::encode(&job).unwrap_or_default(), J::WORKPLACE as u8, file)
        };
        let (send, read) = (Some(Box::new(send) as _), outcome_of::<J>);
        Self { progress: Arc::default(), send, number: None, read }
    }

    pub fn begin(&mut self) {
        self.number = self.number.or_else(|| self.send.take().map(|send| send()));
    }

    pub fn has_begun(&self) -> bool {
        self.number.is_some()
    }

    /// A worker at work hears nothing, so a job that is cancelled or stopped is simply given up.
    pub fn is_done(&self) -> bool {
        let Some(number) = self.number else { return false };
        if let [done, total] = host::progress(number)[..] {
            self.progress.set_total(total);
            self.progress.set_done(done);
        }
        if self.progress.should_finish_early() {
            self.progress.cancel();
        }
        self.progress.is_cancelled() || host::is_done(number)
    }

    /// A page cannot wait, so it does what is left on the spot.
    pub fn finish(mut self) -> JobResult {
        self.begin();
        let number = self.number.filter(|_| !self.progress.is_cancelled());
        let bytes = host::finish(number.ok_or_else(JobError::crashed)?)
            .map_err(|why| why.as_string().map_or_else(JobError::crashed, JobError::new))?;
        (self.read)(&bytes)
    }
}

impl Drop for JobHandle {
    fn drop(&mut self) {
        self.number.into_iter().for_each(host::forget);
    }
}
