//! `check`, `test`, `list`, `new` and `completions`.

use crate::solve::{Solve, assert_has, files_under};

const DOUBLE: &str = "input { n: int }\ngoal true\noutput 2 * n";

fn test(options: &str) -> Solve {
    Solve::new("test double.puzzle").args(options).file("double.puzzle", DOUBLE).file("double/a.in", "1")
}

#[test]
fn check_shows_the_values_the_encoding_and_the_moves() {
    let report = Solve::new("check hanoi a.in").file("a.in", "3 4").output();
    for part in ["pegs = 3\n", "discs = 4\n", "peg", "bits", "carry"] {
        assert_has(&report, part);
    }
}

#[test]
fn check_warns_without_failing_and_reads_no_input() {
    let ran = Solve::new("check a.puzzle").file("a.puzzle", "input { n: int }\nlet spare = 1\ngoal n == 1").run();
    assert_eq!((ran.status, ran.stdout.as_str()), (0, "a.puzzle: no errors, 1 warning\n"));
    assert_has(&ran.stderr, "spare");
}

#[test]
fn test_runs_each_format_and_overlooks_line_ends() {
    let test = test("").file("double/a.out", "2").file("double/b.json", r#"{"n": 2}"#);
    let report = test.file("double/b.out", "\u{feff}4\r\n").output();
    assert_eq!(report, "ok       a.in\nok       b.json\n\n2 cases: 2 passed, 0 failed\n");
}

#[test]
fn test_shows_a_difference_an_error_and_a_missing_answer_and_goes_on() {
    let ran = test("").file("double/a.out", "3\n").file("double/b.in", "x").file("double/c.in", "5").run();
    assert_eq!(ran.status, 1);
    for part in ["FAILED   a.in\n", "\n-3\n+2\n", "FAILED   b.in", "there is no c.out", "0 passed, 3 failed"] {
        assert_has(&ran.stdout, part);
    }
    assert_has(&ran.stderr, "b.in:1:1");
}

#[test]
fn bless_writes_missing_and_changed_answers_and_nothing_else() {
    let ran = test("--bless").file("double/a.out", "3\n").file("double/b.in", "5").run();
    assert_eq!((ran.status, ran.read("double/a.out"), ran.read("double/b.out")), (0, "2\n".into(), "10\n".into()));
    assert_eq!(ran.folder.path().join("double").read_dir().unwrap().count(), 4);
}

#[test]
fn list_describes_every_puzzle() {
    let list = Solve::new("list").output();
    assert_eq!(list.lines().count(), files_under("puzzles", "puzzle").len());
    assert!(list.lines().all(|line| line.ends_with('.')), "{list}");
}

#[test]
fn a_new_puzzle_passes_its_case() {
    for line in ["new mine", "new mine.puzzle --from sokoban"] {
        let ran = Solve::new(line).run();
        assert_has(&Solve::new("test mine.puzzle").within(&ran.folder).output(), "1 passed");
        assert_eq!(Solve::new("check mine.puzzle").within(&ran.folder).fails(0), "");
    }
}

#[test]
fn new_copies_a_sample_that_is_utf_16() {
    let sample: Vec<_> = "\u{feff}7\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let from = Solve::new("new mine --from a.puzzle").file("a.puzzle", "input { n: int }\ngoal true\noutput n");
    let ran = from.file("a/sample.in", sample).run();
    assert_eq!([ran.read("mine/sample.in"), ran.read("mine/sample.out")], ["7\n", "7\n"]);
}

#[test]
fn new_never_overwrites() {
    let ran = Solve::new("new mine").file("mine/sample.out", "precious").run();
    assert_eq!((ran.status, ran.read("mine/sample.out").as_str()), (2, "precious"));
    assert!(!ran.folder.path().join("mine.puzzle").exists());
}

#[test]
fn completions_know_the_commands() {
    assert_has(&Solve::new("completions bash").output(), "explore");
}

#[test]
fn help_has_examples() {
    assert_has(&Solve::new("--help").output(), "solve new maze");
    assert_has(&Solve::new("").fails(2), "solve new maze");
}
