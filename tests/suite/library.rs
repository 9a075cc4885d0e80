//! The public API, beyond what its documentation's examples show.

use std::thread;

use miette::Diagnostic;
use puzzle_dsl::{Answer, Cancel, Error, Input, Kind, Options, Puzzle, Route, Value};

#[test]
fn the_types_can_cross_threads() {
    fn assert_shareable<T: Send + Sync + 'static>() {}
    assert_shareable::<(Puzzle, Input, Options, Cancel, Answer, Route, Error)>();
}

#[test]
fn one_puzzle_serves_many_threads_inputs_and_params() {
    let doors = Puzzle::builtin("doors").unwrap();
    let solve_rows = |toll: u64| {
        for length in 1..150 {
            let input = format!("0 0\n0 {length}\nO{}", "M".repeat(length as usize));
            let answer = doors.solve_with(input, &Options::new().set("switch_cost", toll)).unwrap();
            assert_eq!(answer.cost(), Some(length * (1 + toll)));
        }
    };
    thread::scope(|scope| (0..3).for_each(|toll| drop(scope.spawn(move || solve_rows(toll)))));
}

#[test]
fn the_deepest_puzzle_needs_none_of_the_callers_stack() {
    let functions = (1..150).map(|n| format!("fn f{n}(x) = 1 + f{}(x)\n", n - 1)).collect::<Vec<_>>().concat();
    let text = format!("fn f0(x) = x\n{functions}state {{ n = 0 }}\nmove add {{ n = f149(n) }}\ngoal n == 1490000");
    let solving = thread::Builder::new().stack_size(128 << 10).spawn(move || Puzzle::parse(&text)?.solve(""));
    assert_eq!(solving.unwrap().join().unwrap().unwrap().cost(), Some(10_000));
}

#[test]
fn the_deepest_expressions_need_none_of_the_callers_stack() {
    let brackets = format!("{}1{}", "max(0, ".repeat(60), ")".repeat(60));
    for deep in [format!("{}1", "0 if false else ".repeat(880)), format!("1{}", " ** 1".repeat(880)), brackets] {
        let text = format!("fn f() = {deep}\ngoal true\noutput f()");
        let solving = thread::Builder::new().stack_size(256 << 10).spawn(move || Puzzle::parse(&text)?.solve(""));
        assert_eq!(solving.unwrap().join().unwrap().unwrap().output(), "1");
    }
}

#[test]
fn a_large_input_outlives_changes_to_its_file() {
    let puzzle = Puzzle::parse("input { name: word, xs: array[1500000] of int }\ngoal true\noutput (name, sum(xs))");
    let (puzzle, file) = (puzzle.unwrap(), tempfile::NamedTempFile::new().unwrap());
    for (mark, name) in [("", "plain"), ("\u{feff}", "größe")] {
        std::fs::write(&file, format!("{mark}{name}{}", " 12".repeat(1_500_000))).unwrap();
        let input = Input::open(&file).unwrap();
        std::fs::write(&file, "").unwrap();
        assert_eq!(puzzle.solve(input).unwrap().output(), format!("({name}, 18000000)"));
    }
}

#[test]
fn fields_are_typed() {
    let fields = "at = (1, 'x'), way = up, lit: grid[2, 1] of bool = true, keys: set of 0..9 = {5, 3}";
    let answer = Puzzle::parse(&format!("state {{ {fields} }}\ngoal true")).unwrap().solve("").unwrap();
    let mut values = Vec::new();
    let replayed = answer.route().unwrap().replay(|step| {
        values.extend(["at", "way", "lit", "keys", "other"].into_iter().filter_map(|name| step.field(name)));
        Ok::<_, Error>(())
    });
    replayed.unwrap();
    let expected = [
        Value::Tuple(vec![Value::Int(1), Value::Char('x')]),
        Value::Variant("up".into()),
        Value::List(vec![Value::List(vec![Value::Bool(true)]); 2]),
        Value::List(vec![Value::Int(3), Value::Int(5)]),
    ];
    assert_eq!(values, expected);
}

#[test]
fn errors_carry_their_kind_their_place_and_each_other() {
    let error = Puzzle::parse("let a = x\nlet b = y\ngoal a == b").unwrap_err();
    assert_eq!((error.kind(), error.related().unwrap().count()), (Kind::Puzzle, 1));

    let knight = Puzzle::builtin("knight").unwrap();
    let error = knight.solve(Input::from("1\n8 0 0 9 9").named("boards")).unwrap_err();
    assert_eq!((error.kind(), error.place()), (Kind::Input, Some(("boards", 2, 7))));
    for not_one_case in ["0", "2  1 0 0 0 0  1 0 0 0 0"] {
        assert_eq!(knight.solve(not_one_case).unwrap_err().kind(), Kind::Usage);
    }
}

#[test]
fn an_observer_can_cancel_and_the_puzzle_still_works_afterwards() {
    let puzzle =
        Puzzle::parse("input { target: int }; state { n = 0 }; move add { n += 1 }; goal n == target").unwrap();
    let cancel = Cancel::new();
    let options = Options::new().cancel(cancel.clone()).on_progress(move |_| cancel.cancel());
    assert_eq!(puzzle.solve_with("-1", &options).unwrap_err().kind(), Kind::Interrupted);
    assert_eq!(puzzle.solve("5").unwrap().cost(), Some(5));
}
