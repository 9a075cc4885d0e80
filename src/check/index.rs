//! The index of a puzzle's names, for an editor. It is built only on request.

use rustc_hash::FxHashMap;

use super::scope::{Meaning, Role, Symbol};
use super::{Checker, functions};
use crate::problem::{Problem, Span};
use crate::syntax::ast;

pub(crate) struct Index {
    pub problems: Vec<Problem>,
    pub definitions: Vec<Definition>,
    /// Each name in the text, a definition's own included, in order.
    pub references: Vec<(Span, Target)>,
}

#[derive(Debug)]
pub(crate) struct Definition {
    pub name: String,
    pub kind: Role,
    /// The span of the declared name. `Dir` and its variants are built in, and have an empty one.
    pub span: Span,
    /// The text in which the name can be used.
    pub scope: Span,
    /// The name with its type or its parameters, as a puzzle would write it.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// A position in `Index::definitions`.
    Defined(usize),
    /// The name of some entries of `library()`.
    Builtin(&'static str),
}

/// Checks a puzzle, and gives what was learned of its names whether or not it has errors.
pub(crate) fn index(file: &ast::File) -> Index {
    let checker = Checker::run(file);
    let mut definitions: Vec<Definition> = vec![];
    let mut references = vec![];
    // A function's locals have a symbol for each of its signatures.
    let mut positions = FxHashMap::default();
    for symbol in &checker.scope.symbols {
        positions.entry((symbol.span, symbol.name)).or_insert_with(|| {
            references
                .extend((symbol.span != Span::default()).then_some((symbol.span, Target::Defined(definitions.len()))));
            definitions.push(checker.definition(symbol));
            definitions.len() - 1
        });
    }
    references.extend(checker.scope.references.iter().map(|&(span, target)| match target {
        Target::Defined(id) => {
            let symbol = &checker.scope.symbols[id];
            (span, Target::Defined(positions[&(symbol.span, symbol.name)]))
        }
        Target::Builtin(_) => (span, target),
    }));
    references.sort_by_key(|(span, _)| *span);
    references.dedup_by_key(|(span, _)| *span);
    Index { problems: checker.problems, definitions, references }
}

impl Checker<'_> {
    fn definition(&self, symbol: &Symbol) -> Definition {
        let scope = match symbol.role {
            Role::Parameter | Role::LoopVariable => symbol.region,
            Role::Local => symbol.span.to(symbol.region),
            _ => Span::new(symbol.span.start, usize::MAX),
        };
        let Symbol { name, role: kind, span, .. } = *symbol;
        Definition { name: name.into(), kind, span, scope, detail: self.detail(symbol) }
    }

    fn detail(&self, symbol: &Symbol) -> String {
        let name = symbol.name;
        let typed = |ty| format!("{name}: {}", self.type_name(ty));
        match &symbol.meaning {
            Meaning::Constant(id) => typed(&self.program.constants[*id].ty),
            Meaning::Field(id) => typed(&self.program.fields[*id].ty),
            Meaning::Local(id) => typed(&self.program.locals[*id]),
            Meaning::Enum(owner) => format!("enum {name} {{ {} }}", owner.variants.join(", ")),
            Meaning::Variant(owner, position) => match &owner.constants {
                Some((ty, values)) => format!("{}.{name} = {}", owner.name, values[*position].quoted(ty)),
                None => format!("{}.{name}", owner.name),
            },
            Meaning::Function(function) => format!("fn {}", functions::heading(function)),
            Meaning::Move(one) if one.parameters.is_empty() => format!("move {name}"),
            Meaning::Move(one) => {
                format!("move {name}({})", functions::patterns_text(one.parameters.iter().map(|it| &it.pattern)))
            }
            Meaning::Untyped => name.into(),
        }
    }
}
