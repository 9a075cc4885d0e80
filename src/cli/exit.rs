//! The ways that the process ends.

use std::sync::Mutex;
use std::thread;
use std::time::Duration;

#[cfg(unix)]
use super::signals;
use super::stdout::Stdout;
use super::{progress, stderr};
use crate::{Cancel, Error, Kind, Options, limits};

/// How long a run has to stop by itself. It can't while it waits to read or write.
const GRACE: Duration = Duration::from_millis(400);

/// How a command ended, if not with an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Answered = 0,
    /// A difference was found, or an editor left without a shutdown.
    Failed = 1,
}

pub(super) type Ending = Result<Verdict, Error>;

/// Writes what is left to write, and exits.
pub(super) fn exit(ending: Ending) -> ! {
    let flushed = Stdout::flush();
    exit_at_once(ending.and_then(|verdict| flushed.map(|()| verdict)))
}

pub(super) fn exit_at_once(ending: Ending) -> ! {
    // A run may stop by itself just as it is given up on. The first to get here speaks, and keeps the lock.
    static SPEAKING: Mutex<()> = Mutex::new(());
    let _speaking = SPEAKING.lock();
    progress::clear();
    let error = match ending {
        Ok(verdict) => std::process::exit(verdict as i32),
        Err(error) => error,
    };
    let kind = error.kind();
    stderr::report(error);
    #[cfg(unix)]
    if kind == Kind::Interrupted {
        signals::die_of(libc::SIGINT);
    }
    std::process::exit(status_of(kind))
}

pub(super) fn status_of(kind: Kind) -> i32 {
    match kind {
        Kind::Warning => 0,
        Kind::Usage => 2,
        Kind::Puzzle => 3,
        Kind::Input => 4,
        Kind::Limit => 5,
        Kind::Interrupted => 130,
    }
}

/// Makes Ctrl-C and the time limit end the process, whatever it is doing.
pub(super) fn enforce(options: &Options, cancel: Cancel, time_limit: Option<Duration>) {
    let watched = options.clone();
    let interrupt = move || {
        cancel.cancel();
        give_up(&watched);
    };
    // Without a handler Ctrl-C still ends the process, only with no message.
    #[cfg(unix)]
    signals::watch(&[libc::SIGINT], move |_| interrupt()).ok();
    #[cfg(windows)]
    ctrlc::set_handler(interrupt).ok();

    let (Some(limit), watched) = (time_limit, options.clone()) else { return };
    let timer = limits::spawn_watcher(move || {
        thread::sleep(limit);
        give_up(&watched);
    });
    if timer.is_err() {
        #[cfg(unix)]
        let report = stderr::drawn(options.overdue()) + "\n";
        #[cfg(unix)]
        signals::exit_after(limit.saturating_add(GRACE), report, status_of(Kind::Limit));
    }
}

fn give_up(options: &Options) {
    thread::sleep(GRACE);
    exit_at_once(Err(options.overdue()))
}
