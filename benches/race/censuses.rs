//! Whole state spaces, the goal ignored: the fair measure of raw search.

use std::path::Path;

use crate::Result;
use crate::process::{End, Run};
use crate::table::{self, geometric_mean, ratio};
use crate::track::{Heat, Track, puzzle_file};

pub(crate) const SLIDING_2X5: &str = "2 5\n1 2 3 4 5\n6 7 8 9 0\n1 2 3 4 5\n6 7 8 9 0\n";

/// A title, a puzzle and its input.
type Census = (&'static str, &'static str, &'static str);

const FULL: &[Census] = &[
    ("sliding 2×5", "sliding", SLIDING_2X5),
    ("pocket cube", "pocket-cube", "\n"),
    ("pancake 11", "pancake", "1 2 3 4 5 6 7 8 9 10 11\n"),
    ("Hanoi 4×13", "hanoi", "4 13\n"),
];

const TRIAL: &[Census] = &[("pancake 7", "pancake", "1 2 3 4 5 6 7\n"), ("Hanoi 4×6", "hanoi", "4 6\n")];

pub(crate) fn race(track: &Track) -> Result<()> {
    table::comparison_heading("Censuses", "C++", &track.options.columns());
    let mut rows = Vec::new();
    for (title, puzzle, text) in if track.options.size.is_trial() { TRIAL } else { FULL } {
        let input = track.save(&format!("{puzzle}-census.in"), text)?;
        let theirs = track.time(track.baseline(puzzle)?.arg("census"), &input)?;
        let ours = explore(track, puzzle, &input)?;
        if theirs.end == End::Finished {
            track.check(&input, &ours, |run| layers(run) == layers(&theirs));
        }
        rows.push(table::comparison(title, &[Heat { theirs, ours }]));
    }
    println!();
    for (count, column) in track.options.columns().iter().enumerate() {
        let ratios: Vec<f64> = rows.iter().map(|row| row[count]).collect();
        let worst = ratios.iter().copied().fold(f64::INFINITY, f64::min);
        println!("- With {column}: geometric mean {}; worst {}.", ratio(geometric_mean(&ratios)), ratio(worst));
    }
    Ok(())
}

pub(crate) fn explore(track: &Track, puzzle: &str, input: &Path) -> Result<Vec<Run>> {
    track.ours(&["explore"], &puzzle_file(puzzle), &["--csv"], input)
}

/// The states at each distance, from either side's output.
pub(crate) fn layers(run: &Run) -> Vec<u64> {
    run.output.lines().filter_map(|line| line.rsplit([' ', ',']).next()?.parse().ok()).collect()
}
