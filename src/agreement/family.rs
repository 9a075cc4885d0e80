//! A family of random puzzles, and the trials that one seed gives.

use std::rc::Rc;

use super::dice::Dice;
use super::goals::{condition, far_state, retargeted};
use super::grammar::{Derivation, Grammar};
use super::mutants::mutant;
use super::product::{self, Plan};
use super::sample::Sample;
use crate::eval::reference::{Effort, Space};
use crate::problem::Result;

pub(super) const SMALL: Effort = Effort { states: 1_500, rounds: 5_000_000 };
const MEDIUM: Effort = Effort { states: 300_000, rounds: 8_000_000 };
/// A real puzzle is often far larger than this, and is then asked only about the states near its start.
const REAL: Effort = Effort { states: 300_000, rounds: 400_000 };

/// Stands in a grammar for a condition that holds in some far state which can really be reached.
const TARGET: &str = "TARGET";

#[derive(Clone, Copy, Debug)]
pub(super) enum PuzzleSource {
    /// The grammar of this name, whose spaces have at most 1,500 states.
    Small(&'static str),
    /// The grammar of this name, whose spaces have 2,000 states or more. From there `auto` takes shortcuts unasked.
    Medium(&'static str),
    /// The mutated puzzles of this folder.
    Real(&'static str),
}

#[derive(Clone, Copy)]
pub(super) struct Family {
    pub source: PuzzleSource,
    /// How many seeds a plain `cargo test` runs.
    pub seeds: u64,
    /// How many random goals each puzzle gets besides its own.
    pub other_goals: usize,
    /// The methods, shortcuts and fast paths that those seeds must take under some plan, and under the default one.
    pub paths: &'static [&'static str],
    pub default_paths: &'static [&'static str],
}

/// A puzzle with its input, and the plans to try on it.
pub(super) struct Trial {
    pub derived: Derivation,
    pub spaces: Rc<[Result<Space>]>,
    pub plans: Vec<Plan>,
    /// Whether an earlier trial had the same moves, and this one only another goal.
    pub is_variation: bool,
}

impl Family {
    pub(super) fn new(source: PuzzleSource, seeds: u64) -> Self {
        Self { source, seeds, other_goals: 1, paths: &[], default_paths: &[] }
    }

    pub(super) fn effort(self) -> Effort {
        match self.source {
            PuzzleSource::Small(_) => SMALL,
            PuzzleSource::Medium(_) => MEDIUM,
            PuzzleSource::Real(_) => REAL,
        }
    }

    /// A puzzle, and then the same with other goals. Those share its spaces, which are most of the reference's work.
    pub(super) fn trials(self, seed: u64, dice: &mut Dice) -> Vec<Trial> {
        let (derived, spaces) =
            std::iter::repeat_with(|| self.puzzle(seed, dice)).flatten().next().expect("it is endless");
        let (sample, spaces): (_, Rc<[_]>) = (Sample::sound(&derived), spaces.into());
        let is_small = spaces.iter().flatten().all(|space| space.horizon.is_none() && space.len() <= SMALL.states);
        let plans = product::plans(is_small, dice);
        let mut trials = vec![Trial { derived, spaces: spaces.clone(), plans, is_variation: false }];
        // A failure may be the goal's, and the space then belongs to that goal alone.
        if let Ok(space) = &spaces[0]
            && space.len() > 1
            && spaces.iter().all(|space| space.as_ref().is_ok_and(|space| space.failure_cost().is_none()))
        {
            for _ in 0..self.other_goals {
                let derived = retargeted(&trials[0].derived, &sample, space, dice);
                trials.push(Trial {
                    derived,
                    spaces: spaces.clone(),
                    plans: product::shortcut_plans(),
                    is_variation: true,
                });
            }
        }
        trials
    }

    /// Draws one puzzle, or gives None if the one that comes up does not suit the family.
    fn puzzle(self, seed: u64, dice: &mut Dice) -> Option<(Derivation, Vec<Result<Space>>)> {
        let mut derived = match self.source {
            PuzzleSource::Small(name) | PuzzleSource::Medium(name) => Grammar::named(name).derive(seed, dice),
            PuzzleSource::Real(folder) => mutant(folder, seed, dice),
        };
        let draft = Sample::sound(&Derivation { text: derived.text.replace(TARGET, "false"), parts: vec![] });
        let spaces = draft.spaces(self.effort())?;
        let space = spaces[0].as_ref().ok().filter(|space| space.len() > 0);
        let states = space.map_or(0, Space::len);
        let suits = match self.source {
            // Most puzzles that get nowhere are passed over.
            PuzzleSource::Small(_) => {
                spaces.iter().flatten().all(|space| space.horizon.is_none()) && (states >= 5 || dice.below(10) == 0)
            }
            PuzzleSource::Medium(_) => states >= 2_000,
            PuzzleSource::Real(_) => true,
        };
        if !suits || !derived.text.contains(TARGET) {
            return suits.then_some((derived, spaces));
        }
        while let Some(start) = derived.text.find(TARGET) {
            let test = space.map_or("false".into(), |space| condition(&draft.program, &far_state(space, dice), dice));
            derived.replace(start..start + TARGET.len(), &test);
        }
        let spaces = Sample::sound(&derived).spaces(self.effort())?;
        Some((derived, spaces))
    }
}
