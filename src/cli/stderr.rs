//! Standard error: reports, and remarks beside the results.

use std::fmt::Display;
use std::io::{self, Write};

use miette::{MietteHandlerOpts, ReportHandler};

use super::progress;
use super::stdout::Stdout;
use crate::report::printable;
use crate::{Error, Stats};

/// Writes a line, after the results that came before it.
pub(super) fn remark(text: impl Display) {
    write_line(&printable(&text.to_string()));
}

pub(super) fn stats(case: usize, stats: &Stats) {
    remark(format_args!("case     {case}\n{stats}"));
}

/// Draws an error or a warning, and those that were found with it.
pub(super) fn report(error: Error) {
    write_line(&drawn(error));
}

pub(super) fn drawn(mut error: Error) -> String {
    let others = error.take_others();
    // miette decides on colour, by the terminal and `NO_COLOR`. Wrapping would break the pictures in a message.
    let handler = MietteHandlerOpts::new().force_graphical(true).unicode(true).wrap_lines(false).build();
    let drawn =
        [error].into_iter().chain(others).map(|error| std::fmt::from_fn(|f| handler.debug(&error, f)).to_string());
    drawn.collect::<Vec<_>>().join("\n").trim_end().into()
}

fn write_line(text: &str) {
    Stdout::flush_if_idle();
    // There is nowhere left to say that this failed.
    progress::suspend(|| io::stderr().write_all(format!("{text}\n").as_bytes())).ok();
}
