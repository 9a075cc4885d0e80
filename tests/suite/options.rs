//! The options of `solve PUZZLE [INPUT]`.

use serde_json::{Value, json};

use crate::solve::{Solve, assert_has};

const STAIRS: &str = r#"
param stride = 2
input { top: int }
state { at: 0..=top = 0 }
move walk { at += 1 }
move leap as "leap from {at}" { at += stride; cost = 2 }
goal at == top
draw "step {at}"
"#;

const MANY_STAIRS: &str = r#"
input repeat { top: int; require top >= 0, "stairs go up" }
state { at: 0..=top = 0 }
move walk { at += 1 }
goal at == top and 1 / (top - 7777) < 2
output "{case}: {cost}"
"#;

const LATTICE: &str = "
input { n: int }
state { at: cells(n, n) = (0, 0) }
move step(d in [right, down]) { at += d }
goal at == (n - 1, n - 1)
";

fn stairs(options: &str, input: &str) -> String {
    Solve::puzzle(STAIRS).args(options).stdin(input).output()
}

fn parsed(line: &str) -> Value {
    serde_json::from_str(line).unwrap()
}

#[test]
fn path_gives_the_first_of_the_shortest_cheapest_solutions() {
    assert_eq!(stairs("--path", "3"), "3\nwalk\nleap from 1\n");
    assert_eq!(stairs("--path", "0"), "0\n");
}

#[test]
fn show_draws_each_state_with_the_running_cost() {
    let pictures = "start\nstep 0\n\n1. walk (cost 1)\nstep 1\n\n2. leap from 1 (cost 3)\nstep 3\n";
    assert_eq!(stairs("--show", "3"), format!("3\n\n{pictures}"));
}

#[test]
fn show_prints_the_fields_of_a_puzzle_with_no_drawing_and_no_control_character() {
    let puzzle = "input { c: char }\nstate { seen = c, n = 0 }\nmove go as \"{c}\" { n += 1 }\ngoal n == 1";
    let shown = Solve::puzzle(puzzle).arg("--show").stdin("\x1b").output();
    assert_has(&shown, "1. ␛ (cost 1)\n");
    assert_has(&shown, "n = 1");
    assert!(!shown.contains('\x1b'));
}

#[test]
fn json_has_one_object_a_case() {
    let answer = json!({"case": 1, "solved": true, "cost": 2, "path": ["leap from 0"], "output": "2"});
    assert_eq!(parsed(&stairs("--json", "2")), answer);
    let unsolved = json!({"case": 1, "solved": false, "cost": null, "path": [], "output": "-1"});
    assert_eq!(parsed(&Solve::puzzle("goal false").arg("--json").output()), unsolved);
}

#[test]
fn stats_go_to_standard_error_or_into_the_json() {
    let ran = Solve::puzzle(STAIRS).args("--stats --method guided").stdin("3").run();
    assert_eq!(ran.stdout, "3\n");
    assert_has(&ran.stderr, "method   bfs (guided");
    let stats = &parsed(&stairs("--json --stats --method reference", "3"))["stats"];
    assert_eq!((&stats["method"], &stats["stored"]), (&json!("reference"), &json!(4)));
}

#[test]
fn set_overrides_a_param() {
    assert_eq!(stairs("--set stride=5", "10"), "4\n");
}

#[test]
fn the_format_follows_the_extension_unless_it_is_given() {
    assert_eq!(Solve::puzzle(STAIRS).arg("a.toml").file("a.toml", "top = 5").output(), "5\n");
    assert_eq!(Solve::puzzle(STAIRS).args("a.toml --format text").file("a.toml", "6").output(), "6\n");
    assert_eq!(stairs("- --format json", r#"{"top": 7}"#), "7\n");
}

#[test]
fn a_puzzle_may_be_saved_by_any_editor() {
    let windows = format!("\u{feff}{}", STAIRS.trim().replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.into_bytes(), utf16] {
        assert_eq!(Solve::new("a.puzzle").file("a.puzzle", bytes).stdin("4").output(), "4\n");
    }
}

#[test]
fn a_file_hides_the_built_in_puzzle_of_its_name_but_a_folder_does_not() {
    assert_eq!(Solve::new("hanoi").file("hanoi", "goal true").output(), "0\n");
    assert_eq!(Solve::new("hanoi").file("hanoi/notes", "").stdin("3 3").output(), "7\n");
}

#[test]
fn many_cases_are_printed_in_order_up_to_the_first_that_fails() {
    let tops = || (0..6000).map(|case| case * case % 23);
    let input = tops().map(|top| format!("{top}\n")).collect::<Vec<_>>().concat();
    let output = tops().zip(1..).map(|(top, case)| format!("{case}: {top}\n")).collect::<Vec<_>>().concat();
    for threads in ["1", "4"] {
        for (last, status) in [("", 0), ("-1 5 5", 4), ("7777 -1", 3)] {
            let ran = Solve::puzzle(MANY_STAIRS).arg("--threads").arg(threads).stdin(format!("{input}{last}")).run();
            assert_eq!((ran.status, &ran.stdout), (status, &output), "{}", ran.stderr);
        }
    }
}

#[test]
fn count_is_exact_however_large() {
    assert_eq!(stairs("--count", "10"), "89\n");
    assert_eq!(Solve::puzzle(LATTICE).arg("--count").stdin("41").output(), "107507208733336176461620\n");
    assert_has(&Solve::puzzle(LATTICE).args("--count --json").stdin("41").output(), ":107507208733336176461620}");
    assert_eq!(Solve::puzzle("goal false").arg("--count").output(), "0\n");
}

#[test]
fn all_lists_the_cheapest_solutions_in_written_order() {
    assert_eq!(stairs("--all", "3"), "walk, walk, walk\nwalk, leap from 1\nleap from 0, walk\n");
    assert_eq!(stairs("--all=1", "3"), "walk, walk, walk\n");
    assert_eq!(parsed(&stairs("--all=1 --json", "2"))["path"], json!(["walk", "walk"]));
    assert_eq!(Solve::puzzle(LATTICE).arg("--all=3").stdin("41").output().lines().count(), 3);
}

#[test]
fn solutions_differ_by_their_start_and_by_a_bags_handles() {
    let puzzle = "state { lit: unordered array[2] of bool = false, side = any of [1, 2] }
        move light(i in indices(lit)) { require not lit[i]; lit[i] = true }
        goal all(lit)";
    assert_eq!(Solve::puzzle(puzzle).arg("--count").output(), "4\n");
    assert_eq!(Solve::puzzle(puzzle).arg("--all").output(), "light(0), light(1)\nlight(1), light(0)\n".repeat(2));
}

#[test]
fn a_free_loop_makes_the_solutions_infinite() {
    for option in ["--count", "--all", "--all=2"] {
        let puzzle = format!("{STAIRS}move rest {{ cost = 0 }}");
        assert_eq!(Solve::puzzle(&puzzle).arg(option).stdin("2").output(), "infinite\n");
    }
}
