//! What differs between a desktop and a browser: where jobs run, what files are, the clipboard,
//! and what comes from outside. `desktop` and `browser` offer the same names.

mod arrival;
#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod job;
pub mod picker;
mod resident;
mod store;

pub use arrival::{LoadCallback, PageInput, PageUrl};
#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use desktop::*;
pub use job::{Job, JobError, JobResult, Workplace};
pub use resident::WorkerCache;
pub use store::FileStore;
