//! Each shortcut is taken where it should be, however the puzzle is worded, and passed over in a near miss. Either way
//! the answer is the reference search's.

use super::dice::Dice;
use super::family::SMALL;
use super::product::{Runner, eager};
use super::questions::{Question, expected};
use super::sample::{DIVIDER, Sample};
use crate::Method;
use crate::eval::reference::{Effort, Oracle};

const CASES: usize = 5;

/// Solves random cases by every method, and gives the first lines of `--stats` under `method`.
fn stats(puzzle: &str, mut case: impl FnMut(&mut Dice) -> String, method: Method) -> String {
    let (dice, budget) = (&mut Dice::new(puzzle.len() as u64), &super::budget());
    let input: Vec<String> = (0..CASES).map(|_| case(dice)).collect();
    let sample = Sample::new(&format!("{puzzle}\n{DIVIDER}{}", input.join("\n"))).unwrap();
    let plans = [eager(Method::Auto, 2), eager(Method::Bidirectional, 1), eager(Method::Guided, 1)];
    let (mut runners, mut lines) = (plans.each_ref().map(|plan| Runner::new(plan, budget)), vec![]);
    let spaces = sample.spaces(Effort { states: usize::MAX, ..SMALL }).unwrap();
    for (case, space) in sample.cases(budget).unwrap().iter().zip(spaces) {
        let space = space.unwrap();
        let oracle = Oracle::new(case, &space, budget).unwrap();
        for question in [Question::Solution, Question::Cost] {
            let expected = expected(&oracle, question, budget);
            for (plan, runner) in plans.iter().zip(&mut runners) {
                let checked = runner.ask(case, question).must_be(&expected);
                checked.unwrap_or_else(|fault| panic!("{:?}: {fault}\n{puzzle}", plan.method));
                let stats = std::mem::take(&mut runner.stats).to_string();
                let is_wanted = plan.method == method && question == Question::Cost;
                lines.extend(stats.lines().next().filter(|_| is_wanted).map(String::from));
            }
        }
    }
    lines.join("\n")
}

#[track_caller]
fn assert_says(stats: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(stats.contains(phrase), "no `{phrase}` in\n{stats}");
    }
}

fn shuffled(dice: &mut Dice) -> String {
    let mut left: Vec<usize> = (0..6).collect();
    (0..6).map(|_| left.swap_remove(dice.below(left.len())).to_string() + " ").collect()
}

/// A puzzle on an array `a` of six values.
fn on_array(fields: &str, rules: &str) -> String {
    format!(
        "input repeat {{ start: array[6] of 0..6 }}\nlet target = [1, 2, 3, 4, 5, 0]\nstate {{ a = start\n\
         {fields} }}\n{rules}"
    )
}

const EDGES: &str = "[(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)]";
const FLIP: &str = "move flip(k in 2..=6) { a[0..k] = reversed(a[0..k]) }\n";

#[test]
fn every_wording_of_a_sliding_puzzle_gets_every_shortcut() {
    let on_grid = |fields: &str, body: &str| {
        format!(
            "input repeat {{ start: grid[2, 3] of 0..6 }}\nstate {{ board = start\n{fields} }}\n\
             move slide(d in Dir) {{ {body} }}\n\
             goal all(board[(r, c)] == (3 * r + c + 1) % 6 for (r, c) in cells(start))"
        )
    };
    let wordings = [
        on_grid("", "let gap = locate(board, 0)\nrequire gap + d in cells(board)\nswap(board[gap], board[gap + d])"),
        on_grid("gap: cells(start) = locate(start, 0)", "gap += d\nswap(board[gap], board[gap - d])"),
        on_grid(
            "gap = locate(start, 0)",
            "require gap + d in cells(board)\nboard[gap] = board[gap + d]\nboard[gap + d] = 0\ngap += d",
        ),
        on_array(
            "",
            &format!(
                "move slide((i, j) in {EDGES}) {{ require a[i] == 0 or a[j] == 0\na[i], a[j] = a[j], a[i] }}\n\
                 goal a == target"
            ),
        ),
        on_array(
            "gap: 0..6 = locate(start, 0)",
            "move slide(d in [-3, -1, 1, 3]) { let to = gap + d\n\
             require 0 <= to < 6 and (to / 3 == gap / 3 or to % 3 == gap % 3)\n\
             a[gap] = a[to]\na[to] = 0\ngap = to }\ngoal a == target",
        ),
    ];
    for puzzle in wordings {
        // One board of each parity comes first.
        let boards = || {
            let mut first = ["2 1 3 4 5 0", "4 5 0 1 2 3"].into_iter();
            move |dice: &mut Dice| first.next().map_or_else(|| shuffled(dice), String::from)
        };
        assert_says(
            &stats(&puzzle, boards(), Method::Guided),
            &["guided, with pattern databases", "proof, with parity"],
        );
        assert_says(&stats(&puzzle, boards(), Method::Bidirectional), &["method   bidirectional"]);
    }
}

#[test]
fn other_permutation_puzzles_are_guided() {
    let rings = "move turn(ring in [[0, 1, 2], [2, 3, 4], [3, 4, 5]]) { cycle(a[i] for i in ring) }\n";
    let spin = "move spin(k in [1, -1]) { a = rotated(a, k) }\nmove exchange { swap(a[0], a[1]) }\n";
    for (moves, phrase) in [(FLIP, "gap heuristic"), (rings, "parity"), (spin, "pattern databases")] {
        let puzzle = on_array("", &format!("{moves}goal a == target"));
        assert_says(&stats(&puzzle, shuffled, Method::Guided), &["method   guided", phrase]);
    }
}

#[test]
fn near_misses_are_passed_over() {
    for (rules, reason) in [
        ("goal a[0..3] == target[0..3]", "does not fix where each item of `a`"),
        ("goal a == target or a == reversed(target)", "does not fix where each item of `a`"),
        ("move copy { require a[0] == 5\na[2] = a[1] }\ngoal a == target", "do more than exchange"),
        ("move probe { require a[0] == 3 and a[1] == 1\nrequire 1 / (a[2] - 4) > 9 }\ngoal a == target", "might fail"),
        ("move dear { swap(a[0], a[5])\ncost = 2 }\ngoal a == target", "do not all cost the same"),
    ] {
        let stats = stats(&on_array("", &format!("{FLIP}{rules}")), shuffled, Method::Guided);
        assert_says(&stats, &["guided gave way", reason]);
        assert!(!stats.contains("pattern databases"));
    }
    let repeated = |dice: &mut Dice| shuffled(dice).replace('5', "4");
    let puzzle = on_array("", &format!("{FLIP}goal a == [0, 1, 2, 3, 4, 4]"));
    assert_says(&stats(&puzzle, repeated, Method::Guided), &["does not hold the same distinct values"]);
    assert_says(&stats(&puzzle, repeated, Method::Bidirectional), &["method   bidirectional"]);
}

#[test]
fn one_way_moves_and_fences_are_not_taken_for_their_own_inverses() {
    for rules in
        ["move jump { cycle(a[1], a[3], a[5]) }", "always a[2] != 4 or a[0] == start[0]", "after { swap(a[1], a[4]) }"]
    {
        let puzzle = on_array("", &format!("{FLIP}{rules}\ngoal a[0..4] == target[0..4]"));
        assert_says(&stats(&puzzle, shuffled, Method::Bidirectional), &["method   bidirectional"]);
    }
}

#[test]
fn a_move_that_breaks_the_parity_is_heeded() {
    let slide =
        format!("move slide((i, j) in {EDGES} + [(0, 2)]) {{ require a[i] == 0 or a[j] == 0\nswap(a[i], a[j]) }}");
    let stats = stats(&on_array("", &format!("{slide}\ngoal a == target")), shuffled, Method::Guided);
    assert!(stats.contains("guided") && !stats.contains("proof"), "{stats}");
}

fn flags(dice: &mut Dice, count: usize) -> String {
    (0..count).map(|_| dice.pick(&['0', '1'])).collect()
}

#[test]
fn flags_keep_parities_and_counts() {
    let lights = "input repeat { board: grid[2, 5] of \"01\" }\nstate { lit: set of cells(board) = find(board, '1') }\n\
                  move press(p in cells(board)) { lit ^= {p} | {p + d for d in Dir if p + d in cells(board)} }\n\
                  goal lit == {}";
    assert_says(
        &stats(lights, |dice| flags(dice, 10), Method::Bidirectional),
        &["bidirectional", "proof, with parity"],
    );

    let pegs = "input repeat { board: grid[3, 4] of \"01\" }\nstate { pegs: set of cells(board) = find(board, '1') }\n\
                move jump(p in pegs, d in Dir) { require p + d in pegs and p + 2 * d not in pegs\n\
                pegs = pegs - {p, p + d} | {p + 2 * d} }\ngoal len(pegs) <= 2";
    let board = |dice: &mut Dice| format!("11011{}1", flags(dice, 6));
    assert_says(&stats(pegs, board, Method::Guided), &["guided, with member count"]);
    assert_says(&stats(pegs, board, Method::Bidirectional), &["method   bidirectional"]);
}

#[test]
fn boxes_keep_out_of_dead_cells() {
    let puzzle = |extra: &str, goal: &str| {
        format!(
            "input repeat {{ r: 0..3, c: 0..4 }}\nlet floor = {{(i, j) for i in 0..3 for j in 0..4}}\n\
             let goals = {{(r, c), (1, 3), (1, 0)}}\nstate {{ at: floor = (0, 0)\n\
             boxes: set of floor = {{(1, 1), (1, 2)}} }}\n\
             move step(d in Dir) {{ at += d\nif at in boxes {{ require at + d not in boxes\n\
             boxes = boxes - {{at}} | {{at + d}}\n{extra} }} }}\ngoal {goal}"
        )
    };
    let cell = |dice: &mut Dice| format!("{} {}", dice.below(3), dice.below(4));
    assert_says(
        &stats(&puzzle("", "boxes <= goals"), cell, Method::Bidirectional),
        &["bidirectional, with dead cells"],
    );
    assert_says(&stats(&puzzle("cost = 3", "boxes <= goals"), cell, Method::Auto), &["bfs, with dead cells"]);
    // A box may be left in a corner, or vanish from one.
    assert!(!stats(&puzzle("", "(r, c) in boxes"), cell, Method::Auto).contains("proof"));
    let vanishing = puzzle("", "boxes <= goals") + "\nmove burn { require (0, 1) in boxes\nboxes -= {(0, 1)} }";
    assert!(!stats(&vanishing, cell, Method::Auto).contains("dead cells"));
}

#[test]
fn moves_that_forget_and_bags_run_backward() {
    let jugs = "input repeat { want: int }\nstate { a: 0..=7 = 0, b: 0..=11 = 0 }\nmove fill { a = 7 }\n\
                move empty { b = 0 }\n\
                move pour { let n = min(a, 11 - b)\na -= n\nb += n }\ngoal b == want";
    let wanted = |dice: &mut Dice| (1 + dice.below(10)).to_string();
    assert_says(&stats(jugs, wanted, Method::Bidirectional), &["method   bidirectional"]);

    let frogs = "input repeat { want: int }\nstate { frogs: unordered array of 0..13 = [0, 1, 2] }\n\
                 move hop(i in indices(frogs), by in [3, -2]) { require frogs[i] + by not in frogs\nfrogs[i] += by }\n\
                 goal want in frogs and 11 in frogs and 12 in frogs";
    assert_says(&stats(frogs, wanted, Method::Bidirectional), &["method   bidirectional"]);
}
