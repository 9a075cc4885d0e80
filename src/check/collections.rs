//! Making tuples and collections, and taking things out of them.

use super::operators::combine;
use super::scope::Role;
use super::tree::{Clause, Expr, ExprKind, Fold, FoldKind, Operator, Pattern};
use super::{Checker, Hint, Outcome, bags, every};
use crate::problem::{Problem, Span};
use crate::syntax::ast::{self, Yield};
use crate::value::{Type, Value};

const STORED: &str = "go into a tuple or a collection";

impl<'a> Checker<'a> {
    pub(super) fn tuple(&mut self, parts: &'a [ast::Expr], hint: Hint, span: Span) -> Outcome<Expr> {
        let hints = if let Some(Type::Tuple(hints)) = hint { &hints[..] } else { &[] };
        let parts = every(parts.iter().enumerate().map(|(index, part)| self.stored(part, hints.get(index))))?;
        let ty = Type::Tuple(parts.iter().map(|part| part.ty.clone()).collect());
        let literals: Option<Vec<_>> = parts.iter().map(|part| part.as_literal().cloned()).collect();
        let kind = literals.map_or(ExprKind::Tuple(parts), |values| ExprKind::Literal(Value::tuple(values)));
        Ok(Expr { kind, ty, span })
    }

    /// Checks a value that goes into a tuple or a collection, and so can't be a bag or a handle.
    fn stored(&mut self, expr: &'a ast::Expr, hint: Hint) -> Outcome<Expr> {
        let value = self.hinted(expr, hint)?;
        self.refuse_confined(&value, STORED).map(|()| value)
    }

    fn all_stored(&mut self, exprs: &[&'a ast::Expr], hint: Hint, what: &str) -> Outcome<Vec<Expr>> {
        let values = self.alike(exprs, hint, what)?;
        self.refuse_confined(&values[0], STORED).map(|()| values)
    }

    /// `[a, b]`, or `{a, b}`.
    pub(super) fn listing(&mut self, items: &'a [ast::Expr], braces: bool, hint: Hint, span: Span) -> Outcome<Expr> {
        let make = if braces { ExprKind::Set } else { ExprKind::Array };
        if items.is_empty() {
            let call = self.frame.call.as_ref().map(|(call, _)| *call);
            return Ok(Expr { kind: make(vec![]), ty: self.types.empty(braces, (span, call)), span });
        }
        let hint = hint.and_then(|hint| self.types.item(hint));
        let items: Vec<_> = items.iter().collect();
        let items = self.all_stored(&items, hint.as_ref(), "the items of a collection must all have one type")?;
        let ty = if braces { Type::Set } else { Type::Array }(items[0].ty.clone().into());
        Ok(Expr { kind: make(items), ty, span })
    }

    pub(super) fn map(&mut self, entries: &'a [(ast::Expr, ast::Expr)], hint: Hint, span: Span) -> Outcome<Expr> {
        let (key_hint, value_hint) =
            if let Some(Type::Map(key, value)) = hint { Some((&**key, &**value)) } else { None }.unzip();
        let (keys, values): (Vec<_>, Vec<_>) = entries.iter().map(|(key, value)| (key, value)).unzip();
        let keys = self.all_stored(&keys, key_hint, "the keys of a map must all have one type");
        let values = self.all_stored(&values, value_hint, "the values of a map must all have one type");
        let (keys, values) = (keys?, values?);
        let ty = Type::Map(keys[0].ty.clone().into(), values[0].ty.clone().into());
        Ok(Expr { kind: ExprKind::Map(keys.into_iter().zip(values).collect()), ty, span })
    }

    /// The type of a collection's items. `user` begins the sentence "… needs a collection".
    pub(super) fn item_type(&mut self, collection: &Expr, user: &str) -> Outcome<Type> {
        if let Some(item) = self.types.item(&collection.ty) {
            return Ok(item);
        }
        let help = match collection.ty {
            Type::Int => Some("write `0..n` for the ints from 0 to n - 1"),
            Type::Tuple(_) => Some("a tuple is no collection: write `[a, b]` for these values, or `a..b` for a range"),
            _ => None,
        };
        self.refuse(format!("{user} needs a collection"), &[collection], help)
    }

    /// `pattern in collection`. The pattern's names are declared in the current scope.
    pub(super) fn binding(&mut self, binding: &'a ast::Binding, role: Role) -> Outcome<(Pattern, Expr)> {
        let collection = self.expr(&binding.collection);
        let user = if role == Role::Parameter { "a move's parameter" } else { "`for`" };
        let item = collection.as_ref().map_err(|reported| *reported).and_then(|it| self.item_type(it, user));
        Ok((self.bind(&binding.pattern, item, role)?, collection?))
    }

    /// Checks the clauses, and then `inside` in the scope of their names.
    pub(super) fn under_clauses<T>(
        &mut self,
        clauses: &'a [ast::Clause],
        span: Span,
        inside: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<(Vec<Clause>, T)> {
        self.nested(clauses.len(), span, |checker| {
            checker.scoped(span, |checker| {
                let clauses = every(clauses.iter().map(|clause| match clause {
                    ast::Clause::For(binding) => {
                        checker.binding(binding, Role::LoopVariable).map(|(pattern, items)| Clause::For(pattern, items))
                    }
                    ast::Clause::If(condition) => checker.condition(condition).map(Clause::If),
                }));
                let inner = inside(checker);
                Ok((clauses?, inner?))
            })
        })
    }

    pub(super) fn comprehension(
        &mut self,
        yields: &'a Yield,
        clauses: &'a [ast::Clause],
        hint: Hint,
        span: Span,
    ) -> Outcome<Expr> {
        let hint = hint.and_then(|hint| self.types.item(hint));
        let (clauses, item) = self.under_clauses(clauses, span, |checker| match yields {
            Yield::Array(item) | Yield::Bare(item) => checker.hinted(item, hint.as_ref()),
            Yield::Set(member) => checker.stored(member, hint.as_ref()),
            Yield::Map(key, value) => {
                let entry = every([key, value].into_iter().map(|part| checker.stored(part, None)))?;
                let ty = Type::Tuple(entry.iter().map(|part| part.ty.clone()).collect());
                Ok(Expr { kind: ExprKind::Tuple(entry), ty, span: key.span.to(value.span) })
            }
        })?;
        let bag = bag_among(&clauses);
        let item_type = item.ty.clone().into();
        let (kind, ty) = match (yields, &item.ty) {
            (Yield::Set(_), _) => (FoldKind::Set, Type::Set(item_type)),
            (Yield::Map(..), Type::Tuple(entry)) => {
                bag.map_or(Ok(()), |bag| self.refuse_confined(bag, "be made into a map"))?;
                (FoldKind::Map, Type::Map(entry[0].clone().into(), entry[1].clone().into()))
            }
            (_, Type::Handle(_)) if bag.is_some() => (FoldKind::Array, Type::Bag(item_type)),
            _ => {
                self.refuse_confined(&item, STORED)?;
                (FoldKind::Array, if bag.is_some() { Type::Bag(item_type) } else { Type::Array(item_type) })
            }
        };
        let over_bag = bag.is_some();
        Ok(Expr { kind: ExprKind::Fold(Fold { kind, clauses, item, over_bag }.into()), ty, span })
    }

    pub(super) fn indexing(&mut self, base: &'a ast::Expr, index: &'a ast::Expr, span: Span) -> Outcome<Expr> {
        let base = self.expr(base);
        let key_hint = base.as_ref().ok().and_then(|base| self.types.item(&base.ty));
        let index = self.hinted(index, key_hint.as_ref());
        let (base, index) = (base?, index?);
        if let Some(key) = self.types.braces(&base.ty).cloned() {
            let map = Type::Map(key.into(), self.types.fresh().into());
            self.types.unify(&base.ty, &map);
        }
        let ty = match self.types.head(&base.ty).clone() {
            Type::Tuple(parts) => return self.part(base, &parts, &index, span),
            Type::Array(_) if matches!(index.kind, ExprKind::Range(..)) => return self.slice(base, index, span),
            Type::Array(item) => self.array_index(&index).map(|()| item)?,
            Type::Grid(item, dimensions) => self.grid_index(&index, dimensions).map(|()| item)?,
            Type::Map(key, _) if bags::handle(&base.ty).is_some() && index.ty != *key => {
                let message = "a bag can be indexed only by its own handles";
                return self.refuse(message, &[&base, &index], None);
            }
            Type::Map(key, value) => self.require_type(&index, &key, "a key of this map").map(|()| value)?,
            other => {
                let help = match other {
                    Type::Set(_) => {
                        Some("a set has no indices: use `x in members`, `first(members)` or `sorted(members)`")
                    }
                    Type::Enum(_) => Some("write `value(v)` for a variant's constant"),
                    _ => None,
                };
                return self.refuse(format!("{} cannot be indexed", self.describe(&other)), &[&base], help);
            }
        };
        Ok(Expr { kind: ExprKind::Index(base.into(), index.into()), ty: (*ty).clone(), span })
    }

    fn part(&mut self, tuple: Expr, parts: &[Type], index: &Expr, span: Span) -> Outcome<Expr> {
        let literal = index.as_int().filter(|_| index.ty == Type::Int);
        if let Some(position) = literal.and_then(|it| usize::try_from(it).ok()).filter(|it| *it < parts.len()) {
            return Ok(Expr { kind: ExprKind::Part(tuple.into(), position), ty: parts[position].clone(), span });
        }
        let problem = Problem::puzzle(format!("this tuple's index must be a number from 0 to {}", parts.len() - 1));
        let problem = match literal {
            Some(_) => problem.at(index.span, "there is no such part").help("parts are counted from 0"),
            None => {
                problem.at(index.span, "not a plain number").help("for an index that varies, use an array: `[a, b]`")
            }
        };
        self.mistyped(self.shown(problem, &tuple))
    }

    fn array_index(&mut self, index: &Expr) -> Outcome<()> {
        let help = match index.ty {
            Type::Tuple(_) => Some("only a grid takes `g[r, c]`: index an array of arrays as `xs[r][c]`"),
            Type::Array(_) => Some("a slice has both of its ends written out: `xs[i..j]`"),
            _ => None,
        };
        if help.is_some() {
            return self.refuse("an array's index must be an int", &[index], help);
        }
        self.require_type(index, &Type::Int, "an array's index")?;
        if index.as_int().is_some_and(|number| number < 0) && !self.negative_indices {
            let problem =
                Problem::puzzle("a negative index does not count from the end").at(index.span, "out of bounds");
            return self.fail(problem.help("write `last(xs)` for the last item, or count back from `len(xs)`"));
        }
        Ok(())
    }

    fn grid_index(&mut self, index: &Expr, dimensions: usize) -> Outcome<()> {
        if index.ty == Type::Int {
            let message = format!("this grid takes {dimensions} indices at once");
            return self.refuse(message, &[index], Some("write `g[r, c]`, not `g[r][c]`"));
        }
        self.require_type(index, &Type::cell(dimensions), "this grid's index")
    }

    fn slice(&mut self, base: Expr, range: Expr, span: Span) -> Outcome<Expr> {
        let ExprKind::Range(start, mut end, inclusive) = range.kind else { unreachable!("a slice has a range") };
        self.array_index(&start)?;
        if inclusive {
            let span = end.span;
            end = combine(Operator::Add, *end, Expr::int(1, span), Type::Int, span).into();
        }
        self.array_index(&end)?;
        Ok(Expr { ty: base.ty.clone(), kind: ExprKind::Slice(base.into(), start, end), span })
    }
}

/// The first bag that these clauses run over.
pub(super) fn bag_among(clauses: &[Clause]) -> Option<&Expr> {
    clauses.iter().find_map(|clause| match clause {
        Clause::For(_, collection) if bags::item(&collection.ty).is_some() => Some(collection),
        _ => None,
    })
}

/// The item and clauses of a comprehension that has no brackets of its own.
pub(super) fn as_bare(expr: &ast::Expr) -> Option<(&ast::Expr, &[ast::Clause])> {
    let ast::ExprKind::Comprehension(yields, clauses) = &expr.kind else { return None };
    if let Yield::Bare(item) = &**yields { Some((item, clauses)) } else { None }
}
