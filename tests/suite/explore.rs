//! `solve explore`

use serde_json::{Value, json};

use crate::solve::{Solve, assert_has};

/// From 1, double or add 3, up to 8. Both 7 and 8 are dead ends.
const GROW: &str = r#"
state { n: 1..=8 = 1 }
move double as "\"×2\\" { n *= 2 }
move add { n += 3 }
goal n == 4
draw n
"#;

fn explore(puzzle: &str, options: &str) -> String {
    Solve::new("explore a.puzzle").file("a.puzzle", puzzle).args(options).output()
}

#[test]
fn the_table_has_a_histogram_and_totals() {
    let table = explore(GROW, "");
    assert_has(&table, &format!("\n       2              3  {}\n", "█".repeat(40)));
    assert_has(&table, "\n6 states, the farthest at distance 2; 1 goal, 2 dead ends\n");
}

#[test]
fn a_long_table_has_one_heading_and_every_row() {
    let table = explore("state { n: 0..2000 = 0 }; move add { n += 1 }", "");
    assert_eq!((table.matches("distance  ").count(), table.lines().count()), (1, 2003));
}

#[test]
fn csv_goes_past_the_goal_and_stops_at_the_depth() {
    assert_eq!(explore(GROW, "--csv"), "distance,states\n0,1\n1,2\n2,3\n");
    assert_eq!(explore(GROW, "--csv --depth 1"), "distance,states\n0,1\n1,2\n");
}

#[test]
fn distances_are_costs() {
    let puzzle = "state { n: 0..3 = 0 }; move add { n += 1; cost = 5 * n }";
    assert_eq!(explore(puzzle, "--csv"), "distance,states\n0,1\n5,1\n15,1\n");
}

#[test]
fn json_has_the_levels_and_the_totals() {
    let census: Value = serde_json::from_str(&explore(GROW, "--json")).unwrap();
    assert_eq!(census["levels"][1], json!({"distance": 1, "states": 2, "goals": 1, "dead_ends": 0}));
    assert_eq!([&census["states"], &census["dead_ends"], &census["finished"]], [&json!(6), &json!(2), &json!(true)]);
}

#[test]
fn the_eight_puzzle_has_two_hardest_boards() {
    let boards = Solve::new("explore eight --hardest 3").stdin("1 2 3 4 5 6 7 8 0 ".repeat(2)).output();
    let distances: Vec<_> = boards.lines().filter_map(|line| line.strip_prefix("distance ")).collect();
    assert_eq!(distances, ["31", "31", "30"]);
    assert_has(&boards, "8 6 7\n2 5 4\n3 0 1\n");
}

#[test]
fn dot_marks_starts_and_goals_and_keeps_labels_as_text() {
    let graph = explore(GROW, "--dot");
    assert_has(&graph, r#"0 [label="1\l", style=filled]"#);
    assert_has(&graph, r#"2 [label="4\l", peripheries=2]"#);
    assert_has(&graph, r#"0 -> 1 [label="\"×2\\"]"#);
    assert_eq!(graph.matches(" -> ").count(), 7);
    assert_eq!(explore(GROW, "--dot --depth 1").matches(" -> ").count(), 3);
}
