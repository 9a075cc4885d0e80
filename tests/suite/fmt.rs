//! `solve fmt`

use crate::solve::{Solve, assert_has, files_under};

const MESSY: &str = "goal  1+1==2";
const TIDY: &str = "goal 1 + 1 == 2\n";

#[test]
fn the_library_passes_the_check() {
    let command = files_under("puzzles", "puzzle").into_iter().fold(Solve::new("fmt --check"), Solve::arg);
    assert_eq!(command.output(), "");
}

#[test]
fn files_are_rewritten_with_their_own_line_ends() {
    let ran = Solve::new("fmt a.puzzle b.puzzle").file("a.puzzle", MESSY).file("b.puzzle", "#\r\ngoal  true").run();
    assert_eq!((ran.status, ran.read("a.puzzle"), ran.read("b.puzzle")), (0, TIDY.into(), "#\r\ngoal true\r\n".into()));
}

#[test]
fn standard_input_goes_to_standard_output() {
    assert_eq!(Solve::new("fmt -").stdin(MESSY).output(), TIDY);
}

#[test]
fn check_shows_the_difference_and_changes_nothing() {
    let ran = Solve::new("fmt --check a.puzzle b.puzzle").file("a.puzzle", MESSY).file("b.puzzle", TIDY).run();
    assert_eq!((ran.status, ran.read("a.puzzle")), (1, MESSY.into()));
    assert_has(&ran.stdout, &format!("+{TIDY}"));
}

#[test]
fn a_file_with_an_error_is_left_alone_and_stops_no_other() {
    let ran = Solve::new("fmt none.puzzle a.puzzle b.puzzle").file("a.puzzle", "goal (").file("b.puzzle", MESSY).run();
    assert_eq!((ran.status, ran.read("a.puzzle"), ran.read("b.puzzle")), (3, "goal (".into(), TIDY.into()));
    assert_has(&ran.stderr, "none.puzzle");
    assert_has(&ran.stderr, "never closed");
}
