//! Races `solve` against hand-written C++, as whole processes on the same inputs, and prints Markdown tables.
//!
//! `cargo bench --bench race -- --help` lists the options.

mod censuses;
mod options;
mod path;
mod process;
mod puzzles;
mod rumur;
mod shortcuts;
mod table;
mod track;

use clap::Parser;

use options::{Options, Section};
use track::Track;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> std::process::ExitCode {
    match race(Options::parse()) {
        Ok(()) => std::process::ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            std::process::ExitCode::FAILURE
        }
    }
}

fn race(options: Options) -> Result<()> {
    let track = Track::new(options)?;
    for section in &track.options.sections {
        match section {
            Section::Puzzles => puzzles::race(&track)?,
            Section::Censuses => censuses::race(&track)?,
            Section::Rumur => rumur::race(&track)?,
            Section::Path => path::race(&track)?,
            Section::Shortcuts => shortcuts::race(&track)?,
        }
    }
    track.verdict()
}
