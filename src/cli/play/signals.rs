//! Last words before a signal ends the process.

use std::{io, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// `tidy` runs on a thread of its own, where it may lock and allocate. Then the signal has its usual effect.
pub fn before_dying(tidy: fn()) -> io::Result<()> {
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    thread::spawn(move || {
        for signal in &mut signals {
            tidy();
            emulate_default_handler(signal).ok();
        }
    });
    Ok(())
}
