//! Runs searches of one task in turns, until one of them ends.
//!
//! It starts with the forward search alone, and admits what the [`Shortcuts`] have earned. The search that has proved
//! the most gets most of the work. All of it is counted in successors, so that runs repeat.

use smallvec::SmallVec;

use super::shortcuts::{Earned, Shortcuts};
use crate::problem::{Cause, Result};
use crate::search::{Algorithm, Searches, Stats, Status, Task};

/// A search that has proved less makes one successor for this many of the leader's.
const LEADER_SHARE: u64 = 8;
const SHORTEST_TURN: u64 = 2_000;

pub(super) struct Portfolio<'a> {
    pub searches: &'a mut Searches,
    /// The searches that take turns, in the order of their admission.
    entrants: SmallVec<[Entrant; 2]>,
    /// The search that ran last, which is the one that ended.
    last: Algorithm,
    /// The searches that ran out of memory, and are not admitted again.
    dropped: Vec<Algorithm>,
}

struct Entrant {
    algorithm: Algorithm,
    /// The successors made and the highest cost proved. A restart with better heuristics keeps both.
    work: u64,
    bound: u64,
}

impl<'a> Portfolio<'a> {
    pub(super) fn new(searches: &'a mut Searches) -> Self {
        Self { searches, entrants: SmallVec::new(), last: Algorithm::Bfs, dropped: vec![] }
    }

    /// Runs only the forward search, which pauses after `work` successors.
    pub(super) fn run_forward(&mut self, task: &Task, work: u64) -> Result<Status> {
        self.entrants.clear();
        self.admit(Algorithm::forward(task), task)?;
        self.searches.get(self.last).run(task, work)
    }

    pub(super) fn run(&mut self, plain: &Task, shortcuts: &mut Shortcuts) -> Result<Status> {
        let forward = Algorithm::forward(plain);
        self.entrants.clear();
        self.admit(forward, plain)?;
        let mut so_far = Stats::default();
        loop {
            match shortcuts.earn(&so_far, self.work_of(Algorithm::AStar))? {
                Earned::Proof => return Ok(Status::Exhausted),
                Earned::Heuristics { alone } if !self.dropped.contains(&Algorithm::AStar) => {
                    self.entrants.retain(|entrant| !alone || entrant.algorithm != forward);
                    shortcuts.with_task(plain, |task| self.admit(Algorithm::AStar, task))?;
                }
                _ => {}
            }
            let (owed, is_alone) = (self.most_owed(), self.entrants.len() == 1);
            let entrant = &mut self.entrants[owed];
            let shortest = if plain.options.eager { 1 } else { SHORTEST_TURN };
            let turn = (entrant.work / 4 + shortest).max(if is_alone { shortcuts.wait(entrant.work) } else { 0 });
            self.last = entrant.algorithm;
            let search = self.searches.get(entrant.algorithm);
            let before = search.stats().successors;
            match shortcuts.with_task(plain, |task| search.run(task, turn)) {
                Ok(Status::Paused) => {
                    let stats = search.stats();
                    entrant.work += stats.successors.saturating_sub(before);
                    entrant.bound = entrant.bound.max(search.lower_bound());
                    if entrant.algorithm == forward {
                        so_far = Stats { successors: entrant.work, ..stats };
                    }
                }
                Err(problem) if problem.cause == Some(Cause::Memory) && !is_alone => {
                    self.searches.free(self.last);
                    self.dropped.push(self.entrants.remove(owed).algorithm);
                }
                ended => return ended,
            }
        }
    }

    /// Starts a search, or starts it again.
    fn admit(&mut self, algorithm: Algorithm, task: &Task) -> Result<()> {
        if self.entrants.iter().all(|entrant| entrant.algorithm != algorithm) {
            self.entrants.push(Entrant { algorithm, work: 0, bound: 0 });
        }
        self.last = algorithm;
        self.searches.get(algorithm).start(task)
    }

    fn work_of(&self, algorithm: Algorithm) -> u64 {
        self.entrants.iter().find(|entrant| entrant.algorithm == algorithm).map_or(0, |entrant| entrant.work)
    }

    /// The entrant that is furthest behind its share of the work. Of equal bounds, the last admitted leads.
    fn most_owed(&self) -> usize {
        let positions = 0..self.entrants.len();
        let leader = positions.clone().max_by_key(|&at| self.entrants[at].bound);
        let weighted = |&at: &usize| self.entrants[at].work * if Some(at) == leader { 1 } else { LEADER_SHARE };
        positions.min_by_key(weighted).expect("the last search is never dropped")
    }

    /// The search that ran last.
    pub(super) fn winner(&self) -> Algorithm {
        self.last
    }

    /// The figures of all the searches together.
    pub(super) fn stats(&mut self) -> Stats {
        self.entrants
            .iter()
            .map(|entrant| self.searches.get(entrant.algorithm).stats())
            .fold(Stats::default(), Stats::add)
    }
}
