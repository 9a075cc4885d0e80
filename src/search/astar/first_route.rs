//! The first shortest route in written order, once A* has found its length.
//!
//! A* meets routes in an order of its own, so a bounded depth-first search finds the first one. It prunes states whose
//! heuristic leaves no chance of a goal in time, and states that have already failed with as many moves to spare.

use crate::problem::{Problem, Result, Suspect};
use crate::search::expander::Expander;
use crate::search::graph::Nodes;
use crate::search::packed::append;
use crate::search::{Task, bounds};

/// The states of the first route of `moves` moves, without its goal. Such a route must exist, and no shorter one.
pub(super) fn first_route(task: &Task, moves: usize) -> Result<Vec<u64>> {
    let job = &task.job();
    let (words, mut expander, mut buffer) = (job.words, Expander::default(), vec![]);
    expander.prepare(job)?;
    // The states still to try with their depths, the next one last.
    let (mut untried, mut depths) = (vec![], vec![]);
    let mut offer = |states: &[u64], depth: usize, untried: &mut Vec<u64>, depths: &mut Vec<usize>| {
        for (state, &bound) in states.chunks_exact(words).zip(bounds(task.heuristics, states, words, &mut buffer)).rev()
        {
            if bound as usize <= moves - depth {
                untried.extend_from_slice(state);
                depths.push(depth);
            }
        }
    };
    offer(task.starts, 0, &mut untried, &mut depths);

    let (mut route, mut tried, mut least_depths) = (vec![], Nodes::default(), vec![]);
    tried.reset(words);
    loop {
        job.budget.poll()?;
        let depth =
            depths.pop().ok_or_else(|| Problem::fault(Suspect::Shortcuts, "the route of A* can't be traced"))?;
        route.truncate(depth * words);
        route.extend(untried.drain(untried.len() - words..));
        let state = &route[depth * words..];
        if depth == moves {
            if job.space.find_goal(state)?.is_some() {
                route.truncate(depth * words);
                return Ok(route);
            }
            continue;
        }
        let node = tried.add(state, job.budget)?;
        if node == least_depths.len() {
            append(&mut least_depths, &[u32::MAX], job.budget)?;
        }
        if (depth as u32) < least_depths[node] {
            least_depths[node] = depth as u32;
            expander.expand(job, state)?;
            offer(expander.successors(), depth + 1, &mut untried, &mut depths);
        }
    }
}
