//! Censuses of random graphs, with random fast paths, give the naive answers.

use std::collections::BTreeMap;

use super::toy::{Toy, on_random_graphs};
use crate::search::*;

fn sorted(toy: &Toy, states: &[u64]) -> Vec<Vec<u64>> {
    let mut states: Vec<_> = states.chunks(toy.words()).map(<[u64]>::to_vec).collect();
    states.sort_unstable();
    states
}

#[test]
fn explore_reports_the_states_at_each_cost() {
    on_random_graphs(1500, |toy, task, _| {
        let options = task.options;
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
            let count = |test: fn(&super::toy::ToyNode) -> bool| {
                nodes.iter().filter(|&&node| census.ends && test(&toy.nodes[node])).count() as u64
            };
            let (goals, dead_ends) = (count(|node| node.goal), count(|node| node.moves.is_empty()));
            Layer { cost, count: nodes.len() as u64, goals, dead_ends, states: toy.pack(&nodes) }
        };
        let expected: Vec<Layer> = expected.into_iter().map(layer).collect();
        let mut layers = Vec::new();
        let mut report = |layer: Layer| {
            layers.push(Layer { states: sorted(toy, &layer.states).concat(), ..layer });
            Ok(())
        };
        let (outcome, _) = explore(task, census, u64::MAX, &mut report).unwrap();
        let failure = toy.first_route(|node| node.fails);
        let failing_cost = failure.as_ref().map(|(at, _)| at.cost).filter(|&cost| depth.is_none_or(|it| cost <= it));
        let Some(cost) = failing_cost else { return assert_eq!((outcome, layers), (Status::Exhausted, expected)) };
        if census.ends || depth != Some(cost) {
            assert_eq!(outcome, Status::Failure);
        } else {
            assert_eq!((outcome, layers.pop().map(|last| last.cost)), (Status::Exhausted, depth));
        }
        assert!(layers.iter().eq(expected.iter().take_while(|layer| layer.cost < cost)));
    });
}

#[test]
fn hardest_gives_the_reachable_states_farthest_from_a_goal() {
    on_random_graphs(1000, |toy, task, _| {
        let hardest = hardest(task, 5).unwrap();
        if toy.first_route(|node| node.fails).is_some() {
            return assert!(hardest.is_none());
        }
        let both = toy.distances().into_iter().zip(toy.distances_to(|node| node.goal)).enumerate();
        let mut expected: Vec<_> =
            both.filter_map(|(node, (from, left))| Some((from.and(left)?.cost, toy.pack(&[node])))).collect();
        expected.sort_by_key(|(cost, state)| (!cost, state.clone()));
        expected.truncate(5);
        let states = |Layer { cost, states, .. }| sorted(toy, &states).into_iter().map(move |state| (cost, state));
        assert!(hardest.unwrap().0.into_iter().flat_map(states).take(5).eq(expected));
    });
}
