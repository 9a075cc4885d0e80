//! Why a rule refused a move, or a goal is not met: the values of the condition's parts.
#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands ask"))]

use super::case::misfit;
use super::{Choice, Domain, Machine, Outcome, Refusal};
use crate::check::tree::{Expr, ExprKind, Field};
use crate::check::visit::Visitor;
use crate::problem::{Result, Span};
use crate::value::{Type, Value};

/// A part of a condition, and its value as a message quotes it.
pub(crate) type Fact = (Span, String);

/// A refusal, with its reasons.
#[derive(Clone, Debug)]
pub(crate) struct Obstacle {
    pub refusal: Refusal,
    /// The values of the false condition's parts, if a `require` or `always` refused.
    pub facts: Vec<Fact>,
    /// The value that is outside a field's domain, if that was the refusal.
    pub misfit: Option<String>,
}

/// The conditions that `and` joins.
pub(crate) fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::And(left, right) => [conjuncts(left), conjuncts(right)].concat(),
        _ => vec![condition],
    }
}

impl Machine<'_> {
    /// What refuses a move in a state or, given no move, drops these initial values.
    pub(crate) fn obstacle(&mut self, state: &[Value], choice: Option<&Choice>) -> Result<Option<Obstacle>> {
        self.evidence = Some(Vec::new());
        let outcome = match choice {
            Some(choice) => self.apply(state, choice.move_index, &choice.arguments),
            None => self.set_up(state),
        };
        let refusal = outcome.map(|outcome| if let Outcome::Refused(refusal) = outcome { Some(refusal) } else { None });
        let facts = self.evidence.take().unwrap_or_default();
        Ok(refusal?.map(|refusal| {
            let misfit = match (refusal, &self.domains) {
                (Refusal::Domain(field), Some(domains)) => {
                    let (Field { name, ty, .. }, value) = (&self.program.fields[field], &self.fields[field]);
                    Some(match &domains[field] {
                        Domain::Members(_) | Domain::Tuple(_) => format!("{name} would be {}", value.quoted(ty)),
                        collection => misfit(collection, value, ty),
                    })
                }
                _ => None,
            };
            Obstacle { refusal, facts, misfit }
        }))
    }

    /// Whether a conjunct of the goal is true. One that fails without those that guard it counts as false.
    pub(crate) fn meets(&mut self, state: &[Value], condition: &Expr) -> Result<bool> {
        self.enter(state);
        self.holds(condition).or_else(|problem| if problem.stops_the_run() { Err(problem) } else { Ok(false) })
    }

    /// The values of a condition's parts in a state.
    pub(crate) fn facts(&mut self, state: &[Value], condition: &Expr) -> Vec<Fact> {
        self.enter(state);
        self.facts_of(condition)
    }

    #[cold]
    fn facts_of(&mut self, condition: &Expr) -> Vec<Fact> {
        let mut facts = Vec::new();
        self.gather(condition, &mut facts);
        facts
    }

    /// Records why a condition is false, if `obstacle` is asking. The locals that it reads must still be set.
    #[inline]
    pub(super) fn record_evidence(&mut self, condition: &Expr) {
        if self.evidence.is_some() {
            self.evidence = Some(self.facts_of(condition));
        }
    }

    /// Adds the values of an expression's parts and then its own, leaving out the parts that were not evaluated.
    #[cold]
    fn gather(&mut self, expr: &Expr, facts: &mut Vec<Fact>) {
        use ExprKind::{
            And, Binary, Builtin, Call, Constant, Field, Fold, If, Index, Let, Literal, Local, Not, Or, Part,
        };
        let Ok(value) = self.eval(expr) else { return };
        let mut is_worth_showing = expr.ty != Type::Bool;
        match &expr.kind {
            Literal(_) => return,
            And(left, right) | Or(left, right) => {
                let decisive = matches!(expr.kind, Or(..));
                let left_decides = self.holds(left) == Ok(decisive);
                if left_decides || value.is_true() != decisive {
                    self.gather(left, facts);
                }
                if !left_decides {
                    self.gather(right, facts);
                }
            }
            Let(_, left, right) | Binary(_, left, right) => {
                self.gather(left, facts);
                self.gather(right, facts);
            }
            Not(inner) | If(inner, ..) => self.gather(inner, facts),
            Index(_, index) => {
                self.gather(index, facts);
                is_worth_showing = true;
            }
            Builtin(_, arguments) | Call(_, arguments) => arguments.iter().for_each(|it| self.gather(it, facts)),
            Field(_) | Local(_) | Constant(_) | Part(..) => is_worth_showing = true,
            _ => {}
        }
        // A fold or a call has no one value for each inner part, so the fields that it reads are shown instead.
        if matches!(expr.kind, Fold(_) | Call(..)) {
            let show = |read: &Expr| {
                if let Field(field) = read.kind {
                    facts.push((read.span, self.fields[field].quoted(&self.program.fields[field].ty)));
                }
            };
            Visitor::new(self.program, show).expr(expr);
        }
        if is_worth_showing {
            facts.push((expr.span, value.quoted(&expr.ty)));
        }
    }
}
