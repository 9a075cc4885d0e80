//! The reachable states that are farthest from a goal.
//!
//! One search forward finds the goals, and a second runs back from them all. If moves can be undone, the second runs
//! on the space itself. Otherwise the first also numbers the states and lists the moves into each, and that graph is
//! the space of the second.

use std::collections::VecDeque;

use super::packed::{append, nth};
use super::reversed::Reversed;
use super::{Census, FastPath, Layer, Stats, Status, Task, explore};
use crate::problem::Result;

const STATES: Census = Census { depth: None, ends: false, states: true, lenient: false };

/// The last layers of the search back from the goals, the farthest first, as many as it takes to have `most` states.
/// Gives None if a move fails in any reachable state.
pub(crate) fn hardest(task: &Task, most: usize) -> Result<Option<(Vec<Layer>, Stats)>> {
    let (job, mut goals) = (task.job(), vec![]);
    if job.shape.reversible && job.shape.uniform_cost().is_some() && job.allows(FastPath::Undo) {
        let (status, _) = explore(task, STATES, u64::MAX, &mut |Layer { states, .. }| {
            job.each_goal(&states, |position| append(&mut goals, nth(&states, job.words, position), job.budget))
        })?;
        return (status == Status::Exhausted).then(|| last_layers(&Task { starts: &goals, ..*task }, most)).transpose();
    }
    let Some(reversed) = Reversed::of(&job, task.starts)? else { return Ok(None) };
    job.each_goal(&reversed.states, |node| append(&mut goals, &[node as u64], job.budget))?;
    let (mut layers, stats) = last_layers(&Task { forward: &reversed, starts: &goals, ..*task }, most)?;
    for Layer { states, .. } in &mut layers {
        *states = states.iter().flat_map(|&node| nth(&reversed.states, job.words, node as usize)).copied().collect();
    }
    Ok(Some((layers, stats)))
}

fn last_layers(task: &Task, most: usize) -> Result<(Vec<Layer>, Stats)> {
    let (mut layers, mut held) = (VecDeque::new(), 0);
    let (_, stats) = explore(task, STATES, u64::MAX, &mut |layer| {
        held += layers.push_front_mut(layer).count;
        while let Some(oldest) = layers.pop_back_if(|oldest| held - oldest.count >= most as u64) {
            held -= oldest.count;
        }
        Ok(())
    })?;
    Ok((layers.into(), stats))
}
