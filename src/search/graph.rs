//! States that are numbered as they arrive, and edges between the numbers.

use hashbrown::HashTable;

use super::packed::{self, append, nth, same};
use crate::limits::Budget;
use crate::problem::{Grouped, Problem, Result};

#[derive(Default)]
pub(super) struct Nodes {
    words: usize,
    states: Vec<u64>,
    numbers: HashTable<u32>,
}

impl Nodes {
    pub(super) fn reset(&mut self, words: usize) {
        // Clearing takes as long as the table is large, however little it holds.
        if self.numbers.capacity() > 8 * self.len() + 64 {
            self.numbers = HashTable::new();
        }
        self.words = words;
        self.states.clear();
        self.numbers.clear();
    }

    /// Replaces the nodes by `states`. If those are distinct, each one's number is its position.
    pub(super) fn assign(&mut self, states: &[u64], words: usize, budget: &Budget) -> Result<()> {
        self.reset(words);
        self.make_room(states.len() / words, budget)?;
        states.chunks_exact(words).try_for_each(|state| self.add(state, budget).map(drop))
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    pub(super) fn states(&self) -> &[u64] {
        &self.states
    }

    pub(super) fn state(&self, node: usize) -> &[u64] {
        nth(&self.states, self.words, node)
    }

    #[inline(always)]
    pub(super) fn find(&self, state: &[u64]) -> Option<usize> {
        let is_it = |&node: &u32| same(nth(&self.states, state.len(), node as usize), state);
        self.numbers.find(hash(state), is_it).map(|&node| node as usize)
    }

    /// Adds a state if it is new, and gives its number. Numbers count up from 0.
    #[inline]
    pub(super) fn add(&mut self, state: &[u64], budget: &Budget) -> Result<usize> {
        if let Some(node) = self.find(state) {
            return Ok(node);
        }
        let node = self.len();
        if node % 4096 == 4095 {
            budget.poll()?;
        }
        self.make_room(1, budget)?;
        append(&mut self.states, state, budget)?;
        self.numbers.insert_unique(hash(state), node as u32, |_| unreachable!("the table has room"));
        Ok(node)
    }

    #[inline]
    fn make_room(&mut self, more: usize, budget: &Budget) -> Result<()> {
        let needed = self.len() + more;
        if needed > self.numbers.capacity() {
            node_number(needed)?;
            // Five bytes a slot, in a table that may be less than half full.
            budget.reserve(12 * needed)?;
            // The table is rebuilt here, and not by `hashbrown`, to read the states in order and to poll the budget.
            self.numbers = HashTable::with_capacity(needed.max(2 * self.len()));
            for (node, state) in self.states.chunks_exact(self.words).enumerate() {
                if node % 4096 == 4095 {
                    budget.poll()?;
                }
                self.numbers.insert_unique(hash(state), node as u32, |_| unreachable!("the table has room"));
            }
        }
        Ok(())
    }
}

/// `hashbrown` uses both the lowest and the highest bits of a hash, so neither end may hold the weakest bits.
#[inline(always)]
fn hash(state: &[u64]) -> u64 {
    packed::hash(state).rotate_left(32)
}

pub(super) fn node_number(node: usize) -> Result<u32> {
    u32::try_from(node).map_err(|_| {
        Problem::limit(format!("the moves among more than {} states would have to be kept", Grouped(u32::MAX.into())))
            .help("try a smaller input, or ask only for the cost")
    })
}

/// A linked list of values for each node, all in one vector.
#[derive(Default)]
pub(super) struct Lists<T> {
    /// For each node, one more than the position of its latest item.
    latest: Vec<usize>,
    /// Each value, with one more than the position of the item before it in its list, or 0 at the list's end.
    items: Vec<(T, usize)>,
}

impl<T: Copy> Lists<T> {
    pub(super) fn clear(&mut self) {
        self.latest.clear();
        self.items.clear();
    }

    pub(super) fn push(&mut self, node: usize, value: T, budget: &Budget) -> Result<()> {
        while self.latest.len() <= node {
            append(&mut self.latest, &[0], budget)?;
        }
        append(&mut self.items, &[(value, self.latest[node])], budget)?;
        self.latest[node] = self.items.len();
        Ok(())
    }

    pub(super) fn of(&self, node: usize) -> impl Iterator<Item = T> {
        let item = |link: usize| link.checked_sub(1).map(|position| self.items[position]);
        std::iter::successors(self.latest.get(node).copied().and_then(item), move |&(_, link)| item(link))
            .map(|(value, _)| value)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = T> {
        self.items.iter().map(|&(value, _)| value)
    }
}

/// A vector of `len` copies of `value`, within the budget.
pub(super) fn filled<T: Clone>(value: T, len: usize, budget: &Budget) -> Result<Vec<T>> {
    budget.reserve(len * size_of::<T>())?;
    Ok(vec![value; len])
}
