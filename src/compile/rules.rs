//! A case's moves, specialised: all of a table that does not depend on the goal or on which start it is.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use super::compiler::with_room;
use super::encoding::{Codec, Encoding, Escape, Guesses};
use super::executable::Executable;
use super::ir::{Graph, Range, SMALL, Statement};
use super::lattice::Grid;
use super::native::Backend;
use super::rows::{Row, Rows, slots_in, split, split_while};
use super::specialise::{Cache, Choice, Specialiser, Step, Stop, Subject, Unsupported};
use super::{Engine, Switches};
use crate::check::tree::{FieldId, Root};
use crate::eval::{Case, Domain, State};
use crate::limits::Budget;
use crate::problem::{Kind, Problem, Result};
use crate::value::{Set, Value};

/// A move of more nodes than this takes longer to compile than unrolling it is worth, unless its rows are plain.
const MOST_NODES: usize = 1_500;

/// The work that splitting may take before the search starts.
pub const SPLITTING: usize = 300_000;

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
    /// The plain rows, or the work in which none were found.
    rows: Mutex<Result<Arc<Rows>, usize>>,
    pub executable: OnceLock<Executable>,
    pub grid: OnceLock<Option<Arc<Grid>>>,
}

/// What the rules of all cases share.
pub struct Shared<'a> {
    pub backend: Arc<Mutex<Backend>>,
    pub cache: &'a mut Cache,
    /// Compiling has been taking longer than searching.
    pub is_hurried: bool,
}

/// What one pass of the specialiser gives.
pub struct Moves {
    pub statements: Vec<Statement>,
    pub choices: Vec<Choice>,
    pub has_index: bool,
    costs: Range,
    escapes: Vec<Escape>,
    relied_on: Vec<FieldId>,
}

impl Moves {
    fn holds(&self) -> bool {
        self.escapes.iter().all(|escape| escape.fits)
    }
}

impl Rules {
    pub fn new(
        case: &Case,
        starts: &[State],
        engine: Engine,
        switches: Switches,
        Shared { backend, cache, is_hurried }: Shared,
        budget: &Budget,
    ) -> Result<Self> {
        let contents = if engine == Engine::Native && !switches.without_laws { contents(case, starts) } else { vec![] };
        let arrays = contents.iter().filter(|(_, contents)| matches!(contents, Value::Array(_)));
        let mut passes = Passes {
            case,
            starts,
            switches,
            budget,
            exchanged: arrays.map(|entry| entry.0).collect(),
            graph: Graph::default(),
            cache,
            rows: Err(0),
        };
        let (mut uncompiled, mut compiled) = (None, None);
        if engine == Engine::Native {
            passes.cache.next_case();
            passes.graph.most_tabled = switches.most_tabled.unwrap_or_else(|| most_tabled(case, is_hurried));
            match passes.run()? {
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
        let (graph, rows, (executable, grid)) = (passes.graph.into(), passes.rows.into(), Default::default());
        Ok(Self { encoding, switches, moves, uncompiled, costs, contents, backend, graph, rows, executable, grid })
    }

    pub fn graph(&self) -> MutexGuard<'_, Graph> {
        self.graph.lock().expect("no pass panics")
    }

    /// The plain rows, if there are any that `work` is enough to find.
    pub fn rows(&self, work: usize) -> Option<Arc<Rows>> {
        let (moves, mut rows) = (self.moves.as_ref()?, self.rows.lock().expect("no pass panics"));
        if rows.as_ref().is_err_and(|&tried| tried < work) {
            *rows = with_room(|| split(&mut self.graph(), &self.encoding.layout, &moves.statements, work))
                .map(Arc::new)
                .ok_or(work);
        }
        rows.clone().ok()
    }

    /// The plain rows, if they show that some field keeps its contents. The first row that ends that hope ends the work.
    pub fn lawful_rows(&self) -> Option<Arc<Rows>> {
        let (moves, mut rows) = (self.moves.as_ref()?, self.rows.lock().expect("no pass panics"));
        let mut fields: Vec<_> = self.contents.iter().map(|entry| self.encoding.bits_of(entry.0)).collect();
        if !fields.is_empty() && rows.as_ref().is_err_and(|&tried| tried < SPLITTING) {
            let mut is_hopeful = |slots: &[_], row: &Row| {
                fields.retain(|bits| row.only_exchanges(slots_in(slots, bits.clone())));
                !fields.is_empty()
            };
            *rows = Ok(split_while(
                &mut self.graph(),
                &self.encoding.layout,
                &moves.statements,
                SPLITTING,
                &mut is_hopeful,
            )?
            .into());
        }
        rows.clone().ok()
    }

    /// Whether all that was worked out from the first starts holds for these too.
    pub fn admit(&self, starts: &[State]) -> bool {
        let matters = |field| {
            self.executable.get().is_none_or(|executable| executable.lawful.contains(field))
                || self.moves.as_ref().is_some_and(|moves| moves.relied_on.contains(field))
        };
        let same_contents = |start: &State| {
            self.contents.iter().all(|(field, first)| !matters(field) || contents_of(&start[*field]) == *first)
        };
        let fits = |start: &State| {
            !self.encoding.is_guessed || self.encoding.encode(start, &mut vec![0; self.encoding.layout.words()])
        };
        starts.iter().all(|start| same_contents(start) && fits(start))
    }
}

/// A warning that names what has no native code. An error if it was the budget that stopped the specialiser.
pub fn explain(stop: Stop, budget: &Budget) -> Result<Problem> {
    budget.poll()?;
    let (what, span) = match stop {
        Stop::Unsupported(Unsupported { what, span }) => (what, span),
        _ => ("this is too large to compile", None),
    };
    let warning = Problem::new(Kind::Warning, "this can't be compiled, so the search will be some 30 times slower")
        .help("the answer is still right. To speed it up, give every field a domain, and compute what you can in constants");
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

/// Runs the specialiser until what it assumes is shown to hold.
struct Passes<'a> {
    case: &'a Case<'a>,
    starts: &'a [State],
    switches: Switches,
    budget: &'a Budget,
    exchanged: Vec<FieldId>,
    graph: Graph,
    cache: &'a mut Cache,
    rows: Result<Arc<Rows>, usize>,
}

impl Passes<'_> {
    fn run(&mut self) -> Result<Step<(Encoding, Moves)>> {
        let (encoding, moves) = match self.settle_guesses()? {
            Ok(found) => found,
            stop => return Ok(stop),
        };
        let is_large = self.graph.reachable(Statement::roots_of(&moves.statements)).len() > MOST_NODES;
        if is_large || !moves.relied_on.is_empty() {
            self.rows =
                split(&mut self.graph, &encoding.layout, &moves.statements, SPLITTING).map(Arc::new).ok_or(SPLITTING);
        }
        let is_exchanged =
            |&field: &FieldId| self.rows.as_ref().is_ok_and(|rows| rows.only_exchange(encoding.bits_of(field)));
        if !moves.relied_on.iter().all(is_exchanged) {
            (self.exchanged, self.rows) = (vec![], Err(0));
            return self.run();
        }
        if is_large && self.rows.is_err() {
            let smaller =
                self.pass(&encoding, MOST_NODES).ok().filter(|smaller| smaller.holds() && smaller.relied_on.is_empty());
            return Ok(Ok((encoding, smaller.unwrap_or(moves))));
        }
        Ok(Ok((encoding, moves)))
    }

    fn settle_guesses(&mut self) -> Result<Step<(Encoding, Moves)>> {
        let mut guesses = Guesses::new(self.starts);
        let mut settled: Option<(Encoding, Moves)> = None;
        loop {
            let encoding = Encoding::new(self.case, Some(&mut guesses), self.graph.most_tabled, self.budget)?;
            let outcome = self.pass(&encoding, usize::MAX);
            match outcome {
                Ok(moves) if moves.holds() => match guesses.narrowed(&moves.escapes).filter(|_| settled.is_none()) {
                    Some(narrower) => (guesses, settled) = (narrower, Some((encoding, moves))),
                    None => return Ok(Ok((encoding, moves))),
                },
                Ok(moves) if settled.is_none() && !guesses.is_exhausted() => guesses.widen(&moves.escapes),
                _ => return Ok(settled.ok_or(outcome.err().unwrap_or(Stop::TooLarge))),
            }
        }
    }

    fn pass(&mut self, encoding: &Encoding, most_nodes: usize) -> Step<Moves> {
        let is_plain =
            |field: &FieldId| encoding.field(*field).0.item().and_then(Codec::values).is_some_and(|values| values > 1);
        let exchanged: Vec<FieldId> = self.exchanged.iter().copied().filter(is_plain).collect();
        let subject = Subject {
            case: self.case,
            starts: self.starts,
            encoding,
            exchanged: &exchanged,
            rolls: self.switches.roll,
            budget: self.budget,
        };
        let mut specialiser = Specialiser::new(subject, &mut self.graph, self.cache)?;
        let statements = specialiser.moves(most_nodes)?;
        let Specialiser { choices, costs, escapes, relied_on, has_index, .. } = specialiser;
        Ok(Moves { statements, choices, has_index, costs, escapes, relied_on })
    }
}
