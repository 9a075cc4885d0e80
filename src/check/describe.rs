//! Types in the user's words, and the errors that show them.

use super::tree::Expr;
use super::{Checker, Outcome, Reported, advice, bags};
use crate::problem::{Problem, Span};
use crate::value::Type;

impl Checker<'_> {
    /// A type as a message names it: `array of (int, char)`.
    pub(super) fn type_name(&self, ty: &Type) -> String {
        let ty = self.types.head(ty);
        match (bags::item(ty), ty) {
            (Some(item), _) => format!("bag of {}", self.type_name(item).replacen("handle of", "handles of", 1)),
            (_, Type::Handle(field)) => format!("handle of `{}`", self.program.fields[*field].name),
            _ if self.types.braces(ty).is_some() => "set or map".into(),
            _ => self.types.resolve(ty).map_or("very large type".into(), |ty| ty.to_string()),
        }
    }

    /// A type with its article: `an array of int`.
    pub(super) fn describe(&self, ty: &Type) -> String {
        let name = self.type_name(ty);
        match self.types.head(ty) {
            Type::Tuple(_) => format!("a tuple {name}"),
            Type::Enum(_) => format!("a variant of `{name}`"),
            Type::Unknown(_) if self.types.is_free(ty) => "an item of an empty collection".into(),
            _ if name.starts_with(['a', 'i']) => format!("an {name}"),
            _ => format!("a {name}"),
        }
    }

    pub(super) fn describe_all(&self, types: &[Type]) -> String {
        listed(types.iter().map(|ty| self.describe(ty)), "and")
    }

    /// Adds a label that gives the value's type.
    pub(super) fn shown(&self, problem: Problem, value: &Expr) -> Problem {
        problem.at(value.span, format!("this is {}", self.describe(&value.ty)))
    }

    /// An error that shows the types of the values at fault.
    pub(super) fn refusal(&self, message: impl Into<String>, values: &[&Expr], help: Option<&str>) -> Problem {
        let mut problem = values.iter().fold(Problem::puzzle(message), |problem, value| self.shown(problem, value));
        problem.help = values.iter().find_map(|value| bags::help(&value.ty)).or(help).map(String::from);
        problem
    }

    pub(super) fn refuse<T>(&mut self, message: impl Into<String>, values: &[&Expr], help: Option<&str>) -> Outcome<T> {
        if let Some(unknown) = values.iter().find(|value| self.types.is_free(&value.ty)) {
            return self.stuck(unknown);
        }
        self.mistyped(self.refusal(message, values, help))
    }

    /// Fails because the value's type is not known yet. The error is reported last, and only if there is no other.
    pub(super) fn stuck<T>(&mut self, value: &Expr) -> Outcome<T> {
        self.inference.stuck.get_or_insert(value.span);
        Err(Reported)
    }

    /// Call this before defaulting an unknown type, where another would do too. A learning pass fails instead.
    pub(super) fn may_guess(&mut self, value: &Expr) -> Outcome<()> {
        let is_guess = self.types.is_free(&value.ty);
        self.inference.guessed |= is_guess;
        if is_guess && self.inference.is_learning { Err(Reported) } else { Ok(()) }
    }

    /// Fails unless the value has the type. `subject` begins the sentence "… must be an int".
    pub(super) fn require_type(&mut self, value: &Expr, ty: &Type, subject: &str) -> Outcome<()> {
        if self.types.unify(&value.ty, ty) {
            return Ok(());
        }
        let help = advice::conversion(self.types.head(&value.ty), self.types.head(ty));
        self.refuse(format!("{subject} must be {}", self.describe(ty)), &[value], help)
    }

    /// Fails unless the two values have one type.
    pub(super) fn require_alike(&mut self, first: &Expr, second: &Expr, message: &str) -> Outcome<()> {
        if self.types.unify(&first.ty, &second.ty) {
            return Ok(());
        }
        let (a, b) = (self.types.head(&first.ty), self.types.head(&second.ty));
        let help = advice::conversion(b, a).or_else(|| advice::conversion(a, b));
        self.mistyped(self.refusal(message, &[second, first], help))
    }
}

/// Joins items as prose does: `a, b and c`.
pub(super) fn listed(items: impl Iterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<_> = items.collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

pub(super) fn unknown_type(span: Span) -> Problem {
    Problem::puzzle("the type of this value is not known")
        .at(span, "it comes from a `[]` or `{}`, and nothing shows what that holds")
        .help("start the collection with an item in it")
}
