//! Standard output: buffered, shared with the threads that flush it, and harmless on a terminal.
//!
//! Once its reader has gone, as in `solve … | head`, what is written is dropped. The command goes on to its verdict and
//! its files, unless it has said that it only prints.

use std::fmt::{self, Write as _};
use std::io::{self, IsTerminal, Write as _};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::{exit, progress};
use crate::Error;
use crate::limits::lock;
use crate::report::{printable, visible};

const BUFFER_SIZE: usize = 1 << 16;

static BUFFER: Mutex<String> = Mutex::new(String::new());
static IS_CLOSED: AtomicBool = AtomicBool::new(false);
static IS_ALL_THE_WORK: AtomicBool = AtomicBool::new(false);

/// Standard output, for use with `write!` and `writeln!`.
pub(super) struct Stdout;

impl Stdout {
    /// Says that the command has no verdict to reach and no file to write.
    pub(super) fn is_all_the_work() {
        IS_ALL_THE_WORK.store(true, Relaxed);
    }

    /// Ends a command that only prints, if nobody reads. An error that is being reported never comes this way.
    pub(super) fn exit_if_unread() {
        if IS_CLOSED.load(Relaxed) && IS_ALL_THE_WORK.load(Relaxed) {
            exit::exit_at_once(Ok(exit::Verdict::Answered));
        }
    }

    #[expect(clippy::unused_self, reason = "`write!` calls a method")]
    pub(super) fn write_fmt(&self, text: fmt::Arguments) -> Result<(), Error> {
        Self::exit_if_unread();
        let mut buffer = lock(&BUFFER);
        buffer.write_fmt(text).expect("a string accepts every write");
        drain_if_full(&mut buffer)
    }

    pub(super) fn line(line: &str) -> Result<(), Error> {
        Self::lines([line])
    }

    /// Writes lines much more quickly than `writeln!`, as a route can have millions.
    pub(super) fn lines<'a>(lines: impl IntoIterator<Item = &'a str>) -> Result<(), Error> {
        Self::exit_if_unread();
        let mut buffer = lock(&BUFFER);
        lines.into_iter().try_for_each(|line| {
            buffer.push_str(line);
            buffer.push('\n');
            drain_if_full(&mut buffer)
        })
    }

    pub(super) fn flush() -> Result<(), Error> {
        drain(&mut lock(&BUFFER))
    }

    /// Flushes for another thread, which must not wait for a write that is stuck. A lasting failure shows at the next
    /// write.
    pub(super) fn flush_if_idle() {
        if let Ok(mut buffer) = BUFFER.try_lock() {
            drain(&mut buffer).ok();
        }
    }

    pub(super) fn flush_without_allocating() {
        let Some(buffer) = BUFFER.try_lock().ok().filter(|buffer| !buffer.is_empty()) else { return };
        let mut stdout = io::stdout().lock();
        let shown = if stdout.is_terminal() { visible } else { |c| c };
        buffer.chars().try_for_each(|c| write!(stdout, "{}", shown(c))).and_then(|()| stdout.flush()).ok();
    }
}

fn drain_if_full(buffer: &mut String) -> Result<(), Error> {
    if buffer.len() >= BUFFER_SIZE { drain(buffer) } else { Ok(()) }
}

fn drain(buffer: &mut String) -> Result<(), Error> {
    if buffer.is_empty() {
        return Ok(());
    }
    let mut stdout = io::stdout().lock();
    let is_terminal = stdout.is_terminal();
    let mut write = |text: &str| stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
    match if is_terminal { progress::suspend(|| write(&printable(buffer))) } else { write(buffer) } {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => IS_CLOSED.store(true, Relaxed),
        Err(error) => return Err(Error::usage(format!("can't write the output: {error}"))),
    }
    buffer.clear();
    Ok(())
}
