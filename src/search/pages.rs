//! Zeroed memory for tables.
#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64};

use memmap2::MmapMut;

use crate::limits::Budget;
use crate::problem::{Bytes, Cause, Problem, Result};

pub const PAGE: usize = 4 << 10;
/// From this size on, memory comes straight from the system, which zeroes it when it is first touched.
const MAPPED: usize = 256 << 10;
/// A block up to this size that is asked for again and again is kept on the heap, where it is not faulted in anew.
const REUSED: usize = 2 << 20;

/// # Safety
/// Zero bytes are a value of the type, which has no destructor and is aligned to at most a cache line.
pub unsafe trait Plain: Send + Sync {}
// SAFETY: it is an integer.
unsafe impl Plain for u16 {}
// SAFETY: it is an integer.
unsafe impl Plain for u32 {}
// SAFETY: it is an integer.
unsafe impl Plain for u64 {}
// SAFETY: it is laid out as an integer.
unsafe impl Plain for AtomicU16 {}
// SAFETY: it is laid out as an integer.
unsafe impl Plain for AtomicU32 {}
// SAFETY: it is laid out as an integer.
unsafe impl Plain for AtomicU64 {}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

/// A slice that starts out zeroed, on a cache line's boundary.
pub struct Pages<T: Plain> {
    items: NonNull<[T]>,
    /// One of these two owns the items.
    heap: Vec<CacheLine>,
    map: Option<MmapMut>,
}

// SAFETY: `items` points into memory that this value alone owns, and `T` is `Send`.
unsafe impl<T: Plain> Send for Pages<T> {}
// SAFETY: a shared reference gives out only `&[T]`, and `T` is `Sync`.
unsafe impl<T: Plain> Sync for Pages<T> {}

impl<T: Plain> Default for Pages<T> {
    fn default() -> Self {
        Self { items: NonNull::slice_from_raw_parts(NonNull::dangling(), 0), heap: Vec::new(), map: None }
    }
}

impl<T: Plain> Pages<T> {
    /// Replaces the items by `len` zeroes. If they are `sparse`, only the small pages that get touched take memory.
    pub fn reset(&mut self, len: usize, sparse: bool, budget: &Budget) -> Result<()> {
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
            budget.reserve(bytes)?;
            NonNull::from(&mut self.map.insert(map(bytes, sparse, budget)?)[..]).cast()
        };
        self.items = NonNull::slice_from_raw_parts(start, len);
        Ok(())
    }

    /// Adds zeroes until there are `len` items.
    pub fn grow(&mut self, len: usize, budget: &Budget) -> Result<()>
    where
        T: Copy,
    {
        #[cfg(target_os = "linux")]
        if let Some(map) = &mut self.map {
            let (old, bytes) = (map.len(), len.saturating_mul(size_of::<T>()));
            budget.reserve(bytes - old)?;
            // A map that was advised in parts is several to the system, which can only move one.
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

    pub fn bytes(&self) -> usize {
        self.items.len() * size_of::<T>()
    }
}

fn map(bytes: usize, sparse: bool, budget: &Budget) -> Result<MmapMut> {
    let refused = |error| {
        Problem::limit(format!("the system refused another {} of memory: {error}", Bytes(bytes)))
            .caused_by(Cause::Memory)
    };
    let mut map = MmapMut::map_anon(bytes).map_err(refused)?;
    choose_pages(&mut map, 0, sparse, budget)?;
    Ok(map)
}

/// Huge pages are far cheaper to fault in than small ones, except in a virtual machine that has handed its free ones
/// back to the host, where they are five times dearer. So they are taken for as long as they come quickly.
#[cfg(target_os = "linux")]
fn choose_pages(map: &mut MmapMut, untouched_from: usize, sparse: bool, budget: &Budget) -> Result<()> {
    use memmap2::Advice;
    const HUGE_PAGE: usize = 2 << 20;
    const SLOWER_THAN_SMALL_PAGES: std::time::Duration = std::time::Duration::from_micros(1500);

    let mut huge = untouched_from;
    if !sparse && map.len() - huge >= 2 * HUGE_PAGE && map.advise(Advice::HugePage).is_ok() {
        for page in map[untouched_from..].chunks_mut(HUGE_PAGE) {
            budget.poll()?;
            let started = std::time::Instant::now();
            *std::hint::black_box(&mut page[0]) = 0;
            huge += page.len();
            if started.elapsed() > SLOWER_THAN_SMALL_PAGES {
                break;
            }
        }
    }
    let _only_a_hint = map.advise_range(Advice::NoHugePage, huge, map.len() - huge);
    // A small page that is read before it is written faults twice, and the second time stops every thread.
    for start in (huge..map.len()).step_by(HUGE_PAGE).filter(|_| !sparse) {
        budget.poll()?;
        let _only_a_hint = map.advise_range(Advice::PopulateWrite, start, HUGE_PAGE.min(map.len() - start));
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn choose_pages(_: &mut MmapMut, _: usize, _: bool, _: &Budget) -> Result<()> {
    Ok(())
}

impl<T: Plain> Deref for Pages<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: `items` is empty, or lies in aligned, initialised memory that `heap` or `map` keeps in place until
        // the next `reset`, and that is reached in no other way.
        unsafe { self.items.as_ref() }
    }
}

impl<T: Plain> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `self` is borrowed exclusively.
        unsafe { self.items.as_mut() }
    }
}
