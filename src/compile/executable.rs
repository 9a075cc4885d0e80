//! The last steps, which only a search of the table itself needs: its shape, and its machine code.

use std::sync::OnceLock;

use super::compiler::with_room;
use super::encoding::{Codec, Variable};
use super::ir::{Emit, Node, Statement, Write};
use super::native::{Kernel, Lowered, lower, lower_nodes};
use super::passes::Moves;
use super::rows::{Rows, SPLITTING, dispatch, dispatch_cost, slots_in};
use super::rules::Rules;
use crate::check::tree::FieldId;
use crate::limits::Budget;
use crate::problem::Bug;
use crate::search::{Factor, Law, Shape};
use crate::value::Value;

/// Moves of fewer nodes than this are too quick for dispatch to beat.
const WORTH_DISPATCH: usize = 60;

/// Splitting that takes more work than this for each node gives more rows than dispatch is good for.
const WORK_A_NODE: usize = 400;

pub struct Executable {
    pub shape: Shape,
    /// Nothing if the moves run on the evaluator.
    pub kernel: Option<Kernel>,
    pub is_dispatched: bool,
    pub is_forked: bool,
    /// The fields for which the shape has a law that rests on the starts.
    pub lawful: Vec<(FieldId, Law)>,
    tracer: OnceLock<Option<Kernel>>,
}

impl Rules {
    pub fn executable(&self, budget: &Budget) -> &Executable {
        self.executable.get_or_init(|| with_room(|| Executable::new(self, budget)))
    }

    pub fn kernel(
        &self,
        lowered: &Lowered,
        graph: &super::ir::Graph,
        words: usize,
        weighted: bool,
        budget: &Budget,
    ) -> Option<Kernel> {
        let mut backend = self.backend.lock().ok().filter(|_| !self.switches.without_machine_code)?;
        backend.kernel(graph, lowered, words, weighted, budget)
    }

    /// Code that gives, in place of each successor, the number of its choice and then its arguments.
    pub fn tracer(&self, budget: &Budget) -> Option<(&Kernel, usize)> {
        let Moves { statements, choices, .. } = self.moves.as_ref()?;
        let words = 1 + choices.iter().map(|choice| choice.arguments.len()).max()?;
        let tracer = self.executable(budget).tracer.get_or_init(|| {
            let graph = &mut *self.graph();
            let traced = Statement::replace(statements, &mut |statement| {
                let Statement::Emit(emit) = statement else { return Some(statement.clone()) };
                let nodes = [graph.constant(emit.choice? as i64)]
                    .into_iter()
                    .chain(emit.arguments.iter().copied())
                    .chain(std::iter::repeat(Node::ZERO));
                Some(Statement::Emit(Emit::new(
                    (0..words).zip(nodes).map(|(word, node)| Write::to(word, node)).collect(),
                    Node::ZERO,
                )))
            });
            with_room(|| self.kernel(&lower_nodes(graph, &self.encoding.layout, &traced), graph, words, false, budget))
        });
        Some((tracer.as_ref()?, words))
    }
}

impl Executable {
    fn new(rules: &Rules, budget: &Budget) -> Self {
        let layout = &rules.encoding.layout;
        let lost = usize::from(Bug::MiscompiledMove.is_planted());
        let statements = rules.moves.as_ref().map(|moves| &moves.statements[lost..]);
        let lowered = statements.map(|statements| lower(&mut rules.graph(), layout, statements, rules.switches.fork));
        let size = lowered
            .as_ref()
            .map_or(0, |lowered| rules.graph().reachable(Statement::roots_of(&lowered.statements)).len());
        let may_dispatch = rules.switches.dispatch.unwrap_or(size >= WORTH_DISPATCH);
        let work = if rules.switches.dispatch == Some(true) { SPLITTING } else { SPLITTING.min(size * WORK_A_NODE) };
        let rows = rules.lawful_rows().or_else(|| rules.rows(work));

        let has_forks = lowered.as_ref().map(|lowered| Statement::count_emits(&lowered.statements))
            > statements.map(Statement::count_emits);
        let mut is_dispatched = false;
        let kernel = lowered.and_then(|lowered| {
            let graph = &mut *rules.graph();
            let pays =
                |rows: &&Rows| may_dispatch && rules.switches.dispatch.unwrap_or_else(|| dispatch_cost(rows) < size);
            let dispatched = rows.as_deref().filter(pays).and_then(|rows| dispatch(graph, layout.words(), rows));
            is_dispatched = dispatched.is_some();
            let lowered = dispatched.map_or(lowered, |statements| Lowered { layout, statements });
            rules.kernel(&lowered, graph, layout.words(), rules.costs.0 != rules.costs.1, budget)
        });

        let (factors, lawful) = factors(rules, rows.as_deref());
        let can_fail = rows.is_none() && statements.is_none_or(|statements| statements.iter().any(Statement::can_fail));
        let reversible = !rules.switches.without_laws && rows.is_some_and(|rows| rows.are_reversible());
        let shape = Shape { bits: layout.bits, factors, costs: rules.costs, can_fail, reversible };
        Self { shape, kernel, is_dispatched, is_forked: has_forks && !is_dispatched, lawful, tracer: OnceLock::new() }
    }
}

fn factors(rules: &Rules, rows: Option<&Rows>) -> (Vec<Factor>, Vec<(FieldId, Law)>) {
    let (encoding, mut factors, mut lawful) = (&rules.encoding, vec![], vec![]);
    for field in 0..encoding.fields() {
        let ((codec, first), bits) = (encoding.field(field), encoding.bits_of(field));
        let contents = rules.contents.iter().find(|entry| entry.0 == field).map(|entry| &entry.1);
        let kept = contents.zip(rows).and_then(|(contents, rows)| {
            if rows.only_exchange(bits.clone()) {
                return law(codec, contents, slots_in(&rows.slots, bits.clone()).len());
            }
            let kinds = rows.kinds(bits.clone())?;
            are_of_distinct_kinds(codec, contents, &kinds).then_some(Law::DistinctKinds(kinds))
        });
        lawful.extend(kept.map(|law| (field, law)));
        let whole =
            |width: usize, values, law| Factor { offset: bits.start, width, count: bits.len() / width, values, law };
        match (codec, kept, codec.item().and_then(Codec::values)) {
            _ if bits.is_empty() => {}
            (Codec::Set { .. }, law, _) => factors.push(whole(1, 2, law.unwrap_or(Law::Free))),
            (Codec::Array { item, .. }, law, Some(values)) => {
                let is_sorted = encoding.is_bag(field) && item.bits() <= 64;
                factors.push(whole(
                    item.bits(),
                    values,
                    if is_sorted { Law::Sorted } else { law.unwrap_or(Law::Free) },
                ));
            }
            _ => {
                let variables = encoding.layout.variables[first..][..codec.variables()]
                    .iter()
                    .filter(|variable| variable.width > 0);
                factors.extend(variables.map(|&Variable { offset, width, values, .. }| Factor {
                    offset,
                    width,
                    count: 1,
                    values,
                    law: Law::Free,
                }));
            }
        }
    }
    factors.sort_by_key(|factor| factor.offset);
    (factors, lawful)
}

pub fn are_of_distinct_kinds(codec: &Codec, items: &Value, kinds: &[u8]) -> bool {
    let Some(item) = codec.item().filter(|item| item.values().is_some()) else { return false };
    let kind = |value: Value| kinds.get(item.code(&value)? as usize);
    items
        .iter()
        .try_fold(0u64, |seen, value| kind(value).map(|kind| seen | 1 << kind).filter(|&now| now != seen))
        .is_some()
}

/// What follows for a field whose `slots` are only ever exchanged.
fn law(codec: &Codec, contents: &Value, slots: usize) -> Option<Law> {
    match (codec, contents) {
        (Codec::Set { members, .. }, Value::Int(size)) => {
            (slots == members.len()).then_some(Law::Chosen(*size as usize))
        }
        (Codec::Array { item, .. }, _) if item.values() == Some(2) => {
            Some(Law::Chosen(contents.iter().filter(|value| item.code(value) == Some(1)).count()))
        }
        (Codec::Array { item, .. }, _) if item.values().is_some() => {
            contents.iter().zip(contents.iter().skip(1)).all(|(a, b)| a != b).then_some(Law::Distinct)
        }
        _ => None,
    }
}
