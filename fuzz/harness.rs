//! What the targets share. A finding is a panic, a stack overflow, or a run that outlives its limits.

use std::time::Duration;

use miette::GraphicalReportHandler;
use puzzle_dsl::{Error, Input, Method, Options, Puzzle};

/// Solves every case on the evaluator, within limits that keep a huge constant or an endless search short.
pub fn solve(puzzle: &Puzzle, input: Input) -> Result<(), Error> {
    let options = Options::new().method(Method::Reference).threads(1);
    let options = options.time_limit(Duration::from_millis(20)).memory(1 << 30);
    puzzle.solve_each(&input, &options, |_| Ok(()))
}

/// Drawing is what proves that an error's spans are sound.
pub fn draw(error: &Error) {
    GraphicalReportHandler::new().render_report(&mut String::new(), error).expect("every error can be drawn");
}
