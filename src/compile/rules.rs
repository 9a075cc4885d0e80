//! A case's moves, specialised: all of a table that does not depend on the goal or on which start it is.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use super::compiler::with_room;
use super::encoding::Encoding;
use super::executable::{Executable, are_of_distinct_kinds};
use super::ir::{Graph, SMALL};
use super::lattice::Grid;
use super::mould::Givens;
use super::native::Backend;
use super::passes::{Moves, Passes};
use super::rows::{KnownRows, Rows, SPLITTING, Wanted, slots_in};
use super::specialise::{Cache, Stop, Unsupported};
use super::{Engine, Switches};
use crate::check::tree::{FieldId, Root};
use crate::eval::{Case, Domain, State};
use crate::limits::Budget;
use crate::problem::{Kind, Problem, Result};
use crate::search::Law;
use crate::value::{Set, Value};

pub struct Rules {
    pub encoding: Encoding,
    pub switches: Switches,
    /// Nothing if the moves run on the evaluator.
    pub moves: Option<Moves>,
    /// Why they do, if they were to be compiled.
    pub uncompiled: Option<Problem>,
    pub costs: (u64, u64),
    /// For each array or set that has the same contents in every start: its sorted items, or its size.
    pub contents: Vec<(FieldId, Value)>,
    pub backend: Arc<Mutex<Backend>>,
    graph: Mutex<Graph>,
    rows: Mutex<KnownRows>,
    pub executable: OnceLock<Executable>,
    pub grid: OnceLock<Option<Arc<Grid>>>,
}

/// What the rules of all cases share.
pub struct Shared<'a> {
    pub backend: Arc<Mutex<Backend>>,
    pub cache: &'a mut Cache,
    /// Compiling has been taking longer than searching.
    pub is_hurried: bool,
    /// What the rules are to leave open, so as to serve other cases too.
    pub givens: Option<&'a Givens>,
}

impl Rules {
    pub fn new(
        case: &Case,
        starts: &[State],
        engine: Engine,
        switches: Switches,
        Shared { backend, cache, is_hurried, givens }: Shared,
        budget: &Budget,
    ) -> Result<Self> {
        let contents = if engine == Engine::Native && !switches.without_laws { contents(case, starts) } else { vec![] };
        let (mut graph, mut rows, mut uncompiled, mut compiled) = (Graph::default(), KnownRows::default(), None, None);
        if engine == Engine::Native {
            cache.next_case();
            graph.most_tabled = switches.most_tabled.unwrap_or_else(|| most_tabled(case, is_hurried));
            let arrays = contents.iter().filter(|(_, contents)| matches!(contents, Value::Array(_)));
            let (exchanged, graph, rows) = (arrays.map(|entry| entry.0).collect(), &mut graph, &mut rows);
            match (Passes { case, starts, switches, budget, givens, exchanged, graph, cache, rows }).run()? {
                Ok(found) => compiled = Some(found),
                Err(stop) => uncompiled = Some(explain(stop, budget)?),
            }
        }
        let (encoding, moves) = match compiled {
            Some((encoding, moves)) => (encoding, Some(moves)),
            None => (Encoding::new(case, None, 0, budget)?, None),
        };
        let program = case.program;
        let mut bodies = program.moves.iter().map(|declared| &declared.body).chain(&program.after);
        let costs = match &moves {
            Some(moves) if !moves.costs.is_empty() => (moves.costs.low as u64, moves.costs.high as u64),
            None if bodies.any(|body| program.may_store(&body.statements, Root::Cost)) => (0, i64::MAX as u64),
            _ => (1, 1),
        };
        let (graph, rows, (executable, grid)) = (graph.into(), rows.into(), Default::default());
        Ok(Self { encoding, switches, moves, uncompiled, costs, contents, backend, graph, rows, executable, grid })
    }

    pub fn graph(&self) -> MutexGuard<'_, Graph> {
        self.graph.lock().expect("no pass panics")
    }

    /// The plain rows, if there are any that `work` is enough to find.
    pub fn rows(&self, work: usize) -> Option<Arc<Rows>> {
        self.rows_while(work, &mut |_, _| true)
    }

    /// The plain rows, if they show that some field keeps its contents. The first row that ends that hope ends the work.
    pub fn lawful_rows(&self) -> Option<Arc<Rows>> {
        let mut fields: Vec<_> = self.contents.iter().map(|entry| self.encoding.bits_of(entry.0)).collect();
        self.rows_while(if fields.is_empty() { 0 } else { SPLITTING }, &mut |slots, row| {
            fields.retain(|bits| row.only_exchanges(slots_in(slots, bits.clone())));
            !fields.is_empty()
        })
    }

    fn rows_while(&self, work: usize, is_wanted: Wanted) -> Option<Arc<Rows>> {
        let (moves, mut rows) = (self.moves.as_ref()?, self.rows.lock().expect("no pass panics"));
        with_room(|| rows.find(&mut self.graph(), &self.encoding.layout, &moves.statements, work, is_wanted))
    }

    /// Whether all that was worked out from the first starts holds for these too.
    pub fn admit(&self, starts: &[State]) -> bool {
        let is_lawful = |start: &State, &(field, ref first): &(FieldId, Value)| {
            let is_relied_on = self.moves.as_ref().is_some_and(|moves| moves.relied_on.contains(&field));
            let law = |executable: &Executable| executable.lawful.iter().find(|law| law.0 == field).map(|law| law.1);
            match self.executable.get().filter(|_| !is_relied_on).map(law) {
                Some(None) => true,
                Some(Some(Law::DistinctKinds(kinds))) => {
                    are_of_distinct_kinds(self.encoding.field(field).0, &start[field], &kinds)
                }
                _ => contents_of(&start[field]) == *first,
            }
        };
        let fits = |start: &State| {
            !self.encoding.is_guessed || self.encoding.encode(start, &mut vec![0; self.encoding.layout.words()])
        };
        starts.iter().all(|start| self.contents.iter().all(|entry| is_lawful(start, entry)) && fits(start))
    }
}

/// A warning that names what has no native code. An error if it was the budget that stopped the specialiser.
pub fn explain(stop: Stop, budget: &Budget) -> Result<Problem> {
    budget.poll()?;
    let (what, span) = match stop {
        Stop::Unsupported(Unsupported { what, span }) => (what, span),
        _ => ("this is too large to compile", None),
    };
    let warning = Problem::new(Kind::Warning, "this can't be compiled, so the search will be far slower").help(
        "the answer is still right. To speed it up, give every field a domain, and compute what you can in constants",
    );
    Ok(match span {
        Some(span) => warning.at(span, what),
        None => warning.note(what),
    })
}

/// Functions of a variable with up to this many values become tables. Those make code quick, but take time to fill,
/// and differ so from one map to the next that no two cases share their machine code.
fn most_tabled(case: &Case, is_hurried: bool) -> u64 {
    fn cells(domain: &Domain) -> usize {
        match domain {
            Domain::Members(Value::Set(set)) => matches!(**set, Set::Cells { .. }).into(),
            Domain::Tuple(parts) => parts.iter().map(cells).sum(),
            Domain::Array { axis, item, .. } => axis.len * cells(item),
            _ => 0,
        }
    }
    // Several pieces on one board make so many states that even large tables pay.
    match case.domains.iter().map(cells).sum() {
        _ if is_hurried => SMALL / 64,
        0 | 1 => SMALL,
        _ => 8 * SMALL,
    }
}

fn contents(case: &Case, starts: &[State]) -> Vec<(FieldId, Value)> {
    let common = |(field, domain): (FieldId, &Domain)| {
        matches!(domain, Domain::Array { unordered: false, .. } | Domain::Grid { .. } | Domain::Set(_)).then_some(())?;
        let first = contents_of(&starts.first()?[field]);
        starts[1..].iter().all(|start| contents_of(&start[field]) == first).then_some((field, first))
    };
    case.domains.iter().enumerate().filter_map(common).collect()
}

/// What exchanging its items, or moving its members, leaves the same.
fn contents_of(collection: &Value) -> Value {
    if let Value::Set(set) = collection {
        return Value::Int(set.len() as i64);
    }
    let mut items: Vec<Value> = collection.iter().collect();
    items.sort_unstable();
    Value::array(items)
}
