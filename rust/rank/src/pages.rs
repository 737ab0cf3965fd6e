//! Vectors that are read or written at random, on huge pages where the system offers them.

/// `length` zeros. On ordinary pages, most accesses to a vector of megabytes would miss the TLB.
pub fn zeros<T: Clone + Default>(length: usize) -> Vec<T> {
    let mut values = Vec::with_capacity(length);
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = values.as_mut_ptr() as usize;
        let first = start.next_multiple_of(HUGE_PAGE);
        if let Some(bytes) = (start + length * size_of::<T>()).checked_sub(first) {
            // SAFETY: the range lies in our own allocation, and this advice changes no contents.
            unsafe { libc::madvise(first as *mut libc::c_void, bytes, libc::MADV_HUGEPAGE) };
        }
    }
    values.resize(length, T::default());
    values
}
