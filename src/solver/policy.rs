//! The one place that decides which shortcuts a search takes, and when.
//!
//! It starts forward, so a small search pays for none. Once that has made about as many successors as analysing the
//! rows costs, parity may end it and dead cells prune it. The backward side joins when levels are wide. Where there are
//! lower bounds, a guided search runs in turns beside the levels, and whichever has proved more gets most of the work.
//! All of it is counted in successors, so that runs repeat.

use std::sync::Arc;

use super::Method;
use super::guides::Guides;
use super::shelf::Shelf;
use super::shortcuts::{Shortcut, Taken};
use super::strategy::Search;
use crate::analyse::{self, Analysis, Goals, Inverse, Obstacle};
use crate::compile::{Rows, Table};
use crate::limits::Budget;
use crate::problem::Result;
use crate::search::{Guide, Options, Outcome, Permutation, Pruned, Sample, Sampled, Space, Turns};

/// The successors before the first look at the rows, and what analysing each row is worth.
const FIRST_LOOK: u64 = 10_000;
const WORK_A_ROW: u64 = 200;
/// The successors that earn one step of splitting moves into rows, and the most steps that it ever gets.
const WORK_A_SPLIT: u64 = 4;
pub const MOST_SPLITTING: usize = 4_000_000;
/// Below this many states a level, one end is as good as two.
const WIDE: usize = 32;
/// The goals that are listed at once, for a proof that none can be reached, and the most that ever are.
const FEW_GOALS: usize = 512;
const MOST_GOALS: usize = 1 << 20;
/// The successors that earn the listing of one more state.
const WORK_A_GOAL: u64 = 256;
/// What making machine code for the backward side is worth.
const COMPILING: u64 = 60_000;
/// The successors before the first pattern databases are built.
const FIRST_DATABASES: u64 = 60_000;
/// The search that has proved less makes one successor for this many of the other's.
const LEADER_SHARE: u64 = 8;
const SHORTEST_TURN: u64 = 2_000;
const LONGEST_GUIDED_TURN: u64 = 200_000;

/// Finds the least cost, as `Searcher::find` does.
pub fn find(search: &mut Search) -> Result<Outcome> {
    let Search { job, table, space, starts, options, shelf, .. } = *search;
    let method = job.plan.method;
    if matches!(method, Method::Bfs | Method::Reference) || options.work.is_some() {
        return Search::find(search);
    }
    search.taken.was_asked = true;
    let shape = table.shape();
    let is_hasty = job.plan.eager || method != Method::Auto;
    if let Err(obstacle) = analyse::is_fit(table) {
        let outcome = Search::find(search)?;
        if is_hasty || search.searcher.stats().successors >= FIRST_LOOK {
            search.taken.pass_over_all(&obstacle);
        }
        return Ok(outcome);
    }
    let (taken, budget, threads) = (&mut search.taken, job.budget, options.threads);
    let mut policy = Policy { table, space, starts, method, is_hasty, threads, shelf, budget, taken };
    if shape.costs.0 != shape.costs.1 {
        let searcher = &mut *search.searcher;
        return policy.cheapest_first(|space, work| searcher.find(space, starts, &Options { work, ..options }, budget));
    }
    match Turns::new(search.searcher, space, starts, options, budget)? {
        (_, Some(outcome)) => Ok(outcome),
        (mut turns, None) => policy.in_turns(&mut turns),
    }
}

struct Policy<'a> {
    table: &'a Table<'a>,
    space: &'a Sampled<'a, Table<'a>>,
    starts: &'a [u64],
    method: Method,
    /// Whether to take each shortcut at once, and not only when the search has earned it.
    is_hasty: bool,
    threads: usize,
    shelf: &'a Shelf,
    budget: &'a Budget,
    taken: &'a mut Taken,
}

/// What the first look at the rows finds, unless it finds that there is no solution.
struct Findings {
    permutation: Result<Permutation, Obstacle>,
    goals: Option<Vec<u64>>,
    /// The bits of dead cells, forward and backward.
    dead: [Vec<u64>; 2],
}

impl Policy<'_> {
    fn after(&self, work: u64) -> u64 {
        if self.is_hasty { 0 } else { work }
    }

    /// Where costs differ, only proofs and pruning apply. The search can't be paused, so it starts again with them.
    fn cheapest_first(&mut self, mut find: impl FnMut(&dyn Space, Option<u64>) -> Result<Outcome>) -> Result<Outcome> {
        let splitting = if self.is_hasty { MOST_SPLITTING } else { 0 };
        let rows = analyse::plain_rows(self.table, splitting);
        let work = rows.as_ref().ok().map(|rows| FIRST_LOOK.max(WORK_A_ROW * rows.rows.len() as u64));
        let outcome = if self.is_hasty { Outcome::GaveUp } else { find(self.space, work)? };
        if outcome != Outcome::GaveUp {
            return Ok(outcome);
        }
        self.taken.pass_over_all(&Obstacle::UnequalCosts);
        let Ok(rows) = rows else { return find(self.space, None) };
        match self.look(&Analysis::new(self.table, self.starts, rows))? {
            Some(Findings { dead, .. }) => {
                let check = &|sample: Sample, budget: &Budget| audit(self.table, sample, &dead, None, &[], budget);
                find(&Pruned { space: &Sampled { check, ..*self.space }, dead: &dead[0] }, None)
            }
            // The searcher must not be left with the figures of another case.
            None => find(self.space, Some(0)).map(|_| Outcome::Exhausted),
        }
    }

    fn in_turns(&mut self, turns: &mut Turns) -> Result<Outcome> {
        let rows = match self.earn_rows(turns)? {
            Ok(rows) => rows,
            Err(outcome) => return Ok(outcome),
        };
        let analysis = Analysis::new(self.table, self.starts, rows);
        let Some(Findings { permutation, mut goals, dead }) = self.look(&analysis)? else {
            return Ok(Outcome::Exhausted);
        };
        let guides = (self.method != Method::Bidirectional).then(|| Guides::new(&analysis, &permutation, self.shelf));
        let guides = guides.and_then(|guides| self.taken.unless_refused(Shortcut::Guided, guides));
        let mut rival = guides.map(|guides| Rival { guides, has_begun: false });
        let inverse = (self.method != Method::Guided).then(|| analysis.inverse());
        let inverse = inverse.and_then(|inverse| self.taken.unless_refused(Shortcut::BothEnds, inverse));

        // Forward alone, until the backward side is earned.
        let mut listed = FEW_GOALS;
        let backward = loop {
            let Some(inverse) = &inverse else { break None };
            let work = turns.by_levels().work;
            let earned = if self.is_hasty { MOST_GOALS } else { MOST_GOALS.min((work / WORK_A_GOAL) as usize) };
            if goals.is_none() && earned >= MOST_GOALS.min(4 * listed) {
                listed = earned;
                goals = match analysis.goals(listed)? {
                    Goals::Listed(goals) => Some(goals),
                    Goals::OfOtherParity => Some(vec![]),
                    Goals::TooMany => None,
                };
            }
            if goals.is_none() && listed == MOST_GOALS {
                break self.taken.unless_refused(Shortcut::BothEnds, Err(Obstacle::ManyGoals));
            }
            let is_wide =
                |goals: &Vec<u64>| self.is_hasty || turns.width() >= WIDE.max(goals.len() / self.table.words());
            match inverse {
                _ if !goals.as_ref().is_some_and(is_wide) => {}
                Inverse::Itself => break Some(None),
                Inverse::Rows(_) if work < self.after(COMPILING) => {}
                Inverse::Rows(rows) => {
                    let table = self.table.with_rows(rows).ok_or(Obstacle::TooManyRows);
                    break self.taken.unless_refused(Shortcut::BothEnds, table).map(Some);
                }
            }
            if let Some(outcome) = self.take_turn(turns, &dead, None, &mut rival)? {
                if goals.is_none() {
                    self.taken.pass_over(Shortcut::BothEnds, &Obstacle::ManyGoals);
                }
                return Ok(outcome);
            }
        };
        let backward = backward.as_ref().map(|table| Pruned {
            space: table.as_ref().map_or(self.table as &dyn Space, |table| table),
            dead: &dead[1],
        });
        if let Some((backward, goals)) = backward.as_ref().zip(goals) {
            turns.add_goals(backward, &goals)?;
        }
        loop {
            if let Some(outcome) = self.take_turn(turns, &dead, backward.as_ref(), &mut rival)? {
                return Ok(outcome);
            }
        }
    }

    /// Goes forward until the rows are found and analysing them is earned. Gives the outcome if that comes first.
    fn earn_rows(&mut self, turns: &mut Turns) -> Result<Result<Arc<Rows>, Outcome>> {
        let mut work = self.after(FIRST_LOOK);
        loop {
            if let Some(outcome) = turns.go_forward(self.space, work)? {
                return Ok(Err(outcome));
            }
            let splitting = if self.is_hasty { MOST_SPLITTING } else { (work / WORK_A_SPLIT) as usize };
            match analyse::plain_rows(self.table, splitting) {
                Ok(rows) => {
                    self.taken.passed_over.clear();
                    let outcome = turns.go_forward(self.space, self.after(WORK_A_ROW * rows.rows.len() as u64))?;
                    return Ok(outcome.map_or(Ok(rows), Err));
                }
                Err(obstacle) => {
                    self.taken.pass_over_all(&obstacle);
                    let may_retry = obstacle == Obstacle::NoRows && splitting < MOST_SPLITTING;
                    work = if may_retry { 4 * work } else { u64::MAX };
                }
            }
        }
    }

    /// Nothing if there is no solution.
    fn look(&mut self, analysis: &Analysis) -> Result<Option<Findings>> {
        let permutation = analysis.permutation();
        let has_other_sign = permutation.as_ref().is_ok_and(|it| analysis.has_other_sign(it) == Ok(true));
        let goals = if has_other_sign { Goals::OfOtherParity } else { analysis.goals(FEW_GOALS)? };
        let is_proof = !matches!(&goals, Goals::Listed(goals) if !goals.is_empty()) && !matches!(goals, Goals::TooMany);
        let permuted = permutation.as_ref().ok();
        self.budget.audit(is_proof || self.space.eager, |_| analysis.audit_invariants(permuted))?;
        let goals = match goals {
            Goals::OfOtherParity => return Ok(self.taken.prove("parity")),
            Goals::Listed(goals) if goals.is_empty() => return Ok(self.taken.prove("invariants")),
            Goals::Listed(goals) => Some(goals),
            Goals::TooMany => None,
        };
        let dead = analysis.dead_cells().map(|dead| [dead.forward, dead.backward]);
        self.taken.aids.extend(dead.is_ok().then_some(Shortcut::DeadCells.name()));
        Ok(Some(Findings { permutation, goals, dead: dead.unwrap_or_default() }))
    }

    /// Gives a turn to the levels or to their rival, whichever is owed one.
    fn take_turn(
        &mut self,
        turns: &mut Turns,
        dead: &[Vec<u64>; 2],
        backward: Option<&Pruned>,
        rival: &mut Option<Rival>,
    ) -> Result<Option<Outcome>> {
        let (levels, guided) = (turns.by_levels(), turns.by_guides());
        let shortest = self.after(SHORTEST_TURN).max(1);
        let is_owed = |rival: &&mut Rival| match rival.has_begun {
            _ if self.method == Method::Guided => true,
            false => rival.guides.are_ready() || levels.work + turns.next_level() >= self.after(FIRST_DATABASES),
            true if guided.proved >= levels.proved => guided.work < (levels.work + turns.next_level()) * LEADER_SHARE,
            true => guided.work * LEADER_SHARE < levels.work,
        };
        let Some(Rival { guides, has_begun }) = rival.as_mut().filter(is_owed) else {
            let work = levels.work + levels.work / 4 + shortest;
            let (table, inverse) = (self.table, backward.map(|backward| backward.space));
            let check = &|sample: Sample, budget: &Budget| audit(table, sample, dead, inverse, &[], budget);
            let forward = &Pruned { space: &Sampled { check, ..*self.space }, dead: &dead[0] };
            return match backward {
                Some(backward) => {
                    self.taken.method = Some(Method::Bidirectional.name());
                    turns.go_from_both_ends([forward, backward], work)
                }
                None => turns.go_forward(forward, work),
            };
        };
        let has_changed = guides.improve(self.threads, self.budget)? | !std::mem::replace(has_begun, true);
        let (table, all) = (self.table, &guides.all());
        let check = &|sample: Sample, budget: &Budget| audit(table, sample, dead, None, all, budget);
        let forward = &Pruned { space: &Sampled { check, ..*self.space }, dead: &dead[0] };
        if has_changed {
            turns.restart_guided(forward, all)?;
        }
        let work = guided.work + (guided.work / 8).clamp(shortest, LONGEST_GUIDED_TURN);
        let outcome = turns.go_guided(forward, all, work)?;
        guides.count(turns.by_guides().work - guided.work);
        if outcome.is_some() {
            self.taken.method = Some(Method::Guided.name());
            self.taken.aids.extend(guides.names());
        }
        Ok(outcome)
    }
}

/// The run-time checks of the compiled moves, and of the shortcuts that a search rests on.
fn audit(
    table: &Table,
    sample: Sample,
    dead: &[Vec<u64>; 2],
    inverse: Option<&dyn Space>,
    guides: &[&dyn Guide],
    budget: &Budget,
) -> Result<()> {
    table.audit(sample, budget)?;
    let Sample::Expanded(state) = sample else { return Ok(()) };
    inverse.map_or(Ok(()), |inverse| analyse::audit_inverse(table, inverse, state))?;
    analyse::audit_guides(table, guides, state)?;
    analyse::audit_dead_cells(table, dead, state)
}

/// The guided search, as the policy sees it.
struct Rival {
    guides: Guides,
    has_begun: bool,
}
