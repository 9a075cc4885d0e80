//! `solve play` on a pseudo-terminal, with its input piped in. The game itself is tested beside its code.
#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::ptr::{null, null_mut};

use crate::solve::{Solve, assert_has};

const PUZZLE: &str = "input { top: int }
state { n = 0 }
move add { n += 1 }
move fail { require n == 0; n = 1 / n }
goal n == top";

struct Session {
    child: Child,
    terminal: File,
    printed: Vec<u8>,
}

impl Session {
    fn start(puzzle: &str, input: &str) -> Self {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, puzzle).unwrap();
        let (mut ours, mut theirs) = (0, 0);
        let size = libc::winsize { ws_row: 20, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: the pointers are valid or null, and nothing else owns the two new descriptors.
        let (terminal, screen) = unsafe {
            assert_eq!(libc::openpty(&raw mut ours, &raw mut theirs, null_mut(), null(), &raw const size), 0);
            (File::from_raw_fd(ours), File::from_raw_fd(theirs))
        };
        let mut command = Command::new(env!("CARGO_BIN_EXE_solve"));
        command.arg("play").arg(file.path()).stdin(Stdio::piped()).stdout(screen.try_clone().unwrap()).stderr(screen);
        // SAFETY: these calls are safe between a fork and an exec. They make the terminal the child's own, and let it
        // hear SIGINT even where the tests run as a background job.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                libc::setsid();
                libc::ioctl(1, libc::TIOCSCTTY, 0);
                Ok(())
            });
        }
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let mut session = Self { child, terminal, printed: Vec::new() };
        session.press("", "quit");
        assert!(!session.echoes());
        session
    }

    /// Waits until a word is drawn.
    fn press(&mut self, keys: &str, word: &str) {
        self.terminal.write_all(keys.as_bytes()).unwrap();
        while !String::from_utf8_lossy(&self.printed).contains(word) {
            let mut block = [0; 4096];
            let length = self.terminal.read(&mut block).unwrap();
            self.printed.extend(&block[..length]);
        }
    }

    fn echoes(&self) -> bool {
        // SAFETY: all zeros is a valid `termios`, and the descriptor is open.
        let modes = unsafe {
            let mut modes = std::mem::zeroed();
            assert_eq!(libc::tcgetattr(self.terminal.as_raw_fd(), &raw mut modes), 0);
            modes
        };
        modes.c_lflag & libc::ECHO != 0
    }

    /// The game must leave the full screen, show the cursor, and echo again.
    fn end(mut self, keys: &str) -> ExitStatus {
        self.press(keys, "\x1b[?1049l\x1b[?25h");
        let status = self.child.wait().unwrap();
        assert!(self.echoes());
        status
    }
}

#[test]
fn quitting_and_errors_give_the_terminal_back() {
    let mut session = Session::start(PUZZLE, "1");
    session.press("1", "Solved");
    assert_eq!(session.end("q").code(), Some(0));
    assert_eq!(Session::start(PUZZLE, "1").end("2").code(), Some(3));
}

#[test]
fn signals_give_the_terminal_back() {
    for signal in [libc::SIGTERM, libc::SIGHUP, libc::SIGINT] {
        let session = Session::start(PUZZLE, "1");
        // SAFETY: the call touches no memory, and the process is this test's own child.
        unsafe { libc::kill(session.child.id() as i32, signal) };
        assert_eq!(session.end("").signal(), Some(signal));
    }
}

#[test]
fn an_endless_hint_can_be_cancelled() {
    let mut session = Session::start(&PUZZLE.replace("1 / n", "2"), "-1");
    session.press("h", "cancels");
    session.press("\x1b", "topped");
    assert_eq!(session.end("h\x03").code(), Some(0));
}

#[test]
fn it_needs_a_terminal() {
    assert_has(&Solve::new("play hanoi").stdin("3 3").fails(2), "needs a terminal");
}
