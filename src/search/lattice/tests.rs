//! Compares the search with a plain one on random lattices.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use super::masks::moved;
use super::*;
use crate::{bitmap::Bitmap, limits::Budget};

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn offset(&mut self, reach: usize) -> Offset {
        let mut part = || self.below(2 * reach + 1) as i32 - reach as i32;
        (part(), part())
    }

    /// Noise, or corridors that run mostly one way.
    fn mask(&mut self, rows: usize, columns: usize) -> Arc<Bitmap> {
        let (style, mut mask) = (self.below(5), Bitmap::empty(rows, columns));
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let set = match style {
                0 => row % 2 == 0 || self.below(30) == 0,
                1 => column % 2 == 0 || self.below(30) == 0,
                _ => self.below(2 * style) > 0,
            };
            if set {
                mask.set(row, column);
            }
        }
        Arc::new(mask)
    }

    fn test(&mut self, masks: &[Arc<Bitmap>]) -> Test {
        let reach = self.pick(&[0, 1, 1, 3, 70]);
        Test { mask: self.pick(masks), offset: self.offset(reach), set: self.below(4) > 0 }
    }

    fn site(&mut self, lattice: &Lattice) -> Site {
        Site { plane: self.below(lattice.planes), row: self.below(lattice.rows), column: self.below(lattice.columns) }
    }

    fn lattice(&mut self) -> (Lattice, [Arc<Bitmap>; 3]) {
        let planes = self.pick(&[1, 1, 1, 1, 2, 4, 5, 9, 20]);
        let (rows, columns) =
            self.pick(&[(9, 9), (24, 24), (2, 150), (150, 2), (10, 80), (80, 10), (70, 70), (110, 110)]);
        let (rows, columns) = (1 + self.below(rows), 1 + self.below(columns));
        let planes = planes.min(1 + 4000 / (rows * columns));
        let masks = [self.mask(rows, columns), self.mask(rows, columns), self.mask(rows / 2, columns + 70)];
        let costs = self.pick(&[&[1][..], &[1], &[3], &[0], &[1], &[1, 2], &[2, 6, 22], &[0, 1, 1000]]);
        let (walled, guarded, reach) =
            (self.below(3) > 0, self.below(2) > 0, self.pick(&[0, 0, 0, 0, 1, 2, 3, 8, 12, 70]));
        let mut steps = vec![];
        for from in 0..planes {
            for nth in 0..self.pick(&[4, 4, 4, 4, 4, 3, 7, 0]) {
                let shift =
                    if reach == 0 && nth < 4 { [(1, 0), (0, -1), (0, 1), (-1, 0)][nth] } else { self.offset(reach) };
                let mut tests = vec![];
                if walled && shift != (0, 0) {
                    tests.push(Test { mask: masks[0].clone(), offset: shift, set: true });
                }
                while guarded && self.below(4) == 0 {
                    tests.push(self.test(&masks));
                }
                steps.push(LatticeStep {
                    from,
                    to: self.below(planes),
                    shift,
                    cost: self.pick(costs),
                    cell_costs: vec![],
                    tag: 0,
                    tests,
                });
            }
        }
        (Lattice { rows, columns, planes, steps }, masks)
    }

    /// Adds cell costs, steps that go on from others, and twins of a plane that are entered just as it is, or nearly.
    fn add_cell_costs(&mut self, lattice: &mut Lattice, masks: &[Arc<Bitmap>]) {
        let entries = self.pick(&[&[0][..], &[0, 0, 0, 1, 9], &[1, 2, 3, 4, 5], &[0, 900, 2000], &[1500, 1501]]);
        let terrains = [0, 3].map(|more| {
            let rows =
                (0..lattice.rows + more).map(|_| (0..lattice.columns + more).map(|_| self.pick(entries)).collect());
            Arc::new(rows.collect::<Vec<Vec<u16>>>()) as Arc<dyn Terrain>
        });
        let cell_cost = |this: &mut Self, offset| CellCost {
            terrain: this.pick(&terrains),
            offset,
            factor: this.pick(&[1, 1, 0, 3]),
        };
        let (twinned, twin) = (self.below(lattice.planes), lattice.planes);
        let (longest, misses) = (self.pick(&[1, 1, 3]), self.pick(&[0, 0, 1]));
        lattice.planes += 1;
        for mut step in std::mem::take(&mut lattice.steps) {
            let (stride, nearby) = (step.shift, self.offset(2));
            step.from = self.pick(&[step.from, step.from, if step.from == twinned { twin } else { step.from }]);
            step.cell_costs.extend((self.below(4) == 0).then(|| cell_cost(self, nearby)));
            for length in 1..=longest {
                step.shift = (stride.0 * length, stride.1 * length);
                step.cell_costs.push(cell_cost(self, step.shift));
                if length > 1 {
                    step.tests.extend(step.tests.first().map(|test| Test { offset: step.shift, ..test.clone() }));
                }
                lattice.steps.push(step.clone());
                lattice.steps.extend((step.to == twinned).then(|| LatticeStep { to: twin, ..step.clone() }));
            }
        }
        for step in lattice.steps.iter_mut().filter(|step| step.to == twin).take(misses) {
            match self.below(5) {
                0 => step.cost += 1,
                1 => step.cell_costs.clear(),
                2 => step.tests.push(self.test(masks)),
                3 => step.shift.0 += 1,
                _ => step.from = twin,
            }
        }
    }

    fn query(&mut self, lattice: &Lattice, masks: &[Arc<Bitmap>]) -> Query {
        let starts = (0..self.pick(&[1, 1, 3])).map(|_| self.site(lattice)).collect();
        let goals = (0..self.pick(&[1, 1, 2])).map(|_| match self.below(4) {
            0 => Goal::Region {
                planes: (0..lattice.planes).filter(|_| self.below(3) > 0).collect(),
                tests: (0..4).map(|_| self.test(masks)).collect(),
            },
            _ => Goal::Site(self.site(lattice)),
        });
        Query { starts, goals: goals.collect() }
    }
}

impl Terrain for Vec<Vec<u16>> {
    fn most(&self) -> u64 {
        self.iter().flatten().max().map_or(0, |&most| most.into())
    }

    fn at(&self, row: usize, column: usize) -> u64 {
        self.get(row).and_then(|entries| entries.get(column)).map_or(0, |&entry| entry.into())
    }

    fn read(&self, row: usize, entries: &mut [u16]) {
        entries.iter_mut().zip(self.get(row).into_iter().flatten()).for_each(|(entry, &value)| *entry = value);
    }
}

fn paid(cell_cost: &CellCost, site: Site) -> u64 {
    let ((row, column), mut entries) = (moved(site.row, site.column, cell_cost.offset), [0; 200]);
    cell_cost.terrain.read(row, &mut entries);
    entries.get(column).map_or(0, |&entry| cell_cost.factor * u64::from(entry))
}

/// The cost, the start, the steps and the end.
type Solution = (u64, usize, Vec<usize>, Site);

/// Dijkstra's search with whole routes as keys. Gives the solution, and the number of states at each cost.
fn plain_search(lattice: &Lattice, query: &Query) -> (Option<Solution>, BTreeMap<u64, u64>) {
    let pass = |tests: &[Test], site: Site| tests.iter().all(|test| test.holds(site.row, site.column));
    let mut queue: BTreeSet<_> = query.starts.iter().enumerate().map(|(nth, &at)| (0, 0, nth, vec![], at)).collect();
    let (mut seen, mut solution, mut census) = (HashSet::new(), None, BTreeMap::new());
    while let Some((cost, moves, start, route, site)) = queue.pop_first() {
        if !seen.insert(site) {
            continue;
        }
        *census.entry(cost).or_default() += 1;
        if solution.is_none() && query.is_goal(site) {
            solution = Some((cost, start, route.clone(), site));
        }
        for (position, step) in lattice.steps.iter().enumerate().filter(|(_, step)| step.from == site.plane) {
            let (row, column) = moved(site.row, site.column, step.shift);
            let next = Site { plane: step.to, row, column };
            if row < lattice.rows && column < lattice.columns && pass(&step.tests, site) && !seen.contains(&next) {
                let cell_costs: u64 = step.cell_costs.iter().map(|cell_cost| paid(cell_cost, site)).sum();
                queue.insert((
                    cost + step.cost + cell_costs,
                    moves + 1,
                    start,
                    [&route[..], &[position]].concat(),
                    next,
                ));
            }
        }
    }
    (solution, census)
}

/// The cost and the route, if the searcher gives them, must be the plain search's. Gives the route's moves.
fn check(searcher: &mut Searcher, query: &Query, solution: Option<&Solution>, seed: u64) -> Option<usize> {
    let budget = Budget::default();
    match searcher.cost(query, &budget).unwrap() {
        Outcome::Declined => return None,
        cost => assert_eq!(cost, solution.map_or(Outcome::Unsolvable, |s| Outcome::Solved(s.0)), "seed {seed}"),
    }
    let found = match searcher.route(query, &budget).unwrap() {
        Outcome::Solved(route) => {
            let steps = route.runs.iter().flat_map(|run| vec![usize::from(run.step); run.times.into()]);
            Some((route.cost, route.start, steps.collect(), route.end))
        }
        Outcome::Unsolvable => None,
        Outcome::Declined => panic!("seed {seed} has a cost but no route"),
    };
    assert_eq!(found.as_ref(), solution, "seed {seed}");
    Some(solution.map_or(0, |solution| solution.2.len()))
}

#[test]
fn costs_routes_and_censuses_match_a_plain_search() {
    // For each engine, with equal and with mixed costs.
    let (budget, mut long_routes) = (Budget::default(), [[0; 2]; 3]);
    for seed in 0..700 {
        let mut random = Random(seed);
        let (lattice, masks) = random.lattice();
        let is_mixed = lattice.steps.iter().any(|step| step.cost != lattice.steps[0].cost);
        let kind = random.pick(&[Kind::Windows, if is_mixed { Kind::Buckets } else { Kind::Queue }]);
        let terms = Terms { only: Some(kind), threads: 1 + random.below(3), eager: true };
        let mut searcher = Searcher::new(lattice.clone(), terms).unwrap();
        for _ in 0..3 {
            let query = random.query(&lattice, &masks);
            let (solution, census) = plain_search(&lattice, &query);
            let Some(moves) = check(&mut searcher, &query, solution.as_ref(), seed) else { continue };
            long_routes[kind as usize][usize::from(is_mixed)] += usize::from(moves > 5);

            let (depth, mut layers) = (random.pick(&[0, 5, u64::MAX]), vec![]);
            let mut report = |cost, count| {
                layers.push((cost, count));
                Ok(())
            };
            if kind != Kind::Buckets {
                assert!(searcher.census(&query.starts, depth, &budget, &mut report).unwrap());
                let expected: Vec<_> = census.into_iter().filter(|&(cost, _)| cost <= depth).collect();
                assert_eq!(layers, expected, "seed {seed}");
            }
        }
    }
    let [[equal, mixed], [queue, _], [_, buckets]] = long_routes;
    assert!([equal, mixed, queue, buckets].iter().all(|&count| count > 10), "only {long_routes:?} routes were long");
}

#[test]
fn costs_and_routes_with_cell_costs_match_a_plain_search() {
    let (mut unsolvable, mut cheap, mut dear) = (0, 0, 0);
    for seed in 0..600 {
        let mut random = Random(seed);
        let (mut lattice, masks) = random.lattice();
        random.add_cell_costs(&mut lattice, &masks);
        let mut searcher = Searcher::new(lattice.clone(), Terms::default()).unwrap();
        for _ in 0..3 {
            let query = random.query(&lattice, &masks);
            let solution = plain_search(&lattice, &query).0;
            match check(&mut searcher, &query, solution.as_ref(), seed).map(|_| solution) {
                None => {}
                Some(None) => unsolvable += 1,
                Some(Some((..0x8000, ..))) => cheap += 1,
                Some(Some(_)) => dear += 1,
            }
        }
    }
    assert!(unsolvable > 100 && cheap > 100 && dear > 10, "{unsolvable} unsolvable, {cheap} cheap, {dear} dear");
}
