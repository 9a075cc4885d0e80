//! Ends the process as a limit does when the system refuses memory that no budget was asked for.
//!
//! Large blocks are reserved first, and fail as errors that say what is proved. This is the net under all the rest.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::Mutex;

use super::exit::status_of;
use super::stdout::Stdout;
use crate::Kind;
use crate::limits::{Refusal, Ulimits};

/// The system's allocator, but a failure is reported where Rust would abort.
pub struct Allocator;

// SAFETY: each method passes its arguments on to `System` and its result back, or else never returns.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() { exit() } else { block }
}

/// Runs `work`, with the process made fit for `ulimit -v` and `ulimit -d` if either is set.
pub(super) fn guard<T>(work: impl FnOnce() -> T) -> T {
    const STACK: std::ops::RangeInclusive<usize> = 256 << 10..=8 << 20;
    let ulimits = Ulimits::get();
    let Some(limit) = ulimits.least() else { return work() };

    // The standard library, stacker and Cranelift each panic if a mapping of their own is refused.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| match io::Error::last_os_error().kind() {
        io::ErrorKind::OutOfMemory => exit(),
        _ => report_panic(panic),
    }));
    // glibc maps 64 MB for each thread's heap, and where it can't, makes a system call for each allocation.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes only numbers, and no other thread runs yet.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, (1 + (limit >> 30)).min(64) as _)
    };
    // The main thread's stack is mapped as it grows, and a refusal then is a segmentation fault. This one is whole.
    stacker::grow((ulimits.room().unwrap_or(limit) / 4).clamp(*STACK.start(), *STACK.end()), work)
}

/// Nothing here may allocate, or wait for a lock that the failed thread could hold.
#[cold]
fn exit() -> ! {
    static SPEAKING: Mutex<()> = Mutex::new(());
    let _speaking = SPEAKING.lock();
    Stdout::flush_without_allocating();
    let refusal = Refusal(Ulimits::get());
    writeln!(io::stderr(), "  × {refusal}\n  help: {}", refusal.help()).ok();
    // An ordinary exit would run the destructors of this thread's locals.
    std::cfg_select! {
        unix => signal_hook::low_level::exit(status_of(Kind::Limit)),
        _ => std::process::exit(status_of(Kind::Limit)),
    }
}
