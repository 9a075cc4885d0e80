//! Gives a question to one tier after another, until one does not give up.
//!
//! The evaluator goes first, for as long as the [`TierUpBudget`] allows, and then the search starts again on machine
//! code. Among many small cases, a template takes the evaluator's turn. A search starts again by a plainer plan if it
//! fails a run-time check, its shortcuts run out of memory, or a sparse set overflows while its routes are traced.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::context::Context;
use super::fallback::Suspects;
use super::grid::Grids;
use super::portfolio::Portfolio;
use super::session::{Session, Tier};
use super::shortcuts::{self, PatternCache};
use super::tier_up::{Backoff, TierUpBudget};
use super::{Job, Method, Plan, Stats};
use crate::compile::{Compiler, Engine};
use crate::eval::State;
use crate::problem::{Cause, Problem, Result, Suspect};
use crate::search::{FastPath, Searches};

/// Beside an input that took this long to read, compiling goes unnoticed, and encoding it twice would not.
const LONG_READ: Duration = Duration::from_millis(3);
/// A solver that has held more memory than this gives it back when it is done.
const MOST_IDLE_BYTES: u64 = 16 << 20;

/// Searches one case after another of one puzzle, and keeps its tables, machine code and buffers in between.
#[derive(Default)]
pub(crate) struct Solver {
    compiler: Compiler,
    searches: Searches,
    grids: Grids,
    starts: Vec<u64>,
    tier_up: TierUpBudget,
    template_backoff: Backoff,
    shared: Arc<Shared>,
    /// Whether the last search's shortcuts held memory.
    held_shortcuts: bool,
    pub(super) is_bulky: bool,
}

/// What all the solvers of one puzzle share.
#[derive(Default)]
pub(super) struct Shared {
    patterns: PatternCache,
    suspects: Suspects,
}

impl Solver {
    pub(super) fn sharing(shared: Arc<Shared>) -> Self {
        Self { shared, ..Self::default() }
    }

    /// Puts a question to each tier and plan in turn, so `ask` may be called several times.
    pub(super) fn ask<T>(
        &mut self,
        job: &Job,
        phase: &'static str,
        mut ask: impl FnMut(&mut Session) -> Result<T>,
    ) -> Result<(T, Stats)> {
        job.budget.begin("compiling");
        let (starts, mut plainer) = (job.starts()?, self.shared.suspects.trusted(job.plan));
        loop {
            let (plan, mut figures) = (plainer.as_ref().unwrap_or(job.plan), job.blank_stats());
            let problem = match self.ask_tiers(&Job { plan, ..*job }, &starts, phase, &mut figures, &mut ask) {
                Ok(answer) => return Ok((answer, figures)),
                Err(problem) => problem,
            };
            plainer = Some(match problem.cause {
                Some(Cause::Memory) if self.held_shortcuts => plan.without(Suspect::Shortcuts),
                Some(Cause::Overflow) => Plan { forbidden: plan.forbidden.with(FastPath::SparseSets), ..plan.clone() },
                Some(Cause::Fault(suspect)) if self.shared.suspects.add(suspect, plan, &problem, job.budget) => {
                    job.budget.begin("compiling");
                    plan.without(suspect)
                }
                _ => return Err(problem),
            });
            self.shared.patterns.clear();
            *self = Self::sharing(self.shared.clone());
        }
    }

    fn ask_tiers<T>(
        &mut self,
        job: &Job,
        starts: &[State],
        phase: &'static str,
        figures: &mut Stats,
        ask: &mut impl FnMut(&mut Session) -> Result<T>,
    ) -> Result<T> {
        let (plan, budget) = (job.plan, job.budget);
        let forced = plan.engine.or(match plan.method {
            Method::Auto | Method::Bfs => None,
            Method::Bidirectional | Method::Guided => Some(Engine::Native),
            Method::Reference => Some(Engine::Evaluator),
        });
        let mut may_share = plan.switches.template.unwrap_or(forced.is_none()) && self.template_backoff.is_over();
        let mut trial = self.tier_up.allowance().filter(|_| forced.is_none() && job.spent.read < LONG_READ);
        self.template_backoff.let_pass();
        loop {
            budget.enter("compiling");
            let (clock, compiled_before) = (Instant::now(), figures.seconds.compile);
            let template =
                std::mem::take(&mut may_share).then(|| self.compiler.template(job.case, starts, plan.switches, budget));
            let mut table = |engine| self.compiler.table(job.case, starts, engine, plan.switches, budget);
            let (tier, table) = match (template.transpose()?.flatten(), trial.take()) {
                (Some(table), _) => (Tier::Template, table),
                (None, Some(time)) => (Tier::Trial(time), table(Engine::Evaluator)?),
                (None, None) => (Tier::Final, table(forced.unwrap_or(Engine::Native))?),
            };
            self.starts.clear();
            starts.iter().try_for_each(|start| table.encode_into(start, &mut self.starts))?;
            let evaluator_time = self.tier_up.allowance().filter(|_| !plan.eager);
            let mut session = Session {
                context: Context { job, table: &table, start_states: starts, starts: &self.starts, evaluator_time },
                tier,
                phase,
                portfolio: Portfolio::new(&mut self.searches),
                grids: &mut self.grids,
                patterns: &self.shared.patterns,
                stats: figures,
                clock,
                bytes: 0,
                held_shortcuts: false,
            };
            let answer = ask(&mut session);
            session.finish();
            self.held_shortcuts = session.held_shortcuts;
            self.is_bulky |= session.bytes > MOST_IDLE_BYTES;
            let gave_up = answer.as_ref().is_err_and(|problem| problem.cause == Some(Cause::TierUp));
            match tier {
                Tier::Template => self.template_backoff.after_try(gave_up),
                Tier::Trial(_) => self.tier_up.spend(session.clock - clock, gave_up),
                Tier::Final => self.tier_up.renew(session.stats.seconds.compile.saturating_sub(compiled_before)),
            }
            if !gave_up {
                return answer;
            }
        }
    }

    /// How a case is encoded and compiled, and the expressions that can't be.
    pub(crate) fn describe(&mut self, job: &Job) -> Result<(String, Vec<Problem>)> {
        job.budget.enter("compiling");
        let starts = job.starts()?;
        let table = self.compiler.table(job.case, &starts, Engine::Native, job.plan.switches, job.budget)?;
        let starts = starts.iter().map(|start| table.encode(start)).collect::<Result<Vec<_>>>()?.concat();
        Ok((format!("{}\n{}", table.describe(), shortcuts::describe(&table, &starts)?), table.uncompiled()))
    }
}
