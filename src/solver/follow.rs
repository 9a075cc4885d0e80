//! Follows someone's own route, given as labels.
//!
//! Labels need not be unique, and there may be several starts, so a route can be read in many ways. All are followed
//! at once: after each label, every state that some reading leads to is kept, with the cheapest such reading. Bags are
//! left as the moves leave them, because a label may name a piece by its index.

use std::collections::hash_map::Entry;
use std::ops::ControlFlow::Continue;

use rustc_hash::FxHashMap;

use super::Job;
use crate::check::visit::fields_read;
use crate::eval::{Choice, Machine, Obstacle, Outcome, State, describe_state};
use crate::problem::Result;
use crate::search::Distance;

/// A label that stops a route is explained by this many of the moves that bear it, or of the legal ones.
const MOST_EXAMPLES: usize = 12;

/// One way to read the labels so far.
#[derive(Clone)]
pub(crate) struct Reading {
    pub state: State,
    pub distance: Distance,
    is_goal: bool,
}

/// How a route ended.
pub(crate) enum Followed {
    Solved(Distance),
    NoStart,
    /// Every move was legal, but this is no goal.
    Short(Reading),
    /// The label with this index can't follow.
    Stuck(usize, Reading, Snag),
}

pub(crate) enum Snag {
    /// A solution ends at its first goal.
    PastGoal,
    /// What stops each move that has the label.
    Refused(Vec<(Choice, Obstacle)>),
    /// No move has the label here. These are some of the legal ones.
    Unknown(Vec<String>),
}

struct Follower<'a> {
    machine: Machine<'a>,
    labeller: Machine<'a>,
    /// The moves whose choices and labels depend on the state.
    varying: Vec<usize>,
    /// For each label of the route, the choices of the other moves that bear it.
    fixed: FxHashMap<&'a str, Vec<Choice>>,
}

/// Follows labels that have no blanks around them. An empty one is passed over, unless it is a move's.
pub(crate) fn follow(job: &Job, labels: &[&str]) -> Result<Followed> {
    job.budget.enter("following the moves");
    let (mut machine, mut readings) = (job.machine(), Vec::new());
    job.each_start(|start| {
        let is_goal = machine.is_goal(start)?;
        readings.push(Reading { state: start.clone(), distance: Distance::default(), is_goal });
        Ok(())
    })?;
    let Some(first) = readings.first() else { return Ok(Followed::NoStart) };
    let mut follower = Follower::new(job, &first.state, labels)?;
    for (index, label) in labels.iter().enumerate() {
        job.budget.poll()?;
        let mut next = if label.is_empty() { readings.clone() } else { Vec::new() };
        for reading in readings.iter().filter(|reading| !reading.is_goal) {
            follower.step(reading, label, &mut next)?;
        }
        if next.is_empty() {
            let (reading, snag) = follower.snag(readings, label)?;
            return Ok(Followed::Stuck(index, reading, snag));
        }
        readings = cheapest_of_each(next);
    }
    let best = readings.into_iter().min_by_key(|reading| (!reading.is_goal, reading.distance));
    Ok(best
        .map_or(Followed::NoStart, |it| if it.is_goal { Followed::Solved(it.distance) } else { Followed::Short(it) }))
}

fn cheapest_of_each(readings: Vec<Reading>) -> Vec<Reading> {
    if readings.len() == 1 {
        return readings;
    }
    let (mut kept, mut places) = (Vec::<Reading>::new(), FxHashMap::<State, usize>::default());
    for reading in readings {
        match places.entry(reading.state.clone()) {
            Entry::Occupied(place) => kept[*place.get()].distance = kept[*place.get()].distance.min(reading.distance),
            Entry::Vacant(place) => {
                place.insert(kept.len());
                kept.push(reading);
            }
        }
    }
    kept
}

impl<'a> Follower<'a> {
    fn new(job: &Job<'a>, start: &State, labels: &[&'a str]) -> Result<Self> {
        let program = job.case.program;
        let (varying, constant): (Vec<_>, Vec<_>) = (0..program.moves.len()).partition(|&index| {
            let collections = program.moves[index].parameters.iter().map(|(_, collection)| collection);
            !fields_read(program, collections.chain([&program.moves[index].label])).is_empty()
        });
        let mut fixed = FxHashMap::<_, Vec<_>>::default();
        for &label in labels {
            fixed.entry(label).or_default();
        }
        let mut follower = Self { machine: job.machine(), labeller: job.machine(), varying, fixed: <_>::default() };
        let add = |label: &str, choice| fixed.get_mut(label).into_iter().zip([choice]).for_each(|(it, c)| it.push(c));
        follower.each_choice(start, &constant, false, add)?;
        Ok(Self { fixed, ..follower })
    }

    /// Visits the choices of some moves with their labels. A label that fails is none that a user could have seen.
    fn each_choice(
        &mut self,
        state: &State,
        moves: &[usize],
        only_legal: bool,
        mut visit: impl FnMut(&str, Choice),
    ) -> Result<()> {
        for &move_index in moves {
            let parameters = self.machine.program.moves[move_index].parameters.len();
            _ = self.machine.attempts(state, move_index, |arguments, outcome| {
                if arguments.len() == parameters
                    && (!only_legal || matches!(outcome, Outcome::Taken { .. }))
                    && let Ok(label) = self.labeller.label(state, move_index, arguments)
                {
                    visit(label.trim(), Choice { move_index, arguments: arguments.to_vec() });
                }
                Continue(())
            })?;
        }
        Ok(())
    }

    fn choices(&mut self, state: &State, wanted: &str, only_legal: bool) -> Result<Vec<Choice>> {
        let mut choices = self.fixed[wanted].clone();
        let add = |label: &str, choice| choices.extend((label == wanted).then_some(choice));
        self.each_choice(state, &self.varying.clone(), only_legal, add)?;
        Ok(choices)
    }

    fn step(&mut self, from: &Reading, label: &str, next: &mut Vec<Reading>) -> Result<()> {
        for Choice { move_index, arguments } in self.choices(&from.state, label, true)? {
            if let Outcome::Taken { state, cost, goal } = self.machine.apply(&from.state, move_index, &arguments)? {
                let distance =
                    Distance { cost: from.distance.cost.saturating_add(cost), moves: from.distance.moves + 1 };
                next.push(Reading { state: state.clone(), distance, is_goal: goal });
            }
        }
        Ok(())
    }

    /// Why no reading can go on, and the reading that shows it best. A move that fails is an error.
    fn snag(&mut self, mut readings: Vec<Reading>, label: &str) -> Result<(Reading, Snag)> {
        if let Some(at_goal) = readings.iter().position(|reading| reading.is_goal) {
            return Ok((readings.swap_remove(at_goal), Snag::PastGoal));
        }
        for reading in &readings {
            let mut obstacles = Vec::new();
            for choice in self.choices(&reading.state, label, false)? {
                let (program, state) = (self.machine.program, &reading.state);
                if let Outcome::Failed(problem) = self.machine.apply(state, choice.move_index, &choice.arguments)? {
                    let problem = problem.note(format!("in move {} of the route: {label}", reading.distance.moves + 1));
                    return Err(problem.note(format!("from the state: {}", describe_state(program, state))));
                }
                if obstacles.len() < MOST_EXAMPLES {
                    obstacles.extend(self.machine.obstacle(state, Some(&choice))?.map(|obstacle| (choice, obstacle)));
                }
            }
            if !obstacles.is_empty() {
                return Ok((reading.clone(), Snag::Refused(obstacles)));
            }
        }
        let (reading, mut legal) = (readings.swap_remove(0), Vec::new());
        let moves: Vec<_> = (0..self.machine.program.moves.len()).collect();
        self.each_choice(&reading.state, &moves, true, |label, _| {
            if legal.len() <= MOST_EXAMPLES && !legal.iter().any(|known| known == label) {
                legal.push(if legal.len() < MOST_EXAMPLES { label } else { "…" }.to_owned());
            }
        })?;
        Ok((reading, Snag::Unknown(legal)))
    }
}
