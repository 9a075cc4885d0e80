//! `solve verify`

use puzzle_dsl::Puzzle;

use crate::solve::{Solve, assert_has, project};

const LINE: &str = "state { n: 0..=9 = 0 }
move add { n += 1 }
move leap { require n % 2 == 0; n += 3; cost = 2 }
goal n == 4";

#[track_caller]
fn verdict(puzzle: &str, moves: impl AsRef<[u8]>, status: i32) -> String {
    let ran = Solve::new("verify p.puzzle moves").file("p.puzzle", puzzle).file("moves", moves).run();
    assert_eq!(ran.status, status, "{}{}", ran.stdout, ran.stderr);
    ran.stdout + &ran.stderr
}

#[test]
fn what_path_prints_is_optimal() {
    for name in Puzzle::builtin_names().filter(|&name| name != "knight") {
        let input = project(&format!("puzzles/{name}/sample.in"));
        let path = Solve::new(name).arg(&input).args("--path").output();
        assert_has(&Solve::new("verify").arg(name).arg(&input).args("-").stdin(path).output(), "Optimal.");
    }
}

#[test]
fn a_solution_is_optimal_or_not() {
    assert_eq!(verdict(LINE, "\u{feff}leap \r\n\r\n add", 0), "Solved in 2 moves, at cost 3.\nOptimal.\n");
    assert_eq!(
        verdict(LINE, "add\n".repeat(4), 1),
        "Solved in 4 moves, at cost 4.\nNot optimal: the least cost is 3.\n"
    );
}

#[test]
fn a_refusal_shows_the_rule_and_its_values() {
    let refused = "\
Not solved: move 2, `leap` on line 3, is not legal.
  in the state: n = 1
  leap is refused by line 3: require n % 2 == 0
    where n = 1, n % 2 = 1
";
    assert_eq!(verdict(LINE, "add\n\nleap", 1), refused);
    assert_has(
        &verdict(&LINE.replace("0..=9", "[0, 1]"), "leap", 1),
        "the domain of `n`, [0, 1]\n    where n would be 3",
    );
}

#[test]
fn other_routes_say_where_they_go_wrong() {
    assert_has(&verdict(LINE, "add", 1), "not reached after 1 legal move, at cost 1");
    assert_has(&verdict(LINE, "", 1), "not true, line 4: n == 4\n    where n = 0");
    assert_has(&verdict(LINE, "leap\nadd\nadd", 1), "move 3, `add` on line 3, comes after the goal");
    assert_has(&verdict(LINE, "laep", 1), "the legal moves there: `add`, `leap`\n  did you mean `leap`?");
    assert_has(&verdict(&format!("{LINE}\nalways n > 0"), "add", 1), "no legal start");
    assert_has(&verdict(LINE, b"\x00\xff\x01", 2), "not text");
    assert_has(&verdict("state { n = 0 }\nmove a { n = 1 / n }\ngoal n == 1", "a", 3), "in move 1 of the route");
}

#[test]
fn labels_that_are_not_unique_are_read_in_the_cheapest_way_that_works() {
    let puzzle =
        "state { n: 0..99 = any of [50, 0] }\nmove go(k in 1..=3) as \"go\" { n += k; cost = k * k }\ngoal n == 40";
    assert_has(&verdict(puzzle, "go\n".repeat(40), 0), "40 moves, at cost 40");
    assert_has(&verdict(puzzle, "go\n".repeat(20), 1), "20 moves, at cost 80");
    assert_has(&verdict(puzzle, "go\n".repeat(13), 1), "Not solved");
}

#[test]
fn an_output_that_is_also_a_label_is_passed_over() {
    let puzzle = "state { n: 0..9 = 0 }\nmove go(k in 1..=2) as \"{k}\" { n += k }\ngoal n == 4";
    assert_has(&verdict(puzzle, "2\n2\n2", 0), "2 moves");
    assert_has(&verdict(puzzle, "2\n2", 0), "2 moves");
}

#[test]
fn a_case_can_be_chosen() {
    let verify =
        |case| Solve::new("verify knight in - --case").arg(case).file("in", "2\n8 0 0 0 0\n8 0 0 1 2").stdin("(1, 2)");
    assert_has(&verify("2").output(), "Optimal");
    assert_has(&verify("3").fails(2), "the input has 2 cases");
    assert_has(&Solve::new("verify knight - -").fails(2), "can't both come from standard input");
}
