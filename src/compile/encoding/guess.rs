//! The values of fields that have no domain, found by guessing and checking.
//!
//! The first guess is the values that the starts have. The moves are specialised under it, and if none can store a
//! value outside it, it holds in every reachable state. Otherwise it grows: to what was stored, then to the limit.
//! Under the moves' own guards that often shows a small range to be enough after all, which is then checked in turn.
//! A set's members often follow from other fields, so they grow only while those ranges hold and can't be narrowed.

use crate::check::tree::FieldId;
use crate::compile::ir::Range;
use crate::eval::State;
use crate::value::Value;

/// What one move may store in a guessed place.
pub(crate) struct Escape {
    pub guess: usize,
    pub fits: bool,
    /// The values that may be stored, if the place is a scalar.
    pub range: Range,
    /// If the place is a set: the members that the guess lacks, as far as they can be listed.
    pub members: Vec<Value>,
}

impl Escape {
    pub(crate) fn is_out_of_range(&self) -> bool {
        !self.fits && !self.range.is_empty()
    }
}

#[derive(Clone)]
pub(super) enum Guess {
    Range(Range),
    /// The set of values that a scalar may have.
    Scalars(Value),
    /// The set of all members that a set may have.
    Members(Value),
    Hopeless,
}

#[derive(Clone)]
struct Place {
    field: FieldId,
    path: Vec<Option<usize>>,
    /// Every value of the place's type. It is empty for a set.
    whole: Range,
    starts: Range,
    guess: Guess,
}

#[derive(Clone)]
pub(crate) struct Guesses {
    starts: std::sync::Arc<[State]>,
    places: Vec<Place>,
    /// How often ranges have been wrong, and how often sets.
    failures: usize,
    growths: usize,
}

/// After this many wrong guesses, a range that still grows goes to its limit.
const PATIENCE: usize = 1;

/// After this many wrong guesses, every range goes to its limit.
const MOST_FAILURES: usize = 8;

/// A set whose members take a step in each move grows by a ring at a time. This many rings cover a large board.
const MOST_GROWTHS: usize = 48;

impl Guesses {
    pub(crate) fn new(starts: &[State]) -> Self {
        Self { starts: starts.into(), places: vec![], failures: 0, growths: 0 }
    }

    pub(super) fn of(&mut self, field: FieldId, path: &[Option<usize>], whole: Range) -> (usize, &Guess) {
        let known = self.places.iter().position(|place| place.field == field && place.path == path);
        let number = known.unwrap_or_else(|| {
            let mut values: Vec<Value> = self.starts.iter().map(|start| start[field].clone()).collect();
            for step in path.iter().copied().chain(whole.is_empty().then_some(None)) {
                values = match step {
                    Some(part) => values.iter().map(|tuple| tuple.part(part)).collect(),
                    None => values.iter().flat_map(Value::iter).collect(),
                };
            }
            let values = Value::set(values);
            let starts = if whole.is_empty() { whole } else { Range::spanning(values.iter().map(|value| value.int())) };
            let guess = match values.len() as u64 {
                _ if whole.is_empty() => Guess::Members(values),
                0 => Guess::Range(Range::only(0)),
                count if count == starts.len() => Guess::Range(starts),
                _ => Guess::Scalars(values),
            };
            self.places.push(Place { field, path: path.to_vec(), whole, starts, guess });
            self.places.len() - 1
        });
        (number, &self.places[number].guess)
    }

    /// Grows the ranges that were wrong, or if there are none, the sets.
    pub(crate) fn widen(&mut self, escapes: &[Escape]) {
        let of_ranges = escapes.iter().any(Escape::is_out_of_range);
        for (number, place) in
            self.places.iter_mut().enumerate().filter(|(_, place)| place.whole.is_empty() != of_ranges)
        {
            let wrong = || escapes.iter().filter(|escape| escape.guess == number && !escape.fits);
            let was = if let Guess::Range(range) = place.guess { range } else { place.starts };
            let stored = wrong().fold(was, |range, escape| range.hull(escape.range)).meet(place.whole);
            place.guess = match &place.guess {
                _ if of_ranges && self.failures >= MOST_FAILURES => Guess::Range(place.whole),
                _ if wrong().next().is_none() => continue,
                Guess::Members(members) => {
                    let more = Value::set(members.iter().chain(wrong().flat_map(|escape| escape.members.clone())));
                    let has_hope = more.len() > members.len() && self.growths < MOST_GROWTHS;
                    if has_hope { Guess::Members(more) } else { Guess::Hopeless }
                }
                _ if self.failures < PATIENCE => Guess::Range(stored),
                _ => Guess::Range(Range::new(
                    if stored.low < was.low { place.whole.low } else { stored.low },
                    if stored.high > was.high { place.whole.high } else { stored.high },
                )),
            };
        }
        *if of_ranges { &mut self.failures } else { &mut self.growths } += 1;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        self.failures > MOST_FAILURES + 1 || self.growths > MOST_GROWTHS + 1
    }

    /// Smaller guesses that are worth checking, given what the moves store under these, whose ranges hold.
    pub(crate) fn narrowed(&self, escapes: &[Escape]) -> Option<Self> {
        let (mut narrowed, mut is_smaller) = (self.clone(), false);
        for (number, place) in narrowed.places.iter_mut().enumerate() {
            if let Guess::Range(range) = &mut place.guess {
                let stored = escapes.iter().filter(|escape| escape.guess == number);
                let needed = stored.fold(place.starts, |range, escape| range.hull(escape.range));
                if !needed.is_empty() && needed.len() <= range.len() / 2 {
                    (*range, is_smaller) = (needed, true);
                }
            }
        }
        is_smaller.then_some(narrowed)
    }
}
