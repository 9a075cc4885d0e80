//! The successor table of one case, as the search sees it.

use std::sync::{Arc, OnceLock};

use super::compiled::{Compiled, CompiledGoal};
use crate::compile::backend::{Grid, Kernel, Sought};
use crate::compile::encoding::Interner;
use crate::compile::model::{Goal, Model, Outline};
use crate::compile::operators::Operators;
use crate::compile::stack::with_room;
use crate::eval::{Case, Choice, State};
use crate::limits::Budget;
use crate::problem::{Problem, Result, Suspect};
use crate::search::lattice::{Query, Site};
use crate::search::{Sample, Shape, Space, Successors};
use crate::value::Value;

/// Words of tags that are worth making in one call.
const TAG_ROOM: usize = 2048;

pub(crate) struct Table<'a> {
    pub(super) case: &'a Case<'a>,
    compiled: Arc<Compiled>,
    goal: Arc<CompiledGoal>,
    budget: &'a Budget,
    /// The shape, where the goal test can fail although the moves can't.
    failing_shape: OnceLock<Shape>,
    interner: Interner,
    /// This case's template parameters, if the model is a template's.
    buffer: Option<Arc<[i64]>>,
}

impl<'a> Table<'a> {
    pub(super) fn new(
        case: &'a Case<'a>,
        compiled: Arc<Compiled>,
        goal: Arc<CompiledGoal>,
        buffer: Option<Arc<[i64]>>,
        budget: &'a Budget,
    ) -> Self {
        Self { case, compiled, goal, budget, failing_shape: OnceLock::new(), interner: Interner::default(), buffer }
    }

    pub(crate) fn model(&self) -> &Model {
        &self.compiled.model
    }

    pub(super) fn goal(&self) -> &Goal {
        &self.goal.goal
    }

    /// The operators, if they are known or `work` is enough to find them.
    pub(crate) fn operators(&self, work: usize) -> Option<Arc<Operators>> {
        self.compiled.operators(work.max(1)).cloned()
    }

    pub(crate) fn outline(&self, operators: &Operators) -> Outline {
        self.goal().outline(&self.model().encoding.layout, operators)
    }

    /// A space of other moves on the same states, which must keep the shape's invariants. None if there can be no
    /// machine code.
    pub(crate) fn with_operators(&'a self, operators: &Operators) -> Option<impl Space + use<'a>> {
        Some(OtherMoves {
            table: self,
            kernel: with_room(|| self.compiled.generator(self.budget).operators(operators))?,
        })
    }

    /// The moves as steps on a grid, with the starts and the goal put into `query`. `eager` asks however small it is.
    pub(crate) fn grid(&self, starts: &[u64], query: &mut Query, eager: bool) -> Option<&Arc<Grid>> {
        let grid = self.compiled.grid(eager, self.budget)?;
        grid.ask(self.goal(), starts.chunks(self.words()), query, self.budget).map(|()| grid)
    }

    pub(crate) fn state_at(&self, grid: &Grid, site: Site) -> State {
        let mut words = vec![0; self.words()];
        grid.pack(site, &mut words);
        self.decode(&words)
    }

    fn kernel(&self) -> Option<&Kernel> {
        Some(&self.compiled.prepared(self.budget).1.as_ref()?.kernel)
    }

    fn expand_by(&self, kernel: &Kernel, states: &[u64], out: &mut Successors) -> Result<usize> {
        let (first, words) = (out.len, self.words());
        let expanded = kernel.expand(states, self.buffer(), out, self.budget)?;
        self.model().encoding.sort_bags(&mut out.states[first * words..out.len * words]);
        Ok(expanded)
    }

    fn buffer(&self) -> &[i64] {
        self.buffer.as_deref().unwrap_or_default()
    }

    /// Appends a state that can be reached from the table's starts, packed.
    pub(crate) fn encode_into(&self, state: &[Value], words: &mut Vec<u64>) -> Result<()> {
        let start = words.len();
        words.resize(start + self.words(), 0);
        self.pack(state, &mut words[start..])
    }

    pub(crate) fn encode(&self, state: &[Value]) -> Result<Vec<u64>> {
        let mut words = vec![];
        self.encode_into(state, &mut words).map(|()| words)
    }

    pub(super) fn pack(&self, state: &[Value], zeros: &mut [u64]) -> Result<()> {
        let fits = self.model().encoding.encode(state, zeros, &self.interner);
        Suspect::Compiler.unless(fits, "the encoding has no room for a state")
    }

    /// The run-time check of the compiled moves and goal: they must agree with the evaluator, and keep the shape's
    /// invariants.
    pub(crate) fn audit(&self, sample: Sample, budget: &Budget) -> Result<()> {
        let (Sample::Expanded(state) | Sample::Goal(state)) = sample;
        if self.model().moves.is_none() {
            return Ok(());
        }
        let agrees = self.find_goal(state)? == self.find_by_evaluator(Sought::Goal, state, budget)?;
        Suspect::Compiler.unless(agrees, "the compiled goal differs from the evaluator's")?;
        if let Sample::Goal(_) = sample {
            return Ok(());
        }
        let found = self.successors(state)?;
        let expected = Successors::of_one(self.words(), |out| self.expand_by_evaluator(state, out, budget))?;
        let agrees = found.failed == expected.failed
            && (found.failed || found.states == expected.states && found.costs == expected.costs);
        Suspect::Compiler.unless(agrees, "the compiled moves differ from the evaluator's")?;
        let keeps_invariants = found.failed || found.iter().all(|next| self.shape().admits(next));
        Suspect::Compiler.unless(keeps_invariants, "a move breaks a law that the encoding rests on")
    }

    pub(crate) fn decode(&self, words: &[u64]) -> State {
        self.model().encoding.decode(words, &self.interner)
    }

    /// Whether the moves run as machine code, which is made now if it has not been yet.
    pub(crate) fn is_native(&self) -> bool {
        self.kernel().is_some()
    }

    /// Warnings that name what has to run on the evaluator.
    pub(crate) fn uncompiled(&self) -> Vec<Problem> {
        let of_goal = if let Goal::Evaluated(reason) = self.goal() { reason } else { &None };
        self.model().uncompiled.iter().chain(of_goal).cloned().collect()
    }

    pub(crate) fn fast_paths(&self) -> impl Iterator<Item = &'static str> {
        let has_index = self.model().moves.as_ref().is_some_and(|moves| moves.has_index);
        let lowering = self.compiled.prepared(self.budget).1.as_ref().and_then(|executable| executable.fast_path);
        [has_index.then_some("index"), lowering, self.buffer.as_ref().map(|_| "template")].into_iter().flatten()
    }

    /// Shows `visit` each state's number, and the tag of the move that makes its successor at that one of `positions`.
    /// There are no tags without native code. `scratch` is working space.
    pub(crate) fn tags(
        &self,
        states: &[u64],
        positions: &[usize],
        scratch: &mut Successors,
        mut visit: impl FnMut(usize, Option<&[u64]>) -> Result<()>,
    ) -> Result<()> {
        let Some(&(ref tracer, words)) = self.compiled.tags(self.budget) else {
            return (0..positions.len()).try_for_each(|nth| visit(nth, None));
        };
        scratch.ends.resize(positions.len(), 0);
        let mut done = 0;
        while done < positions.len() {
            scratch.len = 0;
            let taken = tracer.expand(&states[done * self.words()..], self.buffer(), scratch, self.budget)?;
            for (nth, &first) in (done..).zip([0].iter().chain(&scratch.ends).take(taken)) {
                visit(nth, Some(&scratch.states[(first as usize + positions[nth]) * words..][..words]))?;
            }
            if taken == 0 || done + taken < positions.len() && scratch.states.len() < TAG_ROOM {
                scratch.states.resize(2 * scratch.states.len() + 64, 0);
            }
            done += taken;
        }
        Ok(())
    }

    /// The choice that a tag stands for, if native code can tell.
    pub(crate) fn choice(&self, tag: &[u64]) -> Option<Choice> {
        self.model().moves.as_ref()?.choices[tag[0] as usize].complete(bytemuck::cast_slice(&tag[1..]))
    }

    fn find(&self, sought: Sought, states: &[u64]) -> Result<Option<usize>> {
        match self.goal() {
            Goal::Never => Ok(None),
            Goal::Bits(pattern) => Ok(first_match(pattern, states)),
            _ if let Some(kernel) = self.goal.kernel(sought, &self.compiled, self.budget) => {
                kernel.first_failing(states, self.buffer(), self.budget)
            }
            _ => self.find_by_evaluator(sought, states, self.budget),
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
            if !self.model().has_equal_costs() {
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
        let shape = &self.compiled.prepared(self.budget).0.shape;
        if shape.can_fail || !self.goal().can_fail() {
            return shape;
        }
        self.failing_shape.get_or_init(|| Shape { can_fail: true, reversible: false, ..shape.clone() })
    }

    fn words(&self) -> usize {
        self.model().words()
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize> {
        let Some(kernel) = self.kernel() else { return self.expand_by_evaluator(states, out, self.budget) };
        let (first, expanded) = (out.len, self.expand_by(kernel, states, out)?);
        if self.goal().can_fail() { self.stop_at_failing_goal(out, first, expanded) } else { Ok(expanded) }
    }

    fn find_goal(&self, states: &[u64]) -> Result<Option<usize>> {
        self.find(Sought::Goal, states)
    }
}

struct OtherMoves<'a> {
    table: &'a Table<'a>,
    kernel: Kernel,
}

impl Space for OtherMoves<'_> {
    fn shape(&self) -> &Shape {
        self.table.shape()
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize> {
        self.table.expand_by(&self.kernel, states, out)
    }
}

/// The position of the first of `states` that has the pattern.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn first_match(pattern: &[(u64, u64)], states: &[u64]) -> Option<usize> {
    if let [(mask, value)] = *pattern {
        // Looking at all of them is quicker, as there is nearly never one.
        let any = states.iter().fold(false, |any, state| any | (state & mask == value));
        return if any { states.iter().position(|state| state & mask == value) } else { None };
    }
    let matches = |state: &[u64]| state.iter().zip(pattern).all(|(word, (mask, value))| word & mask == *value);
    states.chunks_exact(pattern.len()).position(matches)
}
