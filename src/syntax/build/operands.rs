//! What operators apply to: names, brackets, and the calls and indices that follow them.

use super::{Builder, literals, name};
use crate::problem::Problem;
use crate::syntax::ast::{Call, Clause, Expr, ExprKind, Name, Yield};
use crate::syntax::excerpt::excerpt;
use crate::syntax::grammar::{Pair, Parts, Rule, span, trimmed_span};

impl Builder<'_> {
    pub(super) fn primary(&self, pair: Pair) -> ExprKind {
        match pair.as_rule() {
            Rule::name => ExprKind::Name(name(&pair)),
            Rule::integer => self.integer(&pair),
            Rule::boolean => ExprKind::Bool(pair.as_str() == "true"),
            Rule::character => literals::character(&pair),
            Rule::string => self.string(pair),
            Rule::parentheses => self.tuple(pair).kind,
            Rule::array => self.members(Parts::of(pair), Yield::Array).map_or_else(|it| it, ExprKind::Array),
            Rule::braces => self.set_or_map(pair),
            rule => unreachable!("{rule:?} is not an operand"),
        }
    }

    pub(super) fn postfix(&self, base: Expr, pair: Pair) -> ExprKind {
        match (pair.as_rule(), base.kind) {
            (Rule::index, kind) => ExprKind::Index(Box::new(Expr { kind, ..base }), Box::new(self.tuple(pair))),
            (Rule::arguments, ExprKind::Name(name)) => ExprKind::Call(Call { name, arguments: self.arguments(pair) }),
            (Rule::arguments, _) => self.refuse(
                Problem::puzzle("only a function's name can be followed by `(`")
                    .at(base.span, "this is not a name")
                    .help("to multiply, write `*` before the `(`; to pick an item, use `[` and `]`"),
            ),
            (_, kind) => self.member(Expr { kind, ..base }, pair),
        }
    }

    pub(super) fn clauses(&self, pair: Pair) -> Vec<Clause> {
        let span = trimmed_span(&pair);
        let clause = |pair: Pair| match pair.as_rule() {
            Rule::for_clause => Clause::For(self.binding(pair)),
            _ => Clause::If(self.inner_expr(pair)),
        };
        let clauses: Vec<_> = Parts::of(pair).map(clause).collect();
        // Each clause is a loop or a test around the rest.
        self.fits_depth(clauses.len(), span);
        self.tallest.update(|height| height + clauses.len());
        clauses
    }

    /// The expressions in brackets as a tuple, or the only one.
    fn tuple(&self, pair: Pair) -> Expr {
        match <[Expr; 1]>::try_from(self.exprs(Parts::of(pair))) {
            Ok([only]) => only,
            Err(parts) => Expr { span: parts[0].span.to(parts[parts.len() - 1].span), kind: ExprKind::Tuple(parts) },
        }
    }

    /// The members that are listed in brackets, or else the comprehension there.
    fn members(&self, mut parts: Parts, yields: fn(Expr) -> Yield) -> Result<Vec<Expr>, ExprKind> {
        let mut members = self.exprs(std::iter::from_fn(|| parts.optional(Rule::expr)));
        match parts.next() {
            Some(clauses) => Err(self.comprehension(yields(members.remove(0)), clauses)),
            None => Ok(members),
        }
    }

    fn comprehension(&self, yields: Yield, clauses: Pair) -> ExprKind {
        ExprKind::Comprehension(Box::new(yields), self.clauses(clauses))
    }

    fn arguments(&self, pair: Pair) -> Vec<Expr> {
        self.members(Parts::of(pair.clone()), Yield::Bare).unwrap_or_else(|kind| {
            let mut parts = Parts::of(pair);
            vec![Expr { kind, span: span(&parts.required()).to(trimmed_span(&parts.required())) }]
        })
    }

    fn set_or_map(&self, pair: Pair) -> ExprKind {
        let mut parts = Parts::of(pair.clone());
        let (Some(key), Some(entries)) = (parts.next(), parts.optional(Rule::entries)) else {
            return self.members(Parts::of(pair), Yield::Set).map_or_else(|it| it, ExprKind::Set);
        };
        let mut parts = Parts::of(entries);
        let (key, value) = (self.expr(key), self.expr(parts.required()));
        if let Some(clauses) = parts.optional(Rule::clauses) {
            return self.comprehension(Yield::Map(key, value), clauses);
        }
        let mut entries = vec![(key, value)];
        while let Some(key) = parts.next() {
            entries.push((self.expr(key), self.expr(parts.required())));
        }
        ExprKind::Map(entries)
    }

    /// `Colour.R`, or a method call or field from another language.
    fn member(&self, base: Expr, pair: Pair) -> ExprKind {
        let mut parts = Parts::of(pair);
        let member = name(&parts.required());
        match (base.kind, parts.next()) {
            (ExprKind::Name(owner), None) => ExprKind::Variant { owner, variant: member },
            (_, arguments) => {
                let arguments = arguments.map_or("", |pair| &pair.as_str()[1..pair.as_str().len() - 1]);
                self.refuse(no_methods(&excerpt(self.source(base.span)), &member, &excerpt(arguments.trim())))
            }
        }
    }
}

fn no_methods(base: &str, method: &Name, arguments: &str) -> Problem {
    let repaired = match (method.text.as_str(), arguments) {
        ("size" | "length" | "count", "") => format!("len({base})"),
        ("empty" | "is_empty", "") => format!("len({base}) == 0"),
        ("copy" | "clone" | "iter" | "keys", "") => base.to_owned(),
        ("sort", "") => format!("{base} = sorted({base})"),
        ("reverse", "") => format!("{base} = reversed({base})"),
        ("x" | "row", "") => format!("{base}[0]"),
        ("y" | "col" | "column", "") => format!("{base}[1]"),
        (function, "") => format!("{}({base})", excerpt(function)),
        ("append" | "push_back", item) => format!("push({base}, {item})"),
        ("contains" | "contains_key" | "includes", item) => format!("{item} in {base}"),
        ("add" | "insert", item) => format!("{base} |= {{{item}}}"),
        ("remove" | "discard" | "erase", item) => format!("{base} -= {{{item}}}"),
        ("index", item) => format!("locate({base}, {item})"),
        ("get", key) => format!("{base}[{key}]"),
        ("join", items) => format!("join({items}, {base})"),
        (function, _) => format!("{}({base}, {arguments})", excerpt(function)),
    };
    Problem::puzzle("values have no methods or named parts")
        .at(method.span, "only an enum's variant can follow a dot")
        .help(format!("write `{repaired}`"))
}
