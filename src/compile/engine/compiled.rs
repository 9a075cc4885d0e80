//! A model and a goal, each with what the later passes have made of it so far.

use std::sync::{Arc, Mutex, OnceLock};

use crate::compile::backend::{Backend, Executable, Generator, Grid, Kernel, Sought};
use crate::compile::model::{Goal, Invariants, Model};
use crate::compile::operators::{Operators, SPLITTING, Wanted, slots_in};
use crate::compile::stack::with_room;
use crate::compile::switches::Switches;
use crate::eval::State;
use crate::limits::{Budget, lock};

/// All the models of one puzzle share a backend, so that they can share machine code.
pub(super) type SharedBackend = Arc<Mutex<Backend>>;

pub(super) struct Compiled {
    pub model: Model,
    pub switches: Switches,
    backend: SharedBackend,
    operators: OnceLock<Arc<Operators>>,
    /// The most work that has proved too little to find the operators.
    too_little: Mutex<usize>,
    /// The invariants, and the machine code unless the moves run on the evaluator.
    prepared: OnceLock<(Invariants, Option<Executable>)>,
    tags: OnceLock<Option<(Kernel, usize)>>,
    grid: OnceLock<Option<Arc<Grid>>>,
}

pub(super) struct CompiledGoal {
    pub goal: Goal,
    /// A kernel for each kind of `Sought`.
    kernels: [OnceLock<Option<Kernel>>; 2],
}

impl Compiled {
    pub(super) fn new(model: Model, switches: Switches, backend: SharedBackend) -> Arc<Self> {
        let (operators, too_little, prepared, tags, grid) = Default::default();
        Arc::new(Self { model, switches, backend, operators, too_little, prepared, tags, grid })
    }

    pub(super) fn generator<'a>(&'a self, budget: &'a Budget) -> Generator<'a> {
        Generator { model: &self.model, switches: self.switches, backend: &self.backend, budget }
    }

    /// The invariants and the machine code. A grid engine needs neither, so they are made when first asked for.
    #[inline]
    pub(super) fn prepared(&self, budget: &Budget) -> &(Invariants, Option<Executable>) {
        self.prepared.get_or_init(|| {
            let operators = |work| self.invariant_operators().or_else(|| self.operators(work)).map(|all| &**all);
            let executable = with_room(|| self.generator(budget).moves(operators));
            let operators = self.operators.get().map(|all| &**all);
            (Invariants::new(&self.model, operators, !self.switches.without_invariants), executable)
        })
    }

    pub(super) fn tags(&self, budget: &Budget) -> Option<&(Kernel, usize)> {
        self.tags.get_or_init(|| with_room(|| self.generator(budget).tags())).as_ref()
    }

    pub(super) fn grid(&self, eager: bool, budget: &Budget) -> Option<&Arc<Grid>> {
        if self.grid.get().is_none() {
            let grid = Grid::of(&self.model, eager, budget);
            // A pass that was cut short says nothing of the next case.
            budget.poll().ok()?;
            self.grid.get_or_init(|| grid.map(Arc::new));
        }
        self.grid.get()?.as_ref()
    }

    /// The operators, if they are known or `work` is enough to find them.
    pub(super) fn operators(&self, work: usize) -> Option<&Arc<Operators>> {
        self.operators_while(work, &mut |_, _| true)
    }

    /// The operators, if they show that some field keeps its contents. Splitting stops as soon as no field can.
    fn invariant_operators(&self) -> Option<&Arc<Operators>> {
        let Model { contents, encoding, .. } = &self.model;
        let mut fields: Vec<_> = contents.iter().map(|entry| encoding.bits_of(entry.0)).collect();
        self.operators_while(if fields.is_empty() { 0 } else { SPLITTING }, &mut |slots, operator| {
            fields.retain(|bits| operator.only_exchanges(slots_in(slots, bits.clone())));
            !fields.is_empty()
        })
    }

    fn operators_while(&self, work: usize, is_wanted: Wanted) -> Option<&Arc<Operators>> {
        let mut too_little = lock(&self.too_little);
        if self.operators.get().is_none() && *too_little < work {
            let mut are_wanted = true;
            let found = self.model.operators(work, &mut |slots, operator| {
                are_wanted = is_wanted(slots, operator);
                are_wanted
            });
            *too_little = if are_wanted { work } else { *too_little };
            return found.map(|found| self.operators.get_or_init(|| found));
        }
        self.operators.get()
    }

    /// Whether all that was worked out from the first starts holds for these too.
    pub(super) fn admits(&self, starts: &[State]) -> bool {
        starts.iter().all(|start| self.model.admits(start, self.prepared.get().map(|prepared| &prepared.0)))
    }
}

impl CompiledGoal {
    pub(super) fn new(goal: Goal) -> Arc<Self> {
        Arc::new(Self { goal, kernels: Default::default() })
    }

    pub(super) fn kernel(&self, sought: Sought, moves: &Compiled, budget: &Budget) -> Option<&Kernel> {
        let Goal::Compiled(test) = &self.goal else { return None };
        self.kernels[sought as usize].get_or_init(|| with_room(|| moves.generator(budget).goal(test, sought))).as_ref()
    }
}
