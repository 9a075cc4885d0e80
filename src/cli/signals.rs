//! Unix signals: last words before one ends the process.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::time::Duration;
use std::{mem, process, ptr};

use signal_hook::iterator::Signals;
use signal_hook::low_level;

use crate::Error;
use crate::limits;

/// Runs `act` on a thread of its own, where it may lock and allocate. After a failure, signals keep their usual effect.
pub(super) fn watch(signals: &[c_int], act: impl FnMut(c_int) + Send + 'static) -> Result<(), Error> {
    let failed = |error| Error::limit(format!("can't listen for signals: {error}"));
    let mut arrivals = Signals::new::<_, c_int>([]).map_err(failed)?;
    let handle = arrivals.handle();
    // The thread comes first, since a handler with nobody to tell would swallow its signal.
    limits::spawn_watcher(move || arrivals.forever().for_each(act))?;
    signals.iter().filter(|&&signal| !is_ignored(signal)).try_for_each(|&it| handle.add_signal(it)).map_err(failed)
}

/// `nohup` and a script's `&` start a process with signals ignored, and mean them to stay so.
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only writes the current one into it.
    unsafe {
        let mut current: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &raw mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}

/// A shell leaves a loop or a script only if its child died of the signal. An exit code of the same number won't do.
pub(super) fn die_of(signal: c_int) -> ! {
    // A container's first process is immune to its own signals, and would be aborted instead.
    if process::id() != 1 {
        low_level::emulate_default_handler(signal).ok();
    }
    process::exit(128 + signal)
}

/// Prints a report and exits after a while, whatever the process is doing then, without a thread.
pub(super) fn exit_after(delay: Duration, report: String, status: c_int) {
    let it_value = libc::timeval { tv_sec: delay.as_secs().min(1 << 26) as _, tv_usec: delay.subsec_micros().into() };
    let timer = libc::itimerval { it_value, it_interval: libc::timeval { tv_sec: 0, tv_usec: 0 } };
    // SAFETY: the handler calls only `write`, on a string that it owns, and `_exit`; both are allowed in a handler.
    // `setitimer` reads a live local.
    unsafe {
        let handler = move || {
            libc::write(libc::STDERR_FILENO, report.as_ptr().cast(), report.len());
            low_level::exit(status)
        };
        if low_level::register(libc::SIGALRM, handler).is_ok() {
            libc::setitimer(libc::ITIMER_REAL, &raw const timer, ptr::null_mut());
        }
    }
}
