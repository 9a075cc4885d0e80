//! Evaluates expressions.
//!
//! Ints and bools, which most expressions are, take a path that makes no `Value`. A constant, field or local is read
//! where it lies, since cloning a collection would touch a count that threads share.

use smallvec::SmallVec;

use super::Machine;
use super::machine::At;
use super::operators::{arithmetic, binary, combines, index, integer, integer_failure, is_test, slice, test};
use crate::builtins::{Builtin, Call, overflow};
use crate::check::tree::{Expr, ExprKind, Operator};
use crate::problem::Result;
use crate::value::{Items, Type, Value};

pub(super) type Values = SmallVec<[Value; 4]>;

/// The separator, if a call is `join(path, separator)`, which has a fast path.
fn path_separator<'e>(builtin: &Builtin, arguments: &'e [Expr]) -> Option<&'e Expr> {
    match arguments {
        [Expr { kind: ExprKind::Path, .. }, separator] if builtin.name == "join" => Some(separator),
        _ => None,
    }
}

impl Machine<'_> {
    #[inline]
    pub(super) fn value(&mut self, expr: &Expr) -> Result<Value> {
        match self.stored(expr) {
            Some(value) => Ok(value.clone()),
            None => self.compute(expr),
        }
    }

    /// The value of an int, bool, char, variant or handle.
    #[inline]
    pub(super) fn int(&mut self, expr: &Expr) -> Result<i64> {
        match self.stored(expr) {
            Some(value) => Ok(value.int()),
            None => self.compute_int(expr),
        }
    }

    #[inline]
    pub(super) fn holds(&mut self, condition: &Expr) -> Result<bool> {
        Ok(self.int(condition)? != 0)
    }

    pub(super) fn values(&mut self, exprs: &[Expr]) -> Result<Values> {
        let mut values = Values::new();
        for expr in exprs {
            values.push(self.value(expr)?);
        }
        Ok(values)
    }

    #[inline(always)]
    fn stored<'e>(&'e self, expr: &'e Expr) -> Option<&'e Value> {
        match &expr.kind {
            ExprKind::Literal(value) => Some(value),
            ExprKind::Constant(constant) => Some(&self.constants[*constant]),
            ExprKind::Field(field) => Some(&self.fields[*field]),
            ExprKind::Local(local) => Some(&self.locals[*local]),
            _ => None,
        }
    }

    /// Evaluates two operands in order, and lends them to `then`.
    #[inline(always)]
    fn with_both<T>(&mut self, left: &Expr, right: &Expr, then: impl FnOnce(&Self, &Value, &Value) -> T) -> Result<T> {
        let first = if self.stored(left).is_some() { Value::default() } else { self.compute(left)? };
        let second = if self.stored(right).is_some() { Value::default() } else { self.compute(right)? };
        Ok(then(self, self.stored(left).unwrap_or(&first), self.stored(right).unwrap_or(&second)))
    }

    fn compute_int(&mut self, expr: &Expr) -> Result<i64> {
        match &expr.kind {
            ExprKind::Not(operand) => Ok((!self.holds(operand)?).into()),
            ExprKind::And(left, right) => Ok((self.holds(left)? && self.holds(right)?).into()),
            ExprKind::Or(left, right) => Ok((self.holds(left)? || self.holds(right)?).into()),
            &ExprKind::Binary(operator, ref left, ref right) if is_scalar(&right.ty) && operator != Operator::In => {
                let (left, right) = (self.int(left)?, self.int(right)?);
                integer(operator, left, right).ok_or_else(|| integer_failure(operator, left, right)).at(expr.span)
            }
            &ExprKind::Binary(operator, ref left, ref right) if is_test(operator) => {
                let truth =
                    self.with_both(left, right, |machine, left, right| test(operator, left, right, &machine.budget))?;
                truth.map(i64::from).at(expr.span)
            }
            _ => Ok(self.compute(expr)?.int()),
        }
    }

    fn compute(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Not(_) | ExprKind::And(..) | ExprKind::Or(..) => self.compute_int(expr).map(Value::Int),
            &ExprKind::Binary(operator, _, ref right)
                if is_test(operator) || is_scalar(&right.ty) && is_scalar(&expr.ty) =>
            {
                self.compute_int(expr).map(Value::Int)
            }
            &ExprKind::Binary(operator, ref left, ref right) if !combines(operator) => {
                self.with_both(left, right, |_, left, right| arithmetic(operator, left, right))?.at(expr.span)
            }
            ExprKind::Index(collection, key) => {
                self.with_both(collection, key, |_, collection, value| index(collection, value, &key.ty))?.at(expr.span)
            }
            ExprKind::Part(tuple, part) => Ok(self.value(tuple)?.part(*part)),
            ExprKind::If(condition, then, otherwise) => {
                let chosen = if self.holds(condition)? { then } else { otherwise };
                self.value(chosen)
            }
            ExprKind::Let(pattern, bound, body) => {
                let bound = self.value(bound)?;
                self.bind(pattern, bound);
                self.value(body)
            }
            ExprKind::Cost => Ok(Value::Int(self.cost)),
            ExprKind::Call(function, arguments) => self.call_function(*function, arguments, expr.span),
            ExprKind::Builtin(builtin, arguments) => self.call_builtin(builtin, arguments).at(expr.span),
            _ => self.construct(expr).at(expr.span),
        }
    }

    /// The expressions that make a new collection or tuple, kept apart so that `compute` needs little stack.
    #[inline(never)]
    fn construct(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Binary(operator, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                binary(*operator, left, &right, &self.budget)
            }
            ExprKind::Tuple(parts) => self.values(parts).map(Value::tuple),
            ExprKind::Array(items) => self.values(items).map(Value::array),
            ExprKind::Set(members) => self.values(members).map(Value::set),
            ExprKind::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| Ok((self.value(key)?, self.value(value)?)));
                entries.collect::<Result<Vec<_>>>().map(Value::map)
            }
            ExprKind::Text(_) => Ok(Value::string(&self.text(expr)?)),
            ExprKind::Range(start, end, inclusive) => {
                let (first, last) = (self.int(start)?, self.int(end)?);
                let end = last.checked_add((*inclusive).into()).ok_or_else(|| overflow(format_args!("{last} + 1")))?;
                let is_char = |code: &Value| char::from_u32(code.int() as u32).is_some();
                let range = Value::range(first, end);
                Ok(if start.ty == Type::Char { range.iter().filter(is_char).collect::<Items>().into() } else { range })
            }
            ExprKind::Slice(array, start, end) => slice(&self.value(array)?, self.int(start)?, self.int(end)?),
            ExprKind::Fold(fold) => self.fold(fold),
            ExprKind::Case => Ok(Value::Int(self.constants.case)),
            ExprKind::Path => self.path(),
            ExprKind::Trace(traced) => self.trace(traced),
            _ => self.value(expr),
        }
    }

    /// What an expression prints as.
    pub(super) fn text(&mut self, expr: &Expr) -> Result<String> {
        let parts = if let ExprKind::Text(parts) = &expr.kind { parts } else { std::slice::from_ref(expr) };
        let mut text = String::new();
        for part in parts {
            match &part.kind {
                ExprKind::Builtin(builtin, arguments) if let Some(separator) = path_separator(builtin, arguments) => {
                    self.join_path(separator, &mut text).at(part.span)?;
                }
                _ => self.value(part)?.print_to(&mut text, &part.ty, &self.budget).at(part.span)?,
            }
        }
        Ok(text)
    }

    #[inline(never)]
    fn call_builtin(&mut self, builtin: &Builtin, arguments: &[Expr]) -> Result<Value> {
        let result = match arguments {
            _ if let Some(separator) = path_separator(builtin, arguments) => {
                let mut joined = String::new();
                self.join_path(separator, &mut joined).map(|()| Value::string(&joined))
            }
            [only] => {
                let computed = if self.stored(only).is_some() { Value::default() } else { self.compute(only)? };
                let arguments = std::slice::from_ref(self.stored(only).unwrap_or(&computed));
                (builtin.run)(&Call { arguments, types: &[&only.ty], budget: &self.budget })
            }
            _ => {
                let types: SmallVec<[&Type; 4]> = arguments.iter().map(|argument| &argument.ty).collect();
                (builtin.run)(&Call { arguments: &self.values(arguments)?, types: &types, budget: &self.budget })
            }
        }?;
        self.built += result.stored_items().map_or(0, Items::len) as u64;
        Ok(result)
    }
}

#[inline]
fn is_scalar(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Bool | Type::Char | Type::Enum(_) | Type::Handle(_))
}
