//! Runs the guards, the grammar and the builder.
//!
//! After an error, the text that it spoils is overwritten with spaces and the file is parsed again. Spans stay true,
//! and a file with no error pays for none of this.

use std::borrow::Cow;

use super::errors::{self, Mistake};
use super::{ast, build, grammar, guard, lexer};
use crate::limits::REPORTED_PROBLEMS;
use crate::problem::{Problem, Result};

/// Bytes that may be parsed in all, so that a very large file reports fewer errors and not later.
const RETRY_BYTES: usize = 4 << 20;

pub(crate) fn parse(text: &str) -> Result<ast::File, Vec<Problem>> {
    let (file, problems) = parse_leniently(text);
    if problems.is_empty() { Ok(file) } else { Err(problems) }
}

/// The errors in order, and the tree of what is left without them.
pub(crate) fn parse_leniently(text: &str) -> (ast::File, Vec<Problem>) {
    let mut problems = vec![];
    let file = parse_around_errors(text, &mut problems).unwrap_or_else(|limit| {
        problems.push(limit);
        None
    });
    problems.sort_by_key(|problem| problem.labels.first().map(|label| label.span));
    problems.dedup_by_key(|problem| problem.labels.first().map(|label| label.span));
    problems.truncate(REPORTED_PROBLEMS);
    (file.unwrap_or_default(), problems)
}

fn parse_around_errors(text: &str, problems: &mut Vec<Problem>) -> Result<Option<ast::File>> {
    guard::check_size(text)?;
    let mut text = Cow::Borrowed(text);
    for _ in 0..REPORTED_PROBLEMS.min(RETRY_BYTES / text.len().max(1)) {
        let Mistake { problem, spoiled } = match attempt(&text)? {
            Ok((file, refusals)) => {
                problems.extend(refusals);
                return Ok(Some(file));
            }
            Err(mistake) => mistake,
        };
        problems.push(problem);
        let range = spoiled.start..spoiled.end;
        let blanks: String = text[range.clone()].bytes().map(|it| if it == b'\n' { '\n' } else { ' ' }).collect();
        text.to_mut().replace_range(range, &blanks);
    }
    Ok(None)
}

fn attempt(text: &str) -> Result<Result<(ast::File, Vec<Problem>), Mistake>> {
    let tokens = lexer::tokens(text);
    if let Some(mistake) = errors::first_flaw(text, &tokens) {
        return Ok(Err(mistake));
    }
    guard::with_room(&tokens, |nesting| {
        let file = grammar::recognise(text).map_err(|stuck| errors::explain(text, &tokens, &stuck))?;
        Ok(build::build(text, file, nesting))
    })
}
