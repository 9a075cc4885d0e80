//! The rows that lead from a state to just those that lead to it.

use super::{Analysis, Obstacle};
use crate::compile::{Row, Rows};
use crate::problem::Bug;
use crate::search::Space;

/// The most rows that splitting may add.
const MOST_SPLITS: usize = 4096;

pub enum Inverse {
    /// Every move can be undone by a move, so the table is its own inverse.
    Itself,
    Rows(Rows),
}

impl Analysis<'_> {
    pub fn inverse(&self) -> Result<Inverse, Obstacle> {
        self.with_equal_costs()?;
        if self.table.shape().reversible {
            return Ok(Inverse::Itself);
        }
        let rows = &*self.rows;
        let inverses = rows.inverses(MOST_SPLITS).map_err(|(row, slot)| self.forgetful(&row, slot))?;
        let Some(mut inverses) = inverses else { return Ok(Inverse::Itself) };
        inverses.truncate(inverses.len() - usize::from(Bug::MissingInverse.is_planted()));
        inverses.extend(rows.rows.first().filter(|_| Bug::ExtraInverse.is_planted()).cloned());
        Ok(Inverse::Rows(Rows { slots: rows.slots.clone(), rows: inverses }))
    }

    fn forgetful(&self, row: &Row, slot: usize) -> Obstacle {
        let field = self.fields.iter().find(|field| field.slots.contains(&slot));
        let names = self.table.move_of(row).zip(field);
        names.map_or(Obstacle::TooManyRows, |(name, field)| Obstacle::Forgets(name.into(), field.name.into()))
    }
}
