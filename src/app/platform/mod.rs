//! Everything that differs between a desktop and a browser: where jobs run, files, the clipboard,
//! and input from a web page.
//!
//! `desktop` and `browser` export the same names, and only one of them is compiled.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod file_store;
mod job;
pub mod listing;
mod page_input;
pub mod picker;
pub mod rule_tables;
mod worker_cache;

#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use desktop::*;
pub use file_store::FileStore;
pub use job::{Job, JobError, JobResult, Workplace};
pub use page_input::{LoadCallback, PageInput, PageRect, PageStatus, PageUrl};
pub use rule_tables::RuleTables;
pub use worker_cache::WorkerCache;
