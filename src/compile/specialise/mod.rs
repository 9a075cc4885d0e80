//! The typed tree to statements of the IR, for one case.
//!
//! The input is known by now, so everything but the state is a constant. A move is *run* on symbols: what is constant
//! is computed, calls and short loops are inlined, and what depends on the state becomes nodes. Each file adds one
//! part of the language to the [`Specialiser`].

mod builtin;
mod cache;
mod compare;
mod control;
mod expression;
mod fields;
mod flood;
mod fold;
mod given;
mod index;
mod iterate;
mod moves;
mod operator;
mod place;
mod position;
mod recall;
mod repeat;
mod sequence;
mod set;
mod slide;
mod statement;
mod symbol;
mod tabulate;
mod text;
mod zip;

use rustc_hash::FxHashMap;

pub use cache::Cache;
pub use moves::{Argument, Choice};

use self::control::{Arrival, Jump};
use self::recall::Recollection;
use self::statement::OpenBody;
use self::symbol::Symbol;
use super::encoding::{Encoding, Escape};
use super::ir::{Facts, Graph, Node, Range, Statement};
use super::mould::Givens;
use crate::check::tree::{Expr, FieldId, LocalId, Program, Root};
use crate::eval::{Case, Domain, Machine, State};
use crate::limits::Budget;
use crate::problem::Span;
use crate::value::Value;

const OPAQUE: &str = "a field that can hold too many different values to be packed";

pub type Step<T> = Result<T, Stop>;

/// Why specialising does not go on from here.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// No move gets any further this way.
    Unreachable,
    /// The work allowed is spent.
    TooLarge,
    Unsupported(Unsupported),
}

/// Something that has no native code.
#[derive(Clone, Copy, Debug)]
pub struct Unsupported {
    pub what: &'static str,
    pub span: Option<Span>,
}

fn unsupported<T>(what: &'static str) -> Step<T> {
    Err(Stop::Unsupported(Unsupported { what, span: None }))
}

impl Stop {
    /// Gives a reason that has no place yet this one.
    fn at(self, span: Span) -> Self {
        match self {
            Self::Unsupported(Unsupported { what, span: None }) => {
                Self::Unsupported(Unsupported { what, span: Some(span) })
            }
            _ => self,
        }
    }

    /// When a second way has failed too, the first way's reason is the better one.
    fn or(self, first: Unsupported) -> Self {
        if matches!(self, Self::Unreachable) { self } else { Self::Unsupported(first) }
    }
}

/// Something that statements can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Slot {
    Field(FieldId),
    Cost,
    /// Of the move's `while` loops so far.
    Rounds,
    /// Stands for the values that differ between cases, which the evaluator must not be asked about.
    Givens,
    Local(LocalId),
    /// By its position among the slots.
    Temporary(usize),
}

impl From<Root> for Slot {
    fn from(root: Root) -> Self {
        match root {
            Root::Field(field) => Self::Field(field),
            Root::Local(local) => Self::Local(local),
            Root::Cost => Self::Cost,
        }
    }
}

/// What a specialiser works from.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub case: &'a Case<'a>,
    pub starts: &'a [State],
    pub encoding: &'a Encoding,
    /// Arrays whose values, it may assume, moves only exchange.
    pub exchanged: &'a [FieldId],
    pub givens: Option<&'a Givens>,
    /// Keep loops as loops, however short.
    pub rolls: bool,
    pub budget: &'a Budget,
}

pub struct Specialiser<'a> {
    program: &'a Program,
    domains: &'a [Domain],
    starts: &'a [State],
    encoding: &'a Encoding,
    exchanged: &'a [FieldId],
    givens: Option<&'a Givens>,
    rolls: bool,
    budget: &'a Budget,
    machine: Machine<'a>,
    graph: &'a mut Graph,
    cache: &'a mut Cache,
    /// Each field as the move finds it.
    initial: Vec<Symbol>,
    /// Fields that native code can't read or write.
    opaque: Vec<FieldId>,
    reads: FxHashMap<*const Expr, Vec<Slot>>,
    recollections: FxHashMap<*const Expr, Vec<Recollection>>,

    /// Whether the move gets to the point that is being specialised, given that it passed the guards before.
    path: Node,
    /// The conditions of the branches around this point.
    conditions: Vec<Node>,
    facts: Facts,
    /// Innermost last.
    slots: Vec<(Slot, Symbol)>,
    bodies: Vec<OpenBody<'a>>,
    /// Those that have not yet arrived.
    jumps: Vec<(Jump, Arrival)>,
    /// Some value of the type that the current function returns.
    blank_result: Symbol,
    work_limit: usize,

    statements: Vec<Statement>,
    pub choices: Vec<Choice>,
    pub costs: Range,
    pub escapes: Vec<Escape>,
    /// Those of the exchanged arrays whose assumption it used.
    pub relied_on: Vec<FieldId>,
    pub has_index: bool,
}

impl<'a> Specialiser<'a> {
    pub fn new(subject: Subject<'a>, graph: &'a mut Graph, cache: &'a mut Cache) -> Step<Self> {
        let Subject { case, starts, encoding, exchanged, givens, rolls, budget } = subject;
        let fields = 0..case.program.fields.len();
        let mut this = Self {
            program: case.program,
            domains: &case.domains,
            starts,
            encoding,
            exchanged,
            givens,
            rolls,
            budget,
            machine: case.machine(budget),
            graph,
            cache,
            initial: vec![],
            opaque: fields.clone().filter(|&field| encoding.field(field).0.is_opaque()).collect(),
            reads: FxHashMap::default(),
            recollections: FxHashMap::default(),
            path: Node::TRUE,
            conditions: vec![],
            facts: Facts::default(),
            slots: vec![],
            bodies: vec![],
            jumps: vec![],
            blank_result: Symbol::NOTHING,
            work_limit: usize::MAX,
            statements: vec![],
            choices: vec![],
            costs: Range::EMPTY,
            escapes: vec![],
            relied_on: vec![],
            has_index: false,
        };
        for field in fields {
            let (codec, first) = encoding.field(field);
            let value = if codec.is_opaque() { Symbol::NOTHING } else { this.decode(codec, first)? };
            this.slots.push((Slot::Field(field), value.clone()));
            this.initial.push(value);
        }
        this.slots.extend([(Slot::Cost, Symbol::Const(Value::Int(1))), (Slot::Rounds, Symbol::Const(Value::Int(0)))]);
        this.slots.extend(givens.map(|_| (Slot::Givens, Symbol::NOTHING)));
        Ok(this)
    }

    fn check_work(&mut self) -> Step<()> {
        self.graph.work += 1;
        // Whoever polls next reports why the run must stop.
        if self.graph.work > self.work_limit || self.budget.poll().is_err() { Err(Stop::TooLarge) } else { Ok(()) }
    }

    fn slot(&mut self, slot: Slot) -> &mut Symbol {
        let at = match slot {
            Slot::Field(at) | Slot::Temporary(at) => at,
            _ => self.slots.iter().rposition(|known| known.0 == slot).expect("a local is bound before it is used"),
        };
        &mut self.slots[at].1
    }

    fn slot_node(&mut self, slot: Slot) -> Node {
        let symbol = self.slot(slot).clone();
        self.node(&symbol)
    }

    fn temporary(&mut self, value: Symbol) -> Slot {
        let slot = Slot::Temporary(self.slots.len());
        self.slots.push((slot, value));
        slot
    }

    fn word(&self, node: Node) -> Symbol {
        self.graph.value(node).map_or(Symbol::Word(node), |value| Symbol::Const(Value::Int(value)))
    }

    fn node(&mut self, scalar: &Symbol) -> Node {
        match scalar {
            Symbol::Word(node) => *node,
            Symbol::Const(value) => self.graph.constant(value.int()),
            _ => unreachable!("the checker let {scalar:?} pass as a scalar"),
        }
    }

    /// The parts of a tuple of scalars.
    fn nodes(&mut self, tuple: &Symbol) -> Step<Vec<Node>> {
        Ok(self.parts(tuple)?.iter().map(|part| self.node(part)).collect())
    }

    fn range_between(&self, start: Node, end: Node) -> Symbol {
        match (self.graph.value(start), self.graph.value(end)) {
            (Some(start), Some(end)) => Symbol::Const(Value::range(start, end)),
            _ => Symbol::Range(start, end),
        }
    }
}
