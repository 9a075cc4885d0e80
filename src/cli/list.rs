//! `solve list`

use super::exit::{Ending, Verdict};
use super::stdout::Stdout;
use crate::api::{BUILT_IN, BuiltIn};

pub fn run() -> Ending {
    let width = BUILT_IN.iter().map(|puzzle| puzzle.name.len()).max().unwrap_or(0);
    for BuiltIn { name, text, .. } in BUILT_IN {
        writeln!(Stdout, "{name:width$}  {}", first_sentence(text))?;
    }
    Ok(Verdict::Answered)
}

/// Of the comment that opens a puzzle.
fn first_sentence(text: &str) -> String {
    let comment = text.lines().map_while(|line| line.strip_prefix("# ")).collect::<Vec<_>>().join(" ");
    comment.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
}
