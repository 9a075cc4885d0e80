//! What the checker accepts, and the shape of what it makes. Its reports are pinned in `tests/errors/check`.

mod editor;
mod limits;
mod manual;

use super::{Checked, check};
use crate::eval::Case;
use crate::eval::reference::{self, Verdict};
use crate::input::{Cases, Format, Text};
use crate::limits::Budget;
use crate::syntax::parse;

fn checked(text: &str) -> Checked {
    check(&parse(text).expect("it parses"))
}

/// The messages of a puzzle's errors.
fn errors(text: &str) -> Vec<String> {
    let problems = checked(text).problems.into_iter();
    problems.filter(|problem| problem.kind != crate::problem::Kind::Warning).map(|it| it.message.clone()).collect()
}

/// What a puzzle prints for an input, by the reference search.
fn printed(text: &str, input: &str) -> String {
    let Checked { program, problems } = checked(text);
    let program = program.unwrap_or_else(|| panic!("{text}\n{problems:?}"));
    let (input, budget) = (Text::from(input), Budget::default());
    let constants = Cases::new(&program, &[], &input, Format::Text, &budget).unwrap().next().unwrap().unwrap();
    let case = Case::new(&program, constants, &budget).unwrap();
    let (Verdict::Solved(solution), _) = reference::solve(&case, &budget).unwrap() else { panic!("unsolved: {text}") };
    case.machine(&budget).output(Some(&solution)).unwrap()
}

/// How the local `xs` prints after some statements.
fn after(statements: &str) -> String {
    printed(&format!("fn f() {{ {statements}\nreturn xs }}\ngoal true\noutput f()"), "")
}

#[test]
fn the_library_has_no_errors_or_warnings() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap();
    for path in files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "puzzle"))
    {
        assert_eq!(checked(&std::fs::read_to_string(&path).unwrap()).problems, [], "{}", path.display());
    }
}

#[test]
fn an_empty_literal_takes_its_type_from_any_use() {
    assert_eq!(after("let xs = []; push(xs, 'a'); push(xs, 'b')"), "ab");
    assert_eq!(after("let m = {}; if 1 not in m { m[1] = \"one\" }; let xs = m[1]"), "one");
    assert_eq!(after("let xs = {}; xs |= {(2, 1)}"), "(2, 1)");
    // The empty collection is read above the line that shows what it holds.
    assert_eq!(after("let q = []; let xs = 0; for i in 1..3 { if i > 1 { xs = q[0][1] * 2 }; push(q, (i, 7)) }"), "14");
    assert_eq!(printed("fn none() = []\ngoal true\noutput \"{none() + [1]} {none() + \"a\"}\"", ""), "1 a");
}

#[test]
fn no_unknown_type_is_left_in_the_tree() {
    let text = "state { held = {}, rows: array[2] of list[2] of 0..3 = [] }\nfn same(x) = x\nlet none = same([[]])
                move go(k in 0..2) { held |= {k}; let m = {}; m[k] = []; require len(none) + len(m) > 0 }\ndraw {}";
    let tree = format!("{:?}", checked(text).program.expect("it is sound"));
    assert!(!tree.contains("Unknown") && tree.contains("fills: 1"), "{tree}");
}

#[test]
fn a_function_has_one_copy_for_each_signature() {
    let program = checked("fn same(x) = x\ngoal same(1) == same(2) and same('a') == same('b')").program.unwrap();
    assert_eq!(program.functions.len(), 2);
}

#[test]
fn a_function_sees_only_what_is_declared_above_it() {
    assert_eq!(
        printed("fn f() = (abs(-1), left)\nfn abs(n) = 7\nlet left = 2\ngoal true\noutput f()", ""),
        "(1, left)"
    );
    assert_eq!(errors("fn f() = n\nmove go(n in 0..2) { cost = f() }"), ["unknown name `n`"]);
}

#[test]
fn a_chain_stops_at_its_first_false_link() {
    assert_eq!(after("let z = 0; let xs = [2 < z + 1 < 1 / z, 0 <= z + 1 <= 1 < z + 2 != 3]"), "false true");
}

#[test]
fn operands_are_evaluated_once() {
    // Twice would be more rounds than a `while` may run.
    let slow = "fn slow() { let i = 0; while i < 5000001 { i += 1 }; return 0 }";
    for statement in ["require -1 < slow() < 1", "xs[slow()] += 1", "swap(xs[slow()], xs[1])"] {
        let program = checked(&format!("{slow}\nstate {{ xs = [1, 2] }}\nsetup {{ {statement} }}")).program.unwrap();
        assert_eq!(format!("{:?}", program.setup).matches("Call(").count(), 1, "{statement}");
    }
}

#[test]
fn a_pop_happens_in_its_written_turn() {
    assert_eq!(after("let xs = [1, 2, 3]; xs[len(xs) - 2] += pop(xs)"), "1 5");
    assert_eq!(after("let ys = [5, 6]; let xs = [0, 0, 0]; xs[0], xs[1], xs[2] = len(ys), pop(ys), len(ys)"), "2 6 1");
    assert_eq!(after("let xs = [[1, 1], [2]]; push(xs[len(xs[0]) - 1], pop(xs[0]))"), "1 2 1");
}

#[test]
fn a_tuple_can_be_assigned_to_several_places() {
    assert_eq!(after("let xs = [0, 0]; let p = (1, 2, 3); xs[1], _, xs[0] = p; (xs[0], xs[1]) = (xs[1], 9)"), "1 9");
}

#[test]
fn an_ambiguous_variant_is_settled_by_its_surroundings() {
    let enums = "enum Colour { R, W }\nenum Heading { N = (-1, 0), W = (0, -1) }\nstate { c: Colour = W }";
    let text = format!(
        "{enums}\ngoal W == c and c in [W, R] and W in Heading\noutput ((0, 0) + W, index(R if c == R else W))"
    );
    assert_eq!(printed(&text, ""), "((0, -1), 1)");
}

#[test]
fn a_variants_constant_may_be_computed() {
    let text = "input { width: int }\nenum Step { left = -width, on = 2 * width }\n\
                goal true\noutput [1 + s for s in Step] + [value(on), -left]";
    assert_eq!(printed(text, "5"), "-4 11 10 5");
}

#[test]
fn handles_stay_tied_to_their_field() {
    let state = "state { a: unordered array[2] of 0..3 = 0, b: unordered array[2] of 0..3 = 0 }\nfn at(xs, i) = xs[i]";
    let refusals = |body: &str| errors(&format!("{state}\nmove go(i in indices(a)) {{ {body} }}")).len();
    assert_eq!(refusals("let copy = a; copy[i] = 1; require any(at(copy, j) == 1 for j in indices(copy))"), 0);
    for body in [
        "cost = at(b, i)",
        "cost = at([x for x in a if x > 0], i)",
        "let seen = []; push(seen, i)",
        "let seen = {}; seen[i] = 1",
        "require \"{i}\" == \"0\"",
        "cost = first(x for _ in 0..2 for x in a)",
        "cost = {1: x for x in a}[1]",
        "cycle(a[j] for j in indices(a))",
        "cost = len(sorted(indices(a)))",
        "cost = last(a)",
        "cost = len(a[0..1])",
        "cost = sum(a if true else b)",
        "pop(a)",
    ] {
        assert_eq!(refusals(body), 1, "{body}");
    }
}

#[test]
fn a_negative_index_is_allowed_where_an_array_may_have_one() {
    assert_eq!(printed("state { xs: array[-1..=1] of int = [4, 5, 6] }\ngoal true\noutput xs[-1]", ""), "4");
}

#[test]
fn a_domain_word_may_also_name_an_input_item() {
    assert_eq!(printed("input { word: word, other: word }\ngoal true\noutput other + word", "ab cd"), "cdab");
}

#[test]
fn a_label_may_be_a_char() {
    assert_eq!(printed("state { x = 0 }\nmove go as \"ab\"[x] { x += 1 }\ngoal x == 2\noutput path", ""), "a b");
}

#[test]
fn a_default_label_shows_each_part() {
    let text = "state { x = 0 }\nmove go((a, _) in [(1, 'z')], d in [up]) { x = a }\ngoal x == 1\noutput path";
    assert_eq!(printed(text, ""), "go(1, z, up)");
}

#[test]
fn a_collection_may_be_filled_from_its_own_items() {
    for (base, step, last) in [
        ("2", "OLD * OLD", "16"),
        ("2", "OLD + OLD", "8"),
        ("2", "-OLD", "2"),
        ("2", "max(OLD, OLD) ** 2", "16"),
        ("true", "OLD < OLD", "false"),
        ("(1, 2)", "3 * OLD", "(9, 18)"),
        ("(1, 2)", "(OLD[1], OLD[0] * OLD[1])", "(2, 4)"),
        ("[2]", "[x * x for x in OLD] + OLD", "16 4 4 2"),
        ("{1}", "{len(OLD) + 1} | OLD", "1 2 3"),
        ("'a'", "last(OLD..=OLD)", "a"),
        ("up", "down if (0, 0) + OLD == (-1, 0) else left", "left"),
    ] {
        let item = format!("{base} if k == 0 else {}", step.replace("OLD", "t[k - 1]"));
        for (empty, store) in [("{}", format!("t[k] = {item}")), ("[]", format!("push(t, {item})"))] {
            assert_eq!(after(&format!("let t = {empty}; for k in 0..3 {{ {store} }}; let xs = t[2]")), last, "{store}");
        }
    }
}

#[test]
fn a_type_may_be_shown_a_part_at_a_time_or_differ_by_call() {
    let nested = "let t = {}; for k in 0..3 { if 0 in t { t[0][k] = 5 } else { t[0] = {} } }; let xs = t[0][2]";
    assert_eq!(after(nested), "5");
    let generic = "fn f(x) { let t = []; for k in 0..3 { push(t, x if k == 0 else -t[k - 1]) }; return t[1] }";
    assert_eq!(printed(&format!("{generic}\ngoal true\noutput (f(1), f((2, 3)))"), ""), "(-1, (-2, -3))");
}

#[test]
fn a_type_that_is_unknown_for_another_reason_is_no_fault() {
    assert_eq!(errors("fn idle(p) { let q = []; push(q, p); return q[0][1] }"), [""; 0]);
    assert_eq!(errors("setup { let q = []; push(q, oops); require q[0][1] }"), ["unknown name `oops`"]);
}

#[test]
fn a_fault_is_told_once() {
    let text =
        "let a = nothing\nlet (b, c) = a\nfn f(x) = x + b\nstate { s = f(c) }\nmove go(k in s) { s += k }\ngoal 1";
    assert_eq!(errors(text), ["unknown name `nothing`", "a condition must be a bool"]);
}
