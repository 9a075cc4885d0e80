use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Cases, Format, Text};
use crate::check::tree::Program;
use crate::limits::Budget;
use crate::problem::{Kind, Origin, Result};
use crate::value::Value;

fn program(source: &str) -> Program {
    let checked = crate::check::check(&crate::syntax::parse(source).unwrap());
    checked.program.unwrap_or_else(|| panic!("{:?}", checked.problems))
}

/// Every constant of each case, as it would be printed.
fn constants(source: &str, params: &[(String, String)], text: &Text, format: Format) -> Result<String> {
    let program = program(source);
    let show = |constants: crate::eval::Constants| {
        let all = program.constants.iter().enumerate();
        all.map(|(id, constant)| constants[id].display(&constant.ty).to_string()).collect::<Vec<_>>().join("|")
    };
    let cases = Cases::new(&program, params, text, format, &Budget::default())?;
    Ok(cases.map(|case| case.map(show)).collect::<Result<Vec<_>>>()?.join(" / "))
}

fn read(items: &str, text: &str) -> Result<String> {
    constants(&format!("input {items}"), &[], &text.into(), Format::Text)
}

/// Where the first label of the error is.
fn fault(items: &str, text: &str) -> usize {
    let problem = read(items, text).unwrap_err();
    assert_eq!((problem.kind, problem.labels[0].origin), (Kind::Input, Origin::Input), "{problem:?}");
    problem.labels[0].span.start
}

const FORMS: &[(&str, &str, &str)] = &[
    ("{ a: int, b: -5..5, c: bool, d: digit, e: char }", "+7 -3\nTrue 4#\n", "7|-3|true|4|#"),
    (
        "{ a: (cell, int), b: (cell, int), c: (word, word) }",
        "(1 2) 3\n((4 5) 6)\n(ab cd)\n",
        "((1, 2), 3)|((4, 5), 6)|(ab, cd)",
    ),
    ("{ a: (\"()\", int), b: array[2] of Dir }", "( 3\nUP left\n", "((, 3)|up left"),
    ("{ turns: array of [\"R\", \"U2\"], n: int }", "r U2\n3\n", "R U2|3"),
    ("{ n: int, rows: array[n] of array of int }", "2\n1 2\n3\n", "2|1 2 3"),
    ("{ rows: lines of (word, array of int) }", "a\nb 1 2\n", "(a, ) (b, 1 2)"),
    (
        "{ a: grid of \"OP\", b: grid[2, 2] of digit, c: grid of int }",
        "OP\npo\n\n12\n34\n5 6\n7 8\n",
        "OP\nPO|1 2\n3 4|5 6\n7 8",
    ),
    ("{ a: grid[2, 1..] of \".#\", n: int }", "..#\n#..\n4\n", "..#\n#..|4"),
    ("{ a: grid of \"墙路\" }", "墙路\n路路\n", "墙路\n路路"),
    ("{ skip \"Size is\"; n: int, xs: lines of cell until \"0\" }", "Size is 2\n0 1\n0\n", "2|(0, 1)"),
    ("repeat { n: int; stop if n == 0; g: grid[n, n] of \".#\" }", "1\n#\n2\n..\n.#\n0\n", "1|# / 2|..\n.#"),
    ("repeat { xs: array of int }", "1 2\n3\n", "1 2 / 3"),
];

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for &(items, clean, expected) in FORMS {
        let changes = [("\n", "\n"), ("\n", "\r\n"), ("\n", "\r"), ("\n", " \t\n"), ("\n", ",\n"), ("\n", "\n  ")];
        let blanks = [(" ", "\t"), (" ", "\u{a0}"), (" ", "\u{3000} ")];
        let variants = changes.iter().chain(&blanks).map(|(from, to)| clean.replace(from, to));
        let padded = [clean.trim_end().into(), format!("\u{feff}\n\n{clean}\n \n")];
        for bytes in variants.chain(padded).map(String::into_bytes).chain([utf16(clean)]) {
            let text = Text::decode(bytes);
            let found = constants(&format!("input {items}"), &[], &text, Format::Text);
            assert_eq!(found.as_deref(), Ok(expected), "{items} on {:?}", &*text);
        }
    }
}

#[test]
fn words_lines_and_pictures_are_verbatim() {
    assert_eq!(read("{ w: word, c: \",.\" }", "x,y, .").unwrap(), "x,y,|.");
    assert_eq!(read("{ w: word, c: \",.\" }", "x, .").unwrap(), "x|.");
    assert_eq!(read("{ n: int, a: line, b: line }", "1  x, y\r\n\r\n z").unwrap(), "1|x, y| z");
    assert_eq!(read("{ g: grid of digit, p: picture[2] }", "12\n\n\n é\n").unwrap(), "1 2|  \n é");
    assert_eq!(read("{ p: picture }", "\r\na\r\n\r\n b\r\n\r\n").unwrap(), "a \n  \n b");
}

#[test]
fn items_that_read_nothing_cannot_hang() {
    assert_eq!(fault("{ xs: array of array[0] of int }", "1"), 0);
    assert_eq!(read("{ n: int, xs: array[n] of array of int }", "2000000000").unwrap_err().kind, Kind::Limit);
    assert_eq!(read("{ n: int, g: grid[n, 0] of char }", "0").unwrap(), "0|");
    assert_eq!(fault("{ n: int, g: grid[n, n, n] of int }", "9223372036854775807 1"), 21);
}

#[test]
fn json_and_toml_give_the_values_of_plain_text() {
    let source =
        "input { at: cell, d: Dir, ok: bool, a: grid of \"OM\", b: grid[1, 2] of int, w: lines of word, p: picture }";
    let plain = constants(source, &[], &"1 2 up 1\nOM\nMO\n\n3 4\nx\ny\n\n #\n#".into(), Format::Text).unwrap();
    let json = r##"{"p": [" #", ["#"]], "at": [1, 2], "d": "up", "ok": true,
        "a": ["OM", "mo"], "b": [[3, 4]], "w": ["x", "y"]}"##;
    let toml =
        "at = '(1, 2)'\nd = 'UP'\nok = 1\na = [['O', 'M'], ['M', 'O']]\nb = ['3 4']\nw = ['x', 'y']\np = '''\n #\n#'''";
    assert_eq!(constants(source, &[], &json.into(), Format::Json).unwrap(), plain);
    assert_eq!(constants(source, &[], &toml.into(), Format::Toml).unwrap(), plain);
}

#[test]
fn params_are_written_as_in_a_puzzle_or_more_loosely() {
    let set = |default: &str, written: &str| {
        constants(&format!("param x = {default}"), &[("x".into(), written.into())], &Text::default(), Format::Text)
    };
    for (default, written, expected) in [
        ("1", "-4", "-4"),
        ("true", "false", "false"),
        ("'a'", ",", ","),
        ("'a'", "'b'", "b"),
        ("\"a\"", "two words", "two words"),
        ("\"a\"", "\"a\\\"b\"", "a\"b"),
        ("up", "Dir.left", "left"),
        ("(0, 0)", "3,4", "(3, 4)"),
        ("[(0, 0)]", "[(1, 2), (3, 4)]", "(1, 2) (3, 4)"),
        ("[1]", "2..=4", "2 3 4"),
        ("[\"a\"]", "[b,\"c d\"]", "b c d"),
        ("{1}", "{3, 1, 3}", "1 3"),
        ("{'a': 1}", "{'b': 2}", "b: 2"),
    ] {
        assert_eq!(set(default, written).as_deref(), Ok(expected));
    }
    for (default, written) in
        [("1", ""), ("1", "1.5"), ("[1]", "[1, 2"), ("[[1]]", "]"), ("'a'", "ab"), ("[\"a\"]", "[a]]")]
    {
        assert_eq!(set(default, written).unwrap_err().kind, Kind::Usage, "{written}");
    }
}

#[test]
fn a_later_problem_shows_where_its_own_case_was_read() {
    let program = program("input repeat { n: int }\nlet twice = 2 * n\nstate { x: 0..9 = twice }");
    let (text, budget) = (Text::from("1\n77\n2\n"), Budget::default());
    let mut cases = Cases::new(&program, &[], &text, Format::Text, &budget).unwrap();
    let second = cases.by_ref().collect::<Result<Vec<_>>>().unwrap().swap_remove(1);
    let problem = crate::eval::Case::new(&program, second, &budget).map(drop).unwrap_err();
    let label = &cases.explain(problem, 2).labels[0];
    assert_eq!((label.origin, &text[label.span.start..label.span.end]), (Origin::Input, "77"));
}

#[test]
fn a_mapped_file_can_be_read_again_after_its_pages_are_released() {
    let rows = format!("{}\r\n", ".#".repeat(500)).repeat(2000);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("\u{feff}{rows}")).unwrap();
    let text = Text::read(Some(file.path()), &Budget::default()).unwrap();
    let grid = constants("input { g: grid of \".#\" }", &[], &text, Format::Text).unwrap();
    assert!(grid == rows.trim_end().replace('\r', ""));
    assert!(*text == rows);
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn many_numbers_keep_their_values_and_a_fault_its_place(
        seed: u64, rows in 600..9000usize, bits in 1..=64u32, gap in "[ \t]|, ",
        end in "\n|\r\n| \n", spoilt in 0..600usize,
    ) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut row = |_| (random.i64(0..300), random.i64(..) >> (64 - random.u32(1..=bits)), random.i64(-9..9));
        let rows: Vec<_> = (0..rows).map(&mut row).collect();
        let lines: Vec<_> = rows.iter().map(|(a, b, c)| format!("{a}{gap}{b}{gap}{c}{end}")).collect();
        let tuples = rows.iter().map(|row| format!("{row:?}")).collect::<Vec<_>>().join(" ");
        let flat = rows.iter().map(|(a, b, c)| format!("{a} {b} {c}")).collect::<Vec<_>>();
        let (count, text) = (rows.len(), lines.concat());

        let sized = format!("{{ xs: array[{count}] of (0..300, int, int), after: array of int }}");
        assert!(read(&sized, &format!("{text}{}", flat[0])).unwrap() == format!("{tuples}|{}", flat[0]));
        let found = read("{ xs: lines of (0..300, int, int), n: int }", &format!("{text}\n5"));
        assert!(found.unwrap() == format!("{tuples}|5"));
        assert!(read("{ xs: array of int }", &text.replace(['\r', '\n'], " ")).unwrap() == flat.join(" "));
        assert!(read(&format!("{{ g: grid[{count}, 3] of int }}"), &text).unwrap() == flat.join("\n"));

        let (before, after) = (lines[..count - 1 - spoilt].concat(), lines[count - 1 - spoilt..].concat());
        for bad in ["300 0 0\n", "- 0 0\n", "--1 0 0\n", "99999999999999999999 0 0\n"] {
            prop_assert_eq!(fault(&sized, &format!("{before}{bad}{after}")), before.len());
        }
        let place = fault("{ xs: lines of (int, int, int) }", &format!("{before}1 2\n3 4 5 6\n{after}"));
        prop_assert_eq!(place, before.len() + 3);
    }

    #[test]
    fn many_rows_keep_their_cells_and_a_fault_its_place(
        seed: u64, height in 3..900usize, width in 2..200usize, end in "\n|\r\n| \n", spoilt: prop::sample::Index,
    ) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rows: Vec<String> = (0..height).map(|_| (0..width).map(|_| random.digit(3)).collect()).collect();
        let (text, cells) = (rows.join(&end), rows.join("\n"));
        let sized = format!("{{ g: grid[{height}, {width}] of \"012\" }}");
        assert!(read(&sized, &text).unwrap() == cells);
        let found = read("{ g: grid of \"012\", h: grid of char }", &format!("{text}{end}{end}{text}"));
        assert!(found.unwrap() == format!("{cells}|{cells}"));
        assert!(read("{ g: grid of digit }", &text).unwrap().replace(' ', "") == cells);

        let row = 1 + spoilt.index(height - 1);
        let start = row * (width + end.len());
        rows[row].pop();
        prop_assert_eq!(fault(&sized, &rows.join(&end)), start);
        rows[row].push('3');
        prop_assert_eq!(fault(&sized, &rows.join(&end)), start + width - 1);
        prop_assert_eq!(fault("{ g: grid of char }", &rows.join(&end).replace('3', "00")), start);
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn any_text_is_read_or_refused_at_a_real_place(
        form in 0..FORMS.len(), cut: prop::sample::Index, junk in "[-+0-9a-c#.,()\\[\\] \r\n\u{a0}墙]{0,8}",
    ) {
        let (items, clean, _) = FORMS[form];
        let (before, after) = clean.split_at(clean.floor_char_boundary(cut.index(clean.len())));
        let text = format!("{before}{junk}{after}");
        if let Err(problem) = read(items, &text) {
            let label = &problem.labels[0];
            prop_assert_eq!((problem.kind, label.origin), (Kind::Input, Origin::Input));
            prop_assert!(text.get(label.span.start..label.span.end).is_some() && problem.help.is_some(), "{problem:?}");
        }
    }
}

#[test]
fn a_constant_that_no_case_changes_is_computed_once() {
    let program = program("input repeat { n: int }; fn plus(k) = n + k; let same = [1, 2]; let own = plus(same[1])");
    let text = "10 20".into();
    let cases: Vec<_> = Cases::new(&program, &[], &text, Format::Text, &Budget::default()).unwrap().flatten().collect();
    let (Value::Array(first), Value::Array(second)) = (&cases[0][1], &cases[1][1]) else { panic!("{cases:?}") };
    assert!(std::sync::Arc::ptr_eq(first, second));
    assert_eq!((cases[0][2].int(), cases[1][2].int()), (12, 22));
}
