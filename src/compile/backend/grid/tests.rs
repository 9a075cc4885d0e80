//! Walkers, worded in many ways, must be read as lattices and solved as the reference search solves them.

use crate::compile::Engine;
use crate::search::lattice::Kind;
use crate::solver::{Method, Plan};
use crate::{Options, Puzzle};

const PRELUDE: &str = "
input { start: cell, end: cell, maze: grid of \".#M123\" }
let (rows, columns) = size(maze)
let road = cells(maze) - find(maze, '#')
";

const STEP: &str = "move step(d in Dir) { at += d }";

/// The state, the moves and the goal. Each has a wall all round it, and more cells than are ever listed.
const WALKERS: &[[&str; 3]] = &[
    ["at: road = start", STEP, "at == end"],
    ["at: cells(maze) = start", "move step(d in Dir) { at += d; require maze[at] != '#' }", "at == end"],
    ["at: cells(maze) = start", "move step(d in Dir) { require maze[at + d] in \".M\"; at += d }", "at == end"],
    ["at: (0..rows, 0..columns) = start", "move step(d in Dir) { at += d }\nalways at in road", "at[0] == end[0]"],
    ["at: (1..rows, 1..columns) = start", "move step(d in Dir) { at += d }\nalways at in road", "at[1] == end[1]"],
    [
        "r: 0..rows = start[0], c: 0..columns = start[1]",
        "fn free(p) = maze[p] != '#'\n\
         move step((dr, dc) in [(0, 1), (1, 0), (0, -1), (-1, 0)]) { r += dr; c += dc; require free((r, c)) }",
        "(r, c) == end",
    ],
    ["at: road = start", "move step(d in Dir) { at += d; if maze[at] == 'M' { cost += 2 } }", "at == end"],
    [
        "at: road = start",
        "move step(d in Dir) { at += d; if maze[at] in \"123\" { cost = ord(maze[at]) - 47 } }",
        "at == end",
    ],
    [
        "at: road = start",
        "move step(d in Dir) { require maze[at] != 'M' or d == right; at += d }",
        "maze[at] == '3' and at[0] > 40",
    ],
    ["at: road = any of [end, start]", STEP, "at[0] == 35 and at[1] % 7 == 3"],
    [
        "at: road = start, heading: Dir = up",
        "move ahead { at += heading }\nmove turn(to in [prev(heading), next(heading)]) { heading = to }",
        "at == end and heading != up",
    ],
    [
        "at: cells(maze) = start, bombs: 0..=2 = 2",
        "move step(d in Dir) { at += d; if maze[at] == '#' { bombs -= 1 } }",
        "at == end",
    ],
    [
        "at: road = start, key = false",
        "move step(d in Dir) { at += d; if at == end { key = true }; require key or maze[at] != 'M' }",
        "key and at == start",
    ],
    ["at: road = start", "move run(d in Dir, n in 1..=3) { for _ in 0..n { at += d } }", "at == end"],
    [
        "at: road = start",
        "move step(d in Dir) { at += d; cost = ord(maze[at]) - 30 }",
        "maze[at] == '3' and at[0] > 40",
    ],
    [
        "at: cells(maze) = start, heading = any of [right, down]",
        "move run(n in 2..=4, turn in [prev(heading), next(heading)]) \
         { for _ in 0..n { at += heading; cost += ord(maze[at]) }; heading = turn }",
        "at == end and heading == up",
    ],
    [
        "at: road = start, load: 1..=3 = 1",
        "move step(d in Dir) { cost = ord(maze[at]); at += d; cost += load * ord(maze[at]); \
         if maze[at] == 'M' { load = load % 3 + 1 } }",
        "at == end",
    ],
    ["at: road = start", "move jump(d in [(1, 2), (2, -1), (-1, -2), (-2, 1), (0, 11)]) { at += d }", "at == end"],
    [
        "at: road = start, tick: 0..2 = 0",
        "move step(d in Dir) { at += d; require maze[at + up] != 'M' or maze[at] == '1' or tick == 0 }\n\
         after { tick = 1 - tick }",
        "at == end or at == (3, 60)",
    ],
];

/// Puzzles that look much like lattices, but are none.
const OTHERS: &[[&str; 3]] = &[
    ["at: road = start", "move step(d in Dir) { at += d; if maze[at] == '3' { at = (at[1], at[0]) } }", "at == end"],
    ["at: road = start", "move step(d in Dir) { at += d; require maze[at + 2 * d] != 'M' }", "at == end"],
    [
        "at: cells(maze) = start",
        "move down { at += down }\nmove on { at = (at[0], (at[1] + 1) % columns) }",
        "at == (9, 0)",
    ],
];

fn input(seed: u64) -> String {
    let (rows, columns, mut random) = (66 + seed % 2 * 33, 70, seed);
    let mut cell = |row, column| {
        random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        match (row, column) {
            _ if row % (rows - 1) == 0 || column % (columns - 1) == 0 => '#',
            (4..=6, 4..=6) | (54..=56, 57..=59) => '.',
            _ => b"..........###MM123"[(random >> 33) as usize % 18].into(),
        }
    };
    let lines: Vec<String> = (0..rows).map(|row| (0..columns).map(|column| cell(row, column)).collect()).collect();
    format!("5 5\n55 58\n{}\n", lines.join("\n"))
}

type CostAndMoves = (Option<u64>, Vec<String>);

/// The cost and any labels, or the error; and whether a grid engine found them.
fn solve(puzzle: &Puzzle, input: &str, plan: Plan, routes: bool) -> (Result<CostAndMoves, String>, bool) {
    let mut options = Options::new().routes(routes);
    options.plan = plan;
    match puzzle.solve_with(input, &options) {
        Ok(answer) => {
            let labels = answer.route().into_iter().flat_map(|route| route.moves().map(String::from)).collect();
            (Ok((answer.cost(), labels)), answer.stats().fast_paths.iter().any(|path| path.starts_with("grid")))
        }
        Err(error) => (Err(error.to_string()), false),
    }
}

fn check(walkers: &[[&str; 3]], are_lattices: bool) {
    for (seed, [state, moves, goal]) in (0..).zip(walkers) {
        let text = format!("{PRELUDE}state {{ {state} }}\n{moves}\ngoal {goal}\n");
        let (puzzle, input) = (Puzzle::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}")), input(seed));
        let (expected, _) = solve(&puzzle, &input, Plan { method: Method::Reference, ..Plan::default() }, true);
        assert!(!are_lattices || matches!(expected, Ok((Some(_), _))), "{expected:?}\n{text}");
        let mut is_lattice = false;
        for lattice_engine in [Kind::Windows, Kind::Queue, Kind::Buckets].map(Some) {
            let plan = Plan { engine: Some(Engine::Native), lattice_engine, ..Plan::default() };
            let (cost, on_grid) = solve(&puzzle, &input, plan.clone(), false);
            assert_eq!(cost, expected.clone().map(|(cost, _)| (cost, vec![])), "{text}");
            assert_eq!(solve(&puzzle, &input, plan, true).0, expected, "{text}");
            is_lattice |= on_grid;
        }
        assert_eq!(is_lattice, are_lattices, "{text}");
    }
}

#[test]
fn rewordings_of_a_walker_are_lattices() {
    check(WALKERS, true);
}

#[test]
fn teleports_failures_and_wrapping_are_left_to_the_general_search() {
    check(OTHERS, false);
}
