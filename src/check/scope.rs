//! What each name means at the place being checked. Values, functions and moves have a namespace each.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::enums;
use super::index::Target;
use super::tree::{ConstantId, FieldId, LocalId};
use crate::problem::Span;
use crate::syntax::ast;
use crate::value::Enum;

/// Symbols are numbered in the order of their declarations.
pub(super) type SymbolId = usize;

/// What kind of thing a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Enum,
    Variant,
    Param,
    Input,
    Constant,
    Field,
    Function,
    Procedure,
    Move,
    /// A parameter of a function or a move.
    Parameter,
    LoopVariable,
    Local,
    /// A built-in domain, such as `int`.
    Domain,
}

impl Role {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Enum => "enum",
            Self::Variant => "variant",
            Self::Param => "param",
            Self::Input => "input item",
            Self::Constant => "constant",
            Self::Field => "field",
            Self::Function => "function",
            Self::Procedure => "procedure",
            Self::Move => "move",
            Self::Parameter => "parameter",
            Self::LoopVariable => "loop variable",
            Self::Local => "local",
            Self::Domain => "domain",
        }
    }

    pub(super) fn is_local(self) -> bool {
        matches!(self, Self::Parameter | Self::LoopVariable | Self::Local)
    }
}

#[derive(Clone)]
pub(super) enum Meaning<'a> {
    Constant(ConstantId),
    Field(FieldId),
    Local(LocalId),
    Enum(Arc<Enum>),
    Variant(Arc<Enum>, usize),
    Function(&'a ast::Function),
    Move(&'a ast::Move),
    /// A name whose declaration has a fault, or a parameter of a function that nothing calls.
    Untyped,
}

pub(super) struct Symbol<'a> {
    pub name: &'a str,
    pub span: Span,
    pub role: Role,
    pub meaning: Meaning<'a>,
    /// The text in which a local is in scope.
    pub region: Span,
    pub used: bool,
}

/// The part of the scope that a function's body does not share with its caller.
#[derive(Default)]
pub(super) struct Locals<'a> {
    by_name: FxHashMap<&'a str, SymbolId>,
    /// Each local in scope, and the one that it hides.
    stack: Vec<(&'a str, Option<SymbolId>)>,
    region: Span,
    /// The function whose body is being checked, which sees only what is declared above it.
    pub function: Option<SymbolId>,
}

impl Locals<'_> {
    pub(super) fn of_function(function: SymbolId, region: Span) -> Self {
        Self { function: Some(function), region, ..Self::default() }
    }
}

#[derive(Default)]
pub(super) struct Scope<'a> {
    pub symbols: Vec<Symbol<'a>>,
    /// Each use of a name.
    pub references: Vec<(Span, Target)>,
    /// How many of the first symbols are built in.
    pub built_in: usize,
    pub locals: Locals<'a>,
    values: FxHashMap<&'a str, SymbolId>,
    variants: FxHashMap<&'a str, SmallVec<[SymbolId; 2]>>,
    functions: FxHashMap<&'a str, SymbolId>,
    moves: FxHashMap<&'a str, SymbolId>,
}

impl<'a> Scope<'a> {
    pub(super) fn new() -> Self {
        let mut scope = Self::default();
        let directions = enums::directions();
        // `Dir` is in no table, so that a puzzle's own may hide it.
        scope.symbols.push(scope.symbol(enums::DIR, Span::default(), Role::Enum, Meaning::Enum(directions.clone())));
        for (index, (name, _)) in enums::DIRECTIONS.into_iter().enumerate() {
            scope.declare(name, Span::default(), Role::Variant, Meaning::Variant(directions.clone(), index));
        }
        scope.built_in = scope.symbols.len();
        scope
    }

    fn symbol(&self, name: &'a str, span: Span, role: Role, meaning: Meaning<'a>) -> Symbol<'a> {
        Symbol { name, span, role, meaning, region: self.locals.region, used: false }
    }

    /// Returns the declaration that already has the name, if the two clash.
    pub(super) fn declare(&mut self, name: &'a str, span: Span, role: Role, meaning: Meaning<'a>) -> Option<SymbolId> {
        let id = self.symbols.len();
        self.symbols.push(self.symbol(name, span, role, meaning));
        let table = match role {
            _ if role.is_local() => {
                self.locals.stack.push((name, self.locals.by_name.insert(name, id)));
                return None;
            }
            Role::Variant => {
                self.variants.entry(name).or_default().push(id);
                return None;
            }
            Role::Function | Role::Procedure => &mut self.functions,
            Role::Move => &mut self.moves,
            _ => &mut self.values,
        };
        table.insert(name, id)
    }

    /// Starts a region of text whose locals end with it. The result is for `leave`.
    pub(super) fn enter(&mut self, region: Span) -> (usize, Span) {
        (self.locals.stack.len(), std::mem::replace(&mut self.locals.region, region))
    }

    pub(super) fn leave(&mut self, (height, region): (usize, Span)) {
        self.locals.region = region;
        for (name, hidden) in self.locals.stack.drain(height..).rev() {
            match hidden {
                Some(id) => self.locals.by_name.insert(name, id),
                None => self.locals.by_name.remove(name),
            };
        }
    }

    fn is_visible(&self, id: SymbolId) -> bool {
        self.locals.function.is_none_or(|function| id <= function)
    }

    /// Looks up a local, constant, field or enum.
    pub(super) fn value(&self, name: &str) -> Option<SymbolId> {
        let global = || self.values.get(name).copied().filter(|id| self.is_visible(*id));
        self.locals.by_name.get(name).copied().or_else(global).or((name == enums::DIR).then_some(0))
    }

    pub(super) fn variants(&self, name: &str) -> impl Iterator<Item = SymbolId> {
        self.variants.get(name).into_iter().flatten().copied().filter(|id| self.is_visible(*id))
    }

    pub(super) fn function(&self, name: &str) -> Option<SymbolId> {
        self.functions.get(name).copied().filter(|id| self.is_visible(*id))
    }

    pub(super) fn is_move(&self, name: &str) -> bool {
        self.moves.contains_key(name)
    }

    pub(super) fn value_names(&self) -> impl Iterator<Item = &'a str> {
        let names = self.locals.by_name.keys().chain(self.values.keys()).chain(self.variants.keys()).copied();
        names.chain([enums::DIR]).filter(|name| self.value(name).or(self.variants(name).next()).is_some())
    }

    pub(super) fn function_names(&self) -> impl Iterator<Item = &'a str> {
        self.functions.keys().copied().filter(|name| self.function(name).is_some())
    }

    /// Records a use of a declared name.
    pub(super) fn refer(&mut self, span: Span, id: SymbolId) -> Meaning<'a> {
        self.references.push((span, Target::Defined(id)));
        self.symbols[id].used = true;
        self.symbols[id].meaning.clone()
    }

    pub(super) fn refer_to_built_in(&mut self, span: Span, name: &'static str) {
        self.references.push((span, Target::Builtin(name)));
    }
}
