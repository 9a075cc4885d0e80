//! The reverse graph of a space: its reachable states by number, with every move turned round.

use super::expander::Expander;
use super::graph::{filled, node_number};
use super::job::Job;
use super::packed::{append, make_room, room};
use super::simd::prefetch;
use super::visited::{Batch, Scratch, Visited};
use super::{Factor, Invariant, Shape, Space, Successors};
use crate::problem::Result;

/// How many items ahead to prefetch, in a list of numbers.
const AHEAD: usize = 32;

pub(super) struct Reversed {
    /// The states of the original space, in the order of their numbers.
    pub states: Vec<u64>,
    shape: Shape,
    /// Where each number's moves start in `moves`, and the last one's end.
    bounds: Vec<usize>,
    moves: Moves,
}

#[derive(Default)]
struct Moves {
    to: Vec<u32>,
    /// The cost of each move, or nothing if all cost the same.
    costs: Vec<u64>,
}

/// Numbers states as they arrive. A visited set keeps the least cost of each, and here that is its number.
#[derive(Default)]
struct Numberer {
    states: Vec<u64>,
    visited: Visited,
    scratch: Scratch,
    copies: Vec<u64>,
    numbers: Vec<u64>,
}

impl Numberer {
    fn number(&mut self, job: &Job, states: &[u64]) -> Result<&[u64]> {
        let (known, len) = ((self.states.len() / job.words) as u64, states.len() / job.words);
        let (copies, numbers) = (room(&mut self.copies, states.len()), room(&mut self.numbers, len));
        // Every state is offered a number above any in use, which only new states take. They then get their own.
        let provisional = node_number(known as usize + len)?.into();
        copies.copy_from_slice(states);
        numbers.fill(provisional);
        self.visited.admit(job, provisional)?;
        let new = self.visited.insert(job, Batch { states: copies, costs: numbers }, &mut self.scratch)?.len;
        let batch = Batch { states: &mut copies[..new * job.words], costs: &mut numbers[..new] };
        append(&mut self.states, batch.states, job.budget)?;
        batch.costs.iter_mut().zip(known..).for_each(|(slot, number)| *slot = number);
        self.visited.insert(job, batch, &mut self.scratch)?;
        self.visited.read_costs(states, numbers, &mut self.scratch);
        self.visited.review(job, known + new as u64)?;
        Ok(numbers)
    }
}

impl Reversed {
    /// Explores and reverses the space that `starts` reach. Gives None if a move fails.
    pub(super) fn of(job: &Job, starts: &[u64]) -> Result<Option<Self>> {
        let (mut numberer, mut batch) = (Numberer::default(), Expander::default());
        numberer.visited.reset(job, true, 0)?;
        batch.prepare(job)?;
        starts.chunks(batch.out.states.len()).try_for_each(|starts| numberer.number(job, starts).map(drop))?;
        let (mut moves, mut degrees) = (Moves::default(), Vec::new());
        while degrees.len() * job.words < numberer.states.len() {
            job.budget.poll()?;
            let taken = batch.expand(job, &numberer.states[degrees.len() * job.words..])?;
            if batch.failed().is_some() {
                return Ok(None);
            }
            make_room(&mut degrees, taken, job.budget)?;
            degrees.extend((0..taken).map(|parent| batch.children(parent).len() as u32));
            make_room(&mut moves.to, batch.out.len, job.budget)?;
            moves.to.extend(numberer.number(job, batch.successors())?.iter().map(|&number| number as u32));
            if job.shape.uniform_cost().is_none() {
                append(&mut moves.costs, batch.batch().costs, job.budget)?;
            }
        }
        drop(numberer.visited);
        let (bounds, moves) = moves.transpose(job, &degrees)?;
        let bits = (degrees.len() | 1).ilog2() as usize + 1;
        let factors =
            vec![Factor { offset: 0, width: bits, count: 1, values: degrees.len() as u64, invariant: Invariant::Free }];
        let shape = Shape { bits, factors, costs: job.shape.costs, ..Shape::default() };
        Ok(Some(Self { states: numberer.states, shape, bounds, moves }))
    }
}

impl Moves {
    /// Reverses the moves, by a counting sort on where they lead. `degrees` says how many leave each number.
    fn transpose(self, job: &Job, degrees: &[u32]) -> Result<(Vec<usize>, Self)> {
        let mut bounds = filled(0, degrees.len() + 1, job.budget)?;
        for to in self.to.chunks(1 << 16) {
            job.budget.poll()?;
            for &to in to {
                bounds[to as usize] += 1;
            }
        }
        for number in 1..bounds.len() {
            bounds[number] += bounds[number - 1];
        }
        let mut transposed =
            Self { to: filled(0, self.to.len(), job.budget)?, costs: filled(0, self.costs.len(), job.budget)? };
        let mut old = 0;
        for (from, &degree) in degrees.iter().enumerate() {
            if from % 1024 == 0 {
                job.budget.poll()?;
            }
            for _ in 0..degree {
                if let Some(&later) = self.to.get(old + AHEAD) {
                    prefetch(&bounds, later as usize);
                }
                let new = &mut bounds[self.to[old] as usize];
                *new -= 1;
                transposed.to[*new] = from as u32;
                if let Some(&cost) = self.costs.get(old) {
                    transposed.costs[*new] = cost;
                }
                old += 1;
            }
        }
        Ok((bounds, transposed))
    }
}

impl Space for Reversed {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn expand(&self, numbers: &[u64], out: &mut Successors) -> Result<usize> {
        for (done, &number) in numbers.iter().enumerate() {
            if let Some(later) = numbers.get(done..=done + AHEAD) {
                prefetch(&self.bounds, later[AHEAD] as usize);
                prefetch(&self.moves.to, self.bounds[later[AHEAD / 2] as usize]);
            }
            let moves = self.bounds[number as usize]..self.bounds[number as usize + 1];
            let slots = out.len..out.len + moves.len();
            let Some(states) = out.states.get_mut(slots.clone()) else { return Ok(done) };
            states.iter_mut().zip(&self.moves.to[moves.clone()]).for_each(|(state, &to)| *state = to.into());
            if !self.moves.costs.is_empty() {
                out.costs[slots.clone()].copy_from_slice(&self.moves.costs[moves]);
            }
            (out.len, out.ends[done]) = (slots.end, slots.end as u32);
        }
        Ok(numbers.len())
    }
}
