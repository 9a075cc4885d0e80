//! The parser that pest generates, and a reader for its pairs.

use std::iter::{Filter, Peekable};
use std::sync::LazyLock;

use pest::iterators::Pairs;
use rustc_hash::FxHashSet;

use crate::problem::Span;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/puzzle.pest"]
struct Grammar;

pub(super) type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// The farthest place that the grammar reached, and what it would have accepted there.
pub(super) struct ParseFailure {
    pub offset: usize,
    pub expected: Vec<Rule>,
}

pub(super) fn recognise(text: &str) -> Result<Pair<'_>, ParseFailure> {
    use pest::error::{ErrorVariant, InputLocation};
    match <Grammar as pest::Parser<Rule>>::parse(Rule::file, text) {
        Ok(mut pairs) => Ok(pairs.next().expect("a match of `file` is one pair")),
        Err(error) => {
            let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
            let expected = match error.variant {
                ErrorVariant::ParsingError { positives, .. } => positives,
                ErrorVariant::CustomError { .. } => vec![],
            };
            Err(ParseFailure { offset, expected })
        }
    }
}

/// The length of what a rule matches at the start of a text, or 0.
pub(super) fn matched(rule: Rule, text: &str) -> usize {
    <Grammar as pest::Parser<Rule>>::parse(rule, text).map_or(0, |pairs| pairs.as_str().len())
}

impl Rule {
    /// Whether the rule is a keyword or punctuation, which the grammar writes in capitals.
    fn is_token(self) -> bool {
        static TOKENS: LazyLock<FxHashSet<Rule>> = LazyLock::new(|| {
            let is_in_capitals = |rule: &Rule| format!("{rule:?}").starts_with(char::is_uppercase);
            Rule::all_rules().iter().copied().chain([Rule::EOI]).filter(is_in_capitals).collect()
        });
        TOKENS.contains(&self)
    }
}

/// The span of a pair that ends in a fixed token, such as a bracket.
pub(super) fn span(pair: &Pair) -> Span {
    let span = pair.as_span();
    Span::new(span.start(), span.end())
}

/// The span of any pair. pest's own takes in the blanks and comments before an optional part that is absent.
pub(super) fn trimmed_span(pair: &Pair) -> Span {
    let mut last = pair.clone();
    while last.as_rule() != Rule::string
        && let Some(child) = last.clone().into_inner().next_back()
    {
        last = child;
    }
    span(pair).to(span(&last))
}

/// The children of a pair, less its keywords and punctuation.
pub(super) struct Parts<'a>(Peekable<Filter<Pairs<'a, Rule>, PairTest>>);

type PairTest = fn(&Pair) -> bool;

impl<'a> Parts<'a> {
    pub(super) fn of(pair: Pair<'a>) -> Self {
        let is_part: PairTest = |part| !part.as_rule().is_token();
        Self(pair.into_inner().filter(is_part).peekable())
    }

    /// The next part, which the grammar guarantees.
    pub(super) fn required(&mut self) -> Pair<'a> {
        self.next().expect("the grammar requires this part")
    }

    /// The next part, if it is a `rule`.
    pub(super) fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        self.0.next_if(|pair| pair.as_rule() == rule)
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }
}
