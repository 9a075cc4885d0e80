//! `--html`: what the pages hold, and what they do in a browser.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use puzzle_dsl::Puzzle;
use serde_json::{Value, from_value};

use crate::solve::{Solve, assert_has, project};

/// Its labels, glyphs and output all try to be markup.
const MARKUP: &str = r#"
    state { n = 0 }
    move add as "</script><img src=x onerror=\"document.title='run'\"> & {n}" { n += 1; cost = 3000000000000000001 }
    goal n == 2
    output "<b>{cost}</b>"
    draw "<!--<script> {n}\n<i>"
"#;
/// Its picture changes size and origin at every step.
const GROWING: &str = "
    state { n = 2 }
    move add { n += 1 }
    goal n == 6
    draw cells(-n..1 + n % 3, 0..7 - n) { (0, 0): n * 5, (-k, 0): k for k in 1..n, (-n, n - 4): '@' }
";
/// A grid of three dimensions is drawn as the collection of cells that its items are.
const CUBE: &str = "
    state { g: grid[2, 2, 2] of (0..3, 0..3) = (0, 0), n = 0 }
    move add { n += 1; g[n - 1, 0, 1] = (n, n) }
    goal n == 2
    draw g { (0, n): '@' }
";
const SUM: &str =
    "input repeat { top: int }\nstate { n: 0..=9 = 0 }\nmove add { n += 2 }\ngoal n == top\nalways top > 0";

fn page_of(solve: Solve) -> String {
    let ran = solve.args("--html page.html").run();
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.read("page.html")
}

fn sample(name: &str) -> Solve {
    Solve::new(name).arg(project(&format!("puzzles/{name}/sample.in")))
}

/// A corridor that winds through a square.
fn winding_maze(side: usize, turns: usize) -> Solve {
    let row = |row: usize| match row % 4 {
        _ if row > 2 * turns => "#".repeat(side),
        _ if row == 2 * turns => format!("B{}", ".".repeat(side - 1)),
        _ if row == 0 => format!("A{}", ".".repeat(side - 1)),
        1 => format!("{}.", "#".repeat(side - 1)),
        3 => format!(".{}", "#".repeat(side - 1)),
        _ => ".".repeat(side),
    };
    Solve::new("labyrinth").stdin(format!("{side} {side}\n{}", (0..side).map(row).collect::<Vec<_>>().join("\n")))
}

fn cases_in(page: &str) -> Vec<Value> {
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
}

/// The steps of a case as `--show` would print them, but for blanks.
fn shown(case: &Value) -> String {
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    let (columns, start_columns) = (number(&case["columns"]), number(&case["startColumns"]));
    let mut cells = vec![0; number(&case["rows"]) * columns];
    for (at, digits) in case["start"].as_str().unwrap().as_bytes().chunks(number(&case["digits"]).max(1)).enumerate() {
        let glyph = usize::from_str_radix(str::from_utf8(digits).unwrap(), 36).unwrap();
        cells[at / start_columns * columns + at % start_columns] = glyph;
    }
    let picture =
        |cells: &[usize]| cells.iter().map(|&it| case["glyphs"][it]["text"].as_str().unwrap()).collect::<String>();
    let mut text = case["output"].as_str().unwrap().to_owned();
    if let Some(costs) = case["costs"].as_str().filter(|_| !case["cost"].is_null()) {
        let mut changes = from_value::<Vec<[usize; 3]>>(case["changes"].clone()).unwrap().into_iter();
        let mut total = 0;
        write!(text, "start{}", picture(&cells)).unwrap();
        for (step, cost) in costs.split(' ').skip(1).enumerate() {
            for [row, column, glyph] in changes.by_ref().take(number(&case["counts"][step])) {
                cells[row * columns + column] = glyph;
            }
            total += cost.parse::<u64>().unwrap();
            let label = case["labels"][number(&case["moves"][step])].as_str().unwrap();
            write!(text, "{}.{label}(cost{total}){}", step + 1, picture(&cells)).unwrap();
        }
    }
    text.split_whitespace().collect()
}

#[test]
fn a_page_holds_the_pictures_labels_and_costs_that_show_prints() {
    let others = [GROWING, MARKUP, CUBE].map(Solve::puzzle).into_iter().chain([Solve::puzzle(SUM).stdin("4 5 0")]);
    for solve in Puzzle::builtin_names().map(sample).chain(others) {
        let ran = solve.args("--show --html page.html").run();
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        let played: String = cases_in(&ran.read("page.html")).iter().map(shown).collect();
        assert_eq!(played, ran.stdout.split_whitespace().collect::<String>());
    }
}

#[test]
fn layers_over_a_grid_of_three_dimensions_paint_over_its_items() {
    assert!(Solve::puzzle(CUBE).arg("--show").output().ends_with("(cost 2)\n. @\n .\n  .\n"));
}

#[test]
fn a_large_maze_is_stored_once() {
    let page = page_of(winding_maze(500, 10));
    assert_eq!(cases_in(&page)[0]["trails"][0].as_array().unwrap().len(), 5011);
    assert!(page.len() < 500_000, "{}", page.len());
}

#[test]
fn users_text_makes_no_markup() {
    let page = page_of(Solve::new("<i>.puzzle").file("<i>.puzzle", MARKUP));
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(["<img", "<!--", "<b>", "<i>", "http:", "https:"].iter().all(|markup| !page.contains(markup)));
}

#[test]
fn a_file_that_is_no_page_is_not_overwritten() {
    let ran = Solve::new("hanoi --html in.txt").file("in.txt", "3 3").run();
    assert_eq!((ran.status, &*ran.read("in.txt")), (2, "3 3"));
    assert_has(&Solve::new("hanoi --html nowhere/page.html").fails(2), "folder does not exist");
}

#[test]
fn a_solution_that_is_too_long_is_refused() {
    let long = "state { n: 0..=600000 = 0 }\nmove add { n += 1 }\ngoal n == 500001";
    assert_has(&Solve::puzzle(long).args("--html page.html").fails(5), "more than 500,000 moves");
}

#[test]
fn the_chart_has_a_bar_for_each_distance_or_each_few() {
    let page = page_of(Solve::new("explore hanoi").stdin("3 2"));
    assert_has(&page, "<tr><td>3</td><td>4</td><td>1</td><td>0</td></tr>");
    assert_has(&page, r#"<i class="goal" style="height:100.00%">"#);
    let line = "state { n: 0..=1000 = 0 }\nmove add { n += 1 }";
    let page = page_of(Solve::new("explore line.puzzle --csv").file("line.puzzle", line));
    assert_has(&page, "<tr><td>992 to 999</td><td>8</td><td>0</td><td>0</td></tr>");
    assert_has(&page, "<tr><td>1,000</td><td>1</td><td>0</td><td>1</td></tr>");
}

/// Opens a page in Chromium with `drive.js` added, and gives what that reports.
fn in_browser(solve: Solve, window: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let (file, driver) = (folder.path().join("page.html"), include_str!("../browser/drive.js"));
    let page = page_of(solve).replace("</body>", &format!(r#"<script type="module">{driver}</script></body>"#));
    fs::write(&file, page).unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    chromium.args(["--disable-background-networking", "--disable-component-update", "--dump-dom"]);
    chromium.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&file.metadata().unwrap()) == 0 {
        chromium.arg("--no-sandbox");
    }
    let output = chromium.arg(format!("--window-size={window}")).arg(file).output().expect("chromium is on PATH");
    let dom = String::from_utf8(output.stdout).unwrap();
    let report = dom.split_once(r#"<script id="report" type="application/json">"#).expect("the driver reports").1;
    let report: Value = serde_json::from_str(report.split_once("</script>").unwrap().0).unwrap();
    assert_eq!(report["faults"], Value::Array(Vec::new()));
    report
}

#[test]
#[ignore = "needs chromium"]
fn a_browser_plays_tiles_and_text() {
    let report = in_browser(sample("unicycle"), "1200,800");
    assert_has(report["ends"][0].as_str().unwrap(), "Move 56 of 56: forward · cost 56");
    for name in ["klotski", "hanoi"] {
        in_browser(sample(name), "500,800");
    }
    let report = in_browser(winding_maze(500, 10), "500,800");
    assert_has(report["ends"][0].as_str().unwrap(), "Move 5,010 of 5,010");
    in_browser(Solve::puzzle(GROWING), "1200,800");
}

#[test]
#[ignore = "needs chromium"]
fn a_browser_shows_each_case_and_users_text_as_text() {
    let report = in_browser(Solve::puzzle(SUM).stdin("4 5 0"), "1200,800");
    assert_eq!(report["summaries"], serde_json::json!(["Solved in 2 moves, at cost 2", "No solution", "No solution"]));
    assert_eq!(
        report["ends"],
        serde_json::json!(["n = 4Move 2 of 2: add · cost 2", "n = 0The start", "There is no legal start"])
    );
    let report = in_browser(Solve::puzzle(MARKUP), "1200,800");
    let label = r#"</script><img src=x onerror="document.title='run'"> & 1"#;
    assert_eq!(report["ends"][0], format!("<!--<script> 2<i>Move 2 of 2: {label} · cost 6,000,000,000,000,000,002"));
}
