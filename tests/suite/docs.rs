//! Runs the examples in `README.md` and `docs/`. Each page has a scratch folder of its own.
//!
//! - A `puzzle` block must pass `solve check`, unless it is marked `fragment` or `broken`.
//! - A block with a file's name after its language is saved under that name.
//! - In a `console` block, each `$ solve … [< FILE]` or `$ echo "TEXT" | solve …` must print the lines below it. There a
//!   line `...` stands for any lines, and `[..]` for any text within a line.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tempfile::TempDir;

use crate::solve::{Solve, files_under, project};

fn pages() -> Vec<PathBuf> {
    files_under("docs", "md").into_iter().chain([project("README.md")]).collect()
}

/// Each fenced block's opening words and its text.
fn blocks(page: &str) -> impl Iterator<Item = (Vec<&str>, &str)> {
    page.split("\n```").skip(1).step_by(2).map(|block| {
        let (words, text) = block.split_once('\n').unwrap_or((block, ""));
        (words.split_whitespace().collect(), text)
    })
}

/// Whether the items fit the pattern, in which a gap stands for any number of them.
fn fits<P, T>(pattern: &[P], items: &[T], is_gap: fn(&P) -> bool, same: fn(&P, &T) -> bool) -> bool {
    match (pattern, items) {
        ([gap, rest @ ..], _) if is_gap(gap) => (0..=items.len()).any(|skip| fits(rest, &items[skip..], is_gap, same)),
        ([first, rest @ ..], [item, others @ ..]) => same(first, item) && fits(rest, others, is_gap, same),
        _ => pattern.is_empty() && items.is_empty(),
    }
}

fn shows(expected: &str, printed: &str) -> bool {
    let lines = |text: &str| -> Vec<Vec<char>> {
        text.trim_end().lines().map(|line| line.trim_end().replace("[..]", "\0").chars().collect()).collect()
    };
    fits(&lines(expected), &lines(printed), |line| *line == ['.'; 3], |a, b| fits(a, b, |c| *c == '\0', char::eq))
}

fn run(command: &str, folder: &Path) -> String {
    let (echoed, command) = command.split_once(" | ").unwrap_or(("", command));
    let (command, file) = command.split_once(" < ").unwrap_or((command, ""));
    let stdin = match echoed.strip_prefix("echo ") {
        Some(text) => format!("{}\n", text.trim_matches(['"', '\''])).into_bytes(),
        None if file.is_empty() => vec![],
        None => fs::read(folder.join(file.trim())).unwrap_or_else(|error| panic!("{file}: {error}")),
    };
    let arguments = command.strip_prefix("solve").unwrap_or_else(|| panic!("`{command}` belongs in an `sh` block"));
    let ran = Solve::new(arguments).within(folder).stdin(stdin).run();
    ran.stdout + &ran.stderr
}

/// A folder with each puzzle of `puzzles/` that the page names, and its cases.
fn scratch_folder(page: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    for file in ["puzzle", "in", "out", "toml", "json"].iter().flat_map(|extension| files_under("puzzles", extension)) {
        let path = file.strip_prefix(project("")).unwrap();
        let puzzle = Path::new(path.iter().nth(1).unwrap()).file_stem().unwrap();
        if page.contains(&format!("puzzles/{}", puzzle.display())) {
            let copy = folder.path().join(path);
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(&file, copy).unwrap();
        }
    }
    folder
}

fn faults_of(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let folder = scratch_folder(&text);
    let mut faults = vec![];
    for (words, block) in blocks(&text) {
        if let Some(name) = words.get(1).filter(|word| word.contains('.')) {
            let file = folder.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, format!("{block}\n")).unwrap();
        }
        if words.first() == Some(&"puzzle") && !words.contains(&"fragment") {
            let ran = Solve::new("check page.puzzle").file("page.puzzle", block).run();
            if (ran.status != 0) != words.contains(&"broken") {
                faults.push(format!(
                    "{}:\n{block}\n--- `solve check` exits with {}\n{}",
                    page.display(),
                    ran.status,
                    ran.stderr
                ));
            }
        }
        for session in format!("\n{block}").split("\n$ ").skip(1).filter(|_| words == ["console"]) {
            let (command, expected) = session.split_once('\n').unwrap_or((session, ""));
            let printed = run(command, folder.path());
            if !shows(expected, &printed) {
                faults.push(format!("{}:\n$ {session}\n--- but it prints\n{printed}", page.display()));
            }
        }
    }
    faults
}

#[test]
fn every_example_does_what_it_says() {
    let faults: Vec<_> = pages().par_iter().flat_map(|page| faults_of(page)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn every_link_to_a_file_leads_to_one() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(link.contains("://") || page.parent().unwrap().join(link).exists(), "{}: {link}", page.display());
        }
    }
}

#[test]
fn gaps_stand_only_for_what_they_cover() {
    assert!(shows("a\n...\nb [..] d", "a\nx\ny\nb c d\n"));
    assert!(!shows("a\n...\nb", "a\nb\nc") && !shows("a [..]", "b c") && !shows("a", "a\nb"));
}
