//! The rows that lead from a state to just those that lead to it.

use rustc_hash::FxHashSet;

use super::{Analysis, Obstacle};
use crate::compile::{Row, Rows};
use crate::search::Space;

/// The most rows that splitting may add.
const MOST_SPLITS: usize = 4096;

pub enum Inverse {
    /// Every move can be undone by a move, so the table is its own inverse.
    Itself,
    Rows(Rows),
}

impl Analysis<'_> {
    /// A row that forgets a slot's code is split into one for each code that it allows there.
    pub fn inverse(&self) -> Result<Inverse, Obstacle> {
        self.with_equal_costs()?;
        if self.table.shape().reversible {
            return Ok(Inverse::Itself);
        }
        let rows = &*self.rows;
        let (mut waiting, mut parts, mut inverses) = (rows.rows.clone(), vec![], vec![]);
        while let Some(row) = waiting.pop() {
            match rows.inverse(&row) {
                Ok(inverse) => {
                    inverses.push(inverse);
                    parts.push(row);
                }
                Err(slot) => {
                    let codes = (0..rows.slots[slot].values).filter(|&code| row.allows(slot, code as usize));
                    let before = waiting.len();
                    waiting.extend(codes.map(|code| rows.narrowed(&row, slot, code)));
                    if waiting.last() == Some(&row) && waiting.len() == before + 1
                        || waiting.len() + parts.len() > rows.rows.len() + MOST_SPLITS
                    {
                        return Err(self.forgetful(&row, slot));
                    }
                }
            }
        }
        let forward: FxHashSet<_> = parts.iter().map(|row| (&row.tests, &row.writes)).collect();
        if inverses.iter().all(|row| forward.contains(&(&row.tests, &row.writes))) {
            return Ok(Inverse::Itself);
        }
        Ok(Inverse::Rows(Rows { slots: rows.slots.clone(), rows: inverses }))
    }

    fn forgetful(&self, row: &Row, slot: usize) -> Obstacle {
        let field = self.fields.iter().find(|field| field.slots.contains(&slot));
        let names = self.table.move_of(row).zip(field);
        names.map_or(Obstacle::TooManyRows, |(name, field)| Obstacle::Forgets(name.into(), field.name.into()))
    }
}
