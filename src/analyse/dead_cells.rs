//! Places from which a member of a set can never get to where the goal wants it, such as a box's corners.

use super::flips::change;
use super::{Analysis, Obstacle};
use crate::compile::{Field, allows};
use crate::problem::Bug;

/// The dead cells for each direction of search, as states with a bit set for every dead cell.
pub(crate) struct DeadCells {
    /// No goal can be reached from a state that has one of these bits.
    pub forward: Vec<u64>,
    /// No state with one of these bits can be reached from a start.
    pub backward: Vec<u64>,
}

/// A member can move from the first slot to the second.
type Transfer = (usize, usize);

impl Analysis<'_> {
    pub(crate) fn dead_cells(&self) -> Result<DeadCells, Obstacle> {
        self.without_bags()?;
        let (mut forward, mut backward, mut obstacle) = (vec![], vec![], Obstacle::NoMovingMembers);
        for field in self.fields.iter().filter(|field| self.is_set(field)) {
            let Some(mut steps) = self.steps(field) else { continue };
            steps.retain(|(from, to)| from < to || !Bug::LiveDeadCell.is_planted());
            obstacle = Obstacle::NoDeadCells(field.name.into());
            let may_end = |slot| self.goal.cases.iter().any(|tests| allows(tests, slot, 1));
            forward.extend(out_of_reach(field, steps.iter().map(|&(from, to)| (to, from)), may_end));
            let may_start = |slot: usize| self.each_start().any(|start| self.operators.slots[slot].read(start) == 1);
            backward.extend(out_of_reach(field, steps.into_iter(), may_start));
        }
        if forward.is_empty() && backward.is_empty() {
            return Err(obstacle);
        }
        Ok(DeadCells { forward: self.mask(forward), backward: self.mask(backward) })
    }

    /// The step that each operator makes a member take. None if some operator does more to the set than that.
    fn steps(&self, field: &Field) -> Option<Vec<Transfer>> {
        let mut steps = vec![];
        for operator in &self.operators.list {
            let changes =
                operator.writes.range(field.slots.clone()).map(|(&slot, _)| Some((change(operator, slot)?, slot)));
            match changes.collect::<Option<Vec<_>>>()?[..] {
                [] => {}
                [(-1, from), (1, to)] | [(1, to), (-1, from)] => steps.push((from, to)),
                _ => return None,
            }
        }
        Some(steps)
    }
}

/// The slots to which no steps lead from a source.
fn out_of_reach(field: &Field, steps: impl Iterator<Item = Transfer>, is_source: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut onward, mut is_reached) = (vec![vec![]; field.slots.end], vec![false; field.slots.end]);
    steps.for_each(|(from, to)| onward[from].push(to));
    let mut waiting: Vec<usize> = field.slots.clone().filter(|&slot| is_source(slot)).collect();
    while let Some(slot) = waiting.pop() {
        is_reached[slot] = true;
        waiting.append(&mut onward[slot]);
    }
    field.slots.clone().filter(|&slot| !is_reached[slot]).collect()
}
