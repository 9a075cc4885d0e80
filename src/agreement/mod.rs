//! Random puzzles, on which every engine and fast path must agree with the evaluator and the reference search.
//!
//! `AGREEMENT_CASES` sets how many puzzles each grammar gives, and `AGREEMENT_SEED` the number of the first. A puzzle
//! that shows a fault is printed, cut down as far as it still does.

mod answers;
mod grammar;
mod reduce;
mod sample;
mod shortcuts;
mod successors;

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use answers::Answer;
use grammar::{Dice, Grammar};
use sample::Sample;

use crate::compile::Compiler;
use crate::limits::{Allowance, Budget};
use crate::solver::{Method, Plan, Solver};

const MOST_FAULTS_SHOWN: usize = 5;

/// A search of so few states that takes this long will never end.
const HANG: Duration = Duration::from_secs(60);

fn same<T: Debug + PartialEq>(what: &str, found: &T, expected: &T) -> Result<(), String> {
    if found == expected { Ok(()) } else { Err(format!("{what} is\n  {found:?}\nbut should be\n  {expected:?}")) }
}

/// The first of the plans that goes wrong, and how. `taken` gets the fast paths that they take.
fn fault<'p>(sample: &Sample, plans: &'p [Plan], taken: &mut BTreeSet<&str>) -> Option<(&'p Plan, String)> {
    let budget = Budget::new(Allowance { time: Some(HANG), ..Allowance::default() });
    let (cases, spaces) = (sample.cases(&budget).ok()?, sample.spaces()?);
    let answers: Vec<Answer> = cases.iter().map(|case| Answer::expected(case, &budget)).collect();
    plans.iter().find_map(|plan| {
        let (mut compiler, mut solver) = (Compiler::default(), Solver::default());
        let mut check = |case, states, answer: &Answer| {
            if plan.method == Method::Bfs {
                successors::check(case, states, plan, &mut compiler, &budget)?;
            }
            answer.check(case, plan, &mut solver, &budget).map(|paths| taken.extend(paths))
        };
        let check_all = || {
            cases.iter().zip(&spaces).zip(&answers).try_for_each(|((case, states), answer)| {
                check(case, states, answer).map_err(|fault| format!("in case {}, {fault}", case.constants.case))
            })
        };
        let checked = catch_unwind(AssertUnwindSafe(check_all)).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(format!("it panics: {}", message.unwrap_or("")))
        });
        checked.err().map(|fault| (plan, fault))
    })
}

fn report(grammar: &Grammar, seed: u64, taken: &mut BTreeSet<&str>) -> Option<String> {
    let derived = sample::generate(grammar, seed);
    let plans = answers::plans(&mut Dice::new(seed));
    let (plan, _) = fault(&Sample::new(&derived.text).expect("it has a goal that fits"), &plans, taken)?;
    let fault_in = |text: &str| {
        let sample = Sample::new(text).ok().filter(|sample| !sample.program.goal.is_empty())?;
        fault(&sample, std::slice::from_ref(plan), &mut BTreeSet::new()).map(|(_, fault)| fault)
    };
    let text = derived.reduced(|text| fault_in(text).is_some());
    Some(format!(
        "=== seed {seed}, {plan:?}\n{text}\n{}\n",
        fault_in(&text).unwrap_or("it fails only sometimes".into())
    ))
}

/// The usual puzzles must between them take each of `fast_paths`.
fn agree(name: &str, usual_cases: u64, fast_paths: &[&str]) {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect("it is a number"));
    let (first, cases) = (setting("AGREEMENT_SEED").unwrap_or(0), setting("AGREEMENT_CASES").unwrap_or(usual_cases));
    let (grammar, mut taken) = (Grammar::named(name), BTreeSet::new());
    let faults: Vec<_> =
        (first..first + cases).filter_map(|seed| report(&grammar, seed, &mut taken)).take(MOST_FAULTS_SHOWN).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    let is_usual = first == 0 && cases >= usual_cases;
    assert!(!is_usual || fast_paths.iter().all(|path| taken.contains(path)), "only {taken:?} were taken");
}

#[test]
fn on_the_whole_language() {
    agree("language", 30, &["forked moves", "masked hash entries", "delta-stepping", "template"]);
}

#[test]
fn on_walkers() {
    agree("walkers", 12, &["grid queue", "threads"]);
}

#[test]
fn on_permutations() {
    agree("permutations", 5, &["dispatch", "ranks", "undone moves"]);
}

#[test]
fn on_boxes() {
    agree("boxes", 6, &["forked moves", "sparse sets"]);
}

#[test]
fn on_toggles() {
    agree("toggles", 3, &["narrow levels", "dense numbering"]);
}

#[test]
fn on_twists() {
    agree("twists", 5, &["ranks"]);
}

#[test]
fn on_batches() {
    agree("batches", 6, &["template"]);
}

#[test]
fn on_crossings() {
    agree("crossings", 3, &["dispatch"]);
}
