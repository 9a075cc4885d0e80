//! Runs whose output nobody reads.

use std::io::{BufRead, BufReader};

use crate::solve::{Ran, Solve, assert_has};

fn unread(solve: Solve) -> Ran {
    let (_, writer) = std::io::pipe().unwrap();
    solve.with(|command| command.stdout(writer)).run()
}

#[test]
fn a_run_that_only_prints_ends_quietly() {
    let mut solve = Solve::puzzle("state { n = 0 }; move add(k in 0..9) { n += 1 }; goal n == 30").arg("--all");
    let mut child = solve.spawn();
    assert!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap().starts_with("add(0), "));
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));

    let ran = unread(Solve::puzzle(crate::limits::ENDLESS).stdin("0 1"));
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
}

#[test]
fn a_verdict_stands() {
    // The report overflows the buffer, so the pipe is found closed before the verdict is in.
    let long = "line\n".repeat(30_000);
    let cases = Solve::new("test hanoi cases").file("cases/a.in", "3 3").file("cases/a.out", &long);
    assert_eq!(unread(cases).status, 1);
    assert_eq!(unread(Solve::new("fmt --check -").stdin("goal  true")).status, 1);
    assert_eq!(unread(Solve::new("verify hanoi in -").file("in", "3 3").stdin("")).status, 1);
}

#[test]
fn an_error_is_still_reported() {
    let ran = unread(Solve::puzzle(crate::limits::ENDLESS).stdin("0 x"));
    assert_eq!(ran.status, 4);
    assert_has(&ran.stderr, "target");
}

#[test]
fn files_are_still_written() {
    for line in ["hanoi --path --html p.html", "explore hanoi --html p.html"] {
        let ran = unread(Solve::new(line).stdin("3 13"));
        assert_eq!(ran.status, 0);
        assert_has(&ran.read("p.html"), "</html>");
    }
    let ran = unread(Solve::new("test hanoi cases --bless").file("cases/a.in", "3").file("cases/b.in", "3 3"));
    assert_eq!((ran.status, ran.read("cases/b.out").as_str()), (1, "7\n"));
}
