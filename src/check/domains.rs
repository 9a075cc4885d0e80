//! Domains: the values that a field may hold, and the formats of the input.

use super::library::{Example, SpecialForm};
use super::scope::{Meaning, Role};
use super::tree::{Domain, DomainKind, Expr, ExprKind, Extent};
use super::{Checker, Outcome, advice, every};
use crate::problem::{Problem, Span};
use crate::syntax::ast;
use crate::value::Type;

const fn domain(name: &'static str, docs: &'static str, text: &'static str, printed: &'static str) -> SpecialForm {
    SpecialForm { name, signature: name, docs, example: Example::Input(text, printed) }
}

/// The domains that are one word. `simple_domain` gives each its meaning.
pub(super) static DOMAINS: &[SpecialForm] = &[
    domain("int", "Any 64-bit integer. It reads one in decimal, with or without a sign.", "+12", "12"),
    domain("bool", "`true` or `false`. It reads those words, or 1 and 0.", "1", "true"),
    domain("char", "Any character. It reads one that is not blank.", "#", "#"),
    domain("digit", "An int from 0 to 9. It reads a single digit.", "7", "7"),
    domain("cell", "A row and a column: `(int, int)`. It reads two ints, in brackets or not.", "3 4", "(3, 4)"),
    domain("word", "For input only: a string that runs to the next blank.", "a,b", "a,b"),
    domain("line", "For input only: a string that runs to the end of the line.", "to be", "to be"),
    domain("picture", "For input only: lines as a grid of chars, spaces kept. `picture[n]` has n rows.", "# #", "# #"),
];

/// Where a domain is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Input,
    /// A whole field.
    Field,
    /// A part of a field.
    Inside,
}

impl<'a> Checker<'a> {
    pub(super) fn domain(&mut self, domain: &'a ast::Domain, usage: Usage) -> Outcome<Domain> {
        let span = domain.span;
        let (kind, ty) = self.nested(1, span, |checker| checker.domain_kind(domain, usage))?;
        let is_input = usage == Usage::Input;
        let (message, help) = match &kind {
            DomainKind::Word | DomainKind::Line if !is_input => {
                ("`word` and `line` are only for input", "a string that changes length is a `list[n] of char`")
            }
            DomainKind::Lines { .. } if !is_input => ("`lines` is only for input", "write `array of …`"),
            DomainKind::Picture { .. } if !is_input => ("`picture` is only for input", "write `grid of char`"),
            DomainKind::Array { until: Some(_), .. } if !is_input => ("`until` is only for input", "leave it out"),
            DomainKind::List { .. } if is_input => ("`list` is only for `state`", "read an `array[n] of …`"),
            DomainKind::Set(_) if is_input => {
                ("`set` is only for `state`", "read an array, then `let members = set(xs)`")
            }
            DomainKind::Array { unordered: true, .. } if usage != Usage::Field => {
                ("only a whole field of the state can be `unordered`", "leave the word out here")
            }
            DomainKind::Set(member) if !is_finite(member) => (
                "a set's members need a finite domain",
                "say which are possible, as in `set of 0..n` or `set of cells(g)`",
            ),
            _ => return Ok(Domain { kind, ty: self.resolved(&ty, span)?, span }),
        };
        self.fail(Problem::puzzle(message).at(span, "in this domain").help(help))
    }

    fn domain_kind(&mut self, domain: &'a ast::Domain, usage: Usage) -> Outcome<(DomainKind, Type)> {
        let inner = if usage == Usage::Input { usage } else { Usage::Inside };
        let array_of = |item: &Domain| Type::Array(item.ty.clone().into());
        Ok(match &domain.kind {
            ast::DomainKind::Expr(expr) => return self.simple_domain(expr),
            ast::DomainKind::Tuple(parts) => {
                let parts = every(parts.iter().map(|part| self.domain(part, inner)))?;
                let ty = Type::Tuple(parts.iter().map(|part| part.ty.clone()).collect());
                (DomainKind::Tuple(parts), ty)
            }
            ast::DomainKind::Array { unordered, size, item, until } => {
                let extent = size.as_ref().map_or(Ok(Extent::Open), |size| self.extent(size));
                let (item, extent) = (self.domain(item, inner)?, extent?);
                if let (Some(until), Extent::Length(size) | Extent::Indices(size)) = (until, &extent) {
                    let problem = Problem::puzzle("an array with a length needs no `until`");
                    return self
                        .fail(problem.at(until.span, "it ends here").at(size.span, "or here").help("keep only one"));
                }
                let (ty, until) = (array_of(&item), self.sentinel(until.as_ref())?);
                (DomainKind::Array { extent, item: item.into(), until, unordered: *unordered }, ty)
            }
            ast::DomainKind::Grid { sizes, item } => {
                let extents = self.grid_extents(sizes, domain.span);
                let (item, extents) = (self.domain(item, inner)?, extents?);
                let ty = Type::Grid(item.ty.clone().into(), extents.len());
                (DomainKind::Grid { extents, item: item.into() }, ty)
            }
            ast::DomainKind::Lines { item, until } => {
                let item = self.domain(item, inner)?;
                let (ty, until) = (array_of(&item), self.sentinel(until.as_ref())?);
                (DomainKind::Lines { item: item.into(), until }, ty)
            }
            ast::DomainKind::List { max, item } => {
                let most = self.list_capacity(max.as_ref(), usage, domain.span);
                let item = self.domain(item, inner)?;
                let ty = array_of(&item);
                (DomainKind::List { most: most?, item: item.into() }, ty)
            }
            ast::DomainKind::Set(member) => {
                let member = self.domain(member, inner)?;
                let ty = Type::Set(member.ty.clone().into());
                (DomainKind::Set(member.into()), ty)
            }
        })
    }

    fn list_capacity(&mut self, most: Option<&'a ast::Expr>, usage: Usage, span: Span) -> Outcome<Expr> {
        match most {
            Some(most) => self.typed(most, &Type::Int, "the most items that a list can hold"),
            // No list can be read, and that is the fault to report.
            None if usage == Usage::Input => Ok(Expr::int(0, span)),
            None => {
                let problem = Problem::puzzle("a list needs a limit on its length").at(span, "no limit is given");
                self.fail(problem.help("write the most items that it can hold, as in `list[10] of …`"))
            }
        }
    }

    fn grid_extents(&mut self, sizes: &'a [ast::Size], span: Span) -> Outcome<Vec<Extent>> {
        match sizes {
            [] => Ok(vec![Extent::Open; 2]),
            [_] => {
                let problem = Problem::puzzle("a grid has two or more dimensions").at(span, "this has one");
                self.fail(problem.help("write `grid[rows, columns] of …`, or `array[n] of …`"))
            }
            _ => every(sizes.iter().map(|size| self.extent(size))),
        }
    }

    fn extent(&mut self, size: &'a ast::Size) -> Outcome<Extent> {
        let extent = match size {
            ast::Size::From(first) => Extent::From(self.typed(first, &Type::Int, "a first index")?),
            ast::Size::Given(size) => match self.expr(size)? {
                size if self.types.unify(&size.ty, &Type::Int) => return Ok(Extent::Length(size)),
                size if self.types.unify(&size.ty, &Type::Array(Type::Int.into())) => Extent::Indices(size),
                size => {
                    let help = match (&size.ty, self.types.item(&size.ty)) {
                        (Type::Tuple(_), _) => "give each dimension its own size, as in `grid[rows, columns]`",
                        (_, Some(Type::Enum(_))) => "write `len(…)`, and use `index(v)` for a variant's place",
                        _ => "write a length such as `len(xs)`, or a range of indices such as `1..=n`",
                    };
                    return self.refuse("a size must be an int, or a range of ints", &[&size], Some(help));
                }
            },
        };
        let first = match &extent {
            Extent::Indices(Expr { kind: ExprKind::Range(first, ..), .. }) => first.as_int(),
            Extent::From(first) => first.as_int(),
            _ => None,
        };
        self.negative_indices |= first.is_none_or(|first| first < 0);
        Ok(extent)
    }

    fn sentinel(&mut self, until: Option<&ast::Expr>) -> Outcome<Option<String>> {
        until.map(|text| self.plain_text(text, "until")).transpose()
    }

    /// Checks the literal text after `until` or `skip`.
    pub(super) fn plain_text(&mut self, expr: &ast::Expr, word: &str) -> Outcome<String> {
        match &expr.kind {
            ast::ExprKind::String(parts) if let [ast::StringPart::Text(text)] = &parts[..] => Ok(text.clone()),
            ast::ExprKind::Char(letter) => Ok(letter.to_string()),
            _ => {
                let problem = Problem::puzzle(format!("`{word}` needs some fixed text")).at(expr.span, "not such text");
                self.fail(problem.help(format!("write it in double quotes, with no `{{…}}` inside: `{word} \"0\"`")))
            }
        }
    }

    /// Checks a domain that parses as an expression: a word of `DOMAINS`, an enum or a collection.
    fn simple_domain(&mut self, expr: &'a ast::Expr) -> Outcome<(DomainKind, Type)> {
        let picture = Type::Grid(Type::Char.into(), 2);
        match &expr.kind {
            ast::ExprKind::Index(base, index) if self.domain_word(base) == Some("picture") => {
                let rows = self.typed(index, &Type::Int, "a picture's number of rows")?;
                return Ok((DomainKind::Picture { rows: Some(rows) }, picture));
            }
            ast::ExprKind::Index(base, _) if let Some(word) = self.domain_word(base) => {
                let problem = Problem::puzzle(format!("`{word}` takes no size")).at(expr.span, "in this domain");
                return self.fail(problem.help(format!("for several, write `array[n] of {word}`")));
            }
            _ => {}
        }
        let int = || Domain { kind: DomainKind::Any, ty: Type::Int, span: expr.span };
        Ok(match self.domain_word(expr) {
            Some("int") => (DomainKind::Any, Type::Int),
            Some("bool") => (DomainKind::Any, Type::Bool),
            Some("char") => (DomainKind::Any, Type::Char),
            Some("digit") => (DomainKind::Digit, Type::Int),
            Some("cell") => (DomainKind::Tuple(vec![int(), int()]), Type::cell(2)),
            Some("word") => (DomainKind::Word, Type::string()),
            Some("line") => (DomainKind::Line, Type::string()),
            Some("picture") => (DomainKind::Picture { rows: None }, picture),
            Some(word) => unreachable!("the domain `{word}` is documented, but has no meaning"),
            None => return self.members(expr),
        })
    }

    /// The built-in domain that `expr` names, unless a declaration hides it.
    fn domain_word(&mut self, expr: &ast::Expr) -> Option<&'static str> {
        let ast::ExprKind::Name(name) = &expr.kind else { return None };
        let word = DOMAINS.iter().find(|form| form.name == name.text)?.name;
        let hidden = self.scope.value(word).is_some_and(|id| match &self.scope.symbols[id] {
            // In `word: word, other: word`, the second is surely not a letter of the first.
            symbol if matches!(symbol.role, Role::Input | Role::Field) => false,
            symbol if let Meaning::Constant(id) = symbol.meaning => {
                self.types.item(&self.program.constants[id].ty).is_some()
            }
            _ => true,
        });
        (!hidden).then(|| self.scope.refer_to_built_in(name.span, word)).map(|()| word)
    }

    fn members(&mut self, expr: &'a ast::Expr) -> Outcome<(DomainKind, Type)> {
        let mut is_enum = false;
        if let ast::ExprKind::Name(name) = &expr.kind {
            let symbol = self.scope.value(&name.text).map(|id| &self.scope.symbols[id]);
            is_enum = symbol.is_some_and(|symbol| symbol.role == Role::Enum);
            let near = || advice::nearest(&name.text, DOMAINS.iter().map(|form| form.name));
            let foreign = || advice::foreign_domain(&name.text).map(String::from);
            if symbol.is_none()
                && self.declared_later(name, false).is_none()
                && let Some(help) = foreign().or_else(|| Some(format!("did you mean `{}`?", near()?)))
            {
                let problem = Problem::puzzle(format!("unknown domain `{}`", name.text));
                return self.fail(problem.at(name.span, "not declared").help(help));
            }
        }
        let members = self.expr(expr)?;
        let Some(ty) = self.types.item(&members.ty) else {
            let help =
                "a domain lists the possible values, as `0..n`, `\".#\"` and `cells(g)` do, or is a word such as `int`";
            return self.refuse("this is a single value, not a domain", &[&members], Some(help));
        };
        Ok((if is_enum { DomainKind::Any } else { DomainKind::Members(members) }, ty))
    }
}

fn is_finite(domain: &Domain) -> bool {
    match &domain.kind {
        DomainKind::Any => domain.ty != Type::Int,
        DomainKind::Tuple(parts) => parts.iter().all(is_finite),
        DomainKind::Array { item, .. } | DomainKind::Grid { item, .. } | DomainKind::List { item, .. } => {
            is_finite(item)
        }
        _ => true,
    }
}
