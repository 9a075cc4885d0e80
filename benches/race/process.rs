//! Runs one process, and measures its wall time and peak memory.
#![allow(unsafe_code)]

use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::Result;

/// How much of an output is kept. A child's peak memory starts at ours, so ours must stay small.
const KEPT: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Finished,
    Stopped,
    Failed(ExitStatus),
}

#[derive(Clone)]
pub(crate) struct Run {
    pub end: End,
    pub seconds: f64,
    pub megabytes: f64,
    /// The start of the output.
    pub output: String,
    /// A hash of the whole output.
    pub digest: u64,
}

/// Runs `command` on a redirected file, as a judge does.
pub(crate) fn run(command: &mut Command, input: &Path, limit: Duration) -> Result<Run> {
    let output = tempfile::NamedTempFile::new()?;
    command.stdin(File::open(input)?).stdout(output.reopen()?);

    let (tell, told) = mpsc::channel();
    let watchdog = thread::spawn(move || {
        let Ok(child) = told.recv() else { return false };
        let late = told.recv_timeout(limit) == Err(RecvTimeoutError::Timeout);
        if late {
            kill(child);
        }
        late
    });
    let started = Instant::now();
    let child = command.spawn().map_err(|error| format!("can't run {command:?}: {error}"))?.id();
    tell.send(child)?;
    let (status, megabytes) = wait(child)?;
    let seconds = started.elapsed().as_secs_f64();
    drop(tell);

    let end = match watchdog.join().expect("the watchdog does not panic") {
        _ if status.success() => End::Finished,
        true => End::Stopped,
        false => End::Failed(status),
    };
    let mut start = Vec::new();
    output.reopen()?.take(KEPT).read_to_end(&mut start)?;
    let digest = digest(output.reopen()?)?;
    Ok(Run { end, seconds, megabytes, output: String::from_utf8_lossy(&start).into(), digest })
}

/// Runs a step that prepares the race.
pub(crate) fn prepare(command: &mut Command) -> Result<()> {
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("{command:?} ended with {status}").into()),
        Err(error) => Err(format!("can't run {command:?}: {error}").into()),
    }
}

#[cfg(not(unix))]
fn kill(_: u32) {}

#[cfg(not(unix))]
fn wait(_: u32) -> io::Result<(ExitStatus, f64)> {
    Err(io::Error::other("the race needs a Unix system"))
}

#[cfg(unix)]
fn kill(child: u32) {
    // SAFETY: `kill` touches no memory of ours.
    unsafe { libc::kill(child as libc::pid_t, libc::SIGKILL) };
}

/// The child's status and peak memory.
#[cfg(unix)]
fn wait(child: u32) -> io::Result<(ExitStatus, f64)> {
    use std::os::unix::process::ExitStatusExt;
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, so zeros are a value of it.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals of the right types.
    if unsafe { libc::wait4(child as libc::pid_t, &raw mut status, 0, &raw mut usage) } < 0 {
        return Err(io::Error::last_os_error());
    }
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    Ok((ExitStatus::from_raw(status), usage.ru_maxrss as f64 * unit / 1e6))
}

fn digest(file: File) -> io::Result<u64> {
    let (mut reader, mut hasher) = (BufReader::new(file), DefaultHasher::new());
    while let block @ [_, ..] = reader.fill_buf()? {
        hasher.write(block);
        let length = block.len();
        reader.consume(length);
    }
    Ok(hasher.finish())
}
