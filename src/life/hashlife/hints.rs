//! Hints to the processor and the operating system. HashLife mostly waits for memory, and these
//! shorten the wait without changing any result. `docs/performance.md` says what each gains.

/// Begins to load `items[index]`, which need not exist.
#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "a prefetch has no safe form"))]
pub fn prefetch<T>(items: &[T], index: usize) {
    const CACHE_LINE: usize = 64;
    let start = items.as_ptr().wrapping_add(index).cast::<i8>();
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        let _address = start.wrapping_add(offset);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: Every x86-64 processor has the instruction, and it faults on no address.
        unsafe {
            std::arch::x86_64::_mm_prefetch(_address, std::arch::x86_64::_MM_HINT_T0)
        };
    }
}

/// Reserves a capacity of `count` items, if the system allows, and asks for huge pages. Reserved
/// memory costs nothing until it is used.
#[cfg_attr(target_os = "linux", expect(unsafe_code, reason = "madvise has no safe form"))]
pub fn reserve_in_huge_pages<T>(items: &mut Vec<T>, count: usize) {
    let _has_grown =
        count > items.capacity() && items.try_reserve_exact(count - items.len()).is_ok();
    #[cfg(target_os = "linux")]
    if _has_grown && count * size_of::<T>() >= 2 << 20 {
        // The advice must cover all of the vector's pages. Otherwise it would split the mapping,
        // which could then only grow by being copied.
        const PAGE: usize = 4096;
        let start = items.as_mut_ptr().cast::<libc::c_void>();
        let before = start.addr() % PAGE;
        let length = before + items.capacity() * size_of::<T>();
        // SAFETY: This advice leaves the contents of memory alone, and a bad range is only an
        // error.
        unsafe { libc::madvise(start.wrapping_byte_sub(before), length, libc::MADV_HUGEPAGE) };
    }
}
