//! Searches that grow past the real thresholds, or never end.

use num_bigint::BigUint;

use super::toy::{Rule, Toy, ToyNode};
use crate::limits::{Allowance, Budget};
use crate::problem::{Kind, Result};
use crate::search::packed::mix;
use crate::search::*;

/// A forward search from the state 0.
struct Run<'a> {
    space: &'a dyn Space,
    options: Options,
    budget: Budget,
    searches: Searches,
}

impl<'a> Run<'a> {
    fn new(space: &'a dyn Space, options: Options) -> Self {
        Self { space, options, budget: Budget::default(), searches: Searches::default() }
    }

    fn with<T>(&mut self, call: impl FnOnce(&mut dyn Search, &Task) -> T) -> T {
        let task = Task::new(self.space, &[0], self.options, &self.budget);
        call(self.searches.get(Algorithm::forward(&task)), &task)
    }

    fn go(&mut self, work: u64) -> Result<Status> {
        self.with(|search, task| search.start(task).and_then(|()| search.run(task, work)))
    }

    fn stats(&mut self) -> Stats {
        self.with(|search, _| search.stats())
    }

    fn count(&mut self) -> Result<Count> {
        self.with(|search, task| search.routes(task)?.count(task))
    }
}

fn find(space: &dyn Space, options: Options) -> (Result<Status>, Run<'_>) {
    let mut run = Run::new(space, options);
    (run.go(u64::MAX), run)
}

fn wanting(want: Want) -> Options {
    Options { want, ..Options::default() }
}

#[test]
fn a_hypercube_has_binomial_levels_in_every_kind_of_set() {
    const SIDES: u64 = 17;
    let without = |paths: &[FastPath]| paths.iter().copied().collect();
    for (forbidden, taken) in [
        (without(&[]), FastPath::Dense),
        (without(&[FastPath::Dense]), FastPath::Threads),
        (without(&[FastPath::Dense, FastPath::Masks, FastPath::Threads]), FastPath::NarrowLevels),
    ] {
        let cube = Rule::new(24, (1, 1), (1 << SIDES) - 1, |at| (0..SIDES).map(|side| (at ^ 1 << side, 1)).collect());
        let (outcome, mut run) = find(&cube, Options { threads: 2, forbidden, ..wanting(Want::CheapestRoutes) });
        assert_eq!((outcome, run.stats().stored), (Ok(Status::Goal(SIDES)), 1 << SIDES));
        assert!(run.stats().fast_paths.contains(taken));
        let count = run.count();
        assert_eq!(count, Ok(Count::Finite((1..=SIDES).product())));
    }
}

#[test]
fn a_walker_among_scattered_states_gets_masks() {
    let moves = |at: u64| {
        vec![
            (at & !31 | (at + 1) & 31, 1),
            (at & !31 | (at + 7) & 31, 1),
            (if at.is_multiple_of(16) { mix(at + 1) & !31 } else { at }, 1),
        ]
    };
    let walker = Rule::new(64, (1, 1), u64::MAX, moves);
    let mut run = Run::new(&walker, Options::default());
    assert_eq!(run.go(200_000), Ok(Status::Paused));
    assert!(run.stats().fast_paths.contains(FastPath::Masks));
}

#[test]
fn counts_pass_64_bits() {
    for dearer in [1, 2] {
        let ladder = Rule::new(20, (1, dearer), 5000, |at| vec![(at + 1, 1), (at, dearer), (at + 1, 1), (at + 1, 1)]);
        let (outcome, mut run) = find(&ladder, wanting(Want::CheapestRoutes));
        assert_eq!(outcome, Ok(Status::Goal(5000)));
        let count = run.count();
        assert_eq!(count, Ok(Count::Finite(BigUint::from(3u8).pow(5000))));
    }
}

#[test]
fn delta_stepping_finds_what_strict_order_does() {
    let moves = |at: u64| (1..5).map(|nth| (mix(4 * at + nth) >> 48, mix(mix(at) + nth) >> 34)).collect();
    let graph = Rule::new(16, (0, 1 << 30), 12_345, moves);
    let graph = Rule { shape: Shape { costs: (1, 1 << 30), ..graph.shape }, ..graph };
    let route = |forbidden| {
        let (outcome, mut run) = find(&graph, Options { forbidden, ..wanting(Want::BestRoutes) });
        let mut route = Vec::new();
        let walked = run.with(|search, task| {
            walk(search.routes(task)?, task, &mut |step| {
                route.push(step.state[0]);
                Ok(())
            })
        });
        walked.unwrap();
        (outcome.unwrap(), route)
    };
    assert_eq!(route(FastPaths::default()), route(FastPath::ALL.into_iter().collect()));
}

#[test]
fn a_total_that_overflows_is_an_error_only_if_it_is_needed() {
    const HALF: u64 = 1 << 62;
    let chain = |costs: &[u64], goal: usize| {
        let node = |nth: usize| ToyNode {
            moves: costs.get(nth).map(|&cost| (nth + 1, cost)).into_iter().collect(),
            goal: nth == goal,
            fails: false,
        };
        find(&Toy::new((0..=costs.len()).map(node).collect(), vec![0], 1), Options::default())
            .0
            .map_err(|problem| problem.kind)
    };
    assert_eq!(chain(&[HALF, HALF - 1, HALF], 2), Ok(Status::Goal(i64::MAX as u64)));
    assert_eq!(chain(&[HALF, HALF - 1, 1], 3), Err(Kind::Puzzle));
    assert_eq!(chain(&[HALF; 5], 1), Ok(Status::Goal(HALF)));
    assert_eq!(chain(&[HALF; 5], 4), Err(Kind::Puzzle));
    let back_and_forth = Rule::new(2, (HALF, HALF + 1), 3, |at| vec![(at ^ 1, HALF + at)]);
    assert_eq!(find(&back_and_forth, Options::default()).0, Ok(Status::Exhausted));
}

#[test]
fn endless_free_moves_do_not_hide_a_goal() {
    let line = Rule::new(64, (0, 5), 9, |at| vec![(at + 1, if at == 2 { 5 } else { 0 })]);
    let (outcome, mut run) = find(&line, wanting(Want::BestRoutes));
    assert_eq!(outcome, Ok(Status::Goal(5)));
    assert_eq!(run.with(|search, task| search.routes(task).unwrap().distance()), Distance { cost: 5, moves: 9 });
}

#[test]
fn a_state_may_have_more_successors_than_a_batch_holds() {
    let star = Rule::new(20, (1, 1), 99_999, |at| (0..if at == 0 { 100_000 } else { 0 }).map(|to| (to, 1)).collect());
    assert_eq!(find(&star, Options::default()).0, Ok(Status::Goal(1)));
}

#[test]
fn endless_searches_pause_or_stop_at_a_limit() {
    for (branches, max_cost) in [(1, 1), (3, 1), (1, 2), (3, 2)] {
        let moves = |at: u64| (1..=branches).map(|nth| (mix(at + nth), max_cost)).collect();
        let tree = Rule::new(64, (1, max_cost), u64::MAX, moves);
        let mut run = Run::new(&tree, Options::default());
        assert_eq!(run.go(1000), Ok(Status::Paused));
        assert!((1000..4000).contains(&run.stats().successors));
        run.budget = Budget::new(Allowance { memory: Some(1 << 20), ..Allowance::default() });
        assert_eq!(run.go(u64::MAX).map_err(|problem| problem.kind), Err(Kind::Limit));
    }
}
