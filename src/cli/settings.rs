//! The arguments of every command that searches or reads input.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueHint};

use super::stdout::Stdout;
use super::{exit, files, progress, stderr};
use crate::{Cancel, Error, Format, Input, Method, Options, Puzzle, limits};

/// A puzzle and its input.
#[derive(Args)]
pub(super) struct Subject {
    /// A .puzzle file, or the name of a built-in puzzle
    #[arg(required = true, value_hint = ValueHint::FilePath)]
    pub puzzle: Option<PathBuf>,
    /// The input file [default: standard input]
    #[arg(value_hint = ValueHint::FilePath)]
    pub input: Option<PathBuf>,
}

/// The choice of a case, for commands that work on only one.
#[derive(Args)]
pub(super) struct OneCase {
    /// Which case of the input, counted from 1
    #[arg(long = "case", value_name = "N", default_value = "1")]
    pub number: NonZeroUsize,
}

#[derive(Args)]
#[command(next_help_heading = "Input and search")]
pub(super) struct Settings {
    /// Override a `param` of the puzzle
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_assignment)]
    set: Vec<(String, String)>,
    /// The input's format [default: by the file's extension, else text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// How to search; every method gives the same answer
    #[arg(long, value_enum, default_value = "auto")]
    method: Method,
    /// The most threads to use [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The most memory to use, such as 500M or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<usize>,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
}

impl Subject {
    pub(super) fn open_puzzle(&self) -> Result<Puzzle, Error> {
        files::open_puzzle(self.puzzle.as_deref().expect("clap requires it, unless there is a subcommand"))
    }

    /// Starts the run, and reads both files.
    pub(super) fn open(&self, settings: &Settings) -> Result<(Puzzle, Input, Options), Error> {
        self.open_if(settings, |_| Ok(()))
    }

    fn open_if(
        &self,
        settings: &Settings,
        suits: fn(&Puzzle) -> Result<(), Error>,
    ) -> Result<(Puzzle, Input, Options), Error> {
        let options = settings.start();
        let puzzle = self.open_puzzle()?;
        suits(&puzzle)?;
        let input = settings.read_input(&puzzle, self.input.as_deref(), &options)?;
        Ok((puzzle, input, options))
    }

    /// Like `open`, but a puzzle with no goal is refused before its input is waited for.
    pub(super) fn open_with_goal(&self, settings: &Settings) -> Result<(Puzzle, Input, Options), Error> {
        self.open_if(settings, Puzzle::require_goal)
    }
}

impl Settings {
    /// The settings alone, for a command that keeps the terminal to itself. Each search then has its own clock.
    pub(super) fn options(&self) -> Options {
        let mut options = Options::new().method(self.method);
        options = self.set.iter().fold(options, |options, (name, value)| options.set(name, value));
        options = self.memory.into_iter().fold(options, Options::memory);
        options = self.time_limit.into_iter().fold(options, Options::time_limit);
        if let Some(threads) = self.threads {
            options = options.threads(threads.get());
            let threads = limits::most_threads(Some(threads.get()));
            limits::start_pool(|| rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread());
        }
        options
    }

    /// Starts one clock for all that follows, shows progress, and listens for Ctrl-C.
    pub(super) fn start(&self) -> Options {
        let cancel = Cancel::new();
        let options = self.options().on_warning(stderr::report).cancel(cancel.clone()).on_progress(|progress| {
            Stdout::flush_if_idle();
            Stdout::exit_if_unread();
            progress::show(progress);
        });
        let options = options.start_clock();
        exit::enforce(&options, cancel, self.time_limit);
        options
    }

    /// Reads a file or, given none or `-`, standard input.
    pub(super) fn read_input(&self, puzzle: &Puzzle, path: Option<&Path>, options: &Options) -> Result<Input, Error> {
        let path = path.filter(|path| path.as_os_str() != "-");
        if path.is_none() {
            let Some(items) = puzzle.input_items() else { return Ok(Input::default()) };
            if io::stdin().is_terminal() {
                let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
                stderr::remark(format!("Waiting for the input ({}). Type it, then press {end}.", items.join(", ")));
            }
        }
        let input = Input::read(path, options)?;
        Ok(self.format.into_iter().fold(input, Input::format))
    }
}

fn parse_assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write a param's name and its value, such as `width=5`")?;
    Ok((name.trim().into(), value.into()))
}

fn parse_size(text: &str) -> Result<usize, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_lowercase();
    let power = ["", "k", "m", "g", "t"].iter().position(|&it| it == unit.trim_end_matches("ib").trim_end_matches('b'));
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number > 0.0 => Ok((number * 1024f64.powi(power as i32)) as usize),
        _ => Err("write a number and a unit, such as `500M` or `4G`"),
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    seconds
        .and_then(|it| Duration::try_from_secs_f64(it).ok())
        .ok_or("write a number of seconds, such as `10` or `0.5`")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        let sizes = ["4096", "4k", "1.5G", "200 MB", "2GiB"].map(|text| parse_size(text).unwrap());
        assert_eq!(sizes, [4096, 4096, 3 << 29, 200 << 20, 2 << 30]);
        assert!(["", "G", "0", "-1G", "4X", "nan"].iter().all(|text| parse_size(text).is_err()));
    }
}
