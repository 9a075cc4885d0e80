//! The golden cases of `puzzles/`, `tests/puzzles/` and `tests/field/`.
//!
//! Each folder has `NAME.puzzle`, and `CASE.in` with `CASE.out` in `NAME/`.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;

use crate::solve::{Solve, files_under};

/// The reference search is slow, so it gets only the cases with fewer states than this.
fn few_states(case: &Path) -> u64 {
    match case.parent().unwrap().file_name().unwrap().to_str() {
        // Their moves build sets of cells, which takes the evaluator up to a hundred times as long as most moves.
        Some("rush-hour") => 1_000,
        Some("klotski") => 5_000,
        _ => 30_000,
    }
}

fn golden_files(extension: &str) -> Vec<PathBuf> {
    let folders = ["puzzles", "tests/puzzles", "tests/field"];
    let files: Vec<_> = folders.iter().flat_map(|folder| files_under(folder, extension)).collect();
    assert!(!files.is_empty());
    files
}

fn puzzle_of(case: &Path) -> PathBuf {
    case.parent().unwrap().with_extension("puzzle")
}

#[test]
fn every_puzzle_passes_its_cases() {
    let with_cases = golden_files("puzzle").into_par_iter().filter(|puzzle| puzzle.with_extension("").is_dir());
    with_cases.for_each(|puzzle| drop(Solve::new("test").arg(puzzle).output()));
}

#[test]
fn no_puzzle_has_a_warning() {
    golden_files("puzzle").par_iter().for_each(|puzzle| assert_eq!(Solve::new("check").arg(puzzle).fails(0), ""));
}

#[test]
fn small_cases_get_the_same_solution_from_the_reference_search() {
    golden_files("in").par_iter().for_each(|case| {
        let answers = |options| -> Vec<Value> {
            let lines = Solve::new(options).arg(puzzle_of(case)).arg(case).output();
            lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
        };
        let mut compiled = answers("--json --stats --method bfs");
        let stats = compiled.iter_mut().map(|answer| answer.as_object_mut().unwrap().shift_remove("stats").unwrap());
        let stored: u64 = stats.map(|stats| stats["stored"].as_u64().unwrap()).sum();
        let output: String = compiled.iter().flat_map(|answer| [answer["output"].as_str().unwrap(), "\n"]).collect();
        assert_eq!(output, fs::read_to_string(case.with_extension("out")).unwrap(), "{}", case.display());
        if stored < few_states(case) {
            assert_eq!(answers("--json --method reference"), compiled, "{}", case.display());
        }
    });
}

#[test]
fn every_census_is_as_recorded() {
    golden_files("census").par_iter().for_each(|census| {
        let rows = Solve::new("explore --csv").arg(puzzle_of(census)).arg(census.with_extension("in")).output();
        let recorded = fs::read_to_string(census).unwrap().replace(' ', ",");
        assert_eq!(rows, format!("distance,states\n{recorded}"), "{}", census.display());
    });
}
