//! Every pairing of a method and the transforms, paused at random, gives the naive answers on random graphs.

use std::collections::BTreeSet;

use super::toy::{Random, Toy, ToyNode, on_random_graphs};
use crate::search::*;

/// A share of each node's true distance to a goal, which is consistent.
struct Oracle<'a> {
    toy: &'a Toy,
    left: Vec<Option<Distance>>,
    divisor: u64,
}

impl Heuristic for Oracle<'_> {
    fn raise(&self, states: &[u64], words: usize, bounds: &mut [u32]) {
        for (state, bound) in states.chunks_exact(words).zip(bounds) {
            let left = self.left[self.toy.node(state)];
            *bound = left.map_or(NO_ROUTE, |left| (left.moves / self.divisor) as u32).max(*bound);
        }
    }
}

fn reversed(toy: &Toy) -> Toy {
    let mut nodes = vec![ToyNode::default(); toy.nodes.len()];
    for (from, node) in toy.nodes.iter().enumerate() {
        node.moves.iter().for_each(|&(to, cost)| nodes[to].moves.push((from, cost)));
    }
    Toy::new(nodes, vec![], toy.words())
}

/// The bits that no node has from which a goal can be reached.
fn dead_bits(toy: &Toy, left: &[Option<Distance>]) -> Vec<u64> {
    let live = (0..left.len()).filter(|&node| left[node].is_some()).map(|node| toy.pack(&[node]));
    live.fold(vec![u64::MAX; toy.words()], |dead, state| dead.iter().zip(state).map(|(a, b)| a & !b).collect())
}

fn first_route(routes: &dyn Routes, toy: &Toy, task: &Task) -> (Distance, Vec<(usize, usize)>) {
    let (mut route, mut last) = (Vec::new(), Distance::default());
    let walked = walk(routes, task, &mut |step| {
        route.push((toy.node(step.state), step.position));
        last = step.distance;
        Ok(())
    });
    assert_eq!((walked, last), (Ok(()), routes.distance()));
    (last, route)
}

/// Runs a search with frequent pauses. After a few of them, the search gets the `richer` task.
fn run_with_pauses(
    search: &mut dyn Search,
    [plain, richer]: [&Task; 2],
    least: Option<u64>,
    random: &mut Random,
) -> Status {
    search.start(plain).unwrap();
    let (longest, plain_runs) = (random.pick(&[2, 20, 1 << 30]), random.below(4));
    for run in 0.. {
        let status = search.run(if run < plain_runs { plain } else { richer }, random.below(longest) as u64).unwrap();
        assert!(least.is_none_or(|least| search.lower_bound() <= least));
        if status != Status::Paused {
            return status;
        }
    }
    unreachable!("the runs have no end")
}

#[test]
fn every_method_finds_the_first_best_route_to_a_goal_or_a_failure() {
    let (mut searches, mut pairings, mut taken) = (Searches::default(), BTreeSet::new(), BTreeSet::new());
    on_random_graphs(9000, |toy, plain, random| {
        let (left, want) = (toy.distances_to(|node| node.goal), plain.options.want);
        let is_fit = !toy.shape.can_fail && want != Want::CheapestRoutes;
        let dead = if is_fit && random.below(2) == 0 { dead_bits(toy, &left) } else { vec![] };
        let (pruned, backward) = (Pruned { space: toy, dead: &dead }, reversed(toy));
        let goals = toy.pack(&(0..toy.nodes.len()).filter(|&node| toy.nodes[node].goal).collect::<Vec<_>>());
        let oracle = Oracle { toy, left: left.clone(), divisor: random.pick(&[1, 2, 1000]) };
        let (mut algorithm, mut method) = (Algorithm::forward(plain), "forward");
        let plain = &Task { heuristics: &[&oracle], ..*plain };
        let mut richer = Task { forward: &pruned, ..*plain };
        match random.below(3) {
            _ if !is_fit || algorithm == Algorithm::Dijkstra => {}
            0 => (richer.backward, method) = (Some(Backward { space: &backward, goals: &goals }), "bidirectional"),
            1 => algorithm = Algorithm::AStar,
            _ => {}
        }

        let goal = toy.first_route(|node| node.goal);
        let failure = toy.first_route(|node| node.fails);
        let (search, least) = (searches.get(algorithm), goal.as_ref().map(|goal| goal.0.cost));
        let status = run_with_pauses(search, [plain, &richer], least, random);
        let figures = search.stats();
        assert!(
            !FastPath::ALL
                .into_iter()
                .any(|path| figures.fast_paths.contains(path) && plain.options.forbidden.contains(path))
        );
        pairings.insert(format!(
            "{algorithm:?} {method} {} {}",
            dead.is_empty(),
            figures.fast_paths.contains(FastPath::SparseSets)
        ));
        let is_tie = want == Want::Cost && failure.as_ref().is_some_and(|failure| Some(failure.0.cost) == least);
        let failure = failure.filter(|(at, _)| goal.as_ref().is_none_or(|goal| *at < goal.0));
        let (ending, route) = match (failure, goal) {
            (Some(failure), _) => (Status::Failure, Some(failure)),
            (None, Some(goal)) => (Status::Goal(goal.0.cost), Some(goal)),
            (None, None) => (Status::Exhausted, None),
        };
        assert!(status == ending || is_tie && status == Status::Failure, "{status:?} is not {ending:?}");
        if route.is_none() && !is_fit {
            assert_eq!(figures.stored, toy.distances().iter().flatten().count() as u64);
        }
        if let Some(route) = route.filter(|_| want != Want::Cost) {
            let routes = search.routes(plain).unwrap();
            assert_eq!(first_route(routes, toy, plain), route);
            if let (Status::Goal(cost), Want::CheapestRoutes) = (status, want) {
                assert_eq!(routes.count(plain).unwrap(), toy.count(cost));
                for (node, from) in toy.distances().into_iter().enumerate().filter_map(|(node, it)| Some((node, it?))) {
                    let cheapest = left[node].is_some_and(|left| from.cost + left.cost == cost);
                    assert_eq!(routes.is_cheapest(&toy.pack(&[node]), from.cost, plain.budget).unwrap(), cheapest);
                }
            }
        }
        taken.extend(search.stats().fast_paths.names());
    });
    // Four methods, each with and without pruning and sparse sets.
    assert_eq!((pairings.len(), taken.len()), (16, FastPath::ALL.len()), "{pairings:?} {taken:?}");
}
