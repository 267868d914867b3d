//! Gives freed memory back to the system.
//!
//! glibc keeps the memory that a thread has freed for that thread alone. Jobs run on a pool of
//! threads, so a large board can take the process past its limit (see `docs/performance.md`).

use crate::life::MemoryLimit;

/// Releases freed memory. That takes time, so it is skipped while the process is small.
pub fn release_memory_if_short(limit: MemoryLimit) {
    let in_use = memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem);
    if limit.undivided().check_working(in_use as u128).is_err() {
        release();
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "malloc_trim has no safe form")]
fn release() {
    // SAFETY: It touches only memory that is free, under the allocator's own locks.
    unsafe { libc::malloc_trim(0) };
}

/// Other allocators release freed memory by themselves.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn release() {}
