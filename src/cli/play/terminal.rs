//! The terminal in full-screen mode. It is given back on a return, an error, a panic and a signal.

use std::fmt::Display;
use std::io;

use ratatui::crossterm::{cursor, execute};
use ratatui::{DefaultTerminal, Frame};

use crate::Error;
#[cfg(unix)]
use crate::cli::signals;

pub(super) struct Terminal(DefaultTerminal);

impl Terminal {
    pub(super) fn take() -> Result<Self, Error> {
        #[cfg(unix)]
        signals::watch(&[libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM], |signal| {
            // The lock is kept, so that no frame follows.
            std::mem::forget(io::stdout().lock());
            give_back();
            signals::die_of(signal)
        })?;
        // This sets a panic hook that restores the terminal before the message is printed.
        ratatui::try_init().map(Self).inspect_err(|_| give_back()).map_err(unusable)
    }

    pub(super) fn draw(&mut self, render: impl FnOnce(&mut Frame)) -> Result<(), Error> {
        self.0.draw(render).map(drop).map_err(unusable)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // Leaving the screen a second time would move the cursor back over the panic's message.
        if !std::thread::panicking() {
            give_back();
        }
    }
}

/// Restores the terminal, which fails only if it is gone.
fn give_back() {
    ratatui::try_restore().and_then(|()| execute!(io::stdout(), cursor::Show)).ok();
}

fn unusable(error: impl Display) -> Error {
    Error::usage(format!("can't use the terminal: {error}"))
}
