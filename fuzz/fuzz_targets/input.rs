//! Any text as an input, in each format, to puzzles that between them read every kind of item.
#![no_main]

use std::sync::LazyLock;

use puzzle_dsl::{Format, Input, Puzzle};
use puzzle_dsl_fuzz::{draw, solve};

const READERS: [&str; 12] = [
    "input { a: int, b: -5..5, c: bool, d: digit, e: char, f: word, g: line }",
    "input { a: Dir, b: [\"ab\", \"cd\"], c: \",.x\", d: (char, cell) }",
    "input { a: int, b: array[a] of (1..=a, int), c: array of word }",
    "input { a: int, b: int, c: grid[a, b] of \".#\" }",
    "input { a: int, b: int, c: grid[a, 1..=b, 2] of int }",
    "input { a: grid of digit, b: grid[1.., 1..] of int }",
    "input { a: int, b: picture[a], c: picture }",
    "input { a: lines of array of int, b: lines of line }",
    "input { a: array of int until \"0\", b: lines of cell until \"end\" }",
    "input { skip \"n =\"; a: int; require a > 0, \"{a} is too small\" }",
    "input { a: int }; input repeat a { b: array[2] of array[2] of Dir }",
    "input repeat { a: int; stop if a == 0; b: grid of char }",
];

static PUZZLES: LazyLock<[Puzzle; 12]> =
    LazyLock::new(|| READERS.map(|reader| Puzzle::parse(&format!("{reader}; goal true")).unwrap()));

libfuzzer_sys::fuzz_target!(|text: &str| {
    for puzzle in &*PUZZLES {
        for format in [Format::Text, Format::Json, Format::Toml] {
            solve(puzzle, Input::from(text).format(format)).unwrap_or_else(|error| draw(&error));
        }
    }
});
