//! The ways that the process ends.

use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use super::stdout::Stdout;
use super::{progress, stderr};
use crate::limits::{self, Budget};
use crate::problem::Problem;
use crate::{Cancel, Error, Kind};

/// How long a run has to stop by itself. It can't while it waits to read or write.
const GRACE: Duration = Duration::from_millis(400);

/// How a command ended, if not with an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Answered = 0,
    FoundDifference = 1,
}

pub type Ending = Result<Verdict, Error>;

/// Writes what is left to write, and exits.
pub fn exit(ending: Ending) -> ! {
    let flushed = Stdout.flush();
    exit_at_once(ending.and_then(|verdict| Ok(flushed.map(|()| verdict)?)))
}

fn exit_at_once(ending: Ending) -> ! {
    // A run may stop by itself just as it is given up on. The first to get here speaks, and keeps the lock.
    static SPEAKING: Mutex<()> = Mutex::new(());
    let _speaking = SPEAKING.lock();
    progress::clear();
    let status = match ending {
        Ok(verdict) => verdict as i32,
        Err(error) => {
            let status = status_of(error.kind());
            stderr::report(error);
            status
        }
    };
    std::process::exit(status)
}

fn status_of(kind: Kind) -> i32 {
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
pub fn enforce(budget: &Budget, cancel: Cancel, time_limit: Option<Duration>) {
    let watched = budget.clone();
    // Without a handler Ctrl-C still ends the process, only with no message.
    ctrlc::set_handler(move || {
        cancel.cancel();
        give_up(&watched, limits::interrupted());
    })
    .ok();
    if let Some(limit) = time_limit {
        let watched = budget.clone();
        thread::spawn(move || {
            thread::sleep(limit);
            give_up(&watched, limits::out_of_time(limit));
        });
    }
}

fn give_up(budget: &Budget, problem: Problem) -> ! {
    thread::sleep(GRACE);
    exit_at_once(Err(budget.progress().explain(problem).into()))
}
