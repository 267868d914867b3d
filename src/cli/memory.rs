//! Keeps a subcommand's process within twice its memory limit.
//!
//! The engines keep their own memory within the limit. The further memory for reading, analysing
//! and drawing depends on the pattern, so the process as a whole is measured.

use std::{process, thread, time::Duration};

use super::print_message;
use crate::{
    atomic,
    life::{Bytes, MemoryLimit},
};

/// The program alone takes up to half of this, so a lower ceiling leaves no room for any pattern.
const MIN_CEILING: Bytes = Bytes::mebibytes(64);
/// More bytes a second than any machine can fill. It sets how long the next check can safely wait.
const MAX_BYTES_PER_SECOND: f64 = 2e10;

/// Starts a thread that ends the program with the limit's error once it nears twice `limit`.
pub fn spawn_watchdog(limit: Bytes) {
    let ceiling = limit.0.saturating_mul(2).max(MIN_CEILING.0);
    // The last eighth is a margin for what is allocated between two checks.
    let threshold = ceiling - ceiling / 8;
    thread::spawn(move || {
        while let Some(memory) = memory_stats::memory_stats() {
            let Some(room) = threshold.checked_sub(memory.physical_mem as u64) else {
                return atomic::remove_temporary_files_and_exit(|| {
                    print_message(MemoryLimit::new(limit).exceeded_error());
                    process::exit(1)
                });
            };
            thread::sleep(Duration::from_secs_f64(
                (room as f64 / MAX_BYTES_PER_SECOND).max(0.0005),
            ));
        }
    });
}
