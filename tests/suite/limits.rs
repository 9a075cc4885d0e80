//! Runs that are cut short.

use crate::solve::{Solve, assert_has};

/// Case 0 is solved at once. Any other never ends.
pub(crate) const ENDLESS: &str = "
input repeat { target: int }
state { a = 0, b = 0, c = 0 }
move first { a += 1 }
move second { b += 1 }
move third { c += a + b }
goal a == -target
";

#[test]
fn a_time_limit_keeps_the_earlier_cases() {
    for options in ["--threads 1", "--threads 3", "--method reference"] {
        let ran = Solve::puzzle(ENDLESS).args("--time-limit 1").args(options).stdin("0 0 1 1 0").run();
        assert_eq!((ran.status, ran.stdout.as_str()), (5, "0\n0\n"));
        assert_has(&ran.stderr, "the time limit of 1 s was reached");
        assert_has(&ran.stderr, "in case 3");
    }
}

#[test]
fn a_memory_limit_says_what_is_proved() {
    let report = Solve::puzzle(ENDLESS).args("--memory 40M").stdin("1").fails(5);
    assert_has(&report, "the memory limit of 40 MB was reached");
    assert_has(&report, "no solution costs less than");
}

#[test]
fn looking_for_shortcuts_takes_little_memory() {
    assert_eq!(Solve::new("jugs --memory 250M").stdin("1241 1470 1402 1414").output(), "-1\n");
}

#[test]
fn explore_keeps_its_finished_levels() {
    for (option, level) in
        [("", "\n       1              2  "), ("--csv", "\n1,2\n"), ("--json", "\"finished\":false}\n")]
    {
        let ran = Solve::new("explore a.puzzle --memory 40M").args(option).file("a.puzzle", ENDLESS).stdin("1").run();
        assert_eq!(ran.status, 5);
        assert_has(&ran.stdout, level);
    }
}

#[test]
fn the_time_limit_also_ends_a_wait_for_input() {
    let mut solve = Solve::puzzle(ENDLESS).args("--time-limit 0.1");
    let mut child = solve.spawn();
    let _still_open = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(5));
    assert_has(&String::from_utf8_lossy(&output.stderr), "while reading the input");
}

#[test]
fn a_very_long_misspelt_name_is_reported_with_the_right_one() {
    // They differ at both ends, so a table of distances would have ten thousand million cells.
    let (right, wrong) = (format!("a{}b", "x".repeat(100_000)), format!("c{}d", "x".repeat(100_000)));
    let labelled = format!("state {{ n = 0 }}\nmove {right} {{ n = 1 }}\ngoal n == 1");
    for (solve, status) in [
        (Solve::puzzle(&format!("let {right} = 1\ngoal {wrong} == 1")), 3),
        (Solve::puzzle(&format!("fn {right}() = 1\ngoal {wrong}() == 1")), 3),
        (Solve::puzzle(&format!("enum E {{ {right} }}\ngoal E.{wrong} in E")), 3),
        (Solve::puzzle(&format!("param {right} = 1\ngoal true")).arg(format!("--set={wrong}=2")), 2),
        (
            Solve::puzzle(&format!("input {{ {right}: int }}\ngoal true"))
                .arg("a.toml")
                .file("a.toml", wrong.clone() + "=1"),
            4,
        ),
        (Solve::new("verify a.puzzle -").file("a.puzzle", labelled).stdin(&wrong), 1),
    ] {
        let ran = solve.run();
        assert_eq!(ran.status, status);
        assert!((ran.stdout + &ran.stderr).split_once("did you mean `").unwrap().1.contains(&right));
    }
}

#[test]
fn the_manual_lists_each_stated_limit_with_its_value() {
    let number = |text: &str| text.trim().replace(['_', ','], "").parse::<u64>().unwrap();
    let mut declared = Vec::new();
    for item in include_str!("../../src/limits/mod.rs").split("\n\n").filter(|item| item.contains("pub(crate) const")) {
        let docs: Vec<_> = item.lines().filter_map(|line| line.strip_prefix("/// ")).collect();
        let value = item.rsplit_once('=').unwrap().1.trim_end_matches([';', '\n']);
        let (value, shift) = value.split_once("<<").unwrap_or((value, "0"));
        declared.push((docs.join(" "), number(value) << number(shift)));
    }
    let table = include_str!("../../docs/limits.md").split_once("|---|--:|\n").unwrap().1;
    let rows = table.lines().map_while(|row| row.strip_prefix("| ")?.strip_suffix(" |")?.rsplit_once(" | "));
    let listed: Vec<_> = rows.map(|(what, value)| (what.to_owned(), number(value))).collect();
    assert!(declared.len() > 10);
    for limit in &declared {
        assert!(listed.contains(limit), "docs/limits.md has no row for {limit:?}");
    }
    assert_eq!(listed.len(), declared.len());
}
