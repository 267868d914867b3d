//! What only a desktop has: threads, a data folder, file pickers, a clipboard and signals.

pub mod clipboard;
pub mod picker;
#[cfg(unix)]
pub mod signals;
mod store;
mod task;

pub use store::Store;
pub use task::{Failure, Job, Outcome, Task};
