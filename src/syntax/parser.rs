//! Runs the guards, the grammar and the builder.
//!
//! After an error, the text around it is overwritten with spaces and the file is parsed again. Spans stay true,
//! and a file with no error pays for none of this.

use std::borrow::Cow;

use super::errors::{self, SyntaxError};
use super::{ast, build, grammar, guard, lexer};
use crate::limits::REPORTED_PROBLEMS;
use crate::problem::{Problem, Result};

/// The bytes that all attempts may parse together, so that a very large file reports fewer errors and is no slower.
const RETRY_BYTES: usize = 4 << 20;

pub(crate) fn parse(text: &str) -> Result<ast::File, Vec<Problem>> {
    let (file, problems) = parse_leniently(text);
    if problems.is_empty() { Ok(file) } else { Err(problems) }
}

/// Parses what it can: gives the tree of the text without its wrong parts, and the errors in order.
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
        let SyntaxError { problem, skipped } = match attempt(&text)? {
            Ok((file, refusals)) => {
                problems.extend(refusals);
                return Ok(Some(file));
            }
            Err(error) => error,
        };
        problems.push(problem);
        let range = skipped.start..skipped.end;
        let blanks: String = text[range.clone()].bytes().map(|it| if it == b'\n' { '\n' } else { ' ' }).collect();
        text.to_mut().replace_range(range, &blanks);
    }
    Ok(None)
}

fn attempt(text: &str) -> Result<Result<(ast::File, Vec<Problem>), SyntaxError>> {
    let tokens = lexer::tokens(text);
    if let Some(error) = errors::first_lex_error(text, &tokens) {
        return Ok(Err(error));
    }
    guard::with_parser_stack(&tokens, |nesting| {
        let file = grammar::recognise(text).map_err(|failure| errors::explain(text, &tokens, &failure))?;
        Ok(build::build(text, file, nesting))
    })
}
