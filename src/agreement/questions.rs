//! What users can ask about a case, and the replies that the reference gives.

use std::fmt::Debug;

use super::dice::Dice;
use super::product;
use crate::eval::reference::{Failure, Oracle, Verdict};
use crate::eval::{Case, Solution, State, describe_state};
use crate::limits::Budget;
use crate::problem::{Problem, Result};

/// The most states of a `--dot` graph.
const MOST_DRAWN: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question {
    Cost,
    /// The solution, as `--path` prints it.
    Solution,
    Count,
    /// The first few cheapest solutions, as `--all=N` prints them.
    All(usize),
    /// `explore`, which counts goals and dead ends unless it prints CSV.
    Explore {
        depth: Option<u64>,
        counts_ends: bool,
    },
    Hardest(usize),
    Dot {
        depth: Option<u64>,
    },
}

impl Question {
    pub(super) fn depends_on_goal(self) -> bool {
        !matches!(self, Self::Explore { counts_ends: false, .. } | Self::Dot { .. })
    }

    /// Whether the command accepts the puzzle, and the answer lies within the oracle's horizon.
    pub(super) fn is_known_to(self, oracle: &Oracle) -> bool {
        let (horizon, has_goal) = (oracle.space.horizon, !oracle.case.program.goal.is_empty());
        match self {
            Self::Cost | Self::Solution | Self::Count | Self::All(_) => has_goal && oracle.is_decided(),
            Self::Hardest(_) => has_goal && horizon.is_none(),
            Self::Explore { depth, .. } | Self::Dot { depth } => {
                horizon.is_none_or(|horizon| depth.is_some_and(|depth| depth < horizon))
            }
        }
    }
}

/// All that a question gets, a line for each fact, and the error that ends it.
#[derive(Default)]
pub(super) struct Reply {
    lines: Vec<String>,
    error: Option<Problem>,
}

impl Reply {
    pub(super) fn of(answer: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        let mut reply = Self::default();
        reply.error = answer(&mut reply).err();
        reply
    }

    pub(super) fn say(&mut self, fact: impl Debug) {
        self.lines.push(format!("{fact:?}"));
    }

    pub(super) fn say_state(&mut self, case: &Case, state: &State, fact: impl Debug) {
        self.say((describe_state(case.program, state), fact));
    }

    pub(super) fn say_solution(&mut self, case: &Case, solution: &Solution) {
        self.say_state(case, &solution.start, "start");
        solution.steps().for_each(|choice| self.say(product::describe_choice(case.program, choice)));
        self.say_state(case, &solution.end, solution.cost);
    }

    /// Compares two replies, and names the first difference.
    pub(super) fn must_be(&self, expected: &Self) -> Result<(), String> {
        super::same("the error", &self.error, &expected.error)?;
        (0..self.lines.len().max(expected.lines.len()))
            .find(|&at| self.lines.get(at) != expected.lines.get(at))
            .map_or(Ok(()), |at| super::same(&format!("line {at}"), &self.lines.get(at), &expected.lines.get(at)))
    }
}

/// One question of each kind that the oracle can answer.
pub(super) fn choose(oracle: &Oracle, dice: &mut Dice) -> Vec<Question> {
    let space = oracle.space;
    let mut questions = vec![Question::Cost, Question::Solution, Question::Count, Question::All(1 + dice.below(8))];
    questions.push(Question::Hardest(dice.pick(&[1, 3, 40])));
    for counts_ends in [true, false] {
        // The depths beside a failing move are the ones that decide whether it is reported.
        let cost = space.failure_cost().or_else(|| (space.len() > 0).then(|| space.nth(dice.below(space.len())).1));
        let depth = cost.unwrap_or(0).saturating_add_signed(dice.pick(&[-1, 0, 0, 0, 1]));
        questions.extend([None, Some(depth)].map(|depth| Question::Explore { depth, counts_ends }));
    }
    let too_far = (space.len() > MOST_DRAWN).then(|| space.nth(MOST_DRAWN).1).or(space.horizon);
    questions.extend((too_far != Some(0)).then(|| Question::Dot { depth: too_far.map(|cost| cost - 1) }));
    questions.retain(|question| question.is_known_to(oracle));
    questions
}

pub(super) fn expected(oracle: &Oracle, question: Question, budget: &Budget) -> Reply {
    let case = oracle.case;
    let fail =
        |failure: Option<Failure>| failure.map_or(Ok(()), |failure| Err(product::explain(case, failure, budget)));
    let solve = || match oracle.verdict()? {
        Verdict::Solved(solution) => Ok(Some(solution)),
        Verdict::Unsolvable => Ok(None),
        Verdict::Failed(failure) => Err(product::explain(case, *failure, budget)),
    };
    Reply::of(|reply| {
        match question {
            Question::Cost => reply.say(solve()?.map(|solution| solution.cost)),
            Question::Solution => solve()?.iter().for_each(|solution| reply.say_solution(case, solution)),
            Question::Count | Question::All(_) => {
                let cost = solve()?.map(|solution| solution.cost);
                let count = cost.map_or(Some(0u8.into()), |cost| oracle.count(cost));
                if let (Question::All(most), Some(cost), Some(_)) = (question, cost, &count) {
                    oracle.solutions(cost, most, |labels| reply.say((cost, labels)))?;
                }
                reply.say((cost, count));
            }
            Question::Explore { depth, counts_ends } => {
                oracle.levels(depth, counts_ends)?.into_iter().for_each(|level| reply.say(level));
                fail(oracle.failure(depth, counts_ends)?)?;
            }
            Question::Hardest(most) => {
                fail(oracle.failure(None, true)?)?;
                oracle.hardest(most)?.iter().for_each(|(cost, state)| reply.say_state(case, state, cost));
            }
            Question::Dot { depth } => {
                fail(oracle.failure(depth, false)?)?;
                let (states, edges) = oracle.drawing(depth)?;
                for (state, is_start, is_goal) in &states {
                    reply.say_state(case, state, (is_start, is_goal));
                }
                for edge in edges {
                    reply.say(edge);
                }
            }
        }
        Ok(())
    })
}
