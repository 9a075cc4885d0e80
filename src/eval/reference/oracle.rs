//! What each command must give, read off a [`Space`]. The caller asks only about what lies within the horizon.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use num_bigint::BigUint;

use super::space::{Space, StateNode};
use super::{End, Failure, Search, Verdict};
use crate::eval::{Case, Choice, State};
use crate::limits::{Budget, checked_total};
use crate::problem::Result;

/// A cost, and how many states, goals and dead ends have it.
pub(super) type Level = [u64; 4];

/// Each state with whether it is a start and a goal; and each move's two states, label and cost.
pub(super) type Drawing = (Vec<(State, bool, bool)>, Vec<(usize, usize, String, u64)>);

pub(crate) struct Oracle<'a> {
    pub case: &'a Case<'a>,
    pub space: &'a Space,
    budget: &'a Budget,
    /// Whether each node is a goal.
    is_goal: Vec<bool>,
}

impl<'a> Oracle<'a> {
    pub(crate) fn new(case: &'a Case<'a>, space: &'a Space, budget: &'a Budget) -> Result<Self> {
        let (mut machine, mut is_goal) = (case.machine(budget), vec![false; space.nodes.len()]);
        for (number, node) in space.each() {
            is_goal[number] = machine.is_goal(&node.state)?;
        }
        Ok(Self { case, space, budget, is_goal })
    }

    /// The nearest goal or failure. A goal wins over a failure that is just as near.
    fn end(&self) -> Option<End> {
        let goal = self.space.each().find(|(number, _)| self.is_goal[*number]);
        let goal = goal.map(|(_, node)| End { distance: node.distance, at_goal: true });
        goal.into_iter().chain(self.failing_end()).min_by_key(|end| end.distance)
    }

    fn failing_end(&self) -> Option<End> {
        self.space.each().find(|(_, node)| node.fails).map(|(_, node)| End { distance: node.distance, at_goal: false })
    }

    /// Whether `verdict`, `count` and `solutions` are known.
    pub(crate) fn is_decided(&self) -> bool {
        self.space.horizon.is_none() || self.end().is_some()
    }

    pub(crate) fn verdict(&self) -> Result<Verdict> {
        self.end().map_or(Ok(Verdict::Unsolvable), |end| self.walk(end))
    }

    /// The reference search's walk, which is shown only the states on best routes to `end`.
    fn walk(&self, end: End) -> Result<Verdict> {
        let (mut search, nodes) = (Search::new(self.case, self.budget)?, &self.space.nodes);
        let mut is_best = vec![false; nodes.len()];
        for (number, node @ StateNode { distance: (cost, moves), .. }) in self.space.each().rev() {
            let leads_on =
                |&(to, step_cost): &(usize, u64)| is_best[to] && nodes[to].distance == (cost + step_cost, moves + 1);
            let is_end = node.distance == end.distance && if end.at_goal { self.is_goal[number] } else { node.fails };
            if is_end || node.edges.iter().any(leads_on) {
                is_best[number] = true;
                search.distances.insert(node.state.clone(), node.distance);
            }
        }
        search.walk(end)
    }

    /// The error of an exploration to `depth`. Unless it counts dead ends, it overlooks failures at `depth` itself.
    pub(crate) fn failure(&self, depth: Option<u64>, counts_ends: bool) -> Result<Option<Failure>> {
        let is_reported = |cost| depth.is_none_or(|depth| cost < depth || cost == depth && counts_ends);
        match self.failing_end().filter(|end| is_reported(end.distance.0)).map(|end| self.walk(end)).transpose()? {
            Some(Verdict::Failed(failure)) => Ok(Some(*failure)),
            _ => Ok(None),
        }
    }

    /// The levels that `explore` prints. If it fails, they are those that cost less than the failing state.
    pub(crate) fn levels(&self, depth: Option<u64>, counts_ends: bool) -> Result<Vec<Level>> {
        let failing = self.failure(depth, counts_ends)?.map(|failure| failure.route.cost);
        let mut levels = BTreeMap::new();
        for (number, node) in self.explored(depth).filter(|(_, node)| failing.is_none_or(|cost| node.distance.0 < cost))
        {
            let [_, states, goals, dead_ends] = levels.entry(node.distance.0).or_insert([node.distance.0, 0, 0, 0]);
            *states += 1;
            *goals += u64::from(counts_ends && self.is_goal[number]);
            *dead_ends += u64::from(counts_ends && node.edges.is_empty());
        }
        Ok(levels.into_values().collect())
    }

    /// The nodes that an exploration to `depth` meets. It goes on from no state in which a move fails.
    fn explored(&self, depth: Option<u64>) -> impl Iterator<Item = (usize, &StateNode)> {
        let (nodes, mut pending) = (&self.space.nodes, self.space.starts.clone());
        let mut is_met = vec![false; nodes.len()];
        while let Some(number) = pending.pop() {
            let StateNode { distance: (cost, _), edges, fails, .. } = &nodes[number];
            if !std::mem::replace(&mut is_met[number], true) && !fails {
                let stays_within = |(_, step_cost): &&(usize, u64)| depth.is_none_or(|depth| cost + step_cost <= depth);
                pending.extend(edges.iter().filter(stays_within).map(|edge| edge.0));
            }
        }
        self.space.each().filter(move |(number, _)| is_met[*number])
    }

    /// What `--dot` draws where it does not fail: states by cost and then by their fields, and moves in written order.
    pub(crate) fn drawing(&self, depth: Option<u64>) -> Result<Drawing> {
        let mut drawn: Vec<(usize, &StateNode)> = self.explored(depth).collect();
        drawn.sort_by_key(|(_, node)| (node.distance.0, &node.state));
        let places: BTreeMap<&State, usize> = drawn.iter().map(|(_, node)| &node.state).zip(0..).collect();
        let (mut search, mut edges) = (Search::new(self.case, self.budget)?, vec![]);
        for (from, (_, node)) in drawn.iter().enumerate() {
            for next in search.expand(&node.state, (0, 0))?.0 {
                if let Some(&to) = places.get(&search.machine.canonical(next.state)) {
                    let label = search.machine.label(&node.state, next.choice.move_index, &next.choice.arguments)?;
                    edges.push((from, to, label, next.distance.0));
                }
            }
        }
        let states = drawn
            .iter()
            .map(|(number, node)| (node.state.clone(), self.space.starts.contains(number), self.is_goal[*number]));
        Ok((states.collect(), edges))
    }

    /// In a whole space where no move fails: the states farthest from a goal, ties in ascending order of their fields.
    pub(crate) fn hardest(&self, most: usize) -> Result<Vec<(u64, State)>> {
        let goals = self.space.each().filter(|(number, _)| self.is_goal[*number]);
        let remaining = self.costs_to(goals.map(|(number, _)| number));
        let mut states: Vec<(Reverse<u64>, &State)> =
            self.space.each().filter_map(|(number, node)| Some((Reverse(remaining[number]?), &node.state))).collect();
        states.sort_unstable();
        states.into_iter().take(most).map(|(cost, state)| Ok((checked_total(cost.0)?, state.clone()))).collect()
    }

    /// Each node's least cost to one of `targets`, by routes that end at their first goal.
    fn costs_to(&self, targets: impl Iterator<Item = usize>) -> Vec<Option<u64>> {
        let mut sources = vec![vec![]; self.space.nodes.len()];
        for (number, node) in self.space.each().filter(|(number, _)| !self.is_goal[*number]) {
            node.edges.iter().for_each(|&(to, step_cost)| sources[to].push((number, step_cost)));
        }
        let mut costs = vec![None; sources.len()];
        let mut queue: BinaryHeap<_> = targets.map(|target| Reverse((0u64, target))).collect();
        while let Some(Reverse((cost, number))) = queue.pop() {
            if costs[number].is_none() {
                costs[number] = Some(cost);
                queue.extend(
                    sources[number].iter().map(|&(from, step_cost)| Reverse((cost.saturating_add(step_cost), from))),
                );
            }
        }
        costs
    }

    /// Gives a test of whether a node, reached at some cost, is on a solution of cost `least`, the least there is.
    fn on_cheapest(&self, least: u64) -> impl Fn(usize, u64) -> bool {
        let goals = self.space.each().filter(|(number, node)| self.is_goal[*number] && node.distance.0 == least);
        let remaining = self.costs_to(goals.map(|(number, _)| number));
        move |number, cost| remaining[number].is_some_and(|rest| rest.saturating_add(cost) == least)
    }

    /// How many solutions have the least cost, which is `least`, or `None` if free moves can loop on one.
    pub(crate) fn count(&self, least: u64) -> Option<BigUint> {
        let (is_cheapest, nodes) = (self.on_cheapest(least), &self.space.nodes);
        let onward = |from: usize| {
            let edges = nodes[from].edges.iter().filter(move |_| !self.is_goal[from]);
            let is_cheapest = &is_cheapest;
            edges.filter(move |(to, step_cost)| is_cheapest(*to, nodes[from].distance.0 + step_cost)).map(|edge| edge.0)
        };
        // Depth first, so a node that is entered again before it is counted lies on a loop.
        let (mut ways, mut is_entered) = (vec![None::<BigUint>; nodes.len()], vec![false; nodes.len()]);
        let starts = || self.space.starts.iter().copied().filter(|&start| is_cheapest(start, 0));
        let mut pending: Vec<(usize, bool)> = starts().map(|start| (start, false)).collect();
        while let Some((number, is_leaving)) = pending.pop() {
            if is_leaving {
                let through: BigUint = onward(number).filter_map(|to| ways[to].as_ref()).sum();
                ways[number] = Some(through + u8::from(self.is_goal[number]));
            } else if ways[number].is_none() {
                if std::mem::replace(&mut is_entered[number], true) {
                    return None;
                }
                pending.push((number, true));
                pending.extend(onward(number).map(|to| (to, false)));
            }
        }
        Some(starts().filter_map(|start| ways[start].as_ref()).sum())
    }

    /// Visits the labels of the first `most` solutions of cost `least`, in written order. They must be finitely many.
    pub(crate) fn solutions(&self, least: u64, most: usize, mut visit: impl FnMut(&[String])) -> Result<()> {
        let (is_cheapest, mut search) = (self.on_cheapest(least), Search::new(self.case, self.budget)?);
        // Each entry is a state, its distance, and the move that leads to it. The next to try is on top.
        let mut pending: Vec<_> = search.starts.iter().rev().map(|start| (start.clone(), (0, 0), None)).collect();
        let (mut states, mut labels, mut found) = (Vec::<State>::new(), Vec::new(), 0);
        while let Some((state, distance, choice)) = pending.pop().filter(|_| found < most) {
            let number = self.space.numbers[&search.machine.canonical(state.clone())];
            if !is_cheapest(number, distance.0) {
                continue;
            }
            states.truncate(distance.1 as usize);
            labels.truncate(states.len().saturating_sub(1));
            if let Some((Choice { move_index, arguments }, before)) = choice.zip(states.last()) {
                labels.push(search.machine.label(before, move_index, &arguments)?);
            }
            if self.is_goal[number] {
                visit(&labels);
                found += 1;
            } else {
                let successors = search.expand(&state, distance)?.0.into_iter().rev();
                pending.extend(successors.map(|next| (next.state, next.distance, Some(next.choice))));
                states.push(state);
            }
        }
        Ok(())
    }
}
