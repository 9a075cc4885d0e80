//! Derives each shortcut once the search has done about as much work as that takes, so a small search pays for none.
//!
//! Analysing the operators may prove that there is no solution, or find dead cells to prune. The backward side comes
//! when levels are wide, and the heuristics grow with the work that A* has done.

use super::heuristics::Heuristics;
use super::pattern_cache::PatternCache;
use super::report::{Shortcut, Taken};
use crate::analyse::{self, Analysis, Goals, Inverse, Obstacle};
use crate::limits::Budget;
use crate::problem::{Result, Suspect};
use crate::search::{self, Algorithm, Backward, Pruned, Sample, Sampled, Space, Task, WithoutGoals};
use crate::solver::context::Context;
use crate::solver::{Method, Stats};

/// The successors before the first look at the operators, and what analysing each is worth.
const FIRST_LOOK: u64 = 10_000;
const WORK_AN_OPERATOR: u64 = 200;
/// A whole space of fewer successors than this for each operator is searched sooner than the operators are inverted.
const SMALL_SPACE: u64 = 4_000;
/// The successors that earn one step of splitting moves into operators, and the most steps that it ever gets.
const WORK_A_SPLIT: u64 = 4;
pub(super) const MOST_SPLITTING: usize = 4_000_000;
/// Below this many states a level, one end is as good as two.
const WIDE: usize = 32;
/// The goals that are listed at once, for a proof that none can be reached, and the most that ever are.
const FEW_GOALS: usize = 512;
const MOST_GOALS: usize = 1 << 20;
/// The successors that earn the listing of one more state.
const WORK_A_GOAL: u64 = 256;
/// What making machine code for the backward side is worth, and what building the first pattern databases is.
const COMPILING: u64 = 60_000;
const FIRST_DATABASES: u64 = 60_000;

pub(crate) struct Shortcuts<'a> {
    context: Context<'a>,
    patterns: &'a PatternCache,
    /// Whether to take each shortcut at once, and not only when the search has earned it.
    is_hasty: bool,
    /// The work at which to look at the operators next.
    next_look: u64,
    /// The bits of dead cells, forward and backward.
    dead: [Vec<u64>; 2],
    pending: Option<PendingBackward<'a>>,
    backward: Option<(Box<dyn Space + 'a>, Vec<u64>)>,
    heuristics: Option<Heuristics>,
    taken: Taken,
}

/// A backward side that is possible, and not yet earned.
struct PendingBackward<'a> {
    analysis: Analysis<'a>,
    inverse: Inverse,
    goals: Option<Vec<u64>>,
    /// How many states the last try at listing the goals could look at.
    listed: usize,
}

/// What the portfolio must act on.
pub(crate) enum Earned {
    Nothing,
    /// There is no solution.
    Proof,
    /// The heuristics are new or better, so A* must start. It is `alone` if it was asked for by name.
    Heuristics {
        alone: bool,
    },
}

impl<'a> Shortcuts<'a> {
    pub(crate) fn new(context: Context<'a>, patterns: &'a PatternCache) -> Self {
        let is_hasty = context.job.plan.eager || context.job.plan.method != Method::Auto;
        let (next_look, (dead, pending, backward, heuristics, taken)) =
            (if is_hasty { 0 } else { FIRST_LOOK }, Default::default());
        Self { context, patterns, is_hasty, next_look, dead, pending, backward, heuristics, taken }
    }

    /// Derives what is due, given the figures of the forward search and the work of A*.
    pub(crate) fn earn(&mut self, forward: &search::Stats, guided_work: u64) -> Result<Earned> {
        let work = if self.is_hasty { u64::MAX - 1 } else { forward.successors };
        if work >= self.next_look && self.look(work, forward.branching())? {
            return Ok(Earned::Proof);
        }
        self.earn_backward(work, forward.width)?;
        let job = self.context.job;
        let is_due = |heuristics: &&mut Heuristics| heuristics.are_ready() || work >= FIRST_DATABASES;
        let improve = |heuristics: &mut Heuristics| heuristics.improve(guided_work, job.plan.threads(), job.budget);
        Ok(match self.heuristics.as_mut().filter(is_due).map(improve).transpose()? {
            Some(true) => Earned::Heuristics { alone: job.plan.method == Method::Guided },
            _ => Earned::Nothing,
        })
    }

    /// How much more work the forward search can do before anything could be earned.
    pub(crate) fn wait(&self, work: u64) -> u64 {
        if self.pending.is_some() || self.heuristics.is_some() { 0 } else { self.next_look.saturating_sub(work) }
    }

    /// Tries to find the operators and to analyse them. Says whether that proves that there is no solution.
    fn look(&mut self, work: u64, branching: usize) -> Result<bool> {
        let Context { job, table, starts, .. } = self.context;
        let has_equal_costs = table.shape().costs.0 == table.shape().costs.1;
        // The effort follows the schedule and not `work`, which overshoots by whatever a batch happens to hold.
        let due = std::mem::replace(&mut self.next_look, u64::MAX);
        let splitting = match has_equal_costs {
            _ if self.is_hasty => MOST_SPLITTING,
            true => MOST_SPLITTING.min((due / WORK_A_SPLIT) as usize),
            // Where costs differ, only proofs and pruning apply, which seldom repay more splitting.
            false => 0,
        };
        self.taken.passed_over.clear();
        let operators = match analyse::is_fit(table).and_then(|()| analyse::find_operators(table, splitting)) {
            Ok(operators) => operators,
            Err(obstacle) => {
                if obstacle == Obstacle::NoOperators && (1..MOST_SPLITTING).contains(&splitting) {
                    self.next_look = 4 * due;
                }
                let is_moot = !has_equal_costs && analyse::is_fit(table).is_ok();
                self.taken.pass_over_all(if is_moot { &Obstacle::UnequalCosts } else { &obstacle });
                return Ok(false);
            }
        };
        let (count, states) = (operators.list.len() as u64, 2u64.saturating_pow(table.shape().bits as u32));
        if states.saturating_mul(branching as u64) < SMALL_SPACE * count && !self.is_hasty {
            return Ok(false);
        } else if work < WORK_AN_OPERATOR * count {
            self.next_look = WORK_AN_OPERATOR * count;
            return Ok(false);
        }
        let analysis = Analysis::new(table, starts, operators);
        let permutation = analysis.permutation();
        let has_other_sign = permutation.as_ref().is_ok_and(|it| analysis.has_other_sign(it) == Ok(true));
        let (goals, proof) = match if has_other_sign { Goals::OfOtherParity } else { analysis.goals(FEW_GOALS)? } {
            Goals::OfOtherParity => (None, Some("parity")),
            Goals::Listed(goals) if goals.is_empty() => (None, Some("invariants")),
            Goals::Listed(goals) => (Some(goals), None),
            Goals::TooMany => (None, None),
        };
        job.budget
            .audit(proof.is_some() || job.plan.eager, |_| analysis.audit_invariants(permutation.as_ref().ok()))?;
        if proof.is_some() {
            self.taken.proof = proof;
            return Ok(true);
        }
        self.dead = analysis.dead_cells().map(|dead| [dead.forward, dead.backward]).unwrap_or_default();
        if job.plan.method != Method::Bidirectional {
            let heuristics = Heuristics::new(&analysis, &permutation, self.patterns);
            self.heuristics = self.taken.unless_refused(Shortcut::Guided, heuristics);
        }
        if job.plan.method != Method::Guided {
            let inverse = self.taken.unless_refused(Shortcut::Bidirectional, analysis.inverse());
            self.pending = inverse.map(|inverse| PendingBackward { analysis, inverse, goals, listed: FEW_GOALS });
        }
        Ok(false)
    }

    fn earn_backward(&mut self, work: u64, width: usize) -> Result<()> {
        let Some(PendingBackward { analysis, inverse, goals, listed }) = &mut self.pending else { return Ok(()) };
        let (table, earned) = (self.context.table, MOST_GOALS.min((work / WORK_A_GOAL) as usize));
        if goals.is_none() && earned >= MOST_GOALS.min(4 * *listed) {
            *listed = earned;
            *goals = analysis.goals(earned)?.listed();
        }
        let is_wide = |goals: &Vec<u64>| self.is_hasty || width >= WIDE.max(goals.len() / table.words());
        let space: Result<Box<dyn Space>, _> = match inverse {
            _ if goals.is_none() && *listed == MOST_GOALS => Err(Obstacle::ManyGoals),
            _ if !goals.as_ref().is_some_and(is_wide) => return Ok(()),
            Inverse::Itself => Ok(Box::new(WithoutGoals(table))),
            Inverse::Operators(_) if work < COMPILING => return Ok(()),
            Inverse::Operators(operators) => {
                table.with_operators(operators).map(|it| Box::new(it) as _).ok_or(Obstacle::TooManyOperators)
            }
        };
        let goals = self.pending.take().and_then(|pending| pending.goals);
        let is_lawful = goals.iter().flat_map(|all| all.chunks_exact(table.words())).all(|it| table.shape().admits(it));
        self.backward = self.taken.unless_refused(Shortcut::Bidirectional, space).zip(goals);
        Suspect::Shortcuts.unless(is_lawful, "a listed goal is no lawful state")
    }

    /// Gives `call` the task with all that is earned so far, and with the run-time checks of it.
    pub(crate) fn with_task<T>(&self, plain: &Task, call: impl FnOnce(&Task) -> T) -> T {
        if !self.holds_memory() && self.dead[0].is_empty() {
            return call(plain);
        }
        let (table, heuristics) = (self.context.table, &self.heuristics.as_ref().map_or(vec![], Heuristics::all));
        let check = &|sample: Sample, budget: &Budget| {
            table.audit(sample, budget)?;
            let Sample::Expanded(state) = sample else { return Ok(()) };
            self.backward.iter().try_for_each(|(inverse, _)| analyse::audit_inverse(table, &**inverse, state))?;
            analyse::audit_heuristics(table, heuristics, state)?;
            analyse::audit_dead_cells(table, &self.dead, state)
        };
        let sampled = Sampled { space: table, check, budget: plain.budget, eager: plain.options.eager };
        let backward =
            self.backward.as_ref().map(|(space, goals)| (Pruned { space: &**space, dead: &self.dead[1] }, goals));
        let backward = backward.as_ref().map(|(space, goals)| Backward { space, goals });
        call(&Task { forward: &Pruned { space: &sampled, dead: &self.dead[0] }, backward, heuristics, ..*plain })
    }

    /// Whether plain `bfs` would have more memory to itself.
    pub(crate) fn holds_memory(&self) -> bool {
        self.pending.is_some() || self.backward.is_some() || self.heuristics.is_some()
    }

    /// Says what was taken and what was passed over, given the search that ended.
    pub(crate) fn record(&mut self, winner: Algorithm, stats: &mut Stats) {
        if self.pending.as_ref().is_some_and(|pending| pending.goals.is_none()) {
            self.taken.pass_over(Shortcut::Bidirectional, &Obstacle::ManyGoals);
        }
        stats.shortcuts.extend((!self.dead[0].is_empty()).then_some(Shortcut::DeadCells.name()));
        stats.shortcuts.extend(self.taken.proof);
        stats.method = match (winner, &self.heuristics) {
            _ if self.taken.proof.is_some() => "proof",
            (Algorithm::AStar, Some(heuristics)) => {
                stats.shortcuts.extend(heuristics.names());
                Method::Guided.name()
            }
            _ if self.backward.is_some() => Method::Bidirectional.name(),
            _ => Method::Bfs.name(),
        };
        self.taken.record(self.context.job.plan.method, stats);
    }
}
