use super::Builder;
use crate::syntax::ast::{Domain, DomainKind, Size};
use crate::syntax::grammar::{Pair, Parts, Rule, trimmed_span};

impl Builder<'_> {
    pub(super) fn domain(&self, pair: Pair) -> Domain {
        let span = trimmed_span(&pair);
        let kind = match pair.as_rule() {
            Rule::expr => DomainKind::Expr(self.expr(pair)),
            Rule::tuple_domain => {
                let parts: Vec<_> = Parts::of(pair).map(|part| self.domain(part)).collect();
                <[Domain; 1]>::try_from(parts).map_or_else(DomainKind::Tuple, |[only]| only.kind)
            }
            _ => self.collection_domain(pair),
        };
        Domain { kind, span }
    }

    /// Builds a domain that is written with `of`.
    fn collection_domain(&self, pair: Pair) -> DomainKind {
        let (rule, unordered) = (pair.as_rule(), pair.as_str().starts_with("unordered"));
        let mut parts = Parts::of(pair);
        let max = parts.optional(Rule::maximum).map(|pair| self.inner_expr(pair));
        let sizes = parts.optional(Rule::size_one).or_else(|| parts.optional(Rule::sizes));
        let mut sizes: Vec<_> = sizes.into_iter().flat_map(Parts::of).map(|pair| self.size(pair)).collect();
        let item = Box::new(self.domain(parts.required()));
        let until = parts.next().map(|pair| self.inner_expr(pair));
        match rule {
            Rule::array_domain => DomainKind::Array { unordered, size: sizes.pop(), item, until },
            Rule::grid_domain => DomainKind::Grid { sizes, item },
            Rule::lines_domain => DomainKind::Lines { item, until },
            Rule::list_domain => DomainKind::List { max, item },
            Rule::set_domain => DomainKind::Set(item),
            _ => unreachable!("{rule:?} is not a domain"),
        }
    }

    fn size(&self, pair: Pair) -> Size {
        let mut parts = Parts::of(pair);
        let expr = self.expr(parts.required());
        if parts.next().is_some() { Size::From(expr) } else { Size::Given(expr) }
    }
}
