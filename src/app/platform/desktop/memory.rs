//! Gives freed memory back to the system.
//!
//! glibc keeps the tiles that one thread has freed for that thread alone. With jobs on a pool,
//! `docs/performance.md` shows how far that takes a large board past its limit.

use crate::life::MemoryLimit;

/// Does nothing while the process is small, since the search takes time.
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

/// Other allocators do it by themselves.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn release() {}
