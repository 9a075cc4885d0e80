//! Zeroed, aligned memory for large tables.
#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Zeroable;
use memmap2::MmapMut;

use crate::limits::{Budget, mapping};
use crate::problem::Result;

/// From this size on, memory comes straight from the system, which zeroes it when it is first touched.
const MAPPED: usize = 256 << 10;
/// A block up to this size that is asked for again and again is kept on the heap, where it is not faulted in anew.
const REUSED: usize = 2 << 20;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

/// A slice that starts out zeroed, on a cache line's boundary. Its items are never dropped.
pub(super) struct Pages<T> {
    items: NonNull<[T]>,
    /// Either `heap` or `map` owns the items.
    heap: Vec<CacheLine>,
    map: Option<MmapMut>,
}

// SAFETY: `items` points into memory that this value alone owns, and `T` is `Send`.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: a shared reference gives out only `&[T]`, and `T` is `Sync`.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T> Default for Pages<T> {
    fn default() -> Self {
        Self { items: NonNull::slice_from_raw_parts(NonNull::dangling(), 0), heap: Vec::new(), map: None }
    }
}

impl<T: Zeroable> Pages<T> {
    /// Replaces the items by `len` zeroes. If they are `sparse`, only the small pages that get touched take memory.
    pub(super) fn reset(&mut self, len: usize, sparse: bool, budget: &Budget) -> Result<()> {
        const { assert!(align_of::<T>() <= align_of::<CacheLine>()) };
        let bytes = len.saturating_mul(size_of::<T>());
        self.items = Self::default().items;
        let again = self.map.take().is_some();
        let start = if bytes < MAPPED
            || bytes <= REUSED && (again || self.heap.capacity() * size_of::<CacheLine>() >= MAPPED)
        {
            self.heap.clear();
            self.heap.resize(bytes.div_ceil(size_of::<CacheLine>()), CacheLine([0; 8]));
            NonNull::from(&mut self.heap[..]).cast()
        } else {
            let map = self.map.insert(mapping::zeroed(bytes, budget)?);
            choose_pages(map, 0, sparse, budget)?;
            NonNull::from(&mut map[..]).cast()
        };
        self.items = NonNull::slice_from_raw_parts(start, len);
        Ok(())
    }

    /// Adds zeroes until there are `len` items.
    pub(super) fn grow(&mut self, len: usize, budget: &Budget) -> Result<()>
    where
        T: Copy,
    {
        #[cfg(target_os = "linux")]
        if let Some(map) = &mut self.map {
            let (old, bytes) = (map.len(), len.saturating_mul(size_of::<T>()));
            budget.reserve(bytes - old)?;
            // The system splits a map whose parts got different advice, and can't remap it until they agree again.
            let _only_a_hint = map.advise(memmap2::Advice::NoHugePage);
            // SAFETY: the map is anonymous, so all of the new length is zeroed memory, and `items` is renewed.
            if unsafe { map.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }.is_ok() {
                let chosen = choose_pages(map, old, false, budget);
                self.items = NonNull::slice_from_raw_parts(NonNull::from(&mut map[..]).cast(), len);
                return chosen;
            }
        }
        let mut grown = Self::default();
        grown.reset(len, false, budget)?;
        grown[..self.len()].copy_from_slice(self);
        *self = grown;
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        self.items.len() * size_of::<T>()
    }
}

#[cfg(target_os = "linux")]
fn choose_pages(map: &mut MmapMut, untouched_from: usize, sparse: bool, budget: &Budget) -> Result<()> {
    use mapping::HUGE_PAGE;
    use memmap2::Advice;

    if sparse {
        let _only_a_hint = map.advise(Advice::NoHugePage);
        return Ok(());
    }
    let small_from = mapping::take_huge_pages(map, untouched_from, budget)?;
    // A small page that is read before it is written faults twice, and the second time stops every thread.
    for start in (small_from..map.len()).step_by(HUGE_PAGE) {
        budget.poll()?;
        let _only_a_hint = map.advise_range(Advice::PopulateWrite, start, HUGE_PAGE.min(map.len() - start));
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn choose_pages(_: &mut MmapMut, _: usize, _: bool, _: &Budget) -> Result<()> {
    Ok(())
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: `items` is empty, or lies in aligned, initialised memory that `heap` or `map` keeps in place until
        // the next `reset`, and that is reached in no other way.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `self` is borrowed exclusively.
        unsafe { self.items.as_mut() }
    }
}
