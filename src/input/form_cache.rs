//! Keeps each item's form from one case to the next, so that a tiny case costs little more than its text.

use super::blame::{exprs_of, mentioned};
use super::form::Form;
use crate::check::tree::{ConstantId, Domain, Program};
use crate::eval::Machine;
use crate::problem::Result;
use crate::value::Value;

/// For each constant, the form that it was last read with.
pub(super) struct FormCache<'p>(Vec<Option<CachedForm<'p>>>);

struct CachedForm<'p> {
    form: Form<'p>,
    /// The constants of a case that the form was made from, and the values they had.
    from: Vec<(ConstantId, Value)>,
}

impl<'p> FormCache<'p> {
    pub(super) fn new(program: &Program) -> Self {
        Self(program.constants.iter().map(|_| None).collect())
    }

    pub(super) fn get(&mut self, id: ConstantId, domain: &'p Domain, machine: &mut Machine<'p>) -> Result<&Form<'p>> {
        let (program, slot) = (machine.program, &mut self.0[id]);
        let Some(cached) = slot else {
            let used = mentioned(program, exprs_of(program, domain));
            let from = used.into_iter().filter(|&id| program.constants[id].per_case);
            let from = from.map(|id| (id, machine.constants[id].clone())).collect();
            return Ok(&slot.insert(CachedForm { form: Form::new(domain, machine)?, from }).form);
        };
        // Only ints are compared, since arrays can be equal and yet have other indices.
        let is_same = |(id, old): &(ConstantId, Value)| match (old, &machine.constants[*id]) {
            (Value::Int(old), Value::Int(new)) => old == new,
            _ => false,
        };
        if !cached.from.iter().all(is_same) {
            cached.form = Form::new(domain, machine)?;
            cached.from.iter_mut().for_each(|(id, value)| *value = machine.constants[*id].clone());
        }
        Ok(&cached.form)
    }
}
