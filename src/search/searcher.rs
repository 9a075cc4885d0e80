//! The entry points of the search.
#![allow(unused_variables)]

use super::{Distance, Options, Outcome, Space, Stats};
use crate::{limits::Budget, problem::Result};

/// Runs one search after another, and keeps its memory in between.
#[derive(Default)]
pub struct Searcher {}

/// What `explore` reports besides the number of states.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// The greatest cost to report.
    pub depth: Option<u64>,
    /// Whether to count goals and dead ends.
    pub ends: bool,
    /// Whether to hand over the states.
    pub states: bool,
}

/// The states at one cost.
#[derive(Debug, Default)]
pub struct Layer {
    pub cost: u64,
    pub count: u64,
    pub goals: u64,
    /// States in which no move is legal.
    pub dead_ends: u64,
    /// In ascending order of their words.
    pub states: Vec<u64>,
}

pub struct Routes {}

pub enum Count {
    Finite(num_bigint::BigUint),
    Infinite,
}

/// One state of a route.
pub struct Step<'a> {
    pub state: &'a [u64],
    /// Its place among the starts, or among the successors of the state before.
    pub position: usize,
    pub distance: Distance,
}

impl Searcher {
    pub fn find(&mut self, space: &dyn Space, starts: &[u64], options: &Options, budget: &Budget) -> Result<Outcome> {
        todo!()
    }

    pub fn stats(&self) -> Stats {
        todo!()
    }

    pub fn routes(&mut self, space: &dyn Space, budget: &Budget) -> Result<&mut Routes> {
        todo!()
    }

    pub fn explore(
        &mut self,
        space: &dyn Space,
        starts: &[u64],
        census: Census,
        options: &Options,
        budget: &Budget,
        report: &mut dyn FnMut(&Layer) -> Result<()>,
    ) -> Result<Outcome> {
        todo!()
    }

    pub fn hardest(
        &mut self,
        space: &dyn Space,
        starts: &[u64],
        most: usize,
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<Vec<(u64, Vec<u64>)>>> {
        todo!()
    }
}

impl Routes {
    pub fn distance(&self) -> Distance {
        todo!()
    }

    pub fn is_best(&self, state: &[u64], reached: Distance) -> bool {
        todo!()
    }

    pub fn is_cheapest(&mut self, state: &[u64], cost: u64, budget: &Budget) -> Result<bool> {
        todo!()
    }

    pub fn walk(
        &mut self,
        space: &dyn Space,
        budget: &Budget,
        visit: &mut dyn FnMut(Step) -> Result<()>,
    ) -> Result<()> {
        todo!()
    }

    pub fn count(&mut self, space: &dyn Space, budget: &Budget) -> Result<Count> {
        todo!()
    }
}
