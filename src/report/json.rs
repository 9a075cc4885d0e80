//! Results as JSON: one object a line.

use serde::Serialize;
use serde_json::value::RawValue;

use crate::solver::Stats;

#[derive(Default, Serialize)]
struct Line<'a> {
    case: usize,
    solved: bool,
    cost: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<&'a str>,
    /// The number of solutions, which may be too large for any integer type.
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<&'a Stats>,
}

impl Line<'_> {
    fn new(case: usize, cost: Option<u64>) -> Self {
        Self { case, solved: cost.is_some(), cost, ..Self::default() }
    }
}

pub(crate) fn answer(case: usize, cost: Option<u64>, output: &str, path: Vec<&str>, stats: Option<&Stats>) -> String {
    text(&Line { path: Some(path), output: Some(output), stats, ..Line::new(case, cost) })
}

pub(crate) fn solution(case: usize, cost: u64, labels: &[String]) -> String {
    text(&Line { path: Some(labels.iter().map(String::as_str).collect()), ..Line::new(case, Some(cost)) })
}

/// `count` is a number or a word.
pub(crate) fn count(case: usize, cost: Option<u64>, count: String, stats: Option<&Stats>) -> String {
    let count = if count.starts_with(char::is_numeric) { count } else { text(&count) };
    text(&Line { count: RawValue::from_string(count).ok(), stats, ..Line::new(case, cost) })
}

pub(crate) fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}
