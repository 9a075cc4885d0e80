//! Graphs given as lists, and naive answers about them.

use std::collections::HashMap;

use crate::limits::Budget;
use crate::problem::Result;
use crate::search::packed::mix;
use crate::search::*;

pub(crate) struct Random(pub u64);

impl Random {
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0 += 1;
        ((u128::from(mix(self.0)) * bound as u128) >> 64) as usize
    }

    pub(crate) fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }
}

/// Checks searches of seeded graphs, with random options.
pub(crate) fn on_random_graphs(count: u64, mut check: impl FnMut(&Toy, &Task, &mut Random)) {
    for seed in 0..count {
        let mut random = Random(seed << 32);
        let toy = Toy::random(&mut random);
        let options = Options {
            want: random.pick(&[Want::Cost, Want::BestRoutes, Want::CheapestRoutes]),
            threads: random.pick(&[1, 1, 3]),
            forbidden: FastPath::ALL.into_iter().filter(|_| random.below(3) == 0).collect(),
            eager: random.below(4) > 0,
        };
        println!("seed {seed}: {options:?}");
        check(&toy, &Task::new(&toy, &toy.pack(&toy.starts), options, &Budget::default()), &mut random);
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ToyNode {
    /// Where each move leads, and its cost.
    pub moves: Vec<(usize, u64)>,
    pub goal: bool,
    pub fails: bool,
}

#[derive(Debug)]
pub(crate) struct Toy {
    pub nodes: Vec<ToyNode>,
    pub starts: Vec<usize>,
    pub shape: Shape,
    states: Vec<Vec<u64>>,
    numbers: HashMap<Vec<u64>, usize>,
}

impl Toy {
    /// A state of one word spells its node in base 3. One of three has a set of a few members between two
    /// small variables. Any other has the node's low bits in its last word.
    pub(crate) fn new(nodes: Vec<ToyNode>, starts: Vec<usize>, words: usize) -> Self {
        let count = nodes.len().ilog(3) as usize + 1;
        let free = |offset, width, count, values| Factor { offset, width, count, values, invariant: Invariant::Free };
        let factors = match words {
            1 => vec![free(0, 2, count, 3)],
            3 => vec![free(0, 2, 1, 4), free(2, 1, 125, 2), free(127, 2, 1, 4)],
            _ => vec![free(0, 64, words, u64::MAX)],
        };
        let state = |node: u64| match words {
            1 => vec![(0..count as u32).map(|digit| (node / 3u64.pow(digit) % 3) << (2 * digit)).sum()],
            3 => {
                let (low, high, rest) = (node % 4, node / 4 % 4, node / 16);
                let members =
                    u128::from(rest % 4 < 3) << (rest * 9) | 1 << (124 - rest) | u128::from(node == 149) << 64;
                let bits = u128::from(low) | members << 2 | u128::from(high) << 127;
                vec![bits as u64, (bits >> 64) as u64, high >> 1]
            }
            _ => (0..words).map(|word| if word + 1 == words { node % 4 } else { (node / 4) << word }).collect(),
        };
        let states: Vec<Vec<u64>> = (0..nodes.len() as u64).map(state).collect();
        let costs = || nodes.iter().flat_map(|node| &node.moves).map(|&(_, cost)| cost);
        let undone = |from, to: usize| nodes[to].moves.iter().any(|&(back, _)| back == from);
        let shape = Shape {
            bits: factors.iter().map(|factor| factor.width * factor.count).sum(),
            factors,
            costs: (costs().min().unwrap_or(1), costs().max().unwrap_or(1)),
            can_fail: nodes.iter().any(|node| node.fails),
            reversible: nodes.iter().enumerate().all(|(from, node)| node.moves.iter().all(|&(to, _)| undone(from, to))),
        };
        Self { nodes, starts, shape, numbers: states.iter().cloned().zip(0..).collect(), states }
    }

    pub(crate) fn random(random: &mut Random) -> Self {
        let size = 1 + random.pick(&[3, 12, 40, 150]);
        let costs: &[u64] = random.pick(&[
            &[1][..],
            &[1],
            &[7],
            &[0],
            &[0, 1],
            &[0, 1, 1, 2, 3],
            &[1, 2, 3],
            &[3, 70, 71, 500, 4100, 9000],
            &[1, 1 << 31, 1 << 32, 1 << 50],
        ]);
        let (reach, degree) = (random.pick(&[2, 6, size]), random.pick(&[2, 4, 7]));
        let (goals, failures) = (random.pick(&[4, size]), random.pick(&[0, 0, size / 3]));
        let (two_way, back) = (random.below(3) == 0, random.below(2));
        let mut nodes = vec![ToyNode::default(); size];
        for from in 0..size {
            nodes[from].goal = random.below(goals) == 0 && (from > size / 2 || random.below(8) == 0);
            nodes[from].fails = failures > 0 && random.below(failures) == 0;
            for _ in 0..random.below(degree) + usize::from(reach < size) {
                let to = (from + 1 + random.below(reach)).saturating_sub(2 * back * random.below(2)).min(size - 1);
                nodes[from].moves.push((to, random.pick(costs)));
                if two_way {
                    nodes[to].moves.push((from, random.pick(costs)));
                }
            }
        }
        let starts = (0..random.pick(&[0, 1, 1, 1, 1, 2, 2, 5])).map(|_| random.below(size.min(4))).collect();
        Self::new(nodes, starts, random.pick(&[1, 1, 1, 1, 2, 3, 4, 6]))
    }

    pub(crate) fn pack(&self, nodes: &[usize]) -> Vec<u64> {
        nodes.iter().flat_map(|&node| self.states[node].clone()).collect()
    }

    pub(crate) fn node(&self, state: &[u64]) -> usize {
        self.numbers[state]
    }

    /// Relaxes every move until nothing changes. `orient` is given each move's ends, and may swap or drop them.
    fn relax(&self, from: &[usize], orient: impl Fn(usize, usize) -> Option<(usize, usize)>) -> Vec<Option<Distance>> {
        let mut best = vec![None::<Distance>; self.nodes.len()];
        for &node in from {
            best[node] = Some(Distance::default());
        }
        loop {
            let before = best.clone();
            for (node, ToyNode { moves, .. }) in self.nodes.iter().enumerate() {
                for (from, to, cost) in
                    moves.iter().filter_map(|&(to, cost)| orient(node, to).map(|(a, b)| (a, b, cost)))
                {
                    let onward = best[from].map(|so_far| step(so_far, cost));
                    best[to] = best[to].into_iter().chain(onward).min();
                }
            }
            if best == before {
                return best;
            }
        }
    }

    pub(crate) fn distances(&self) -> Vec<Option<Distance>> {
        self.relax(&self.starts, |from, to| Some((from, to)))
    }

    /// How far each node is from the first target on its way.
    pub(crate) fn distances_to(&self, is_target: impl Fn(&ToyNode) -> bool) -> Vec<Option<Distance>> {
        let targets: Vec<usize> = (0..self.nodes.len()).filter(|&node| is_target(&self.nodes[node])).collect();
        self.relax(&targets, |from, to| (!is_target(&self.nodes[from])).then_some((to, from)))
    }

    /// The distance of the nearest target, and the first route there: each node with its position.
    pub(crate) fn first_route(&self, is_target: impl Fn(&ToyNode) -> bool) -> Option<(Distance, Vec<(usize, usize)>)> {
        let left = self.distances_to(is_target);
        let (best, position) = self.starts.iter().zip(0..).filter_map(|(&node, nth)| Some((left[node]?, nth))).min()?;
        let mut route = vec![(self.starts[position], position)];
        for _ in 0..best.moves {
            let node = route[route.len() - 1].0;
            let moves = &self.nodes[node].moves;
            let position = moves.iter().position(|&(to, cost)| left[to].map(|left| step(left, cost)) == left[node])?;
            route.push((moves[position].0, position));
        }
        Some((best, route))
    }

    /// Counts the cheapest routes of each length in turn. One that is longer than there are nodes has a loop.
    pub(crate) fn count(&self, best: u64) -> Count {
        let left: Vec<_> = self.distances_to(|node| node.goal).iter().map(|left| left.map(|left| left.cost)).collect();
        let mut counts = vec![num_bigint::BigUint::ZERO; self.nodes.len()];
        self.starts.iter().filter(|&&node| left[node] == Some(best)).for_each(|&node| counts[node] += 1u8);
        let mut total = num_bigint::BigUint::ZERO;
        for _ in 0..=self.nodes.len() {
            let before = std::mem::replace(&mut counts, vec![num_bigint::BigUint::ZERO; self.nodes.len()]);
            for (node, count) in before.iter().enumerate().filter(|(_, count)| count.bits() > 0) {
                if self.nodes[node].goal {
                    total += count;
                    continue;
                }
                let tight =
                    self.nodes[node].moves.iter().filter(|&&(to, cost)| left[to].map(|to| to + cost) == left[node]);
                tight.for_each(|&(to, _)| counts[to] += count);
            }
        }
        if counts.iter().any(|count| count.bits() > 0) { Count::Infinite } else { Count::Finite(total) }
    }
}

fn step(distance: Distance, cost: u64) -> Distance {
    Distance { cost: distance.cost + cost, moves: distance.moves + 1 }
}

impl Space for Toy {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize> {
        let words = self.words();
        for (done, state) in states.chunks_exact(words).enumerate() {
            let node = &self.nodes[self.node(state)];
            if (out.len + node.moves.len()) * words > out.states.len() {
                return Ok(done);
            }
            for &(to, cost) in &node.moves {
                out.states[out.len * words..][..words].copy_from_slice(&self.states[to]);
                if self.shape.costs.0 != self.shape.costs.1 {
                    out.costs[out.len] = cost;
                }
                out.len += 1;
            }
            out.ends[done] = out.len as u32;
            if node.fails {
                out.failed = true;
                return Ok(done + 1);
            }
        }
        Ok(states.len() / words)
    }

    fn find_goal(&self, states: &[u64]) -> Result<Option<usize>> {
        Ok(states.chunks_exact(self.words()).position(|state| self.nodes[self.node(state)].goal))
    }
}

/// A space of one word, too large to list. `moves` gives a state's successors and their costs.
pub(crate) struct Rule<F> {
    pub shape: Shape,
    pub moves: F,
    pub goal: u64,
}

impl<F: Fn(u64) -> Vec<(u64, u64)> + Sync> Rule<F> {
    pub(crate) fn new(bits: usize, costs: (u64, u64), goal: u64, moves: F) -> Self {
        let values = 1u64.checked_shl(bits as u32).unwrap_or(u64::MAX);
        let factors = vec![Factor { offset: 0, width: bits, count: 1, values, invariant: Invariant::Free }];
        Self { shape: Shape { bits, factors, costs, ..Shape::default() }, moves, goal }
    }
}

impl<F: Fn(u64) -> Vec<(u64, u64)> + Sync> Space for Rule<F> {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize> {
        for (done, &state) in states.iter().enumerate() {
            let moves = (self.moves)(state);
            if out.len + moves.len() > out.states.len() {
                return Ok(done);
            }
            for (to, cost) in moves {
                (out.states[out.len], out.costs[out.len]) = (to, cost);
                out.len += 1;
            }
            out.ends[done] = out.len as u32;
        }
        Ok(states.len())
    }

    fn find_goal(&self, states: &[u64]) -> Result<Option<usize>> {
        Ok(states.iter().position(|&state| state == self.goal))
    }
}
