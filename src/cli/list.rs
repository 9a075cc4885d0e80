//! `solve list`

use super::exit::{Ending, Verdict};
use super::stdout::Stdout;
use crate::api::{BUILT_IN, BuiltIn};

const SUMMARY_LENGTH: usize = 100;

pub(super) fn run() -> Ending {
    let width = BUILT_IN.iter().map(|puzzle| puzzle.name.len()).max().unwrap_or(0);
    for BuiltIn { name, text, .. } in BUILT_IN {
        writeln!(Stdout, "{name:width$}  {}", summary(text))?;
    }
    Ok(Verdict::Answered)
}

/// As many whole sentences of a puzzle's opening comment as fit on a line, and at least one.
fn summary(text: &str) -> String {
    let comment = text.lines().map_while(|line| line.strip_prefix("# ")).collect::<Vec<_>>().join(" ");
    let mut sentences = comment.split_inclusive(". ");
    let mut summary = sentences.next().unwrap_or_default().to_owned();
    for sentence in sentences {
        if summary.len() + sentence.len() > SUMMARY_LENGTH {
            break;
        }
        summary += sentence;
    }
    summary.trim_end().to_owned()
}
