//! A table that numbers states as it meets them.

use std::ops::ControlFlow::Continue;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::walk::try_moves;
use crate::eval::{Case, Outcome, State};
use crate::limits::Budget;
use crate::problem::{Problem, Result};
use crate::search::{Factor, Law, Shape, Space, Successors};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Evaluator,
    Native,
}

#[derive(Default)]
pub struct Compiler {}

pub struct Table<'a> {
    case: &'a Case<'a>,
    budget: Budget,
    shape: Shape,
    states: Mutex<(FxHashMap<State, u64>, Vec<State>)>,
}

impl Compiler {
    pub fn table<'a>(&'a mut self, case: &'a Case<'a>, _: Engine, budget: &Budget) -> Result<Table<'a>> {
        let factors = vec![Factor { offset: 0, width: 64, count: 1, values: u64::MAX, law: Law::Free }];
        let shape = Shape { bits: 64, factors, costs: (0, i64::MAX as u64), can_fail: true, reversible: false };
        Ok(Table { case, budget: budget.clone(), shape, states: Mutex::default() })
    }
}

impl Table<'_> {
    pub fn encode(&self, state: &State) -> Result<Vec<u64>> {
        let (numbers, states) = &mut *self.states.lock().unwrap();
        let state = self.case.machine(&self.budget).canonical(state.clone());
        Ok(vec![*numbers.entry(state).or_insert_with_key(|state| {
            states.push(state.clone());
            states.len() as u64 - 1
        })])
    }

    pub fn decode(&self, words: &[u64]) -> State {
        self.states.lock().unwrap().1[words[0] as usize].clone()
    }

    pub fn describe(&self) -> String {
        String::new()
    }

    pub fn uncompiled(&self) -> &[Problem] {
        &[]
    }
}

impl Space for Table<'_> {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize> {
        let (mut found, mut failed) = (Vec::new(), false);
        try_moves::<()>(&mut self.case.machine(&self.budget), &self.decode(states), |_, outcome| {
            match outcome {
                Outcome::Taken { state, cost, .. } => found.push((self.encode(state)?[0], cost)),
                Outcome::Failed(_) => failed = true,
                Outcome::Refused(_) => {}
            }
            Ok(Continue(()))
        })?;
        if out.len + found.len() > out.states.len().min(out.costs.len()) {
            return Ok(0);
        }
        for (state, cost) in found {
            (out.states[out.len], out.costs[out.len]) = (state, cost);
            out.len += 1;
        }
        (out.ends[0], out.failed) = (out.len as u32, failed);
        Ok(1)
    }

    fn find_goal(&self, states: &[u64]) -> Result<Option<usize>> {
        let mut machine = self.case.machine(&self.budget);
        for (position, &state) in states.iter().enumerate() {
            if machine.is_goal(&self.decode(&[state]))? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }
}
