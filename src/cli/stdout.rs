//! Standard output: buffered, shared with the threads that flush it, and harmless on a terminal.

use std::fmt::{self, Write as _};
use std::io::{self, IsTerminal, Write as _};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::progress;
use crate::problem::{Problem, Result};
use crate::report::printable;

const BUFFER_SIZE: usize = 1 << 16;

static BUFFER: Mutex<String> = Mutex::new(String::new());

/// Write to it with `write!` and `writeln!`.
pub struct Stdout;

impl Stdout {
    pub fn write_fmt(&self, text: fmt::Arguments) -> Result<()> {
        let mut buffer = lock();
        buffer.write_fmt(text).expect("a string accepts every write");
        drain_if_full(&mut buffer)
    }

    pub fn line(&self, line: &str) -> Result<()> {
        self.lines([line])
    }

    /// Much quicker than `writeln!`, for millions of short lines.
    pub fn lines<'a>(&self, lines: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let mut buffer = lock();
        lines.into_iter().try_for_each(|line| {
            buffer.push_str(line);
            buffer.push('\n');
            drain_if_full(&mut buffer)
        })
    }

    pub fn flush(&self) -> Result<()> {
        drain(&mut lock())
    }

    /// For other threads, which must not wait for a write that is stuck. A lasting failure shows at the next write.
    pub fn flush_if_idle(&self) {
        if let Ok(mut buffer) = BUFFER.try_lock() {
            drain(&mut buffer).ok();
        }
    }
}

fn lock() -> MutexGuard<'static, String> {
    BUFFER.lock().unwrap_or_else(PoisonError::into_inner)
}

fn drain_if_full(buffer: &mut String) -> Result<()> {
    if buffer.len() >= BUFFER_SIZE { drain(buffer) } else { Ok(()) }
}

fn drain(buffer: &mut String) -> Result<()> {
    if buffer.is_empty() {
        return Ok(());
    }
    let mut stdout = io::stdout().lock();
    let is_terminal = stdout.is_terminal();
    let mut write = |text: &str| stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
    match if is_terminal { progress::suspend(|| write(&printable(buffer))) } else { write(buffer) } {
        Ok(()) => {
            buffer.clear();
            Ok(())
        }
        // The reader has all that it wants, as in `solve … | head`.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            progress::clear();
            std::process::exit(0)
        }
        Err(error) => Err(Problem::usage(format!("can't write the output: {error}"))),
    }
}
