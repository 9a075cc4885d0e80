//! What the specialiser knows at one point of a move.

use rustc_hash::FxHashMap;

use super::cache::Cache;
use super::symbolic::Symbolic;
use crate::check::tree::{self, Expr, FieldId, LocalId, Program, Root};
use crate::compile::encoding::{Encoding, Escape};
use crate::compile::ground::parameters::TemplateParameters;
use crate::compile::ir::{Facts, Graph, Mark, Node, Range, Statement};
use crate::compile::model::Choice;
use crate::compile::switches::Switches;
use crate::eval::{Case, Machine, State};
use crate::limits::Budget;
use crate::problem::Span;
use crate::value::Value;

pub(super) const OPAQUE: &str = "a field that can hold too many different values to be packed";

pub(crate) type OrStop<T> = Result<T, Stop>;
/// What specialising an expression gives.
pub(super) type Residual = OrStop<Symbolic>;

/// Why specialising does not go on from here.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stop {
    /// No move gets any further this way.
    Unreachable,
    /// The work allowed is spent.
    TooLarge,
    /// Something has no native code: what it is, and where.
    Unsupported(&'static str, Option<Span>),
}

pub(super) fn unsupported<T>(what: &'static str) -> OrStop<T> {
    Err(Stop::Unsupported(what, None))
}

impl Stop {
    /// Places the reason at `span`, unless it has a place already.
    pub(crate) fn at(self, span: Span) -> Self {
        if let Self::Unsupported(what, None) = self { Self::Unsupported(what, Some(span)) } else { self }
    }

    /// When a second way has failed too, the first way's reason is the better one.
    pub(crate) fn or(self, first: Self) -> Self {
        if matches!(self, Self::Unreachable) { self } else { first }
    }
}

/// Something that statements can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Field(FieldId),
    Cost,
    /// How many rounds the move's `while` loops have run so far.
    Rounds,
    /// Stands for the values that differ between cases, which the evaluator must not be asked about.
    Parameters,
    Local(LocalId),
    /// A value of the specialiser's own, by its position among the slots.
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

/// One of the paths that meet at a point of a move, with the values that it brings.
pub(super) struct Arrival {
    /// Whether the move goes this way.
    pub path: Node,
    pub slots: Vec<(Slot, Symbolic)>,
    pub value: Symbolic,
    /// What was known of the nodes on this path, which the meeting point does not know.
    pub ranges: FxHashMap<Node, Range>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Jump {
    Break,
    Continue,
    Return,
}

/// An expression's memoised result, which took no statements, and all that it rests on.
pub(super) struct MemoEntry {
    pub(super) inputs: Vec<(Slot, Symbolic)>,
    pub(super) path: Node,
    pub(super) facts: Mark,
    pub(super) result: Symbolic,
}

/// A body that has begun and not ended.
#[derive(Clone)]
pub(super) struct OpenBody<'a> {
    /// Fields that the body has stored into and not yet tested, each with the path of the store.
    pub unchecked: Vec<(FieldId, Node)>,
    /// The statements that are still to come, at each level of `if`.
    pub(super) later: Vec<&'a [tree::Statement]>,
    pub(super) is_round: bool,
}

/// A case, and the terms on which to ground it.
#[derive(Clone, Copy)]
pub(crate) struct Grounding<'a, 's> {
    pub case: &'a Case<'a>,
    pub starts: &'s [State],
    pub switches: Switches,
    /// What the model is to leave open, so as to serve other cases too.
    pub parameters: Option<&'a TemplateParameters>,
    pub budget: &'a Budget,
}

/// What specialising the moves finds out, besides their statements.
pub(crate) struct Findings {
    pub choices: Vec<Choice>,
    pub costs: Range,
    pub escapes: Vec<Escape>,
    /// The arrays for which the statements assume that moves only exchange their items.
    pub relied_on: Vec<FieldId>,
    pub has_index: bool,
}

impl Findings {
    /// Whether no move can store a value that the encoding's guesses have no room for.
    pub(crate) fn guesses_hold(&self) -> bool {
        self.escapes.iter().all(|escape| escape.fits)
    }
}

pub(crate) struct Specialiser<'a> {
    pub(super) grounding: Grounding<'a, 'a>,
    pub(super) program: &'a Program,
    pub(super) budget: &'a Budget,
    pub(super) encoding: &'a Encoding,
    /// The arrays whose items the moves may be assumed only to exchange.
    pub(super) exchanged: &'a [FieldId],
    pub(super) machine: Machine<'a>,
    pub(super) graph: &'a mut Graph,
    pub(super) cache: &'a mut Cache,
    /// Each field as the move finds it.
    pub(super) initial: Vec<Symbolic>,
    /// Fields that native code can't read or write.
    pub(super) opaque: Vec<FieldId>,
    pub(super) reads: FxHashMap<*const Expr, Vec<Slot>>,
    pub(super) memos: FxHashMap<*const Expr, Vec<MemoEntry>>,

    /// Whether the move gets to the point that is being specialised, given that it passed the guards before.
    pub(super) path: Node,
    /// The conditions of the branches around this point.
    pub(super) conditions: Vec<Node>,
    pub(super) facts: Facts,
    /// The value in each slot, the innermost last.
    pub(super) slots: Vec<(Slot, Symbolic)>,
    pub(super) bodies: Vec<OpenBody<'a>>,
    /// The `break`, `continue` and `return` statements whose target is still to come.
    pub(super) jumps: Vec<(Jump, Arrival)>,
    /// Some value of the type that the current function returns.
    pub(super) blank_result: Symbolic,
    pub(super) work_limit: usize,

    pub(super) statements: Vec<Statement>,
    pub found: Findings,
}

impl<'a> Specialiser<'a> {
    pub(crate) fn new(
        grounding: Grounding<'a, 'a>,
        encoding: &'a Encoding,
        exchanged: &'a [FieldId],
        graph: &'a mut Graph,
        cache: &'a mut Cache,
    ) -> OrStop<Self> {
        let Grounding { case, parameters, budget, .. } = grounding;
        let fields = 0..case.program.fields.len();
        let mut this = Self {
            grounding,
            program: case.program,
            budget,
            encoding,
            exchanged,
            machine: case.machine(budget),
            graph,
            cache,
            initial: vec![],
            opaque: fields.clone().filter(|&field| encoding.field(field).0.is_opaque()).collect(),
            reads: FxHashMap::default(),
            memos: FxHashMap::default(),
            path: Node::TRUE,
            conditions: vec![],
            facts: Facts::default(),
            slots: vec![],
            bodies: vec![],
            jumps: vec![],
            blank_result: Symbolic::NOTHING,
            work_limit: usize::MAX,
            statements: vec![],
            found: Findings {
                choices: vec![],
                costs: Range::EMPTY,
                escapes: vec![],
                relied_on: vec![],
                has_index: false,
            },
        };
        for field in fields {
            let value =
                if this.opaque.contains(&field) { Symbolic::NOTHING } else { this.decode(encoding.field(field))? };
            this.slots.push((Slot::Field(field), value.clone()));
            this.initial.push(value);
        }
        this.slots
            .extend([(Slot::Cost, 1), (Slot::Rounds, 0)].map(|(slot, int)| (slot, Symbolic::Const(Value::Int(int)))));
        this.slots.extend(parameters.map(|_| (Slot::Parameters, Symbolic::NOTHING)));
        Ok(this)
    }

    pub(super) fn check_work(&mut self) -> OrStop<()> {
        self.graph.work += 1;
        // Whoever polls next reports why the run must stop.
        if self.graph.work > self.work_limit || self.budget.poll().is_err() { Err(Stop::TooLarge) } else { Ok(()) }
    }

    pub(super) fn slot(&mut self, slot: Slot) -> &mut Symbolic {
        let at = match slot {
            Slot::Field(at) | Slot::Temporary(at) => at,
            _ => self.slots.iter().rposition(|known| known.0 == slot).expect("a local is bound before it is used"),
        };
        &mut self.slots[at].1
    }

    pub(super) fn slot_node(&mut self, slot: Slot) -> Node {
        let symbolic = self.slot(slot).clone();
        self.node(&symbolic)
    }

    pub(super) fn temporary(&mut self, value: Symbolic) -> Slot {
        let slot = Slot::Temporary(self.slots.len());
        self.slots.push((slot, value));
        slot
    }

    pub(super) fn word(&self, node: Node) -> Symbolic {
        self.graph.value(node).map_or(Symbolic::Word(node), |value| Symbolic::Const(Value::Int(value)))
    }

    pub(super) fn node(&mut self, scalar: &Symbolic) -> Node {
        match scalar {
            Symbolic::Word(node) => *node,
            Symbolic::Const(value) => self.graph.constant(value.int()),
            _ => unreachable!("the checker let {scalar:?} pass as a scalar"),
        }
    }

    /// The parts of a tuple of scalars.
    pub(super) fn nodes(&mut self, tuple: &Symbolic) -> OrStop<Vec<Node>> {
        Ok(self.parts(tuple)?.iter().map(|part| self.node(part)).collect())
    }

    pub(super) fn range_between(&self, start: Node, end: Node) -> Symbolic {
        match (self.graph.value(start), self.graph.value(end)) {
            (Some(start), Some(end)) => Symbolic::Const(Value::range(start, end)),
            _ => Symbolic::Range(start, end),
        }
    }
}
