//! The graph of a case's reachable states, or of the nearest of them, built by Dijkstra's algorithm on the evaluator.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::{Distance, Search};
use crate::eval::{Case, State};
use crate::limits::{Budget, checked_total};
use crate::problem::Result;

/// When to stop building. Work is counted in the evaluator's rounds and not in time, so that runs repeat.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    pub states: usize,
    pub rounds: u64,
}

pub(super) struct StateNode {
    /// The state, with its bags sorted.
    pub state: State,
    pub distance: Distance,
    /// The node and the cost of each legal move.
    pub edges: Vec<(usize, u64)>,
    /// Whether some move fails here.
    pub fails: bool,
}

/// The state graph. Goals and failing moves end nothing, so puzzles that differ only in safe goals share one.
#[derive(Default)]
pub(crate) struct Space {
    pub(super) nodes: Vec<StateNode>,
    pub(super) numbers: FxHashMap<State, usize>,
    /// The nodes of the starts, in written order. Some may be equal.
    pub(super) starts: Vec<usize>,
    /// Every node that costs less than the horizon, the nearest first.
    pub(super) settled: Vec<usize>,
    /// The least cost whose states are not all expanded, unless the space is whole.
    pub horizon: Option<u64>,
    /// The evaluator's rounds that building the graph took.
    pub rounds: u64,
}

impl Space {
    /// Builds the graph. An error is a failing start or a limit.
    pub(crate) fn new(case: &Case, effort: Effort, budget: &Budget) -> Result<Self> {
        let (mut search, mut space, mut queue) = (Search::new(case, budget)?, Self::default(), BinaryHeap::new());
        for start in &search.starts {
            let number = space.reach(search.machine.canonical(start.clone()), (0, 0), &mut queue);
            space.starts.push(number);
        }
        while let Some(Reverse((distance, number))) = queue.pop() {
            if space.nodes[number].distance < distance {
                continue;
            }
            let cost = checked_total(distance.0)?;
            if space.settled.len() >= effort.states || search.machine.rounds >= effort.rounds {
                space.horizon = Some(cost);
                space.settled.retain(|&node| space.nodes[node].distance.0 < cost);
                break;
            }
            let (successors, failed) = search.expand(&space.nodes[number].state, distance)?;
            let edges = successors.into_iter().map(|next| {
                (space.reach(search.machine.canonical(next.state), next.distance, &mut queue), next.distance.0 - cost)
            });
            (space.nodes[number].edges, space.nodes[number].fails) = (edges.collect(), failed.is_some());
            space.settled.push(number);
        }
        Ok(Self { rounds: search.machine.rounds, ..space })
    }

    /// Gives the state's number, and queues it if this is its least distance so far.
    fn reach(&mut self, state: State, distance: Distance, queue: &mut BinaryHeap<Reverse<(Distance, usize)>>) -> usize {
        let number = *self.numbers.entry(state).or_insert_with_key(|state| {
            self.nodes.push(StateNode {
                state: state.clone(),
                distance: (u64::MAX, u64::MAX),
                edges: vec![],
                fails: false,
            });
            self.nodes.len() - 1
        });
        if distance < self.nodes[number].distance {
            self.nodes[number].distance = distance;
            queue.push(Reverse((distance, number)));
        }
        number
    }

    /// How many states lie within the horizon.
    pub(crate) fn len(&self) -> usize {
        self.settled.len()
    }

    /// The nth nearest state, and its cost.
    pub(crate) fn nth(&self, nth: usize) -> (&State, u64) {
        let node = &self.nodes[self.settled[nth]];
        (&node.state, node.distance.0)
    }

    /// The cost of the nearest state in which a move fails.
    pub(crate) fn failure_cost(&self) -> Option<u64> {
        self.each().find(|(_, node)| node.fails).map(|(_, node)| node.distance.0)
    }

    /// The nodes within the horizon, the nearest first, with their numbers.
    pub(super) fn each(&self) -> impl DoubleEndedIterator<Item = (usize, &StateNode)> {
        self.settled.iter().map(|&number| (number, &self.nodes[number]))
    }
}
