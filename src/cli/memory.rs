//! Holds a subcommand to twice its memory limit.
//!
//! The engines keep their own memory within the limit. What reading, analysing and drawing hold
//! beside that depends on the pattern, so the process as a whole is measured.

use std::{process, thread, time::Duration};

use super::print_message;
use crate::{
    atomic,
    life::{Bytes, MemoryLimit},
};

/// The program alone takes up to half of this, so a lower limit leaves no room for any pattern.
const LEAST_CEILING: Bytes = Bytes::mebibytes(64);
/// Bytes a second, more than any machine fills. The next look comes before the room can be gone.
const FASTEST_GROWTH: f64 = 2e10;

/// Ends the program with the limit's error once it comes near that.
pub fn spawn_watchdog(limit: Bytes) {
    let ceiling = limit.0.saturating_mul(2).max(LEAST_CEILING.0);
    // The rest is for what is allocated between two looks.
    let most = ceiling - ceiling / 8;
    thread::spawn(move || {
        while let Some(memory) = memory_stats::memory_stats() {
            let Some(room) = most.checked_sub(memory.physical_mem as u64) else {
                return atomic::remove_temporary_files_and_exit(|| {
                    print_message(MemoryLimit::new(limit).exceeded_error());
                    process::exit(1)
                });
            };
            thread::sleep(Duration::from_secs_f64((room as f64 / FASTEST_GROWTH).max(0.0005)));
        }
    });
}
