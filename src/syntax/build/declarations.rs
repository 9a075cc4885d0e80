use super::{Builder, name, pattern};
use crate::syntax::ast::{
    Declaration, DeclarationKind, DrawLayer, Field, Function, FunctionBody, InputItem, InputItemKind, Move, Repeat,
    Variant,
};
use crate::syntax::grammar::{Pair, Parts, Rule, trimmed_span};

impl Builder<'_> {
    pub(super) fn declaration(&self, pair: Pair) -> Declaration {
        let (rule, span) = (pair.as_rule(), trimmed_span(&pair));
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::enumeration => DeclarationKind::Enum(
                name(&parts.required()),
                parts.map(|pair| self.variant(Parts::of(pair))).collect(),
            ),
            Rule::param => DeclarationKind::Param(name(&parts.required()), self.expr(parts.required())),
            Rule::input => DeclarationKind::Input {
                repeat: parts.optional(Rule::repeat).map_or(Repeat::Once, |pair| self.repeat(pair)),
                items: parts.map(|pair| self.input_item(pair)).collect(),
            },
            Rule::binding_let => DeclarationKind::Let(pattern(parts.required()), self.expr(parts.required())),
            Rule::function => DeclarationKind::Function(self.function(parts)),
            Rule::state => DeclarationKind::State(parts.map(|pair| self.field(pair)).collect()),
            Rule::setup => DeclarationKind::Setup(self.block(parts.required())),
            Rule::movement => DeclarationKind::Move(self.movement(parts)),
            Rule::after => DeclarationKind::After(self.block(parts.required())),
            Rule::always => DeclarationKind::Always(self.expr(parts.required())),
            Rule::goal => DeclarationKind::Goal(self.expr(parts.required())),
            Rule::output => DeclarationKind::Output {
                solved: self.expr(parts.required()),
                unsolved: parts.next().map(|pair| self.expr(pair)),
            },
            Rule::draw => DeclarationKind::Draw {
                base: self.expr(parts.required()),
                layers: parts.next().map(|layers| Parts::of(layers).map(|pair| self.layer(Parts::of(pair))).collect()),
            },
            _ => unreachable!("{rule:?} is not a declaration"),
        };
        Declaration { kind, span }
    }

    fn variant(&self, mut parts: Parts) -> Variant {
        Variant { name: name(&parts.required()), value: parts.next().map(|pair| self.expr(pair)) }
    }

    fn repeat(&self, pair: Pair) -> Repeat {
        Parts::of(pair).next().map_or(Repeat::UntilEnd, |times| Repeat::Times(self.expr(times)))
    }

    fn input_item(&self, pair: Pair) -> InputItem {
        let (rule, span) = (pair.as_rule(), trimmed_span(&pair));
        let mut parts = Parts::of(pair);
        let first = parts.required();
        let kind = match rule {
            Rule::read => InputItemKind::Read(name(&first), self.domain(parts.required())),
            Rule::skip => InputItemKind::Skip(self.expr(first)),
            Rule::binding_let => InputItemKind::Let(pattern(first), self.expr(parts.required())),
            Rule::requirement => InputItemKind::Require {
                condition: self.expr(first),
                message: parts.next().map(|pair| self.expr(pair)),
            },
            Rule::stop => InputItemKind::StopIf(self.expr(first)),
            _ => unreachable!("{rule:?} is not an input item"),
        };
        InputItem { kind, span }
    }

    fn function(&self, mut parts: Parts) -> Function {
        Function {
            name: name(&parts.required()),
            parameters: Parts::of(parts.required()).map(pattern).collect(),
            body: match parts.optional(Rule::block) {
                Some(block) => FunctionBody::Block(self.block(block)),
                None => FunctionBody::Expr(self.expr(parts.required())),
            },
        }
    }

    fn field(&self, pair: Pair) -> Field {
        let mut parts: Vec<_> = Parts::of(pair).collect();
        let initial = parts.pop().expect("a field has an initial value");
        let any_of = parts.pop_if(|pair| pair.as_rule() == Rule::any_of).is_some();
        let name = name(&parts.remove(0));
        Field { name, domain: parts.pop().map(|pair| self.domain(pair)), any_of, initial: self.expr(initial) }
    }

    fn movement(&self, mut parts: Parts) -> Move {
        let name = name(&parts.required());
        let choices = parts.optional(Rule::choices).into_iter().flat_map(Parts::of);
        let parameters: Vec<_> = choices.map(|pair| self.binding(pair)).collect();
        self.fits_depth(parameters.len(), name.span);
        let label = parts.optional(Rule::expr).map(|pair| self.expr(pair));
        Move { name, parameters, label, body: self.block(parts.required()) }
    }

    fn layer(&self, mut parts: Parts) -> DrawLayer {
        DrawLayer {
            cells: self.expr(parts.required()),
            glyph: self.expr(parts.required()),
            clauses: parts.next().map(|pair| self.clauses(pair)).unwrap_or_default(),
        }
    }
}
