//! Loops that slide: one small value steps along a fixed track, until the track ends or something stands in its way.
//!
//! The tracks are laid end to end, so that each value has a place on one line. How far a slide goes is then the least
//! of a few differences of places, and needs no loop.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Specialiser;
use crate::compile::ir::{Binary, Carried, Node, Op, Range, Statement};

/// The value that each register of a loop has when the loop ends.
type FinalValues = FxHashMap<Node, Node>;

/// The tracks of a slide. `place` and `room` have an entry for each value of the slider, counted from its least.
struct Tracks {
    place: Vec<i64>,
    /// How many steps each value is from the end of its track.
    room: Vec<i64>,
    /// The value at each place.
    values: Vec<i64>,
}

impl Specialiser<'_> {
    /// What each register of a loop ends as, if the loop is a slide. It reads no register after `outside` but its own.
    pub(super) fn slide(&mut self, carried: &[Carried], body: &[Statement], outside: u32) -> Option<FinalValues> {
        let step_of = |each: &Carried| {
            Some(self.graph.without_offset(each.next)).filter(|next| next.0 == each.register).map(|next| next.1)
        };
        let is_invariant = |this: &Self, node| this.graph.newest_register(node) <= outside;
        let exits = body.iter().filter_map(|it| if let Statement::Exit(leaves) = it { Some(*leaves) } else { None });
        let read = self.graph.reachable(exits.clone());
        let (sliders, counters): (Vec<&Carried>, Vec<&Carried>) =
            carried.iter().partition(|each| read.contains(&each.register));
        let counters: Vec<(&Carried, i64)> =
            counters.into_iter().map(|each| Some((each, step_of(each)?))).collect::<Option<_>>()?;
        let &[&Carried { register, initial, next }] = &sliders[..] else { return None };
        (self.graph.pivot(next) == Some(register)).then_some(())?;

        let range = self.graph.range(register);
        let (mut goes_on, mut runs, mut blockers) = (vec![true; range.len() as usize], Node::TRUE, vec![]);
        for leaves in exits {
            let stays = self.graph.not(leaves);
            for condition in self.graph.conjuncts(stays) {
                if is_invariant(self, condition) {
                    runs = self.graph.and(runs, condition);
                } else if self.graph.pivot(condition) == Some(register) {
                    let values = self.graph.values(condition).iter();
                    goes_on.iter_mut().zip(values).for_each(|(goes_on, &holds)| *goes_on &= holds != 0);
                } else {
                    let blocked = self.graph.not(condition);
                    (self.graph.op(blocked) == Op::Binary(Binary::Equal)).then_some(())?;
                    let sides = self.graph.operands(blocked);
                    let other = sides[1 - sides.iter().position(|&side| side == next)?];
                    blockers.push(is_invariant(self, other).then_some(other)?);
                }
            }
        }
        let tracks = Tracks::new(range, self.graph.values(next), &goes_on)?;
        let longest = Range::spanning(tracks.room.iter().copied());
        self.never_stops(body, &counters, longest)?;

        let start = self.graph.offset(initial, -range.low);
        let (place, mut steps) =
            (self.graph.look_up(start, tracks.place[..].into()), self.graph.look_up(start, tracks.room.into()));
        // A blocker that is no value of the slider has the place before the first, which is behind everything.
        let places: Arc<[i64]> = tracks.place.into_iter().chain([-1]).collect();
        for blocker in blockers {
            let blocker = self.graph.offset(blocker, -range.low);
            let there = self.graph.look_up(blocker, places.clone());
            let gap = self.graph.linear(&[(there, 1), (place, -1)], -1);
            steps = self.graph.binary(Binary::MinUnsigned, steps, gap);
        }
        let steps = self.graph.select(runs, steps, Node::ZERO);
        let end = self.graph.add(place, steps);
        let slider = (register, self.graph.look_up(end, tracks.values.into()));
        let count =
            |(each, step): (&Carried, i64)| (each.register, self.graph.linear(&[(each.initial, 1), (steps, step)], 0));
        Some(counters.into_iter().map(count).chain([slider]).collect())
    }

    /// Whether nothing but its exits can end a loop whose counters take a number of steps in this range.
    fn never_stops(&mut self, body: &[Statement], counters: &[(&Carried, i64)], steps: Range) -> Option<()> {
        let mark = self.facts.mark();
        for &(each, step) in counters {
            let (low, high) = steps.corners(Range::only(step), |steps, step| steps * step);
            let initial = self.range(each.initial).wide();
            self.facts.confine(self.graph, each.register, Range::saturated((initial.0 + low, initial.1 + high)));
        }
        let never_stops = body.iter().all(|statement| match *statement {
            Statement::Exit(leaves) => {
                let stays = self.graph.not(leaves);
                self.facts.assume(self.graph, stays);
                true
            }
            Statement::Guard(condition) => self.known(condition) == Node::TRUE,
            Statement::Fail(condition) => self.known(condition) == Node::FALSE,
            _ => false,
        });
        self.facts.forget_since(mark);
        never_stops.then_some(())
    }
}

impl Tracks {
    /// Lays the tracks end to end. None if two tracks join, or one goes round for ever.
    fn new(range: Range, next: &[i64], goes_on: &[bool]) -> Option<Self> {
        let count = next.len();
        let after = |at: usize| goes_on[at].then(|| next[at].wrapping_sub(range.low) as usize);
        let mut is_entered = vec![false; count];
        for to in (0..count).filter_map(after) {
            (!std::mem::replace(is_entered.get_mut(to)?, true)).then_some(())?;
        }
        let mut tracks = Self { place: vec![0; count], room: vec![0; count], values: vec![] };
        for first in (0..count).filter(|&at| !is_entered[at]) {
            let track: Vec<usize> = std::iter::successors(Some(first), |&at| after(at)).collect();
            for (&at, room) in track.iter().zip((0..track.len() as i64).rev()) {
                (tracks.place[at], tracks.room[at]) = (tracks.values.len() as i64, room);
                tracks.values.push(range.low + at as i64);
            }
        }
        (tracks.values.len() == count).then_some(tracks)
    }
}
