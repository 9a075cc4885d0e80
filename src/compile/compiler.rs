//! Gives each case its table, from those of earlier cases where it can.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Table;
use super::goal::Goal;
use super::native::Backend;
use super::rules::{Rules, Shared};
use super::specialise::Cache;
use super::template::Templates;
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

/// After making this many sets of rules, a template is worth trying.
const WORTH_A_TEMPLATE: usize = 6;

/// The specialiser and the passes after it recurse as deeply as their longest chain of nodes. On a thread with less
/// room than this, each case would have to map a stack of its own.
pub const STACK: usize = 6 << 20;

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
    /// Whether to make two rows of one whose `if` has a dear side. `None` where it pays.
    pub fork: Option<bool>,
    /// Keep every loop a loop, however short.
    pub roll: bool,
    pub without_laws: bool,
    /// The most values of a variable whose functions become tables.
    pub most_tabled: Option<u64>,
    /// Whether cases share a template from the first on. `None` where it pays.
    pub template: Option<bool>,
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
    /// How many sets of rules have been made, for either engine.
    made: usize,
    templates: Templates,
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
        match self.kept.iter().rposition(|kept| kept.fits(case, starts, moves_read, engine, switches)) {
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
                self.made += 1;
                let shared = Shared { backend: self.backend.clone(), cache: &mut self.cache, is_hurried, givens: None };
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
            Some((constants, goal)) if are_unchanged(case, goal_reads, constants) => goal,
            _ => &mut goal.insert((values(goal_reads), Goal::new(case, rules, &mut self.goal_cache, budget)?.into())).1,
        };
        Ok(Table::new(case, rules.clone(), goal.clone(), None, budget))
    }

    /// A table whose code serves other cases too, if so many have needed their own that one is worth having.
    pub fn template<'a>(
        &mut self,
        case: &'a Case<'a>,
        starts: &[State],
        switches: Switches,
        budget: &'a Budget,
    ) -> Result<Option<Table<'a>>> {
        let has_own = |[reads, _]: &[Vec<ConstantId>; 2]| {
            self.kept.iter().rev().any(|kept| kept.fits(case, starts, reads, Engine::Native, switches))
        };
        let pays = || self.made >= WORTH_A_TEMPLATE && !self.reads.as_ref().is_some_and(has_own);
        match switches.template.unwrap_or_else(pays) {
            true => self.templates.table(case, starts, switches, &self.backend, budget),
            false => Ok(None),
        }
    }
}

impl Kept {
    fn fits(&self, case: &Case, starts: &[State], reads: &[ConstantId], engine: Engine, switches: Switches) -> bool {
        (self.engine, self.rules.switches) == (engine, switches)
            && are_unchanged(case, reads, &self.constants)
            && self.domains == case.domains
            && self.rules.admit(starts)
    }
}

fn are_unchanged(case: &Case, ids: &[ConstantId], values: &[Value]) -> bool {
    ids.iter().zip(values).all(|(&id, old)| interchangeable(&case.constants[id], old))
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
            visitor.moves()
        } else {
            visitor.exprs(&program.goal)
        }
        constants.sort_unstable();
        constants.dedup();
        constants
    })
}
