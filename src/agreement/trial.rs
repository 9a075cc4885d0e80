//! Puts one puzzle's questions to its plans, and collects the replies that are not the reference's.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::dice::Dice;
use super::family::Trial;
use super::product::{Plan, Runner};
use super::questions::{self, Question, Reply};
use super::sample::Sample;
use super::successors;
use crate::Stats;
use crate::eval::Case;
use crate::eval::reference::{Effort, Oracle, Space};
use crate::limits::Budget;
use crate::problem::{Problem, Result};

/// A space of more states than this gets fewer questions.
const LARGE: usize = 20_000;

/// A question, or `None` for the check of the successor table.
type Check = Option<Question>;

pub(super) struct Fault {
    pub plan: Plan,
    pub check: Check,
    pub what: String,
}

/// The names of the methods, shortcuts and fast paths that answers came by.
#[derive(Debug, Default)]
pub(super) struct Taken {
    pub by_any_plan: BTreeSet<&'static str>,
    /// The names that `auto` took as users run it.
    pub by_default: BTreeSet<&'static str>,
}

impl Taken {
    fn note(&mut self, stats: Stats, is_default: bool) {
        let mut names = [stats.fast_paths, stats.shortcuts, vec![stats.method]].concat();
        names.retain(|name| !name.is_empty());
        self.by_default.extend(names.iter().filter(|_| is_default));
        self.by_any_plan.extend(names);
    }
}

impl Trial {
    /// The first plan, which is the default, gets every question. The others get the cost, the solution and a few more.
    pub(super) fn faults(&self, dice: &mut Dice, taken: &mut Taken) -> Vec<Fault> {
        let (sample, budget, mut faults) = (Sample::sound(&self.derived), &super::budget(), vec![]);
        let mut runners: Vec<Runner> = self.plans.iter().map(|plan| Runner::new(plan, budget)).collect();
        for (case, space) in sample.cases(budget).expect("it has spaces").iter().zip(&*self.spaces) {
            let oracle = oracle(case, space, budget);
            let mut questions = oracle.as_ref().map_or(vec![Question::Cost], |it| questions::choose(it, dice));
            let odds = if space.as_ref().is_ok_and(|space| space.len() > LARGE) { 8 } else { 3 };
            // What does not depend on the goal was asked of the original.
            questions.retain(|question| !self.is_variation || question.depends_on_goal());
            for check in [None].into_iter().chain(questions.into_iter().map(Some)) {
                let mut expected = None;
                for (number, (plan, runner)) in self.plans.iter().zip(&mut runners).enumerate() {
                    let is_due = match check {
                        None | Some(Question::Cost | Question::Solution) => true,
                        _ if self.is_variation => number == 0 && dice.below(odds) == 0,
                        _ => number == 0 || dice.below(odds) == 0,
                    };
                    if is_due && let Err(what) = run(case, &oracle, check, &mut expected, runner, budget) {
                        let what = format!("in case {}, {what}", case.constants.case);
                        faults.push(Fault { plan: plan.clone(), check, what });
                        *runner = Runner::new(plan, budget);
                    }
                    taken.note(std::mem::take(&mut runner.stats), number == 0);
                }
            }
        }
        faults
    }
}

impl Fault {
    /// What goes wrong, if anything does, when the same plan gets the same check on another text.
    pub(super) fn in_text(&self, text: &str, effort: Effort) -> Option<String> {
        let (sample, budget) = (Sample::new(text).ok()?, &super::budget());
        let runner = &mut Runner::new(&self.plan, budget);
        sample.cases(budget).ok()?.iter().zip(&sample.spaces(effort)?).find_map(|(case, space)| {
            let oracle = oracle(case, space, budget);
            let is_known = self.check.zip(oracle.as_ref().ok()).is_none_or(|(question, it)| question.is_known_to(it));
            is_known.then(|| run(case, &oracle, self.check, &mut None, runner, budget).err())?
        })
    }
}

fn oracle<'a>(case: &'a Case, space: &'a Result<Space>, budget: &'a Budget) -> Result<Oracle<'a>> {
    Oracle::new(case, space.as_ref().map_err(Problem::clone)?, budget)
}

/// Puts one check to one plan. `expected` keeps the reference's reply for the next plan.
fn run(
    case: &Case,
    oracle: &Result<Oracle>,
    check: Check,
    expected: &mut Option<Reply>,
    runner: &mut Runner,
    budget: &Budget,
) -> Result<(), String> {
    let checked = || match (check, oracle) {
        (None, Ok(oracle)) => successors::check(case, oracle.space, runner, budget),
        (None, Err(_)) => Ok(()),
        (Some(question), Ok(oracle)) => runner
            .ask(case, question)
            .must_be(expected.get_or_insert_with(|| questions::expected(oracle, question, budget))),
        (Some(question), Err(problem)) => runner.ask(case, question).must_be(&Reply::of(|_| Err(problem.clone()))),
    };
    catch_unwind(AssertUnwindSafe(checked)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(format!("it panics: {}", message.unwrap_or("")))
    })
}
