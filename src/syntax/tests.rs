use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::ast::{DeclarationKind, Expr, ExprKind};
use super::lexer::{TokenKind, tokens};
use super::{format, parse, words};
use crate::limits::{NESTING, PUZZLE_BYTES, TREE_DEPTH};
use crate::problem::Kind;

fn library() -> Vec<String> {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap().map(|it| it.unwrap().path());
    let mut texts: Vec<_> = files.filter_map(|file| fs::read_to_string(file).ok()).collect();
    texts.sort();
    texts
}

/// The library's puzzles, and the conformance cases, which use the rest of the language.
fn corpus() -> Vec<String> {
    let conformance: toml::Table = include_str!("../../tests/conformance.toml").parse().unwrap();
    let cases = conformance["case"].as_array().unwrap().iter().map(|case| case["puzzle"].as_str().unwrap().to_owned());
    library().into_iter().chain(cases.filter(|text| parse(text).is_ok())).collect()
}

/// The tree without its spans.
fn meaning(text: &str) -> String {
    let tree = format!("{:?}", parse(text).unwrap_or_else(|problems| panic!("{text}\n{problems:?}")).declarations);
    tree.split("Span {").map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest)).collect()
}

fn goal(expression: &str) -> Expr {
    match parse(&format!("goal {expression}")).unwrap().declarations.remove(0).kind {
        DeclarationKind::Goal(expr) => expr,
        other => panic!("{other:?}"),
    }
}

fn refusal(text: &str) -> Option<Kind> {
    parse(text).err().map(|problems| problems[0].kind)
}

#[test]
fn operators_group_by_precedence() {
    for (bare, grouped) in [
        ("a if b or c else d if e else f", "a if (b or c) else (d if e else f)"),
        ("a or b and not c == d", "a or (b and (not (c == d)))"),
        ("a not in b..c | d ^ e & f", "a not in (b..(c | (d ^ (e & f))))"),
        ("a << b + c * d - e", "a << ((b + (c * d)) - e)"),
        ("-a ** -b ** c[0] * d", "(-(a ** (-(b ** (c[0]))))) * d"),
        ("g[r, c]", "g[(r, c)]"),
    ] {
        assert_eq!(meaning(&format!("goal {bare}")), meaning(&format!("goal {grouped}")));
    }
    assert_ne!(meaning("goal a < b == c"), meaning("goal (a < b) == c"));
}

#[test]
fn a_line_goes_on_only_where_it_must() {
    assert_eq!(meaning("goal f(a\n, [b\n+ c], {d\n: e}) and # why\n\n g"), meaning("goal f(a, [b + c], {d: e}) and g"));
    assert_eq!(meaning("setup { a = b\n if c { d() }\n else {} }"), meaning("setup { a = b; if c { d() } else {} }"));
    assert_eq!(meaning("input { require a, b: int }"), meaning("input { require a; b: int }"));
    assert_eq!(meaning("input { require a,\n \"no\", skip: int }"), meaning("input { require a, \"no\"; skip: int }"));
}

#[test]
fn keywords_may_start_names_and_most_are_names() {
    for word in words::ALL.iter() {
        assert_eq!(refusal(&format!("let {word}s = {word}_ + 1")), None, "{word}");
        let text = format!("state {{ {word}: {word} = {word} }}; setup {{ {word} = 1 }}");
        assert_eq!(refusal(&text).is_some(), words::is_reserved(word), "{word}");
    }
}

#[test]
fn spans_leave_out_blanks_and_comments() {
    let text = "output Dir.up + f(x)  # one\n";
    let span = parse(text).unwrap().declarations[0].span;
    assert_eq!(&text[span.start..span.end], "output Dir.up + f(x)");
}

#[test]
fn integers_fill_64_bits() {
    assert!(matches!(goal("9223372036854775807").kind, ExprKind::Int(i64::MAX)));
    assert!(matches!(goal("-9223372036854775808").kind, ExprKind::Int(i64::MIN)));
    for number in ["9223372036854775808", "1 - 9223372036854775808", "-9223372036854775809", &"9".repeat(5000)] {
        assert_eq!(refusal(&format!("goal {number}")), Some(Kind::Puzzle));
    }
}

#[test]
fn the_words_are_found_in_the_grammar() {
    let reserved: Vec<_> = words::ALL.iter().copied().filter(|word| words::is_reserved(word)).collect();
    assert_eq!(reserved.join(" "), "and break continue else false for if in let not or require return true while");
    assert_eq!(words::DECLARATIONS.join(" "), "after always draw enum fn goal input let move output param setup state");
    assert_eq!(words::ALL.len(), 40);
}

#[test]
fn line_ends_and_blanks_of_any_kind_mean_the_same() {
    let clean = "state {\n x: 0..3 = 0 # start\n}\ngoal x in [1,\n 2] and\n true\n";
    for (plain, other) in [("\n", "\r\n"), ("\n", "\r"), (" ", "\t"), (" ", "\u{a0}"), (" ", "\u{3000}")] {
        let text = format!("\u{feff}{}", clean.replace(plain, other));
        assert_eq!(meaning(text.trim_end()), meaning(clean));
        assert_eq!(format(&text).unwrap().replace(other, plain), format(clean).unwrap());
    }
}

/// Every way to make a tree deep, `n` times over.
fn deep_puzzles(n: usize) -> [String; 11] {
    let chain = |start: &str, link: &str, end: &str| format!("{start}{}{end}", link.repeat(n));
    [
        chain("goal 1", "+1", ""),
        chain("goal ", "-", "1"),
        chain("goal ", "not ", "a"),
        chain("goal 2", "**2", ""),
        chain("goal a", "[0]", ""),
        chain("goal a", " and a", ""),
        chain("goal ", "a if b else ", "c"),
        chain("goal ", "not a==", "b"),
        chain("goal [1", " for a in b", "]"),
        chain("setup { ", "if a {} else ", "{} }"),
        chain("move m(", "a in b,", ") {}"),
    ]
}

fn nested_puzzles(n: usize) -> [String; 7] {
    let nest = |start: &str, open: &str, inner: &str, close: &str, end: &str| {
        format!("{start}{}{inner}{}{end}", open.repeat(n - 1), close.repeat(n - 1))
    };
    [
        nest("goal (", "(", "1", ")", ")"),
        nest("goal f(", "{1:", "1", "}", ")"),
        nest("goal [", "\"{", "1", "}\"", "]"),
        nest("let (", "(", "a", ",b)", ") = 1"),
        nest("setup {", "if a {", "", "}", "}"),
        nest("input { a: ", "set of ", "int", "", "}"),
        nest("input { a: ", "(", "1", ")+1", "}"),
    ]
}

#[test]
fn depth_is_limited_on_an_ordinary_stack() {
    for text in deep_puzzles(TREE_DEPTH / 2 - 4).iter().chain(&nested_puzzles(NESTING)) {
        assert_eq!(meaning(&format(text).unwrap()), meaning(text));
    }
    let deep = [TREE_DEPTH + 1, 20_000].into_iter().flat_map(deep_puzzles);
    for text in deep.chain([NESTING + 1, 100_000].into_iter().flat_map(nested_puzzles)) {
        assert_eq!(refusal(&text), Some(Kind::Limit), "{}", &text[..40]);
    }
    assert_eq!(refusal(&"\n".repeat(PUZZLE_BYTES + 1)), Some(Kind::Limit));
}

#[test]
fn length_is_not_depth() {
    let text = format!("let xs = [{}]\nsetup {{\n{}}}", "-1 - -2, ".repeat(2000), "if a { b = -c }\n".repeat(2000));
    assert_eq!(refusal(&text), None);
    assert_eq!(refusal(&format!("goal -1{}", " / -1".repeat(TREE_DEPTH - 4))), None);
}

#[test]
fn a_failure_deep_inside_brackets_is_not_tried_again() {
    for open in ["(", "[", "{", "f(", "(a if ", "[a for b in "] {
        assert_eq!(refusal(&format!("input {{ a: {}", open.repeat(40))), Some(Kind::Puzzle));
    }
}

#[test]
fn the_library_is_formatted() {
    for text in library() {
        assert_eq!(format(&text).unwrap(), text);
    }
}

#[test]
fn formatting_settles_spaces_indentation_and_blank_lines() {
    let messy = "\n\n#note \nstate{x:array [ 2 ]of 0 .. 9= - 1 ,y={ 1:2 };}\n\n\n\
        move go (d in[1,-1])as\"{ d+1 }\"{ if x [0]>0 and\n# why\nnot(d<0){\n\nx[0]-=d;;#less\n\n}\nelse{ }\n\
        x=[\n1,f (2,\n3)\n] }\noutput(1,2)\nelse Dir . up";
    let tidy = "\
#note
state { x: array[2] of 0..9 = -1, y = {1: 2} }

move go(d in [1, -1]) as \"{d + 1}\" {
  if x[0] > 0 and
    # why
    not (d < 0) {
    x[0] -= d  #less
  } else {}
  x = [
    1, f(2,
      3)
  ]
}
output (1, 2)
  else Dir.up
";
    assert_eq!(format(messy).unwrap(), tidy);
}

/// Puts each piece in front of a token, or in its place. An edit is kept if `keep` likes the result.
fn edited(text: &str, edits: &[(prop::sample::Index, &str, bool)], keep: impl Fn(&str) -> bool) -> String {
    edits.iter().fold(text.to_owned(), |text, (place, piece, replace)| {
        let Some(span) = Some(tokens(&text)).filter(|it| !it.is_empty()).map(|it| place.get(&it).span) else {
            return text;
        };
        let changed = [&text[..span.start], piece, &text[if *replace { span.end } else { span.start }..]].concat();
        if keep(&changed) { changed } else { text }
    })
}

fn edits(
    pieces: Vec<&'static str>,
    most: usize,
) -> impl Strategy<Value = Vec<(prop::sample::Index, &'static str, bool)>> {
    prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(pieces), any::<bool>()), 1..most)
}

fn layout() -> Vec<&'static str> {
    vec![" ", "\t", "\n", "\n\n\n", "\r\n", ";", ";\n", ",", " # note\n", "\n#\n", "-", " not ", "{}", "(1)", ""]
}

fn mistakes() -> Vec<&'static str> {
    let pieces =
        r#"( ) [ ] { } " ' \ : ? ! = == ++ -- && -> <<= // /* . .. , ; | 1.5 “ é 𝄞 elif def mut is f"{}" lambda"#;
    pieces.split(' ').chain(words::ALL.iter().copied()).chain(layout()).collect()
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn formatting_keeps_meaning_and_comments_and_is_done_in_one_pass(
        text in prop::sample::select(corpus()),
        edits in edits(layout(), 30),
    ) {
        let text = edited(&text, &edits, |text| parse(text).is_ok());
        let formatted = format(&text).unwrap();
        let comments = |text| -> Vec<_> {
            tokens(text).iter().filter(|it| it.kind == TokenKind::Comment).map(|it| it.text.trim_end()).collect()
        };
        prop_assert_eq!(meaning(&formatted), meaning(&text));
        prop_assert_eq!(comments(&formatted), comments(&text));
        prop_assert_eq!(format(&formatted).unwrap(), formatted.clone());
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn every_error_has_a_place_and_help(text in prop::sample::select(corpus()), edits in edits(mistakes(), 8)) {
        let text = edited(&text, &edits, |_| true);
        for problem in parse(&text).err().unwrap_or_default() {
            prop_assert!(problem.help.is_some() && !problem.labels.is_empty());
            prop_assert!(problem.labels.iter().all(|label| text.get(label.span.start..label.span.end).is_some()));
        }
    }
}
