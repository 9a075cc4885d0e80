//! Reuses what an expression came to in another combination of a move's parameters, where it reads the same values.

use super::symbol::Symbol;
use super::{Recollection, Slot, Specialiser, Step};
use crate::check::tree::Expr;

/// The most results that are kept for one expression.
const KEPT: usize = 32;

impl<'a> Specialiser<'a> {
    pub(super) fn recalled(&mut self, expr: &'a Expr, compute: impl FnOnce(&mut Self) -> Step<Symbol>) -> Step<Symbol> {
        let (key, inputs, path, facts) = (std::ptr::from_ref(expr), self.inputs(expr), self.path, self.facts.mark());
        let kept = self.recollections.entry(key).or_default();
        kept.retain(|old| self.facts.include(old.facts));
        if let Some(old) = kept.iter().rfind(|old| old.path == path && old.inputs == inputs) {
            return Ok(old.result.clone());
        }
        let traces = |this: &mut Self| (this.statements.len(), this.path, this.slot(Slot::Rounds).clone());
        let (before, result) = (traces(self), compute(self)?);
        if traces(self) == before {
            let kept = self.recollections.entry(key).or_default();
            kept.drain(..kept.len().saturating_sub(KEPT - 1));
            kept.push(Recollection { inputs, path, facts, result: result.clone() });
        }
        Ok(result)
    }
}
