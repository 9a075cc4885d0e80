//! Corners of the meaning that the conformance cases leave open, the wording of failures, and the limits.

use std::time::Duration;

use super::reference::{self, Effort, Oracle, Space, Verdict};
use super::*;
use crate::input::{Cases, Format, Text};
use crate::limits::{Allowance, Budget};
use crate::problem::{Kind, Result};

fn with_case<T>(puzzle: &str, input: &str, budget: &Budget, run: impl FnOnce(&Case) -> Result<T>) -> Result<T> {
    let checked = crate::check::check(&crate::syntax::parse(puzzle).expect("it parses"));
    let program = checked.program.unwrap_or_else(|| panic!("{puzzle}: {:?}", checked.problems));
    let text = Text::from(input);
    let constants = Cases::new(&program, &[], &text, Format::Text, budget)?.next().expect("it has a case")?;
    run(&Case::new(&program, constants, budget)?)
}

fn solve_within(puzzle: &str, input: &str, budget: &Budget) -> Result<String> {
    with_case(puzzle, input, budget, |case| match reference::solve(case, budget)?.0 {
        Verdict::Solved(solution) => case.machine(budget).output(Some(&solution)),
        Verdict::Unsolvable => case.machine(budget).output(None),
        Verdict::Failed(failure) => Err(failure.problem),
    })
}

/// The output, or the message of the error.
fn answer(puzzle: &str) -> String {
    solve_within(puzzle, "", &Budget::default()).unwrap_or_else(|problem| problem.message.clone())
}

fn printed(expr: &str) -> String {
    answer(&format!("goal true\noutput {expr}"))
}

#[test]
fn every_example_of_a_built_in_prints_what_it_says() {
    for builtin in crate::builtins::FAMILIES.iter().flat_map(|(_, family)| *family) {
        let (expr, expected) = builtin.example;
        let puzzle = format!("input {{ maze: grid of char }}\ngoal true\noutput {expr}");
        assert_eq!(solve_within(&puzzle, "S.#\n..T", &Budget::default()).as_deref(), Ok(expected), "{expr}");
    }
}

#[test]
fn expressions_at_their_edges() {
    for (expr, expected) in [
        (
            "[(-2) ** 63 + 1, (-1) ** 10000000001, 0 ** 0, 0 << 99, -1 << 63, -5 >> 99]",
            "-9223372036854775807 -1 1 0 -9223372036854775808 -1",
        ),
        ("(-9223372036854775807 - 1) % -1", "0"),
        ("2 * ((1, 2), 3) - ((0, 1), 1)", "((2, 3), 5)"),
        ("[len((5..9)[3..1]), (5..9)[1..3][1], len(3..1), gcd(0, -4), lcm(0, 0), lcm(-4, 6)]", "0 7 0 4 0 12"),
        ("[min(0..10 ** 15), max(cells(10 ** 9, 10 ** 9))[0], first(n for n in 5..10 ** 15)]", "0 999999999 5"),
        ("(rotated(\"abc\", -4), rotated(\"\", 2), upper(\"éß\"), ints(\"5-3--2\"))", "(cab, , Éß, 5 -3 -2)"),
        (
            "(len(subsets(\"aab\", 0..99)), len(product(\"\", 0)), len(product(\"\", 2)), product(\"ba\", 1))",
            "(4, 1, 0, b a)",
        ),
        ("(find([\"ab\", \"b\"], \"b\"), find([\"ab\", \"b\"], [\"ab\"]), find([(1, 2)], (1, 2)))", "(1, 0, 0)"),
        ("distances([(0, 0), (5, 5)], [(0, 0), (0, 1), (10 ** 15, 0)])", "(0, 0): 0, (0, 1): 1"),
        ("{n % 2: n for n in 0..5}", "0: 4, 1: 3"),
    ] {
        assert_eq!(printed(expr), expected, "{expr}");
    }
}

#[test]
fn a_failure_gives_the_values() {
    for (expr, expected) in [
        ("\"maze\"[7]", "index 7 is outside 0..4"),
        ("\"maze\"[2..5]", "the slice 2..5 reaches outside 0..4"),
        ("{'a': 1}['b']", "the map has no key 'b'"),
        ("7 % (1 - 1)", "7 % 0 divides by zero"),
        ("2 ** -1", "2 ** -1 has a negative exponent"),
        ("1 >> -1", "1 >> -1 shifts by a negative count"),
        ("1 << 63", "1 << 63 overflows: it does not fit in a 64-bit integer"),
        (
            "sum([2 ** 62, 2 ** 62, -1])",
            "4611686018427387904 + 4611686018427387904 overflows: it does not fit in a 64-bit integer",
        ),
        ("max(0..0)", "`max` needs at least one item, but there are none"),
        ("locate(\"xyx\", \"xz\")", "more than one place holds one of \"xz\": 0 and 2"),
        ("int(\"1a\")", "\"1a\" is not an integer"),
        ("chr(55296)", "no char has the number 55296"),
        ("cells(-1, 2)", "-1 can't be the side of a rectangle"),
    ] {
        assert_eq!(printed(expr), expected, "{expr}");
    }
}

/// A last clause over one item keeps a comprehension from running in blocks.
#[test]
fn blocks_of_items_give_what_single_items_do() {
    let prelude =
        "let xs = [n * n % 300 - 7 for n in 0..700]\nlet ps = [(x, 3 - x) for x in xs]\nfn far(p, n) = p[1] > n";
    for (item, clauses) in [
        ("(b, a, a * b)", "for (a, b) in ps"),
        ("2 * p + down - (1, n)", "for n in 0..3 for p in cells(30, -5..30) - {(1, 1)} if p != (n, n) if p > (2, 1)"),
        ("xs[n - 1] if n > 0 and xs[n - 1] < 50 or n == 3 else 1 << n % 60", "for n in indices(xs)"),
        ("(ps[n], max(ps[n], (n, n)), abs(xs[n]))", "for n in 0..700 if not far(ps[n], -n / 9) and 0 <= xs[n] < 99"),
        ("(x in xs[0..9], x in 5..50, \"ab\"[x % 2] in \"a\")", "for x in set(xs)"),
        ("far(p, 0) ^ far(2 * p, p[0])", "for p in ps"),
        ("[x]", "for x in xs"),
        ("1 / (n - 600) + xs[n + 150]", "for n in 0..700"),
        ("n", "for n in 0..700 if 1 / (n - 600) < 0"),
    ] {
        for form in ["[%]", "{%}", "first(%)", "max(%)"] {
            let result = |last| {
                let expr = form.replace('%', &format!("{item} {clauses} {last}"));
                answer(&format!("{prelude}\ngoal true\noutput {expr}"))
            };
            assert_eq!(result(""), result("for _ in [0]"), "{form} of {item}");
        }
    }
}

#[test]
fn a_large_set_is_merged_as_it_grows() {
    assert_eq!(printed("{p for p in cells(800, 900) if p[1] != 7} == cells(800, 900) - cells(800, 7..8)"), "true");
    assert_eq!(printed("{n % 300001 for n in 0..700000} == set(0..300001)"), "true");
}

#[test]
fn a_body_tests_only_what_it_did_store() {
    let puzzle = |store| {
        format!(
            "state {{ x: 0..3 = 0 }}\n\
             move go {{ x += 10; for _ in 0..2 {{ if {store} {{ x = x }} }}; x -= 9 }}\ngoal x == 1"
        )
    };
    assert_eq!((answer(&puzzle("x < 0")), answer(&puzzle("x > 0"))), ("1".into(), "-1".into()));
}

#[test]
fn one_item_back_inside_its_domain_does_not_excuse_another() {
    let puzzle =
        |repair| format!("state {{ a: array[2] of 0..3 = 0 }}\nmove go {{ a[0] = 7; {repair} = 1 }}\ngoal 1 in a");
    assert_eq!((answer(&puzzle("a[0]")), answer(&puzzle("a[1]"))), ("1".into(), "-1".into()));
}

#[test]
fn a_field_keeps_its_indices_at_every_level() {
    let puzzle = "state { a: array[1..=2] of array[5..7] of 0..9 = 0 }
        move go { a = [[1, 2], [3, 4]]; a[2] = reversed(a[1]); a[1..2] = [7..9] }
        goal a[1][5] > 0
        output (a[1][6], a[2][5])";
    assert_eq!(answer(puzzle), "(8, 2)");
}

#[test]
fn a_wrong_shape_is_illegal_with_a_domain_and_an_error_without() {
    let puzzle = |field, change| {
        answer(&format!("state {{ {field} = [\"ab\", \"c\"] }}\nmove go {{ {change} }}\ngoal a[1] != \"c\""))
    };
    assert_eq!(puzzle("a: array of list[2] of char", "a = a + a"), "-1");
    assert_eq!(puzzle("a", "a[1] = \"d\""), "1");
    for change in ["a = a + a", "swap(a[0], a[1])", "push(a[1], 'd')", "pop(a)"] {
        assert_eq!(puzzle("a", change), "this changes the shape of `a`");
    }
}

#[test]
fn the_order_of_a_bag_does_not_choose_the_error() {
    let puzzle = |bag| {
        answer(&format!(
            "state {{ a: unordered array of 0..9 = {bag} }}\n\
             move go {{ require any([1][x] > 0 for x in a) }}\ngoal false"
        ))
    };
    assert_eq!([puzzle("[0, 7, 5]"), puzzle("[5, 0, 7]")], ["index 5 is outside 0..1"; 2]);
}

#[test]
fn a_function_may_be_its_own_argument_and_must_return() {
    assert_eq!(answer("fn f(a, b) = 10 * a + b\ngoal true\noutput f(1, f(2, 3))"), "33");
    assert_eq!(answer("fn f(n) { if n > 0 { return n } }\ngoal f(0) == 0"), "`f` ended without reaching a `return`");
}

#[test]
fn a_start_outside_its_domain_names_the_item() {
    assert_eq!(
        answer("state { a: array of (0..3, bool) = [(1, true), (4, true)] }"),
        "`a` starts outside its domain: 4 is not in 0..3"
    );
}

/// Copying the collection in each round would take hours.
#[test]
fn locals_grow_in_place() {
    let puzzle = "fn has(xs, x) = len(xs) > 0 and last(xs) == x
        fn build(n) {
          let xs = []; let ys = []; let seen = {}; let book = {0: [0]}
          for i in 0..n {
            if not has(xs, i) { push(xs, i) }
            ys += [(i, i)]
            seen = seen - {i} | {(n - i) * 2}
            book[0] += [i]
            book[-i - 1] = []
          }
          return [len(xs), len(ys), len(book[0]), len(book), min(seen)]
        }
        goal true
        output build(200000)";
    assert_eq!(answer(puzzle), "200000 200000 200001 200001 2");
}

#[test]
fn what_is_too_large_is_refused_before_it_is_made() {
    let doubling = "fn f() { let s = \"ab\"; for _ in 0..60 { s += s }; return s }\nlet s = f()";
    for puzzle in [
        "let a = [n for n in 0..10 ** 12]",
        "let a = sum(n for n in 0..10 ** 12 if n < 0)",
        "let a = {m + n for m in 0..10 ** 6 for n in 0..10 ** 6}",
        "let a = [[0 for _ in 0..10 ** 6] for _ in 0..10 ** 6]",
        "let a = reversed(0..10 ** 12)",
        "let a = \"{0..10 ** 12}\"",
        "let a = subsets(0..100, 50)",
        "let a = product(\"ab\", 10 ** 12)",
        "let a = cells(10 ** 9, 10 ** 9) - {(0, 0)}",
        "state { a: array[10 ** 12] of bool = false }",
        "state { a = 0..10 ** 12 }",
        "state { a = any of 0..10 ** 5, b = any of 0..10 ** 5 }",
        doubling,
    ] {
        let kind = solve_within(puzzle, "", &Budget::default()).map_err(|problem| problem.kind);
        assert_eq!(kind, Err(Kind::Limit), "{puzzle}");
    }
}

#[test]
fn the_time_limit_ends_any_loop() {
    for puzzle in [
        "let a = any(n < 0 for n in 0..10 ** 15)",
        "state { x = 0 }\nmove go { for _ in 0..10 ** 15 { x = 0 } }",
        "state { x = 0 }\nmove go(n in 0..10 ** 15) { require n < 0 }",
        "state { x = 0 }\nmove go { x += 1 }",
    ] {
        let budget = Budget::new(Allowance { time: Some(Duration::from_millis(20)), ..Allowance::default() });
        assert!(
            solve_within(puzzle, "", &budget).is_err_and(|problem| problem.message.contains("time limit")),
            "{puzzle}"
        );
    }
}

#[test]
fn a_census_counts_states_by_cost_and_passes_goals() {
    let puzzle =
        "state { a: unordered array[2] of 0..3 = 0 }\nmove go(h in indices(a)) { a[h] += 1; cost = 2 }\ngoal 1 in a";
    let budget = Budget::default();
    let levels = with_case(puzzle, "", &budget, |case| {
        let space = Space::new(case, Effort { states: 100, rounds: 1000 }, &budget)?;
        Oracle::new(case, &space, &budget)?.levels(None, true)
    });
    assert_eq!(levels.unwrap(), [[0, 1, 0, 0], [2, 1, 1, 0], [4, 2, 1, 0], [6, 1, 1, 0], [8, 1, 0, 1]]);
}

#[test]
fn later_layers_cover_earlier_ones() {
    let budget = Budget::default();
    let picture = |draw: &str| {
        let puzzle = format!("input {{ g: grid of int }}\ndraw {draw}");
        with_case(&puzzle, "1 20\n3 4", &budget, |case| case.machine(&budget).draw(&State::default())).unwrap()
    };
    assert_eq!(picture("g"), " 1 20\n 3  4");
    assert_eq!(picture("cells(2, 1..4) - {(0, 2)} { (1, n): n for n in 2..9, (1, 3): '@' }"), ". .\n.2@");
}
