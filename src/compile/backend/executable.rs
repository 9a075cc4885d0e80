//! The machine code of a model: for its moves, its goal, the names of its moves, and other operators on its states.

use std::sync::Mutex;

use super::dispatch::{dispatch, dispatch_cost, unrolled};
use super::keyed::keyed;
use super::native::{Backend, Kernel, KernelSpec, Lowered, lower, lower_nodes};
use crate::compile::encoding::Layout;
use crate::compile::ir::{Emit, Graph, Node, Statement, Write};
use crate::compile::model::{GoalTest, Model, Moves};
use crate::compile::operators::{Operators, SPLITTING};
use crate::compile::switches::Switches;
use crate::limits::Budget;
use crate::problem::Bug;

/// Moves of fewer nodes than this are too quick for dispatch to beat.
const WORTH_DISPATCH: usize = 60;

/// Splitting that takes more work than this for each node gives more operators than dispatch is good for.
const WORK_A_NODE: usize = 400;

/// The most operators that get code of their own.
const MOST_UNROLLED: usize = 1_000;

/// The code of a model's moves.
pub(crate) struct Executable {
    pub kernel: Kernel,
    /// The name of the fast path by which the moves were lowered.
    pub fast_path: Option<&'static str>,
}

/// What to look for among states.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sought {
    Goal,
    /// A state in which the goal test fails.
    Failure,
}

/// Makes machine code for one model. Each method gives None where there can be no machine code.
#[derive(Clone, Copy)]
pub(crate) struct Generator<'a> {
    pub model: &'a Model,
    pub switches: Switches,
    pub backend: &'a Mutex<Backend>,
    pub budget: &'a Budget,
}

impl Generator<'_> {
    /// Code for the moves. `operators` is called once, with the work that finding them for dispatch is worth.
    pub(crate) fn moves<'o>(self, operators: impl FnOnce(usize) -> Option<&'o Operators>) -> Option<Executable> {
        let (Moves { graph, statements, .. }, layout) = (self.model.moves.as_ref()?, &self.model.encoding.layout);
        let (graph, statements) = (&mut graph.clone(), &statements[usize::from(Bug::MiscompiledMove.is_planted())..]);
        let lowered = lower(graph, layout, statements, self.switches.fork);
        let size = graph.size_of(&lowered.statements);
        let work = if self.switches.dispatch == Some(true) { SPLITTING } else { SPLITTING.min(size * WORK_A_NODE) };
        let pays = |operators: &&Operators| {
            self.switches.dispatch.unwrap_or_else(|| size >= WORTH_DISPATCH && dispatch_cost(operators) < size)
        };
        let dispatched = operators(work).filter(pays).and_then(|operators| dispatch(graph, layout.words(), operators));
        let emits = |statements| Statement::count_emits(statements, &|_, _| 1);
        let is_forked = emits(&lowered.statements) > emits(statements);
        let (lowered, fast_path) = match dispatched {
            Some(statements) => (Lowered { layout, statements }, Some("dispatch")),
            None => (lowered, is_forked.then_some("forked moves")),
        };
        Some(Executable { kernel: self.successors(graph, &lowered)?, fast_path })
    }

    /// Code for other operators on the same states.
    pub(crate) fn operators(self, operators: &Operators) -> Option<Kernel> {
        let (graph, words) = (&mut Graph::default(), self.model.words());
        let layout = &Layout { variables: operators.slots.clone(), bits: self.model.encoding.layout.bits };
        let operations: usize =
            operators.list.iter().map(|operator| 3 + 2 * operator.tests.len() + operator.writes.len()).sum();
        let by_tables = keyed(graph, words, operators)
            .or_else(|| (dispatch_cost(operators) < operations).then(|| dispatch(graph, words, operators))?);
        let lowered = by_tables.map(|statements| Lowered { layout, statements }).or_else(|| {
            let statements = (operators.list.len() <= MOST_UNROLLED).then(|| unrolled(graph, operators))?;
            Some(lower(graph, layout, &statements, Some(false)))
        })?;
        self.successors(graph, &lowered)
    }

    /// Code that gives, in place of each successor, a tag of this many words: its choice's number, then its arguments.
    pub(crate) fn tags(self) -> Option<(Kernel, usize)> {
        let Moves { graph, statements, choices, .. } = self.model.moves.as_ref()?;
        let (graph, words) = (&mut graph.clone(), 1 + choices.iter().map(|choice| choice.arguments.len()).max()?);
        let tagged = Statement::replace(statements, &mut |statement| {
            let Statement::Emit(emit) = statement else { return Some(statement.clone()) };
            let nodes = [graph.constant(emit.choice? as i64)].into_iter().chain(emit.arguments.iter().copied());
            let writes = (0..words).zip(nodes.chain(std::iter::repeat(Node::ZERO)));
            Some(Statement::Emit(Emit::new(writes.map(|(word, node)| Write::to(word, node)).collect(), Node::ZERO)))
        });
        let lowered = lower_nodes(graph, &self.model.encoding.layout, &tagged);
        Some((self.kernel(graph, &lowered, words, false)?, words))
    }

    /// Code that "fails" at the first state that is what is sought.
    pub(crate) fn goal(self, goal: &GoalTest, sought: Sought) -> Option<Kernel> {
        let graph = &mut goal.graph.clone();
        let statements = Statement::replace(&goal.statements, &mut |statement| match (statement, sought) {
            (Statement::Emit(_), _) => (sought == Sought::Goal).then_some(Statement::Fail(Node::TRUE)),
            (Statement::Fail(fails), Sought::Goal) => Some(Statement::Guard(graph.not(*fails))),
            _ => Some(statement.clone()),
        });
        let lowered = lower_nodes(graph, &self.model.encoding.layout, &statements);
        self.kernel(graph, &lowered, 1, false)
    }

    fn successors(self, graph: &Graph, lowered: &Lowered) -> Option<Kernel> {
        self.kernel(graph, lowered, self.model.words(), !self.model.has_equal_costs())
    }

    fn kernel(self, graph: &Graph, lowered: &Lowered, words: usize, weighted: bool) -> Option<Kernel> {
        let mut backend = self.backend.lock().ok().filter(|_| !self.switches.without_machine_code)?;
        let Lowered { layout, statements } = lowered;
        backend.kernel(&KernelSpec { graph, layout, statements, words, weighted }, self.budget)
    }
}
