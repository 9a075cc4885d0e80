//! Random puzzles, on which every command, engine and fast path must agree with the reference search.
//!
//! Each test runs a few seeds of one family, and `dice.rs` says how to run more. A puzzle that shows a fault is
//! printed, cut down as far as it still does.

mod dice;
mod family;
mod goals;
mod grammar;
mod mutants;
mod product;
mod questions;
mod reduce;
mod sample;
mod shortcuts;
mod successors;
mod trial;

use std::collections::HashSet;
use std::fmt::Debug;
use std::mem::discriminant;
use std::time::Duration;

use dice::{Dice, seeds};
use family::Family;
use family::PuzzleSource::{Medium, Real, Small};
use trial::Taken;

use crate::limits::{Allowance, Budget};

/// A search of so few states that takes this long will never end.
const HANG: Duration = Duration::from_mins(5);

fn budget() -> Budget {
    Budget::new(Allowance { time: Some(HANG), ..Allowance::default() })
}

fn same<T: Debug + PartialEq>(what: &str, found: &T, expected: &T) -> Result<(), String> {
    if found == expected { Ok(()) } else { Err(format!("{what} is\n  {found:?}\nbut should be\n  {expected:?}")) }
}

fn agree(family: Family) {
    let Family { source, paths, default_paths, .. } = family;
    let (mut taken, mut shown, mut done) = (Taken::default(), HashSet::new(), 0..0);
    for seed in seeds(family.seeds) {
        let dice = &mut Dice::new(seed);
        for trial in family.trials(seed, dice) {
            for fault in trial.faults(dice, &mut taken) {
                // One fault of each kind is shown, so that a common one does not hide the rest.
                if shown.insert((fault.check.as_ref().map(discriminant), fault.what.contains("panics"))) {
                    let text = trial.derived.clone().reduced(|text| fault.in_text(text, family.effort()).is_some());
                    let what = fault.in_text(&text, family.effort()).unwrap_or(format!("at times, {}", fault.what));
                    println!("=== seed {seed}, {:?}, {:?}\n{text}\n{what}\n", fault.check, fault.plan);
                }
            }
        }
        done = if done.is_empty() { seed } else { done.start }..seed + 1;
    }
    println!("{source:?}: the seeds {done:?} took {taken:?}");
    assert!(shown.is_empty(), "the faults above were found");
    let are_taken = paths.iter().all(|path| taken.by_any_plan.contains(path))
        && default_paths.iter().all(|path| taken.by_default.contains(path));
    assert!(
        are_taken || done.start > 0 || done.end < family.seeds,
        "one of {paths:?} or {default_paths:?} was not taken"
    );
}

#[test]
fn on_the_whole_language() {
    let paths = &["forked moves", "masked hash entries", "delta-stepping", "template"];
    agree(Family { other_goals: 0, paths, ..Family::new(Small("language"), 30) });
}

/// There is a seed for each `step` of the grammar.
#[test]
fn on_extremes() {
    agree(Family { other_goals: 0, ..Family::new(Small("extremes"), 83) });
}

#[test]
fn on_walkers() {
    let paths = &["grid queue", "threads"];
    agree(Family { paths, ..Family::new(Small("walkers"), 12) });
}

#[test]
fn on_permutations() {
    let paths = &["dispatch", "ranks", "undone moves"];
    agree(Family { other_goals: 4, paths, ..Family::new(Small("permutations"), 5) });
}

#[test]
fn on_boxes() {
    let paths = &["forked moves", "sparse sets"];
    agree(Family { paths, ..Family::new(Small("boxes"), 6) });
}

#[test]
fn on_toggles() {
    let paths = &["narrow levels", "dense numbering"];
    agree(Family { paths, ..Family::new(Small("toggles"), 3) });
}

#[test]
fn on_twists() {
    let paths = &["ranks"];
    agree(Family { other_goals: 8, paths, ..Family::new(Small("twists"), 20) });
}

#[test]
fn on_batches() {
    let paths = &["template"];
    agree(Family { paths, ..Family::new(Small("batches"), 6) });
}

#[test]
fn on_crossings() {
    let paths = &["dispatch"];
    agree(Family { paths, ..Family::new(Small("crossings"), 3) });
}

#[test]
fn on_mixtures() {
    let paths = &["guided", "sparse sets"];
    let default_paths = &["bidirectional", "ranks"];
    agree(Family { other_goals: 5, paths, default_paths, ..Family::new(Medium("mixtures"), 12) });
}

#[test]
fn on_built_in_puzzles() {
    let paths = &["dead cells", "pattern databases"];
    agree(Family { paths, ..Family::new(Real("puzzles"), 22) });
}

#[test]
fn on_other_golden_puzzles() {
    agree(Family::new(Real("tests/puzzles"), 11));
}

#[test]
fn on_the_field() {
    let paths = &["index"];
    agree(Family { paths, ..Family::new(Real("tests/field"), 30) });
}
