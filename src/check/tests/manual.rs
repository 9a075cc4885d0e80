//! The page of built-ins is made from their declarations, and its examples run.

use std::fmt::Write;

use super::{after, printed};
use crate::check::{Example, LibraryItem, library};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/builtins.md");

const INTRODUCTION: &str = "# Built-ins

<!-- Made from the declarations in src/builtins and src/check, by `BLESS=1 cargo test --lib manual`. -->

`T` is any type, the same throughout a signature. A *collection* is an array, range, string, set, grid (its values), map
(its keys) or enum. A *cell* is a tuple of ints. A puzzle's own function hides a built-in of the same name.
";

fn family_note(family: &str) -> &'static str {
    match family {
        "grids" => "In the examples, `maze` is a grid of 2 rows and 3 columns.\n\n",
        "procedures" => "These are statements. Each example shows `xs` afterwards.\n\n",
        "solutions" => "The examples are from a puzzle whose move `up` counts `x` from 0 to 2.\n\n",
        "domains" => {
            "These stand after a colon in `state` and [`input`](input.md). Each example is a text to read.\n\n"
        }
        _ => "",
    }
}

fn code(text: &str) -> String {
    format!("`{}`", text.replace('|', "\\|").replace('\n', "`<br>`"))
}

/// What an example says to write, and what that gives.
fn parts(example: Example) -> (&'static str, &'static str) {
    let (Example::Expression(a, b) | Example::Statements(a, b) | Example::Output(a, b) | Example::Input(a, b)) =
        example;
    (a, b)
}

fn page() -> String {
    let mut page = INTRODUCTION.to_string();
    for family in library().chunk_by(|a, b| a.family == b.family) {
        let name = family[0].family;
        let heading = name[..1].to_uppercase() + &name[1..];
        write!(
            page,
            "\n## {heading}\n\n{}| Built-in | Meaning | Example | Gives |\n|---|---|---|---|\n",
            family_note(name)
        )
        .unwrap();
        for LibraryItem { signature, docs, example, .. } in family {
            let (source, result) = parts(*example);
            writeln!(page, "| {} | {docs} | {} | {} |", code(signature), code(source), code(result)).unwrap();
        }
    }
    page
}

#[test]
fn the_page_is_current() {
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(PAGE, page()).unwrap();
    }
    assert!(std::fs::read_to_string(PAGE).unwrap() == page(), "run `BLESS=1 cargo test --lib manual`");
}

#[test]
fn every_example_gives_what_it_says() {
    const MAZE: &str = "input { maze: grid of char }\ngoal true";
    const COUNTING: &str = "state { x = 0 }\nmove up { x += 1 }\ngoal x == 2";
    for LibraryItem { name, example, .. } in library() {
        let found = match example {
            Example::Expression(source, _) => printed(&format!("{MAZE}\noutput {source}"), "S.#\n..E"),
            Example::Statements(source, _) => after(source),
            Example::Output(source, _) => printed(&format!("{COUNTING}\noutput {source}"), ""),
            Example::Input(text, _) => printed(&format!("input {{ x: {name} }}\ngoal true\noutput x"), text),
        };
        assert_eq!(found, parts(example).1, "{name}");
    }
}
