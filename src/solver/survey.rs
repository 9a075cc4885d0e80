//! What the rules did in each state up to the nearest goal: the facts behind `--why`.
//!
//! The search lists the states, level by level, and the evaluator tries every move in each, since only it knows why
//! one is refused. Levels are sorted and cut into pieces of a fixed size, so the tally is the same on any number of
//! threads.

use std::collections::BTreeMap;
use std::ops::ControlFlow::Continue;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::session::Session;
use super::{Job, Solver, order};
use crate::check::tree::{Expr, Program};
use crate::eval::{Choice, Machine, Outcome, Refusal, State, conjuncts};
use crate::limits::{self, EXPLORING, SURVEYED_VALUES};
use crate::problem::{Problem, Result};
use crate::search::{Census, Layer};
use crate::value::{Type, Value};

const STATES_A_PIECE: usize = 256;
const MOST_STATES_AT_ONCE: u64 = 64 * STATES_A_PIECE as u64;

#[derive(Default)]
pub(crate) struct Survey {
    pub extent: Extent,
    pub states: u64,
    pub starts: Tally,
    pub moves: Vec<Tally>,
    pub fields: Vec<Seen>,
    /// For each of the [`goal_parts`], the states in which it is true.
    pub goal: Vec<u64>,
}

/// Which states were surveyed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Only the states nearest to the start.
    #[default]
    Partial,
    /// The states that cost no more than the nearest goal, which costs this.
    UpToGoal(u64),
    /// All that can be reached, and none is a goal.
    Whole,
}

/// What came of one move, or of the starts.
#[derive(Clone, Default)]
pub(crate) struct Tally {
    pub tried: u64,
    pub taken: u64,
    pub failed: u64,
    pub refused: BTreeMap<Refusal, Refused>,
}

/// How often a rule refused, and the first time that it did. A start has no choice.
#[derive(Clone)]
pub(crate) struct Refused {
    pub times: u64,
    pub state: State,
    pub choice: Option<Choice>,
}

/// The values of a field or, if it is a collection, of its items.
#[derive(Clone, Default)]
pub(crate) struct Seen {
    /// The distinct values, up to one more than `SURVEYED_VALUES`.
    pub values: FxHashSet<Value>,
    /// The least value and the greatest.
    pub ends: Option<(Value, Value)>,
    pub lengths: Option<(usize, usize)>,
}

pub(crate) fn goal_parts(program: &Program) -> Vec<&Expr> {
    program.goal.iter().flat_map(conjuncts).collect()
}

impl Solver {
    /// Surveys the case, for about `most_tries` moves. After an error, the survey still holds what was seen.
    pub(crate) fn survey(&mut self, job: &Job, most_tries: u64) -> (Survey, Result<()>) {
        let (mut survey, mut has_stopped) = (Survey::blank(job.case.program), false);
        let ask = |session: &mut Session| {
            survey = Survey::blank(job.case.program);
            job.machine().try_starts(job.case, |initial, outcome| match outcome {
                Ok(_) => survey.starts.take(),
                Err(refusal) => survey.starts.refuse(refusal, || (initial.to_vec(), None)),
            })?;
            let table = session.context.table;
            let census = Census { depth: None, ends: false, states: true, lenient: true };
            session.explore(census, &mut |layer| {
                let layer = &Layer { states: order::ascending(job, table, &layer.states)?, ..layer };
                let decode = |packed: &[u64]| table.decode(packed);
                has_stopped = !survey.add_layer(job, layer, &decode, job.plan.threads(), most_tries)?;
                if has_stopped { Err(Problem::limit("the survey is over")) } else { Ok(()) }
            })
        };
        let ended = self.ask(job, EXPLORING, ask).map(drop);
        if ended.is_ok() {
            survey.extent = Extent::Whole;
        }
        (survey, if has_stopped { Ok(()) } else { ended })
    }
}

impl Survey {
    fn blank(program: &Program) -> Self {
        Self {
            moves: vec![Tally::default(); program.moves.len()],
            fields: vec![Seen::default(); program.fields.len()],
            goal: vec![0; goal_parts(program).len()],
            ..Self::default()
        }
    }

    /// Says whether to go on: not past a goal, a failing move or `most_tries`.
    fn add_layer(
        &mut self,
        job: &Job,
        layer: &Layer,
        decode: &(impl Fn(&[u64]) -> State + Sync),
        threads: usize,
        most_tries: u64,
    ) -> Result<bool> {
        let (program, words) = (job.case.program, layer.states.len() / layer.count as usize);
        let (mut left, mut has_goal) = (&layer.states[..], false);
        let parts = goal_parts(program);
        let add_piece = |survey: &mut Survey, piece: &[u64]| {
            limits::with_stack(program.depth, || {
                let (mut machine, mut has_goal) = (job.machine(), false);
                job.budget.poll()?;
                for packed in piece.chunks_exact(words) {
                    let state = machine.canonical(decode(packed));
                    has_goal |= survey.add_state(&mut machine, &state, &parts)?;
                }
                Ok(has_goal)
            })
        };
        while !left.is_empty() {
            let tries: u64 = self.moves.iter().map(|tally| tally.tried).sum::<u64>().max(self.states);
            if tries >= most_tries {
                return Ok(false);
            }
            let affordable = (most_tries - tries) / tries.div_ceil(self.states.max(1)).max(1);
            let count = affordable.min(self.states).clamp(1, MOST_STATES_AT_ONCE) as usize;
            let batch;
            (batch, left) = left.split_at(left.len().min(count * words));
            if threads <= 1 || batch.len() <= STATES_A_PIECE * words || job.budget.threads() == 1 {
                has_goal |= add_piece(self, batch)?;
                continue;
            }
            let pieces = batch.par_chunks(STATES_A_PIECE * words).map(|piece| {
                let mut survey = Survey::blank(program);
                add_piece(&mut survey, piece).map(|has_goal| (survey, has_goal))
            });
            for (piece, piece_has_goal) in pieces.collect::<Result<Vec<_>>>()? {
                self.absorb(piece);
                has_goal |= piece_has_goal;
            }
        }
        if has_goal {
            self.extent = Extent::UpToGoal(layer.cost);
        }
        Ok(!has_goal && self.moves.iter().all(|tally| tally.failed == 0))
    }

    /// Says whether the state is a goal. No move is tried in one.
    fn add_state(&mut self, machine: &mut Machine, state: &State, goal_parts: &[&Expr]) -> Result<bool> {
        self.states += 1;
        for ((seen, value), field) in self.fields.iter_mut().zip(state).zip(&machine.program.fields) {
            seen.add(value, &field.ty);
        }
        let mut is_goal = true;
        for (times, part) in self.goal.iter_mut().zip(goal_parts) {
            let is_true = machine.meets(state, part)?;
            *times += u64::from(is_true);
            is_goal &= is_true;
        }
        for (move_index, tally) in self.moves.iter_mut().enumerate().filter(|_| !is_goal) {
            _ = machine.attempts(state, move_index, |arguments, outcome| {
                let example = || (state.clone(), Some(Choice { move_index, arguments: arguments.to_vec() }));
                match outcome {
                    Outcome::Taken { .. } => tally.take(),
                    Outcome::Refused(refusal) => tally.refuse(refusal, example),
                    Outcome::Failed(_) => (tally.tried, tally.failed) = (tally.tried + 1, tally.failed + 1),
                }
                Continue(())
            })?;
        }
        Ok(is_goal)
    }

    fn absorb(&mut self, later: Survey) {
        self.states += later.states;
        self.moves.iter_mut().zip(later.moves).for_each(|(tally, later)| tally.absorb(later));
        self.fields.iter_mut().zip(later.fields).for_each(|(seen, later)| seen.absorb(later));
        self.goal.iter_mut().zip(later.goal).for_each(|(times, later)| *times += later);
    }
}

impl Tally {
    fn take(&mut self) {
        self.tried += 1;
        self.taken += 1;
    }

    fn refuse(&mut self, refusal: Refusal, example: impl FnOnce() -> (State, Option<Choice>)) {
        let first = || {
            let (state, choice) = example();
            Refused { times: 0, state, choice }
        };
        self.tried += 1;
        self.refused.entry(refusal).or_insert_with(first).times += 1;
    }

    fn absorb(&mut self, later: Tally) {
        self.tried += later.tried;
        self.taken += later.taken;
        self.failed += later.failed;
        for (refusal, refused) in later.refused {
            self.refused.entry(refusal).and_modify(|earlier| earlier.times += refused.times).or_insert(refused);
        }
    }
}

impl Seen {
    fn add(&mut self, value: &Value, ty: &Type) {
        if ty.item().is_none() {
            return self.add_value(value.clone());
        }
        self.add_length(value.len());
        value.iter().for_each(|item| self.add_value(item));
    }

    fn add_value(&mut self, value: Value) {
        if self.values.contains(&value) {
            return;
        }
        match &mut self.ends {
            Some((least, _)) if value < *least => *least = value.clone(),
            Some((_, greatest)) if value > *greatest => *greatest = value.clone(),
            Some(_) => {}
            None => self.ends = Some((value.clone(), value.clone())),
        }
        if self.values.len() <= SURVEYED_VALUES {
            self.values.insert(value);
        }
    }

    fn add_length(&mut self, length: usize) {
        let (least, greatest) = self.lengths.unwrap_or((length, length));
        self.lengths = Some((least.min(length), greatest.max(length)));
    }

    fn absorb(&mut self, later: Seen) {
        let ends = later.ends.into_iter().flat_map(<[Value; 2]>::from);
        later.values.into_iter().chain(ends).for_each(|value| self.add_value(value));
        later.lengths.into_iter().flat_map(<[usize; 2]>::from).for_each(|length| self.add_length(length));
    }
}
