//! `--why`

use crate::solve::{Solve, assert_has};

fn why(puzzle: &str) -> String {
    Solve::puzzle(puzzle).args("--why").fails(0)
}

#[test]
fn a_domain_that_is_too_tight_shows() {
    let ran = Solve::puzzle(
        "state { n: 1..=5 = 1 }\nmove triple { n *= 3 }\nmove drop { require n > 4; n -= 4 }\ngoal n == 5",
    );
    let ran = ran.args("--why").run();
    assert_eq!(ran.stdout, "-1\n");
    assert_eq!(
        ran.stderr,
        "\
Case 1: no solution. This covers the 2 states that can be reached.

Moves
  triple: 2 tried, 1 taken
    1 refused by line 1: the domain of `n`, 1..=5
      first triple, where n would be 9
  drop: 2 tried, 0 taken
    2 refused by line 3: require n > 4
      first drop, where n = 1

Fields
  n: 1, 3 (2 of the 5 in its domain)
    Its domain refused moves. If that bound is a guess and not a rule, widen it.

Goal
  never true, line 4: n == 5

"
    );
}

#[test]
fn a_start_that_always_rejects_shows() {
    let report = why("state { a = 1, b = any of [2, 3] }\nalways a > b\nmove add { a += 1 }\ngoal a == 4");
    assert_has(&report, "there is no legal start");
    assert_has(&report, "2 tried, 0 kept\n    2 refused by line 2: always a > b\n      first a = 1, b = 2");
}

#[test]
fn each_part_of_the_goal_is_counted_alone() {
    let line = "let xs = [5, 6]\nstate { n: 0..4 = 0 }\nmove add { n += 1 }\n";
    let report = why(&format!("{line}goal n < 2 and xs[n] == 7"));
    assert_has(&report, "true in 2 states, line 4: n < 2\n  never true, line 4: xs[n] == 7");
    assert_has(&why(&format!("{line}goal n < 2\ngoal n > 2")), "not all of them at once");
}

#[test]
fn a_rule_inside_a_procedure_shows_its_own_values() {
    let report = why("state { xs: list[1] of 0..9 = [] }
         fn add(items) { for x in items { require len(items) < 2 or x > 7; push(xs, x) } }
         move both { add([1, 2]) }
         move one { add([3]) }
         goal len(xs) == 2");
    assert_has(&report, "where items = [1, 2], len(items) = 2, x = 1");
    assert_has(&report, "1 refused by line 2: push(xs, x), onto a full list");
    assert_has(&report, "xs: 0 to 1 item, among 3 (1 of the 9 in its domain)");
}

#[test]
fn the_tally_is_exact_on_any_number_of_threads() {
    // 2^13 states, with up to 1,716 in a level. All but the goal try 13 moves, and take those of the unset bits.
    let cube = "state { on: array[13] of bool = false }\nmove set(i in 0..13) { require not on[i]; on[i] = true }\ngoal all(on)";
    let [one, many] = ["1", "3"].map(|threads| Solve::puzzle(cube).args("--why --threads").arg(threads).fails(0));
    assert_has(&one, "solved at cost 13. This covers the 8,192 states");
    assert_has(&one, "set: 106,483 tried, 53,248 taken\n    53,235 refused");
    assert_eq!(one, many);
}

#[test]
fn a_search_that_is_cut_short_is_still_explained() {
    let endless = "state { n = 0 }\nmove add { n += 1 }\ngoal n < 0";
    let report = Solve::puzzle(endless).args("--why --time-limit 0.3").fails(5);
    assert_has(&report, "this covers only the");
    assert_has(&report, "the time limit");
    let report = Solve::puzzle("state { n = 2 }\nmove go { n = n - 1 + 0 / n }\ngoal n < 0").args("--why").fails(3);
    assert_has(&report, "go: 3 tried, 2 taken, 1 failed with an error");
}
