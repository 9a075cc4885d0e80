//! Short texts that stand for enormous trees or types are refused.

use super::{checked, printed};
use crate::limits::{INLINED_DEPTH, REPORTED_PROBLEMS};
use crate::problem::Kind;

/// The first line, then `count` lines that each build on the one before, then the last line.
fn tower(first: &str, count: usize, line: &str, last: &str) -> String {
    let numbered = |line: &str, n: usize| line.replace("NEW", &format!("x{n}")).replace("OLD", &format!("x{}", n - 1));
    let lines: Vec<_> = (1..=count).map(|n| numbered(line, n)).collect();
    format!("{first}\n{}\n{}", lines.join("\n"), numbered(last, count + 1))
}

/// Runs on a stack the size of a main thread's.
fn on_main_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

fn assert_refused(text: &str, reason: &str) {
    let problems = on_main_stack(|| checked(text).problems);
    assert!(
        matches!(&problems[..], [only] if only.kind == Kind::Limit && only.message.contains(reason)),
        "{problems:?}"
    );
}

#[test]
fn calls_that_double() {
    assert_refused(&tower("fn x0(n) = n", 60, "fn NEW(n) = OLD(n) + OLD(n)", "goal OLD(1) > 0"), "too large");
}

#[test]
fn calls_that_nest() {
    assert_refused(&tower("fn x0(n) = n", 5000, "fn NEW(n) = OLD(n)", "goal OLD(1) > 0"), "deeply nested");
    // Here each body is checked while it is still shallow.
    assert_refused(&tower("fn x0(n) = n", 5000, "fn NEW(n) = OLD(n)\ngoal NEW(1) > 0", ""), "deeply nested");
}

#[test]
fn the_deepest_calls_that_are_allowed_can_be_evaluated() {
    let text = tower("fn x0(n) = n", INLINED_DEPTH / 4 - 2, "fn NEW(n) = OLD(n) + 1", "goal true\noutput OLD(2)");
    assert_eq!(on_main_stack(|| printed(&text, "")), (INLINED_DEPTH / 4).to_string());
}

#[test]
fn types_that_double_or_nest() {
    assert_refused(&tower("let x0 = 1", 60, "let NEW = (OLD, OLD)", ""), "type is too large");
    assert_refused(&tower("let x0 = 1", 5000, "let NEW = [OLD]", ""), "type is too large");
    let inferred = tower("setup {\nlet x0 = []", 60, "let NEW = []; push(OLD, (NEW, NEW))", "}");
    assert_refused(&inferred, "type is too large");
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    assert_eq!(checked(&tower("", 5000, "let NEW = missing", "")).problems.len(), REPORTED_PROBLEMS);
}
