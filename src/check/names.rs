//! Declaring names, looking them up, and explaining those that are not found.

use super::effects::Effect;
use super::scope::{Meaning, Role};
use super::tree::{Constant, Expr, ExprKind, LocalId, Pattern};
use super::{Checker, Hint, Outcome, Reported, advice, bags, enums, every, library};
use crate::problem::{Count, Problem, Span};
use crate::syntax::ast::{self, DeclarationKind, InputItemKind, PatternKind};
use crate::value::{Enum, Type};

impl<'a> Checker<'a> {
    pub(super) fn declare(&mut self, name: &'a str, span: Span, role: Role, meaning: Meaning<'a>) {
        if let Some(earlier) = self.scope.declare(name, span, role, meaning) {
            // Either declaration may be meant from here on, so uses of the name fail silently.
            self.scope.symbols.last_mut().expect("just declared").meaning = Meaning::Untyped;
            let earlier = &self.scope.symbols[earlier];
            self.report(declared_twice(name, span, earlier.span));
        }
    }

    /// Runs `check` in a region of text whose locals end with it.
    pub(super) fn scoped<T>(&mut self, region: Span, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.enter(region);
        let outcome = check(self);
        self.scope.leave(outer);
        outcome
    }

    pub(super) fn new_local(&mut self, ty: Type) -> LocalId {
        self.program.locals.push(ty);
        self.program.locals.len() - 1
    }

    /// Adds a constant. It depends on the input if the code that was just checked does.
    pub(super) fn new_constant(&mut self, name: &str, ty: Type, span: Span) -> usize {
        let (from_input, per_case) = (self.frame.effects.from_input, self.frame.effects.per_case);
        self.program.constants.push(Constant { name: name.into(), ty, span, from_input, per_case });
        self.program.constants.len() - 1
    }

    /// Declares one name for a value of this type, and returns its slot.
    pub(super) fn bind_name(&mut self, name: &'a str, span: Span, ty: Outcome<Type>, role: Role) -> Outcome<usize> {
        let slot = ty.map(|ty| if role.is_local() { self.new_local(ty) } else { self.new_constant(name, ty, span) });
        let meaning = slot.map_or(Meaning::Untyped, if role.is_local() { Meaning::Local } else { Meaning::Constant });
        self.declare(name, span, role, meaning);
        slot
    }

    /// Declares a pattern's names, even if the value has a fault.
    pub(super) fn bind(&mut self, pattern: &'a ast::Pattern, ty: Outcome<Type>, role: Role) -> Outcome<Pattern> {
        if let PatternKind::Tuple(parts) = &pattern.kind {
            self.refuse_repeats(parts.iter());
        }
        self.bind_parts(pattern, ty, role)
    }

    fn bind_parts(&mut self, pattern: &'a ast::Pattern, ty: Outcome<Type>, role: Role) -> Outcome<Pattern> {
        self.nested(1, pattern.span, |checker| match &pattern.kind {
            PatternKind::Ignore => ty.map(|_| Pattern::Ignore),
            PatternKind::Name(name) => checker.bind_name(name, pattern.span, ty, role).map(Pattern::Slot),
            PatternKind::Tuple(parts) => {
                let types = ty.and_then(|ty| checker.destructure(&ty, parts.len(), pattern.span));
                let part_type = |index: usize| types.as_ref().map(|types| types[index].clone()).map_err(|_| Reported);
                every(parts.iter().enumerate().map(|(index, part)| checker.bind_parts(part, part_type(index), role)))
                    .map(Pattern::Tuple)
            }
        })
    }

    /// The types of the parts of a tuple that must have `count` of them.
    pub(super) fn destructure(&mut self, ty: &Type, count: usize, span: Span) -> Outcome<Vec<Type>> {
        if self.types.is_free(ty) {
            let open = Type::Tuple((0..count).map(|_| self.types.fresh()).collect());
            self.types.unify(ty, &open);
        }
        let help = match self.types.head(ty) {
            Type::Tuple(parts) if parts.len() == count => return Ok(parts.to_vec()),
            Type::Tuple(_) => "give each part a name, or `_` to ignore it",
            Type::Enum(_) => "to take a variant's constant apart, write `value(v)`",
            Type::Array(_) => "only a tuple can be taken apart: index an array, as in `xs[0]`",
            _ => "only a tuple can be taken apart; a loop over a grid gives its values, and one over a map its keys",
        };
        let problem = Problem::puzzle(format!("cannot take {} apart into {count}", self.describe(ty)));
        self.mistyped(problem.at(span, format!("this has {}", Count(count as u64, "part"))).help(help))
    }

    /// Reports a name that these patterns bind twice.
    pub(super) fn refuse_repeats(&mut self, patterns: impl Iterator<Item = &'a ast::Pattern>) {
        let mut names: Vec<_> = patterns.flat_map(pattern_names).collect();
        names.sort();
        if let Some([(name, first), (_, second)]) = names.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            self.report(declared_twice(name, *second, *first));
        }
    }

    pub(super) fn name(&mut self, name: &ast::Name, hint: Hint) -> Outcome<Expr> {
        let span = name.span;
        let Some(id) = self.scope.value(&name.text) else {
            let hinted = |_: &Self, owner: &Enum| matches!(hint, Some(Type::Enum(wanted)) if **wanted == *owner);
            return self.bare_variant(name, hinted).unwrap_or_else(|| self.built_in_value(name));
        };
        let (kind, ty) = match self.scope.refer(span, id) {
            Meaning::Constant(id) => return Ok(self.constant(id, span)),
            Meaning::Enum(owner) => return Ok(enums::all_variants(owner, span)),
            Meaning::Local(id) => (ExprKind::Local(id), &self.program.locals[id]),
            Meaning::Field(id) => {
                self.frame.effects.note(Effect::ReadsState, span);
                (ExprKind::Field(id), &self.program.fields[id].ty)
            }
            _ => return Err(Reported),
        };
        Ok(Expr { kind, ty: if self.bags_are_arrays { bags::as_array(ty) } else { ty.clone() }, span })
    }

    pub(super) fn constant(&mut self, id: usize, span: Span) -> Expr {
        let constant = &self.program.constants[id];
        self.frame.effects.from_input |= constant.from_input;
        self.frame.effects.per_case |= constant.per_case;
        Expr { kind: ExprKind::Constant(id), ty: constant.ty.clone(), span }
    }

    fn built_in_value(&mut self, name: &ast::Name) -> Outcome<Expr> {
        let (known, kind, ty, effect) = match name.text.as_str() {
            "cost" => ("cost", ExprKind::Cost, Type::Int, Effect::ReadsCost),
            "case" => ("case", ExprKind::Case, Type::Int, Effect::ReadsCase),
            "path" => ("path", ExprKind::Path, Type::Array(Type::string().into()), Effect::ReadsSolution),
            _ => return self.unknown_value(name),
        };
        self.scope.refer_to_built_in(name.span, known);
        self.frame.effects.note(effect, name.span);
        Ok(Expr { kind, ty, span: name.span })
    }

    pub(super) fn unknown_value<T>(&mut self, name: &ast::Name) -> Outcome<T> {
        self.refuse_early_use(name, false)?;
        let text = name.text.as_str();
        let problem = Problem::puzzle(format!("unknown name `{text}`")).at(name.span, "not declared");
        let ended = self.scope.symbols.iter().rfind(|symbol| symbol.name == text && symbol.role.is_local());
        let near = advice::nearest(text, self.scope.value_names().chain(["cost", "case", "path", "true", "false"]));
        self.fail(if let Some(help) = advice::foreign_value(text) {
            problem.help(help)
        } else if self.scope.function(text).is_some() {
            problem.help(format!("`{text}` is a function: call it, as in `{text}(…)`"))
        } else if let Some(near) = near {
            problem.help(format!("did you mean `{near}`?"))
        } else if let Some(local) = ended {
            problem
                .at(local.span, format!("this {} is out of scope there", local.role.noun()))
                .help("a local lasts to the end of its own block: declare it further out, or pass it as an argument")
        } else if library::function_names().any(|known| known == text) {
            problem.help(format!("`{text}` is a built-in function: call it, as in `{text}(…)`"))
        } else {
            problem.help(format!("declare it first: with `let {text} = …`, in `input` or in `state`"))
        })
    }

    pub(super) fn unknown_function<T>(&mut self, name: &ast::Name) -> Outcome<T> {
        self.refuse_early_use(name, true)?;
        let text = name.text.as_str();
        let help = if self.scope.is_move(text) {
            format!("`{text}` is a move, which only the search can make: put what two moves share in a `fn`")
        } else if self.scope.value(text).is_some() {
            format!("`{text}` is a value: to index it, write `{text}[…]`")
        } else if let Some(help) = advice::foreign_function(text) {
            help.into()
        } else {
            let built_in = library::function_names().map(|name| -> &str { name });
            match advice::nearest(text, self.scope.function_names().chain(built_in)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("declare it first: `fn {text}(…) = …`"),
            }
        };
        self.fail(Problem::puzzle(format!("unknown function `{text}`")).at(name.span, "not declared").help(help))
    }

    /// Fails if an unknown name has been reported already, or is declared further down.
    fn refuse_early_use(&mut self, name: &ast::Name, function: bool) -> Outcome<()> {
        if self.has_reported(name.span) {
            return Err(Reported);
        }
        self.declared_later(name, function).map_or(Ok(()), |problem| self.fail(problem))
    }

    pub(super) fn declared_later(&self, name: &ast::Name, function: bool) -> Option<Problem> {
        let mut declared = self.declarations.iter().flat_map(|it| declared_names(it, function));
        let (_, span) = declared.find(|(text, _)| *text == name.text)?;
        let problem =
            Problem::puzzle(format!("`{}` is used before it is declared", name.text)).at(name.span, "used here");
        Some(if span.start < name.span.start {
            problem.at(span, "in its own declaration").help("a value cannot depend on itself")
        } else {
            problem.at(span, "declared here").help("move the declaration above its first use")
        })
    }
}

pub(super) fn declared_twice(name: &str, span: Span, earlier: Span) -> Problem {
    Problem::puzzle(format!("`{name}` is declared twice"))
        .at(span, "declared again here")
        .at(earlier, "first declared here")
        .help("give one of them another name")
}

fn pattern_names(pattern: &ast::Pattern) -> Vec<(&str, Span)> {
    match &pattern.kind {
        PatternKind::Ignore => vec![],
        PatternKind::Name(name) => vec![(name, pattern.span)],
        PatternKind::Tuple(parts) => parts.iter().flat_map(pattern_names).collect(),
    }
}

/// The functions, or else the values, that a declaration names.
fn declared_names(declaration: &ast::Declaration, functions: bool) -> Vec<(&str, Span)> {
    fn named(name: &ast::Name) -> (&str, Span) {
        (&name.text, name.span)
    }
    match &declaration.kind {
        DeclarationKind::Function(function) if functions => vec![named(&function.name)],
        _ if functions => vec![],
        DeclarationKind::Enum(name, variants) => variants.iter().map(|it| &it.name).chain([name]).map(named).collect(),
        DeclarationKind::Param(name, _) => vec![named(name)],
        DeclarationKind::Let(pattern, _) => pattern_names(pattern),
        DeclarationKind::State(fields) => fields.iter().map(|field| named(&field.name)).collect(),
        DeclarationKind::Input { items, .. } => (items.iter())
            .flat_map(|item| match &item.kind {
                InputItemKind::Read(name, _) => vec![named(name)],
                InputItemKind::Let(pattern, _) => pattern_names(pattern),
                _ => vec![],
            })
            .collect(),
        _ => vec![],
    }
}
