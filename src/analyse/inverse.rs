//! The operators that lead from a state to just those that lead to it.

use super::{Analysis, Obstacle};
use crate::compile::{Operator, Operators};
use crate::problem::Bug;
use crate::search::Space;

/// The most operators that splitting may add.
const MOST_SPLITS: usize = 4096;

pub(crate) enum Inverse {
    /// Every move can be undone by a move, so the table is its own inverse.
    Itself,
    Operators(Operators),
}

impl Analysis<'_> {
    pub(crate) fn inverse(&self) -> Result<Inverse, Obstacle> {
        self.with_equal_costs()?;
        if self.table.shape().reversible {
            return Ok(Inverse::Itself);
        }
        let operators = &*self.operators;
        let inverses = operators.inverses(MOST_SPLITS).map_err(|(operator, slot)| self.forgetful(&operator, slot))?;
        let Some(mut inverses) = inverses else { return Ok(Inverse::Itself) };
        inverses.truncate(inverses.len() - usize::from(Bug::MissingInverse.is_planted()));
        inverses.extend(operators.list.first().filter(|_| Bug::ExtraInverse.is_planted()).cloned());
        Ok(Inverse::Operators(Operators { slots: operators.slots.clone(), list: inverses }))
    }

    fn forgetful(&self, operator: &Operator, slot: usize) -> Obstacle {
        let field = self.fields.iter().find(|field| field.slots.contains(&slot));
        let names = self.table.model().move_of(operator).zip(field);
        names.map_or(Obstacle::TooManyOperators, |(name, field)| Obstacle::Forgets(name.into(), field.name.into()))
    }
}
