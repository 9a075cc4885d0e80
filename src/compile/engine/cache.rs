//! Gives each case its table, from those of earlier cases where it can.

use std::sync::Arc;

use super::compiled::{Compiled, CompiledGoal, SharedBackend};
use super::table::Table;
use super::template::Templates;
use crate::check::tree::{ConstantId, Expr, ExprKind, Program};
use crate::check::visit::Visitor;
use crate::compile::ground::{Cache, Grounding, ground, ground_goal};
use crate::compile::switches::{Engine, Switches};
use crate::eval::{Case, Domain, State};
use crate::limits::Budget;
use crate::problem::Result;
use crate::value::{Value, interchangeable};

/// How many models are kept for later cases.
const KEPT: usize = 16;

/// A model is not kept if it would be all that holds on to a constant of this many items.
const LARGE: usize = 1 << 12;

/// After making this many models, a template is worth trying.
const WORTH_A_TEMPLATE: usize = 6;

/// The cache of one puzzle's cases.
#[derive(Default)]
pub(crate) struct Compiler {
    /// The constants that moves read, and those that the goal reads.
    reads: Option<[Vec<ConstantId>; 2]>,
    /// The models of earlier cases, the most recently used last.
    kept: Vec<Kept>,
    backend: SharedBackend,
    cache: Cache,
    goal_cache: Cache,
    /// How many models have been made, for either engine.
    made: usize,
    templates: Templates,
}

struct Kept {
    engine: Engine,
    domains: Arc<[Domain]>,
    constants: Vec<Value>,
    compiled: Arc<Compiled>,
    /// The last goal, and the constants that it was made from.
    goal: Option<(Vec<Value>, Arc<CompiledGoal>)>,
}

impl Compiler {
    /// A table for the states that can be reached from `starts`.
    pub(crate) fn table<'a>(
        &mut self,
        case: &'a Case<'a>,
        starts: &[State],
        engine: Engine,
        switches: Switches,
        budget: &'a Budget,
    ) -> Result<Table<'a>> {
        let [moves_read, goal_reads] = self.reads.get_or_insert_with(|| reads(case.program));
        let grounding = Grounding { case, starts, switches, parameters: None, budget };
        let values = |ids: &[ConstantId]| ids.iter().map(|&id| case.constants[id].clone()).collect();
        if let Some(at) = self.kept.iter().rposition(|kept| kept.fits(case, starts, moves_read, engine, switches)) {
            self.kept[at..].rotate_left(1);
        } else {
            let is_current = |old: &Value| case.constants.iter().any(|value| value.address() == old.address());
            self.kept.retain(|kept| {
                kept.constants.iter().all(|value| value.address().is_none() || value.len() < LARGE || is_current(value))
            });
            self.kept.drain(..self.kept.len().saturating_sub(KEPT - 1));
            self.made += 1;
            let compiled = Compiled::new(ground(grounding, engine, &mut self.cache)?, switches, self.backend.clone());
            let (domains, constants) = (case.domains.clone(), values(moves_read));
            self.kept.push(Kept { engine, domains, constants, compiled, goal: None });
        }
        let Kept { compiled, goal, .. } = self.kept.last_mut().expect("the model was just found or made");
        let (_, goal) = match goal {
            Some(kept) if are_unchanged(case, goal_reads, &kept.0) => kept,
            _ => {
                let new = CompiledGoal::new(ground_goal(grounding, &compiled.model, &mut self.goal_cache)?);
                goal.insert((values(goal_reads), new))
            }
        };
        Ok(Table::new(case, compiled.clone(), goal.clone(), None, budget))
    }

    /// A table whose code serves other cases too, if so many have needed their own that one is worth having.
    pub(crate) fn template<'a>(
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
        let grounding = Grounding { case, starts, switches, parameters: None, budget };
        if switches.template.unwrap_or_else(pays) { self.templates.table(grounding, &self.backend) } else { Ok(None) }
    }
}

impl Kept {
    fn fits(&self, case: &Case, starts: &[State], reads: &[ConstantId], engine: Engine, switches: Switches) -> bool {
        (self.engine, self.compiled.switches) == (engine, switches)
            && are_unchanged(case, reads, &self.constants)
            && self.domains == case.domains
            && self.compiled.admits(starts)
    }
}

fn are_unchanged(case: &Case, ids: &[ConstantId], values: &[Value]) -> bool {
    ids.iter().zip(values).all(|(&id, old)| interchangeable(&case.constants[id], old))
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
            visitor.moves();
        } else {
            visitor.exprs(&program.goal);
        }
        constants.sort_unstable();
        constants.dedup();
        constants
    })
}
