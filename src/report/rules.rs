//! The puzzle's rules in its own words, with the values that they saw.

use crate::check::tree::Program;
use crate::eval::{Fact, Obstacle, Refusal};
use crate::problem::Span;

/// A rule is cut short after this many characters.
const LONGEST_QUOTE: usize = 100;
const MOST_FACTS: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub program: &'a Program,
    pub text: &'a str,
}

impl Rules<'_> {
    /// Such as `line 12: require at + d in floor`.
    pub(crate) fn rule(&self, refusal: Refusal) -> String {
        match refusal {
            Refusal::Require(span) => format!("{}: require {}", self.line(span), self.quote(span)),
            Refusal::Always(span) => format!("{}: always {}", self.line(span), self.quote(span)),
            Refusal::FullList(span) => format!("{}: {}, onto a full list", self.line(span), self.quote(span)),
            Refusal::Domain(field) => {
                let field = &self.program.fields[field];
                let written = field.domain.as_ref().map(|domain| format!(", {}", self.quote(domain.span)));
                format!("{}: the domain of `{}`{}", self.line(field.span), field.name, written.unwrap_or_default())
            }
        }
    }

    /// The values that broke a rule, if there are any to show.
    pub(crate) fn reasons(&self, obstacle: &Obstacle) -> Option<String> {
        obstacle.misfit.clone().or_else(|| self.facts(&obstacle.facts))
    }

    pub(crate) fn facts(&self, facts: &[Fact]) -> Option<String> {
        let mut shown: Vec<(String, &str)> = Vec::new();
        for (span, value) in facts {
            let part = self.quote(*span);
            if part != *value && shown.len() < MOST_FACTS && shown.iter().all(|(known, _)| *known != part) {
                shown.push((part, value));
            }
        }
        let shown: Vec<_> = shown.iter().map(|(part, value)| format!("{part} = {value}")).collect();
        (!shown.is_empty()).then(|| shown.join(", "))
    }

    pub(crate) fn line(&self, span: Span) -> String {
        format!("line {}", self.text[..span.start].matches('\n').count() + 1)
    }

    /// Some of the puzzle's text, on one line.
    pub(crate) fn quote(&self, span: Span) -> String {
        let line = self.text[span.start..span.end].lines().map(str::trim).collect::<Vec<_>>().join(" ");
        match line.char_indices().nth(LONGEST_QUOTE) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line,
        }
    }
}
