//! Likely causes of a fault in plain text, judged from the text as a whole.

use super::cursor::{Commas, Cursor};
use super::fault::quote;
use super::{items, listed};
use crate::check::tree::Program;
use crate::problem::{Origin, Problem, Span};

/// Improves the help of a problem met while reading `text`.
pub(super) fn advise(problem: Problem, program: &Program, text: &str) -> Problem {
    let Some(place) = problem.labels.first().filter(|label| label.origin == Origin::Input).map(|label| label.span)
    else {
        return problem;
    };
    let order = format!("the puzzle reads {}", listed(items(program).map(|(_, name)| name)));
    let mut cursor = Cursor::new(text);
    let first_line = cursor.after_gap(Commas::Literal).line();
    cursor.at = place.start;
    let line = cursor.slice(cursor.whole_line()).trim_start();

    let help = if text.trim_start().is_empty() {
        format!("the input is empty, and {order}: name a file after the puzzle, or pipe one in")
    } else if text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) {
        "this looks like JSON: add `--format json`, or name the file `.json`".into()
    } else if is_assignment(line) || is_assignment(cursor.slice(first_line)) {
        "lines like `name = value` are TOML: add `--format toml`, or name the file `.toml`".into()
    } else if problem.help.is_some() {
        return problem;
    } else if line.starts_with("```") {
        "this line is a code fence, copied along with the data: delete it".into()
    } else if cursor.rest().starts_with([';', '"', '\'']) {
        "in plain text, only blanks, commas and line ends part the items, and they have no quotes".into()
    } else if let Some(number) = decimal_around(place, cursor) {
        format!("{} has a decimal point, and only whole numbers can be read", quote(number))
    } else if let Some(word) = word_around(place, text) {
        format!("{} is being read as several items: write only the names and letters that the puzzle uses", quote(word))
    } else if place.start < first_line.end && is_prose(line) {
        "if this line is a title or a heading, delete it, or pass over it with `skip` in the puzzle".into()
    } else {
        format!("correct it, or look for a missing or extra item before it: {order}")
    };
    problem.help(help)
}

fn is_assignment(line: &str) -> bool {
    let is_name =
        |name: &str| name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    line.split_once('=').is_some_and(|(name, value)| is_name(name.trim()) && !value.trim().is_empty())
}

/// Whether a line has something like a word: a letter and then two different lower-case ones.
fn is_prose(line: &str) -> bool {
    let is_word =
        |run: &[u8]| run[0].is_ascii_alphabetic() && run[1..].iter().all(u8::is_ascii_lowercase) && run[1] != run[2];
    line.as_bytes().windows(3).any(is_word)
}

/// The word that this place is in the middle of.
fn word_around(place: Span, text: &str) -> Option<&str> {
    let start = text[..place.start].trim_end_matches(char::is_alphabetic).len();
    let end = text.len() - text[place.start..].trim_start_matches(char::is_alphabetic).len();
    (start < place.start && place.start < end && is_prose(&text[start..end])).then(|| &text[start..end])
}

/// The number with a fraction that this place is the point of.
fn decimal_around(place: Span, cursor: Cursor<'_>) -> Option<&str> {
    let digits = |bytes: &mut dyn Iterator<Item = u8>| bytes.take_while(u8::is_ascii_digit).count();
    let whole = digits(&mut cursor.slice(Span::new(0, place.start)).bytes().rev());
    let fraction = digits(&mut cursor.rest().strip_prefix('.')?.bytes());
    (whole > 0 && fraction > 0).then(|| cursor.slice(Span::new(place.start - whole, place.start + 1 + fraction)))
}
