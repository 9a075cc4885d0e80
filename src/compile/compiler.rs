//! Gives each case its table, from those of earlier cases where it can.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Table;
use super::goal::Goal;
use super::native::Backend;
use super::rules::{Rules, Shared};
use super::specialise::Cache;
use crate::check::tree::{ConstantId, Expr, ExprKind, Program};
use crate::check::visit::Visitor;
use crate::eval::{Case, Domain, State};
use crate::limits::Budget;
use crate::problem::Result;
use crate::value::{Value, interchangeable};

/// How many sets of rules are kept for later cases.
const KEPT: usize = 16;

/// Rules are not kept if they would be all that holds on to a constant of this many items.
const LARGE: usize = 1 << 12;

/// Where cases follow each other more quickly than this, thorough compiling would be most of their time.
const SHORT_CASE: Duration = Duration::from_millis(10);

/// The specialiser and the passes after it recurse as deeply as their longest chain of nodes.
const STACK: usize = 6 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Decodes each state, runs the moves on the evaluator, and encodes what they give.
    Evaluator,
    /// Machine code, as far as the puzzle and the host allow.
    Native,
}

/// Lets tests do without each of the compiler's fast paths, or take it however little it pays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Switches {
    /// `None` where it pays.
    pub dispatch: Option<bool>,
    /// Keep every loop a loop, however short.
    pub roll: bool,
    pub without_laws: bool,
    /// The most values of a variable whose functions become tables.
    pub most_tabled: Option<u64>,
    /// Act as on a host that Cranelift does not support.
    pub without_machine_code: bool,
}

/// It serves one program.
#[derive(Default)]
pub struct Compiler {
    /// The constants that moves read, and those that the goal reads.
    reads: Option<[Vec<ConstantId>; 2]>,
    /// Most recently used last.
    kept: Vec<Kept>,
    backend: Arc<Mutex<Backend>>,
    cache: Cache,
    goal_cache: Cache,
    /// When the last case that needed rules of its own began.
    last_compiled: Option<Instant>,
}

struct Kept {
    engine: Engine,
    domains: Arc<[Domain]>,
    constants: Vec<Value>,
    rules: Arc<Rules>,
    /// The last goal, and the constants that it was made from.
    goal: Option<(Vec<Value>, Arc<Goal>)>,
}

impl Compiler {
    /// A table for the states that can be reached from `starts`.
    pub fn table<'a>(
        &mut self,
        case: &'a Case<'a>,
        starts: &[State],
        engine: Engine,
        switches: Switches,
        budget: &'a Budget,
    ) -> Result<Table<'a>> {
        let [moves_read, goal_reads] = self.reads.get_or_insert_with(|| reads(case.program));
        let values = |ids: &[ConstantId]| ids.iter().map(|&id| case.constants[id].clone()).collect();
        let unchanged = |ids: &[ConstantId], values: &[Value]| {
            ids.iter().zip(values).all(|(&id, old)| interchangeable(&case.constants[id], old))
        };
        let fits = |kept: &Kept| {
            (kept.engine, kept.rules.switches) == (engine, switches)
                && unchanged(moves_read, &kept.constants)
                && kept.domains == case.domains
                && kept.rules.admit(starts)
        };
        match self.kept.iter().rposition(fits) {
            Some(at) => self.kept[at..].rotate_left(1),
            None => {
                let is_current = |old: &Value| case.constants.iter().any(|value| value.address() == old.address());
                self.kept.retain(|kept| {
                    kept.constants
                        .iter()
                        .all(|value| value.address().is_none() || value.len() < LARGE || is_current(value))
                });
                self.kept.drain(..self.kept.len().saturating_sub(KEPT - 1));
                let is_hurried = engine == Engine::Native
                    && self.last_compiled.replace(Instant::now()).is_some_and(|last| last.elapsed() < SHORT_CASE);
                let shared = Shared { backend: self.backend.clone(), cache: &mut self.cache, is_hurried };
                let rules = with_room(|| Rules::new(case, starts, engine, switches, shared, budget))?;
                self.kept.push(Kept {
                    engine,
                    domains: case.domains.clone(),
                    constants: values(moves_read),
                    rules: rules.into(),
                    goal: None,
                });
            }
        }
        let Kept { rules, goal, .. } = self.kept.last_mut().expect("the rules were just found or made");
        let goal = match goal {
            Some((constants, goal)) if unchanged(goal_reads, constants) => goal,
            _ => &mut goal.insert((values(goal_reads), Goal::new(case, rules, &mut self.goal_cache, budget)?.into())).1,
        };
        Ok(Table { case, rules: rules.clone(), goal: goal.clone(), budget, failing_shape: Default::default() })
    }
}

/// Runs a pass that may recurse deeply.
pub fn with_room<T>(pass: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK, 16 * STACK, pass)
}

fn reads(program: &Program) -> [Vec<ConstantId>; 2] {
    [true, false].map(|of_moves| {
        let mut constants = vec![];
        let mut visitor = Visitor::new(program, |expr: &Expr| {
            if let ExprKind::Constant(id) = expr.kind {
                constants.push(id);
            }
        });
        if of_moves {
            for declared in &program.moves {
                visitor.exprs(declared.parameters.iter().map(|parameter| &parameter.1));
                visitor.statements(&declared.body.statements);
            }
            program.after.iter().for_each(|body| visitor.statements(&body.statements));
        }
        visitor.exprs(if of_moves { &program.always } else { &program.goal });
        constants.sort_unstable();
        constants.dedup();
        constants
    })
}
