//! Any text as a puzzle: parsed, checked and, if it is sound, run with no input.
#![no_main]

use puzzle_dsl::Puzzle;
use puzzle_dsl_fuzz::{draw, solve};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let outcome = Puzzle::parse(text).and_then(|puzzle| {
        puzzle.warnings().iter().for_each(draw);
        solve(&puzzle, "".into())
    });
    outcome.unwrap_or_else(|error| draw(&error));
});
