//! Arithmetic, comparisons and `in`.

use super::tree::{Expr, ExprKind, Operator, Pattern};
use super::{Checker, Hint, Outcome, advice, bags, every, unify};
use crate::problem::Span;
use crate::syntax::ast;
use crate::value::Type;

pub(super) fn combine(operator: Operator, left: Expr, right: Expr, ty: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::Binary(operator, left.into(), right.into()), ty, span }
}

/// Whether `<` works on a resolved type.
pub(super) fn is_ordered(ty: &Type) -> bool {
    !bags::is_confined(ty) && !unify::mentions(ty, &|part| matches!(part, Type::Map(..) | Type::Grid(..)))
}

impl<'a> Checker<'a> {
    /// Checks an operand of arithmetic, where an ambiguous variant is the one that has a constant.
    pub(super) fn operand(&mut self, expr: &'a ast::Expr, hint: Hint) -> Outcome<Expr> {
        if let ast::ExprKind::Name(name) = &expr.kind
            && self.is_ambiguous(expr)
            && let Some(variant) = self.bare_variant(name, Self::has_constants)
        {
            return variant;
        }
        self.hinted(expr, hint)
    }

    fn as_number(&mut self, value: Expr) -> Outcome<Expr> {
        // An unknown operand is taken to be like the other, though it may be a variant.
        self.may_guess(&value)?;
        match self.types.head(&value.ty).clone() {
            Type::Enum(owner) => self.constant_of(value, &owner),
            ty => Ok(Expr { ty, ..value }),
        }
    }

    /// Whether the type is an int, or a tuple of such types. What is not known of it becomes an int.
    fn is_numeric(&mut self, ty: &Type) -> bool {
        match self.types.head(ty).clone() {
            Type::Tuple(parts) => parts.iter().all(|part| self.is_numeric(part)),
            other => self.types.unify(&other, &Type::Int),
        }
    }

    pub(super) fn negation(&mut self, operand: &'a ast::Expr, span: Span) -> Outcome<Expr> {
        let operand = self.operand(operand, None)?;
        let operand = self.as_number(operand)?;
        if self.types.is_free(&operand.ty) || !self.is_numeric(&operand.ty) {
            let help = (operand.ty == Type::Bool).then_some("write `not` to negate a bool");
            return self.refuse("only an int, or a tuple of ints, can be negated", &[&operand], help);
        }
        let ty = operand.ty.clone();
        Ok(match operand.as_int().and_then(i64::checked_neg) {
            Some(negated) => Expr::int(negated, span),
            None => combine(Operator::Multiply, Expr::int(-1, span), operand, ty, span),
        })
    }

    pub(super) fn arithmetic(&mut self, written: Operator, left: Expr, right: Expr, span: Span) -> Outcome<Expr> {
        let (left, right) = (self.as_number(left)?, self.as_number(right)?);
        if let Some((operator, ty)) = self.operation(written, &left.ty, &right.ty) {
            return Ok(combine(operator, left, right, ty, span));
        }
        let (a, b) = (self.describe(&left.ty), self.describe(&right.ty));
        let help = arithmetic_help(written, &left.ty, &right.ty);
        self.refuse(format!("`{}` does not work on {a} and {b}", written.symbol()), &[&left, &right], help)
    }

    /// Resolves an overloaded operator for these types, and gives the type of its result.
    fn operation(&mut self, written: Operator, left: &Type, right: &Type) -> Option<(Operator, Type)> {
        use Operator::{Add, BitAnd, BitOr, BitXor, Multiply, Subtract};
        if written == Multiply {
            let known = !self.types.is_free(left) && !self.types.is_free(right);
            let scaled = if *left == Type::Int { right } else { left };
            let fits = known && (*left == Type::Int || *right == Type::Int) && self.is_numeric(scaled);
            return fits.then(|| (Operator::Multiply, scaled.clone()));
        }
        let known = if self.types.is_free(left) { right } else { left };
        let is_set = matches!(known, Type::Set(_)) || self.types.braces(known).is_some();
        let operator = match (written, known) {
            (Add, Type::Array(_)) => Operator::Join,
            (Subtract, _) if is_set => Operator::Difference,
            (BitAnd, _) if is_set => Operator::Intersection,
            (BitOr, _) if is_set => Operator::Union,
            (BitXor, _) if is_set => Operator::SymmetricDifference,
            (_, Type::Int) | (Add | Subtract, Type::Tuple(_)) | (BitAnd | BitOr | BitXor, Type::Bool) => written,
            _ => return None,
        };
        let fits = self.types.unify(left, right)
            && (!is_set || self.make_set(known))
            && (!matches!(known, Type::Tuple(_)) || self.is_numeric(known));
        fits.then(|| (operator, known.clone()))
    }

    /// Whether the type is a set, which a `{}` then becomes.
    fn make_set(&mut self, ty: &Type) -> bool {
        self.types.item(ty).is_some_and(|member| self.types.unify(ty, &Type::Set(member.into())))
    }

    pub(super) fn comparisons(
        &mut self,
        first: &'a ast::Expr,
        rest: &'a [(Operator, ast::Expr)],
        span: Span,
    ) -> Outcome<Expr> {
        let operands: Vec<_> = std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand)).collect();
        // Each further link adds an `and` and up to two `let`s.
        self.nested(3 * (rest.len() - 1), span, |checker| {
            let operands = checker.alike(&operands, None, "only values of one type can be compared")?;
            let links = rest.iter().zip(operands.windows(2));
            let operators = every(links.map(|((written, _), sides)| checker.comparison(*written, sides)))?;
            let mut operands = operands.into_iter();
            let first = operands.next().expect("a chain has a first operand");
            Ok(checker.chain(first, &operators, &mut operands))
        })
    }

    fn comparison(&mut self, written: Operator, sides: &[Expr]) -> Outcome<Operator> {
        let (left, right) = (&sides[0], &sides[1]);
        let ty = self.resolved(&left.ty, left.span)?;
        if bags::item(&ty).is_some() {
            return self.refuse("bags cannot be compared", &[left], None);
        }
        if matches!(written, Operator::Equal | Operator::NotEqual) {
            return Ok(written);
        }
        let help = match self.make_set(&ty) {
            true if written == Operator::LessOrEqual => return Ok(Operator::Subset),
            true => Some("sets have only `a <= b`, which says that every member of a is in b"),
            false if is_ordered(&ty) && !self.types.is_free(&ty) => return Ok(written),
            false => None,
        };
        self.refuse(format!("`{}` does not work on {}", written.symbol(), self.describe(&ty)), &[left, right], help)
    }

    /// Joins the links with `and`. Each operand is evaluated once, in order, and only while the chain holds.
    fn chain(&mut self, left: Expr, operators: &[Operator], operands: &mut impl Iterator<Item = Expr>) -> Expr {
        let right = operands.next().expect("each operator has a right operand");
        let span = left.span.to(right.span);
        if let [last] = operators {
            return combine(*last, left, right, Type::Bool, span);
        }
        let mut saved = vec![];
        let mut save = |checker: &mut Self, value: Expr| {
            let (slot, local) = checker.temporary(value.ty.clone(), value.span);
            saved.push((slot, value));
            local
        };
        let left = if left.is_atom() || right.is_atom() { left } else { save(self, left) };
        let right = if right.is_atom() { right } else { save(self, right) };
        let link = combine(operators[0], left, right.clone(), Type::Bool, span);
        let rest = self.chain(right, &operators[1..], operands);
        let node = |kind| Expr { kind, ty: Type::Bool, span };
        let both = node(ExprKind::And(link.into(), rest.into()));
        saved.into_iter().rfold(both, |body, (slot, value)| node(ExprKind::Let(slot, value.into(), body.into())))
    }

    /// A new local that has no name, and the expression that reads it.
    pub(super) fn temporary(&mut self, ty: Type, span: Span) -> (Pattern, Expr) {
        let id = self.new_local(ty.clone());
        (Pattern::Slot(id), Expr { kind: ExprKind::Local(id), ty, span })
    }

    pub(super) fn membership(&mut self, item: &'a ast::Expr, collection: &'a ast::Expr, span: Span) -> Outcome<Expr> {
        let (item, collection) = if self.is_ambiguous(item) {
            let collection = self.expr(collection)?;
            (self.hinted(item, self.types.item(&collection.ty).as_ref())?, collection)
        } else {
            let item = self.expr(item);
            let hint = item.as_ref().ok().map(|item| Type::Array(item.ty.clone().into()));
            let collection = self.hinted(collection, hint.as_ref());
            (item?, collection?)
        };
        let member = self.item_type(&collection, "`in`")?;
        if !self.types.unify(&item.ty, &member) {
            let help = match (&item.ty, &collection.ty) {
                (Type::Tuple(_), Type::Grid(..)) => {
                    Some("a grid's members are its values: for a place, write `p in cells(g)`")
                }
                (Type::Array(_), _) if item.ty == collection.ty => {
                    Some("`in` tests one member, never a substring; a char has single quotes, `'x'`")
                }
                (Type::Set(_), _) if item.ty == collection.ty => Some("to test for a subset, write `a <= b`"),
                _ => advice::conversion(&item.ty, &member),
            };
            let message =
                format!("`in` cannot look for {} in {}", self.describe(&item.ty), self.describe(&collection.ty));
            return self.refuse(message, &[&item, &collection], help);
        }
        Ok(combine(Operator::In, item, collection, Type::Bool, span))
    }
}

fn arithmetic_help(written: Operator, left: &Type, right: &Type) -> Option<&'static str> {
    use Operator::{Add, BitAnd, BitOr, BitXor, Multiply, Subtract};
    Some(match (written, left, right) {
        (Add, Type::Set(_), _) => "sets are joined with `|`, as in `members | {x}`",
        (_, Type::Set(member), _) if **member == *right => "both sides must be sets: write `{x}` for one member",
        (Add, Type::Array(item), _) if **item == *right && *right != Type::Char => "write `xs + [x]`, or `push(xs, x)`",
        (Multiply, Type::Array(_), _) | (Multiply, _, Type::Array(_)) => "to repeat an item, write `[x for _ in 0..n]`",
        (_, Type::Char, Type::Char | Type::Int) => "a char is no number: convert with `ord(c)` and `chr(n)`",
        (Subtract | BitAnd | BitOr | BitXor, Type::Array(_), _) => "this works on sets: write `set(xs)`",
        (_, Type::Tuple(_), _) if matches!(right, Type::Int | Type::Tuple(_)) => {
            "tuples of ints can be added, subtracted and multiplied by an int; for the rest, use `p[0]` and `p[1]`"
        }
        _ => {
            return advice::conversion(right, left).filter(|_| *left != Type::Bool).or(advice::conversion(left, right));
        }
    })
}
