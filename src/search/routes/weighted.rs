//! Traces routes where moves differ in cost, or are free.
//!
//! The sweep goes from the costliest states to the cheapest. A move is *tight* if its cost is just the difference
//! between its ends, and a state with a tight move to a picked one is picked too. Free moves stay within one cost and
//! may point either way in the sweep's order, so they wait until that cost is done. The tight moves are kept as a
//! graph, on which the fewest moves and the number of routes are worked out.
//!
//! A state that was expanded too early also appears at a cost above its least. No tight move starts there.

use std::ops::Range;

use num_bigint::BigUint;

use super::bloom::BloomFilter;
use super::{Count, Routes, Target};
use crate::limits::Budget;
use crate::problem::Result;
use crate::search::expander::{BATCH, Expander};
use crate::search::graph::{Lists, Nodes, filled};
use crate::search::job::Job;
use crate::search::packed::{append, fold, make_room, nth, unrolled};
use crate::search::{Distance, Task};

const UNREACHED: u32 = u32::MAX;

/// The states that a search expanded, and once traced, the graph of those on a route.
#[derive(Default)]
pub(crate) struct Settled {
    states: Vec<u64>,
    costs: Vec<u64>,
    graph: Graph,
    moves_left: Vec<u32>,
    distance: Distance,
}

#[derive(Default)]
struct Graph {
    nodes: Nodes,
    costs: Vec<u64>,
    /// For each node, the nodes with a tight move to it.
    sources: Lists<u32>,
    targets: Vec<u32>,
    /// Holds the hash of each node together with its cost, to reject most moves that are not tight.
    filter: BloomFilter,
}

impl Graph {
    fn add(&mut self, state: &[u64], cost: u64, budget: &Budget) -> Result<u32> {
        let node = self.nodes.add(state, budget)?;
        if node == self.costs.len() {
            append(&mut self.costs, &[cost], budget)?;
            self.filter.insert(hash_at(state, cost));
            if node > self.filter.room() {
                let all = self.costs.iter().enumerate().map(|(node, &cost)| hash_at(self.nodes.state(node), cost));
                self.filter.assign(all, budget)?;
            }
        }
        Ok(node as u32)
    }

    #[inline(always)]
    fn find(&self, state: &[u64], cost: u64) -> Option<usize> {
        self.nodes.find(state).filter(|&node| self.costs[node] == cost)
    }

    /// The first of these successors, of a state at this cost, whose move is free or may be tight.
    #[inline(always)]
    fn next_candidate(&self, batch: &Expander, words: usize, children: Range<usize>, cost: u64) -> Option<usize> {
        let states = batch.out.states[children.start * words..].chunks_exact(words);
        let mut moves = states.zip(&batch.out.costs[children.clone()]);
        let found = moves.position(|(state, &move_cost)| {
            move_cost == 0 || self.filter.may_hold(hash_at(state, cost.wrapping_add(move_cost)))
        });
        found.map(|offset| children.start + offset)
    }
}

#[inline(always)]
fn hash_at(state: &[u64], cost: u64) -> u64 {
    fold(&[state[0] ^ fold(&state[1..]) ^ cost.rotate_left(36)]).rotate_right(29)
}

/// The free moves within one cost.
#[derive(Default)]
struct Plateau {
    cost: u64,
    /// The graph's nodes from this one on are at this cost.
    first_node: usize,
    ends: Nodes,
    /// For each of `ends`, the positions of the states that lead there.
    sources: Lists<usize>,
}

impl Plateau {
    /// Adds the states that lead to the graph by free moves, and turns to the next cost.
    fn close(&mut self, job: &Job, states: &[u64], graph: &mut Graph, next_cost: u64) -> Result<()> {
        if self.ends.len() > 0 {
            let mut node = self.first_node;
            while node < graph.nodes.len() {
                for source in self.ends.find(graph.nodes.state(node)).into_iter().flat_map(|end| self.sources.of(end)) {
                    let source = graph.add(nth(states, job.words, source), self.cost, job.budget)?;
                    graph.sources.push(node, source, job.budget)?;
                }
                node += 1;
            }
            self.ends.reset(job.words);
            self.sources.clear();
        }
        (self.cost, self.first_node) = (next_cost, graph.nodes.len());
        Ok(())
    }
}

impl Settled {
    pub(crate) fn clear(&mut self) {
        self.states.clear();
        self.costs.clear();
    }

    pub(crate) fn push(&mut self, states: &[u64], costs: &[u64], budget: &Budget) -> Result<()> {
        append(&mut self.states, states, budget)?;
        append(&mut self.costs, costs, budget)
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.states[..]) + size_of_val(&self.costs[..])
    }

    /// Builds the graph of routes to the targets that cost `best`, which none may undercut.
    pub(crate) fn trace(
        &mut self,
        job: &Job,
        starts: &[u64],
        target: Target,
        best: u64,
        expander: &mut Expander,
    ) -> Result<()> {
        self.sort(job.words, job.budget)?;
        let (words, graph) = (job.words, &mut self.graph);
        graph.nodes.reset(words);
        graph.costs.clear();
        graph.sources.clear();
        graph.targets.clear();
        graph.filter.assign(std::iter::empty(), job.budget)?;
        let mut plateau = Plateau { cost: best, ..Plateau::default() };
        plateau.ends.reset(words);
        let mut dearest_first = Vec::new();
        let mut end = self.costs.partition_point(|&cost| cost <= best);
        while end > 0 {
            let positions = end.saturating_sub(BATCH)..end;
            dearest_first.clear();
            unrolled!(words, [1], {
                positions.clone().rev().for_each(|at| dearest_first.extend_from_slice(nth(&self.states, words, at)));
            });
            expander.each_batch(job, &dearest_first, |batch, done| {
                if let Some(move_cost) = job.shape.uniform_cost() {
                    batch.batch().costs.fill(move_cost);
                }
                let position_of = |parent: usize| end - 1 - done - parent;
                let mut parent = 0;
                while parent < batch.taken {
                    let (position, first) = (position_of(parent), parent);
                    let (state, cost) = (nth(&self.states, words, position), self.costs[position]);
                    if cost != plateau.cost {
                        plateau.close(job, &self.states, graph, cost)?;
                    }
                    parent += 1;
                    if cost == best {
                        let is_target = match target {
                            Target::Goal => job.space.find_goal(state)?.is_some(),
                            Target::Failure => batch.failed() == Some(first),
                        };
                        if is_target {
                            let node = graph.add(state, cost, job.budget)?;
                            append(&mut graph.targets, &[node], job.budget)?;
                            continue;
                        }
                    } else {
                        // The successors of all states at one cost can be scanned as one run.
                        parent +=
                            (parent..batch.taken).take_while(|&next| self.costs[position_of(next)] == cost).count();
                    }
                    let (mut children, mut from) = (batch.children(first).start..batch.children(parent - 1).end, first);
                    while let Some(child) =
                        unrolled!(words, [1, 2], graph.next_candidate(batch, words, children.clone(), cost))
                    {
                        children.start = child + 1;
                        from = batch.parent(child, from);
                        let (move_cost, successor) = (batch.cost(child), batch.successor(child));
                        if move_cost == 0 {
                            let free_end = plateau.ends.add(successor, job.budget)?;
                            plateau.sources.push(free_end, position_of(from), job.budget)?;
                        } else if let Some(node) = graph.find(successor, cost.saturating_add(move_cost)) {
                            let source = graph.add(nth(&self.states, words, position_of(from)), cost, job.budget)?;
                            graph.sources.push(node, source, job.budget)?;
                        }
                    }
                }
                Ok(())
            })?;
            end = positions.start;
        }
        plateau.close(job, &self.states, graph, 0)?;
        self.count_moves(job.budget)?;
        let moves = starts.chunks_exact(words).filter_map(|start| self.moves_left(start, 0)).min();
        self.distance = Distance { cost: best, moves: moves.unwrap_or(u64::MAX) };
        Ok(())
    }

    /// Puts the states in order of cost. They were expanded nearly in order, so only short runs need sorting.
    fn sort(&mut self, words: usize, budget: &Budget) -> Result<()> {
        let (mut order, mut states) = (Vec::new(), Vec::new());
        // A run can be sorted alone if no later cost is below its greatest.
        let mut end = self.costs.len();
        while let Some(last) = (1..end).rfind(|&at| self.costs[at - 1] > self.costs[at]) {
            budget.poll()?;
            let from = last.saturating_sub(BATCH);
            let greatest = self.costs[from..last].iter().fold(0, |a, &b| a.max(b));
            let to = last + self.costs[last..].partition_point(|&cost| cost < greatest);
            order.clear();
            make_room(&mut order, to - from, budget)?;
            order.extend((from..to).map(|at| (self.costs[at], at)));
            order.sort_unstable();
            states.clear();
            append(&mut states, &self.states[from * words..to * words], budget)?;
            for (at, &(cost, old)) in (from..).zip(&order) {
                self.costs[at] = cost;
                unrolled!(words, [1], {
                    self.states[at * words..][..words].copy_from_slice(nth(&states, words, old - from));
                });
            }
            end = from + 1;
        }
        Ok(())
    }

    /// Fills `moves_left`, by a breadth-first search back from the targets.
    fn count_moves(&mut self, budget: &Budget) -> Result<()> {
        self.moves_left = filled(UNREACHED, self.graph.nodes.len(), budget)?;
        self.graph.targets.iter().for_each(|&node| self.moves_left[node as usize] = 0);
        let mut queue = self.graph.targets.clone();
        make_room(&mut queue, self.graph.nodes.len(), budget)?;
        let mut head = 0;
        while let Some(&node) = queue.get(head) {
            budget.poll()?;
            for source in self.graph.sources.of(node as usize) {
                if self.moves_left[source as usize] == UNREACHED {
                    self.moves_left[source as usize] = self.moves_left[node as usize] + 1;
                    queue.push(source);
                }
            }
            head += 1;
        }
        Ok(())
    }

    /// The fewest moves to a target from this state, if at this cost it is on a cheapest route.
    fn moves_left(&self, state: &[u64], cost: u64) -> Option<u64> {
        self.graph.find(state, cost).map(|node| self.moves_left[node].into())
    }
}

impl Routes for Settled {
    fn distance(&self) -> Distance {
        self.distance
    }

    fn is_best(&self, state: &[u64], reached: Distance) -> bool {
        self.moves_left(state, reached.cost).is_some_and(|left| reached.moves + left == self.distance.moves)
    }

    fn is_cheapest(&mut self, state: &[u64], cost: u64, _: &Budget) -> Result<bool> {
        Ok(self.moves_left(state, cost).is_some())
    }

    fn recode(&mut self, old: usize, new: usize, recode: &dyn Fn(&[u64]) -> Vec<u64>, budget: &Budget) -> Result<()> {
        budget.reserve(size_of_val(self.graph.nodes.states()) / old * new)?;
        let states = recode(self.graph.nodes.states());
        self.graph.nodes.assign(&states, new, budget)
    }

    /// Counts in topological order: a node passes its count back once all its successors have passed theirs. A node
    /// that never does leads into a loop.
    fn count(&self, task: &Task) -> Result<Count> {
        let (job, starts, graph) = (task.job(), task.starts, &self.graph);
        let mut waiting = filled(0usize, graph.nodes.len(), job.budget)?;
        graph.sources.all().for_each(|source| waiting[source as usize] += 1);
        let mut counts = filled(BigUint::ZERO, graph.nodes.len(), job.budget)?;
        graph.targets.iter().for_each(|&node| counts[node as usize] = BigUint::ONE);
        let mut ready = std::collections::VecDeque::from(graph.targets.clone());
        while let Some(node) = ready.pop_front() {
            job.budget.poll()?;
            let onward = std::mem::take(&mut counts[node as usize]);
            for source in graph.sources.of(node as usize) {
                counts[source as usize] += &onward;
                waiting[source as usize] -= 1;
                if waiting[source as usize] == 0 {
                    ready.push_back(source);
                }
            }
            // Counts can be long, so only those that a start may need are kept.
            if graph.costs[node as usize] == 0 {
                counts[node as usize] = onward;
            }
        }
        let mut sum = BigUint::ZERO;
        for node in starts.chunks_exact(job.words).filter_map(|start| graph.find(start, 0)) {
            if waiting[node] > 0 {
                return Ok(Count::Infinite);
            }
            sum += &counts[node];
        }
        Ok(Count::Finite(sum))
    }
}
