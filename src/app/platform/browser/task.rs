//! Running a [`Job`] in a worker.
//!
//! A worker is another copy of this very program, so a function has the same number in both. The
//! page sends the number of [`serve`] for the job's type, with the job as bytes.

use std::sync::Arc;

use super::host;
use crate::{
    app::platform::{Failure, Job, Outcome},
    progress::Progress,
    wire,
};

/// Every copy can run jobs. Returns whether this one is to do nothing else.
pub fn serves_as_worker() -> bool {
    host::set_up(wasm_bindgen::function_table())
}

extern "C" fn serve<J: Job>() {
    let job = wire::decode::<J>(&host::request()).map_err(Failure::new);
    let outcome = job.and_then(|job| job.run(&Progress::told_to(host::report)));
    host::respond(&wire::encode(&outcome).unwrap_or_default());
}

fn outcome_of<J: Job>(bytes: &[u8]) -> Outcome {
    let outcome = wire::decode::<Result<J::Output, Failure>>(bytes);
    Ok(Box::new(outcome.map_err(|_| Failure::of_the_task())??))
}

pub struct Task {
    pub progress: Arc<Progress>,
    send: Option<Box<dyn FnOnce() -> u32 + Send + Sync>>,
    /// The page's number for it, once it has begun.
    number: Option<u32>,
    read: fn(&[u8]) -> Outcome,
}

impl Task {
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
        if self.progress.is_stopped() {
            self.progress.cancel();
        }
        self.progress.is_cancelled() || host::is_done(number)
    }

    /// A page cannot wait, so it does what is left on the spot.
    pub fn finish(mut self) -> Outcome {
        self.begin();
        let number = self.number.filter(|_| !self.progress.is_cancelled());
        let bytes = host::finish(number.ok_or_else(Failure::of_the_task)?)
            .map_err(|why| why.as_string().map_or_else(Failure::of_the_task, Failure::new))?;
        (self.read)(&bytes)
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.number.into_iter().for_each(host::forget);
    }
}
