//! Vectors on huge pages. Filling fresh memory is mostly page faults, and these have 512 times fewer.
#![allow(unsafe_code)]

const HUGE_PAGE: usize = 2 << 20;

pub fn zeros(len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    advise(&mut bytes);
    bytes
}

/// Makes room for `len` items in all.
pub fn reserve<T>(items: &mut Vec<T>, len: usize) {
    if items.capacity() < len && items.try_reserve_exact(len - items.len()).is_ok() {
        advise(items);
    }
}

/// Only a hint, so its failure is harmless.
fn advise<T>(items: &mut Vec<T>) {
    let bytes = items.capacity() * size_of::<T>();
    #[cfg(target_os = "linux")]
    if bytes >= HUGE_PAGE {
        // It covers whole pages, since the allocator can't resize a mapping that advice has cut in two.
        let lead = items.as_ptr().addr() % 4096;
        // SAFETY: this advice changes neither the contents of memory nor the right to use it.
        unsafe { libc::madvise(items.as_mut_ptr().wrapping_byte_sub(lead).cast(), lead + bytes, libc::MADV_HUGEPAGE) };
    }
}
