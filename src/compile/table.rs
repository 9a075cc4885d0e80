//! The successor table of one case, as the search sees it.

use std::sync::{Arc, OnceLock};

use super::goal::{Goal, Sought, first_match};
use super::rules::Rules;
use super::specialise::Argument;
use crate::eval::{Case, Choice, State};
use crate::limits::Budget;
use crate::problem::{Problem, Result};
use crate::search::{Shape, Space, Successors};
use crate::value::Value;

pub struct Table<'a> {
    pub(super) case: &'a Case<'a>,
    pub(super) rules: Arc<Rules>,
    pub(super) goal: Arc<Goal>,
    pub(super) budget: &'a Budget,
    /// The shape, where the goal test can fail although the moves can't.
    pub(super) failing_shape: OnceLock<Shape>,
}

impl Table<'_> {
    /// Appends a state that can be reached from the table's starts, packed.
    pub fn encode_into(&self, state: &[Value], words: &mut Vec<u64>) {
        let start = words.len();
        words.resize(start + self.words(), 0);
        assert!(self.rules.encoding.encode(state, &mut words[start..]), "the encoding holds every reachable state");
    }

    pub fn encode(&self, state: &[Value]) -> Vec<u64> {
        let mut words = vec![];
        self.encode_into(state, &mut words);
        words
    }

    pub fn decode(&self, words: &[u64]) -> State {
        self.rules.encoding.decode(words)
    }

    /// Whether the moves run as machine code, which is made now if it has not been yet.
    pub fn is_native(&self) -> bool {
        self.rules.executable().kernel.is_some()
    }

    /// Warnings that name what has to run on the evaluator.
    pub fn uncompiled(&self) -> Vec<Problem> {
        let of_goal = if let Goal::Evaluated(reason) = &*self.goal { reason } else { &None };
        self.rules.uncompiled.iter().chain(of_goal).cloned().collect()
    }

    pub fn fast_paths(&self) -> impl Iterator<Item = &'static str> {
        let has_index = self.rules.moves.as_ref().is_some_and(|moves| moves.has_index);
        let is_dispatched = self.rules.executable.get().is_some_and(|executable| executable.is_dispatched);
        [(has_index, "index"), (is_dispatched, "dispatch")]
            .into_iter()
            .filter_map(|(taken, name)| taken.then_some(name))
    }

    /// Whether a state's successors come in the same order as they do for every state that packs as it does.
    pub fn keeps_order(&self) -> bool {
        !self.rules.encoding.has_bags()
    }

    /// Which move makes a state's successor at `position`, if native code can tell. `scratch` is for its use.
    pub fn choice(
        &self,
        state: &[u64],
        position: usize,
        scratch: &mut Successors,
        choice: &mut Choice,
    ) -> Result<bool> {
        let Some(((tracer, words), moves)) = self.rules.tracer().zip(self.rules.moves.as_ref()) else {
            return Ok(false);
        };
        scratch.len = 0;
        scratch.ends.resize(1, 0);
        while tracer.expand(state, scratch, self.budget)? == 0 {
            scratch.states.resize(2 * scratch.states.len() + 64, 0);
        }
        let [number, given @ ..] = &scratch.states[position * words..][..words] else { unreachable!() };
        let (known, mut given) = (&moves.choices[*number as usize], given.iter());
        choice.move_index = known.move_index;
        choice.arguments.clear();
        for argument in &known.arguments {
            let mut next = || *given.next().expect("the tracer gives each argument that is not fixed");
            choice.arguments.push(match argument {
                Argument::Fixed(value) => value.clone(),
                Argument::Int => Value::Int(next() as i64),
                Argument::Listed(values) => values.get(next() as usize),
                Argument::Unknown => return Ok(false),
            });
        }
        Ok(true)
    }

    fn find(&self, sought: Sought, states: &[u64]) -> Result<Option<usize>> {
        match &*self.goal {
            Goal::Never => Ok(None),
            Goal::Bits(pattern) => Ok(first_match(pattern, states)),
            Goal::Compiled(goal) if let Some(kernel) = goal.kernel(sought, &self.rules) => {
                kernel.first_failing(states, self.budget)
            }
            _ => self.find_by_evaluator(sought, states),
        }
    }

    /// A goal test that fails is a failure of the move before it, so the batch is cut short after that move's state.
    fn stop_at_failing_goal(&self, out: &mut Successors, first: usize, expanded: usize) -> Result<usize> {
        let words = self.words();
        let Some(failing) = self.find(Sought::Failure, &out.states[first * words..out.len * words])? else {
            return Ok(expanded);
        };
        let state = out.ends[..expanded].partition_point(|&end| end as usize <= first + failing);
        (out.len, out.failed) = (out.ends[state] as usize, true);
        let mut at = first + failing;
        while let Some(skipped) = self.find(Sought::Failure, &out.states[at * words..out.len * words])? {
            at += skipped;
            out.states.copy_within((at + 1) * words..out.len * words, at * words);
            if self.rules.costs.0 != self.rules.costs.1 {
                out.costs.copy_within(at + 1..out.len, at);
            }
            out.len -= 1;
        }
        out.ends[state] = out.len as u32;
        Ok(state + 1)
    }
}

impl Space for Table<'_> {
    fn shape(&self) -> &Shape {
        let shape = &self.rules.executable().shape;
        if shape.can_fail || !self.goal.can_fail() {
            return shape;
        }
        self.failing_shape.get_or_init(|| Shape { can_fail: true, reversible: false, ..shape.clone() })
    }

    fn words(&self) -> usize {
        self.rules.encoding.layout.words()
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize> {
        let Some(kernel) = &self.rules.executable().kernel else { return self.expand_by_evaluator(states, out) };
        let first = out.len;
        let expanded = kernel.expand(states, out, self.budget)?;
        self.rules.encoding.sort_bags(&mut out.states[first * self.words()..out.len * self.words()]);
        if self.goal.can_fail() { self.stop_at_failing_goal(out, first, expanded) } else { Ok(expanded) }
    }

    fn find_goal(&self, states: &[u64]) -> Result<Option<usize>> {
        self.find(Sought::Goal, states)
    }
}
