//! Reuses what an expression came to in another combination of a move's parameters, where it reads the same values.

use super::{MemoEntry, Residual, Slot, Specialiser};
use crate::check::tree::Expr;

/// The most results that are kept for one expression.
const KEPT: usize = 32;

impl<'a> Specialiser<'a> {
    pub(super) fn memoised(&mut self, expr: &'a Expr, compute: impl FnOnce(&mut Self) -> Residual) -> Residual {
        let (key, inputs, path, facts) = (std::ptr::from_ref(expr), self.inputs(expr), self.path, self.facts.mark());
        let kept = self.memos.entry(key).or_default();
        kept.retain(|old| self.facts.include(old.facts));
        if let Some(old) = kept.iter().rfind(|old| old.path == path && old.inputs == inputs) {
            return Ok(old.result.clone());
        }
        let traces = |this: &mut Self| (this.statements.len(), this.path, this.slot(Slot::Rounds).clone());
        let (before, result) = (traces(self), compute(self)?);
        if traces(self) == before {
            let kept = self.memos.entry(key).or_default();
            kept.drain(..kept.len().saturating_sub(KEPT - 1));
            kept.push(MemoEntry { inputs, path, facts, result: result.clone() });
        }
        Ok(result)
    }
}
