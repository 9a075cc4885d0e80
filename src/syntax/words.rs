//! The words of the language, for messages and editors. They are read from the grammar.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::grammar::{Rule, matched, recognise};

/// Every keyword, reserved or not.
pub(crate) static ALL: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
    let pieces = include_str!("../../grammar/puzzle.pest").split([' ', '\n', '(', ')']);
    let literals = pieces.filter_map(|piece| piece.strip_prefix('"')?.strip_suffix('"'));
    // A single letter is an escape.
    literals.filter(|text| text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_lowercase())).collect()
});

/// The words that start a declaration.
pub(crate) static DECLARATIONS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    ALL.iter().copied().filter(|word| recognise(word).is_err_and(|failure| failure.offset > 0)).collect()
});

/// Whether no name can be this word. The other keywords have a meaning only in some places.
pub(crate) fn is_reserved(word: &str) -> bool {
    ALL.contains(word) && matched(Rule::name, word) == 0
}
