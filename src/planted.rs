//! Plants a bug in each engine and shortcut. The run-time checks must report it, and the answer must still be right.

use std::sync::{Arc, Mutex};

use crate::compile::Engine;
use crate::problem::{Bug, PLANTED};
use crate::{Method, Options, Puzzle};

const TWISTS: &str = "state { a: array[6] of 0..18 = [15, 12, 9, 6, 3, 1] }
    fn t(x) = x / 3 * 3 + (x + 1) % 3
    move roll { a = rotated(a, 1) }
    move flip { a[0], a[1] = t(a[1]), a[0] }
    goal a[0..5] == [0, 3, 6, 9, 12]";
const ONE_WAY: &str = "state { a = [3, 5, 1, 4, 0, 2] }
    move roll { a = rotated(a, 1) }
    move flip { swap(a[0], a[1]) }
    goal a == [0, 1, 2, 3, 5, 4]";
const WALKER: &str = "state { at: cells(200, 200) = (0, 9) }
    move go(d in Dir) { at += d }
    goal at == (9, 0)";
const TOKENS: &str = "state { s: set of 0..9 = {1, 5} }
    move go(i in s, d in [1, -1]) { require i + d not in s; s = s - {i} | {i + d} }
    goal s == {2, 3}";

/// The cost and the moves under a planted bug, and the warnings.
fn solve(puzzle: &str, options: Options, bug: Option<Bug>) -> (String, Vec<String>) {
    let warnings = Arc::new(Mutex::new(vec![]));
    let kept = warnings.clone();
    let options = options.threads(1).on_warning(move |warning| kept.lock().unwrap().push(warning.to_string()));
    PLANTED.set(bug);
    let answer = Puzzle::parse(puzzle).unwrap().solve_with("", &options).unwrap();
    PLANTED.set(None);
    (format!("{:?} by {:?}", answer.cost(), answer.route()), warnings.lock().unwrap().clone())
}

#[test]
fn each_check_finds_its_bug() {
    for (bug, puzzle, method, says) in [
        (Bug::MiscompiledMove, ONE_WAY, Method::Bfs, "the compiled moves differ"),
        (Bug::MissingGridStep, WALKER, Method::Bfs, "the grid's steps differ"),
        (Bug::UnlawfulGoal, TWISTS, Method::Bidirectional, "no lawful state"),
        (Bug::MissingInverse, ONE_WAY, Method::Bidirectional, "do not undo each other"),
        (
            Bug::ExtraInverse,
            &ONE_WAY.replace("swap(a[0], a[1])", "cycle(a[0], a[1], a[2], a[3])"),
            Method::Bidirectional,
            "do not undo each other",
        ),
        (Bug::FalseMeeting, ONE_WAY, Method::Bidirectional, "do not join"),
        (Bug::Overestimate, ONE_WAY, Method::Guided, "a lower bound falls"),
        (Bug::LiveDeadCell, TOKENS, Method::Auto, "cell"),
        (
            Bug::FalseParity,
            &ONE_WAY.replace("[3, 5, 1, 4, 0, 2]", "[0, 1, 2, 3, 4, 5]"),
            Method::Auto,
            "breaks a parity",
        ),
    ] {
        let mut options = Options::new().method(method).routes(bug != Bug::FalseMeeting);
        (options.plan.engine, options.plan.eager) = (Some(Engine::Native), true);
        let (expected, silence) = solve(puzzle, options.clone(), None);
        let (answer, warnings) = solve(puzzle, options, Some(bug));
        assert_eq!((answer, silence), (expected, vec![]), "{bug:?}");
        assert!(
            matches!(&warnings[..], [only] if only.contains("internal fault") && only.contains(says)),
            "{bug:?}: {warnings:?}"
        );
    }
}

#[test]
fn a_search_with_default_options_is_checked() {
    let puzzle = "state { x = 0, y = 0 }
        move leap { x += 7 }
        move step { x += 1 }
        move climb { y += 1 }
        goal x == 2100 and y == 2";
    let (answer, warnings) = solve(puzzle, Options::new().routes(false), Some(Bug::MiscompiledMove));
    assert_eq!((&answer[..], warnings.len()), ("Some(302) by None", 1));
}
