//! Random graphs, searched with random fast paths, give the naive answers.

use std::collections::BTreeMap;

use super::toy::{Random, Toy};
use crate::limits::Budget;
use crate::search::*;

/// One searcher serves all graphs, as it serves all cases. Gives the fast paths that were taken.
fn on_random_graphs(count: u64, check: impl Fn(&mut Searcher, &Toy, Options, &Budget)) -> Vec<&'static str> {
    let (mut searcher, budget, mut taken) = (Searcher::default(), Budget::default(), Vec::new());
    for seed in 0..count {
        let mut random = Random(seed << 32);
        let toy = Toy::random(&mut random);
        let options = Options {
            want: random.pick(&[Want::Cost, Want::BestRoutes, Want::CheapestRoutes]),
            threads: random.pick(&[1, 1, 3]),
            work: None,
            forbidden: FastPath::ALL.into_iter().filter(|_| random.below(3) == 0).collect(),
            eager: random.below(4) > 0,
        };
        println!("seed {seed}: {options:?}");
        check(&mut searcher, &toy, options, &budget);
        let used = searcher.stats().fast_paths;
        assert!(!FastPath::ALL.into_iter().any(|path| used.contains(path) && options.forbidden.contains(path)));
        taken.extend(used.names());
    }
    taken
}

fn walk(searcher: &mut Searcher, toy: &Toy, budget: &Budget) -> (Distance, Vec<(usize, usize)>) {
    let (routes, mut route, mut last) = (searcher.routes(toy, budget).unwrap(), Vec::new(), Distance::default());
    let mut visit = |step: Step| {
        route.push((toy.node(step.state), step.position));
        last = step.distance;
        Ok(())
    };
    routes.walk(toy, budget, &mut visit).unwrap();
    assert_eq!(last, routes.distance());
    (last, route)
}

#[test]
fn find_gives_the_first_best_route_to_a_goal_or_a_failure() {
    let taken = on_random_graphs(4000, |searcher, toy, options, budget| {
        let outcome = searcher.find(toy, &toy.pack(&toy.starts), &options, budget).unwrap();
        let goal = toy.first_route(|node| node.goal);
        let failure =
            toy.first_route(|node| node.fails).filter(|(at, _)| goal.as_ref().is_none_or(|goal| *at < goal.0));
        if let Some(failure) = failure {
            assert_eq!((outcome, walk(searcher, toy, budget)), (Outcome::Failure, failure));
            return;
        }
        let Some(goal) = goal else {
            let reachable = toy.distances().iter().flatten().count() as u64;
            assert_eq!((outcome, searcher.stats().stored), (Outcome::Exhausted, reachable));
            return;
        };
        assert_eq!(outcome, Outcome::Goal(goal.0.cost));
        if options.want != Want::Cost {
            assert_eq!(walk(searcher, toy, budget), goal);
        }
        if options.want == Want::CheapestRoutes {
            let routes = searcher.routes(toy, budget).unwrap();
            assert_eq!(routes.count(toy, budget).unwrap(), toy.count(goal.0.cost));
            for (node, (from, left)) in toy.distances().into_iter().zip(toy.distances_to(|node| node.goal)).enumerate()
            {
                let Some(from) = from else { continue };
                let cheapest = left.is_some_and(|left| from.cost + left.cost == goal.0.cost);
                assert_eq!(routes.is_cheapest(&toy.pack(&[node]), from.cost, budget).unwrap(), cheapest);
            }
        }
    });
    for path in FastPath::ALL {
        assert!(taken.contains(&path.name()), "no search took {path:?}");
    }
}

fn sorted(toy: &Toy, states: &[u64]) -> Vec<Vec<u64>> {
    let mut states: Vec<_> = states.chunks(crate::search::Space::words(toy)).map(<[u64]>::to_vec).collect();
    states.sort_unstable();
    states
}

#[test]
fn explore_reports_the_states_at_each_cost() {
    on_random_graphs(1500, |searcher, toy, options, budget| {
        let depth = (options.want == Want::Cost).then_some(3);
        let census = Census { depth, ends: options.threads == 1, states: true, lenient: false };
        let mut expected = BTreeMap::<u64, Vec<usize>>::new();
        for (node, distance) in toy.distances().into_iter().enumerate() {
            if let Some(distance) = distance.filter(|distance| depth.is_none_or(|depth| distance.cost <= depth)) {
                expected.entry(distance.cost).or_default().push(node);
            }
        }
        let layer = |(cost, mut nodes): (u64, Vec<usize>)| {
            nodes.sort_by_key(|&node| toy.pack(&[node]));
            let count = |test: fn(&super::toy::Node) -> bool| {
                nodes.iter().filter(|&&node| census.ends && test(&toy.nodes[node])).count() as u64
            };
            let (goals, dead_ends) = (count(|node| node.goal), count(|node| node.moves.is_empty()));
            Layer { cost, count: nodes.len() as u64, goals, dead_ends, states: toy.pack(&nodes) }
        };
        let expected: Vec<Layer> = expected.into_iter().map(layer).collect();
        let mut layers = Vec::new();
        let mut report = |layer: &Layer| {
            layers.push(Layer { states: sorted(toy, &layer.states).concat(), ..*layer });
            Ok(())
        };
        let outcome = searcher.explore(toy, &toy.pack(&toy.starts), census, &options, budget, &mut report).unwrap();
        let failure = toy.first_route(|node| node.fails);
        let failing_cost = failure.as_ref().map(|(at, _)| at.cost).filter(|&cost| depth.is_none_or(|it| cost <= it));
        let Some(cost) = failing_cost else { return assert_eq!((outcome, layers), (Outcome::Exhausted, expected)) };
        if census.ends || depth != Some(cost) {
            assert_eq!((outcome, Some(walk(searcher, toy, budget))), (Outcome::Failure, failure));
        } else {
            assert_eq!((outcome, layers.pop().map(|last| last.cost)), (Outcome::Exhausted, depth));
        }
        assert!(layers.iter().eq(expected.iter().take_while(|layer| layer.cost < cost)));
    });
}

#[test]
fn hardest_gives_the_reachable_states_farthest_from_a_goal() {
    on_random_graphs(1000, |searcher, toy, options, budget| {
        let hardest = searcher.hardest(toy, &toy.pack(&toy.starts), 5, &options, budget).unwrap();
        if let Some(failure) = toy.first_route(|node| node.fails) {
            assert_eq!((hardest, walk(searcher, toy, budget)), (None, failure));
            return;
        }
        let both = toy.distances().into_iter().zip(toy.distances_to(|node| node.goal)).enumerate();
        let mut expected: Vec<_> =
            both.filter_map(|(node, (from, left))| Some((from.and(left)?.cost, toy.pack(&[node])))).collect();
        expected.sort_by_key(|(cost, state)| (!cost, state.clone()));
        expected.truncate(5);
        let states = |(cost, states): (u64, Vec<u64>)| sorted(toy, &states).into_iter().map(move |state| (cost, state));
        assert!(hardest.unwrap().into_iter().flat_map(states).take(5).eq(expected));
    });
}
