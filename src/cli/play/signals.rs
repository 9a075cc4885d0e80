//! Last words before a signal ends the process.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

/// SIGHUP, SIGINT, SIGQUIT and SIGTERM. POSIX fixes their numbers.
const FATAL: [c_int; 4] = [1, 2, 3, 15];

// SAFETY: these are the C standard's declarations. A null handler is the default action.
unsafe extern "C" {
    fn signal(number: c_int, handler: Option<extern "C" fn(c_int)>) -> usize;
    fn raise(number: c_int) -> c_int;
}

static CAUGHT: AtomicI32 = AtomicI32::new(0);

/// `tidy` runs on a thread of its own, where it may lock and allocate. Then the signal has its usual effect.
pub fn before_dying(tidy: fn()) {
    extern "C" fn note(number: c_int) {
        CAUGHT.store(number, Relaxed);
    }
    for number in FATAL {
        // SAFETY: the handler only stores into an atomic, which a signal handler may do.
        unsafe { signal(number, Some(note)) };
    }
    thread::spawn(move || {
        while CAUGHT.load(Relaxed) == 0 {
            thread::sleep(Duration::from_millis(30));
        }
        tidy();
        // SAFETY: neither call touches memory, and the default action needs no handler.
        unsafe {
            signal(CAUGHT.load(Relaxed), None);
            raise(CAUGHT.load(Relaxed));
        }
    });
}
