//! Every state and move of a small space.

use std::ops::ControlFlow::Continue;

use rustc_hash::FxHashMap;

use super::walk::try_moves;
use super::{Job, Solver, order};
use crate::eval::{Outcome, State};
use crate::limits::{EXPLORING, GRAPH_MOVES, GRAPH_STATES};
use crate::problem::{Grouped, Problem, Result};
use crate::search::{Census, Space};

/// States are in order of their cost from the start and then of their fields, and have their bags sorted.
#[derive(Default)]
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

pub(crate) struct Node {
    pub state: State,
    pub is_start: bool,
    pub is_goal: bool,
}

pub(crate) struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: String,
    pub cost: u64,
}

impl Solver {
    /// The states within `depth` of the start, and the moves between them.
    pub(crate) fn graph(&mut self, job: &Job, depth: Option<u64>) -> Result<Graph> {
        let mut machine = job.machine();
        let mut graph = Graph::default();
        for state in self.states(job, depth)? {
            graph.nodes.push(Node { is_start: false, is_goal: machine.is_goal(&state)?, state });
        }
        let numbers: FxHashMap<_, _> = graph.nodes.iter().map(|node| node.state.clone()).zip(0..).collect();
        let mut labeller = job.machine();
        job.each_start(|start| {
            graph.nodes[numbers[&machine.canonical(start.clone())]].is_start = true;
            Ok(())
        })?;
        for (from, node) in graph.nodes.iter().enumerate() {
            try_moves::<()>(&mut machine, &node.state, |choice, outcome| {
                if let Outcome::Taken { state, cost, .. } = outcome
                    && let Some(&to) = numbers.get(&labeller.canonical(state.clone()))
                {
                    let choice = choice.to_owned();
                    let label = labeller.label(&node.state, choice.move_index, &choice.arguments)?;
                    graph.edges.push(Edge { from, to, label, cost });
                }
                if graph.edges.len() > GRAPH_MOVES { Err(too_big(GRAPH_MOVES, "moves")) } else { Ok(Continue(())) }
            })?;
        }
        Ok(graph)
    }

    fn states(&mut self, job: &Job, depth: Option<u64>) -> Result<Vec<State>> {
        let (states, _) = self.ask(job, EXPLORING, |session| {
            let (table, machine, mut states) = (session.context.table, job.machine(), vec![]);
            session.explore(Census { depth, states: true, ..Census::default() }, &mut |layer| {
                if states.len() as u64 + layer.count > GRAPH_STATES as u64 {
                    return Err(too_big(GRAPH_STATES, "states"));
                }
                let sorted = order::ascending(job, table, &layer.states)?;
                states.extend(sorted.chunks_exact(table.words()).map(|state| machine.canonical(table.decode(state))));
                Ok(())
            })?;
            Ok(states)
        })?;
        Ok(states)
    }
}

fn too_big(most: usize, things: &str) -> Problem {
    Problem::limit(format!("the graph would have more than {} {things}, too many to draw", Grouped(most as u64)))
        .help("draw only the states near the start with `--depth N`, or try a smaller input")
}
