//! The fallback message for a syntax error: what was expected, and what was found.

use super::site::Site;
use crate::problem::Problem;
use crate::syntax::excerpt::excerpt;
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::TokenKind;

pub(super) fn explain(site: &Site) -> Problem {
    let (due, help) = due(site);
    let token = site.token();
    let found = match token.kind {
        TokenKind::Newline if token.text.is_empty() => "the file ends".to_owned(),
        TokenKind::Newline => "the line ends".to_owned(),
        TokenKind::Text => "found a string".to_owned(),
        _ => format!("found `{}`", excerpt(token.text)),
    };
    let place = if token.kind == TokenKind::Newline { "after this" } else { "here" };
    site.problem(format!("expected {due}, but {found}"), format!("expected {due} {place}")).help(help)
}

/// The one thing that most likely belongs here, and how it is written.
fn due(site: &Site) -> (&'static str, String) {
    let any = |rules: &[Rule]| rules.iter().any(|&rule| site.expects(rule));
    let in_items = site.open.len() == 1 && site.bracket() == "{";
    let first = site.text_at(site.statement());
    let has_items = ["input", "state", "enum", "draw"].contains(&site.declaration());
    let form = form(first).or(form(site.declaration()).filter(|_| in_items && has_items));
    let like = |otherwise: &str| form.map_or(otherwise.to_owned(), |form| format!("the form is `{form}`"));
    let starts_operand = !matches!(site.token().kind, TokenKind::Newline | TokenKind::Symbol | TokenKind::Close);
    match () {
        () if any(&[Rule::OF]) && !any(&[Rule::comparison]) => ("`of`", "write, for example, `array[3] of int`".into()),
        () if any(&[Rule::ELSE]) && unfinished_choice(site) => {
            ("`else`", "a value that depends on a condition needs both choices: `a if condition else b`".into())
        }
        () if any(&[Rule::IN]) => ("`in`", like("write, for example, `x in xs`")),
        () if any(&[Rule::array_domain]) => {
            ("a domain", "write, for example, `int`, `0..10` or `array[3] of bool`".into())
        }
        () if site.expects_value() && site.index > site.statement() => {
            ("a value", format!("add one after `{}`", excerpt(site.near(-1))))
        }
        () if any(&[Rule::block, Rule::OPEN_BRACE]) => ("`{`", like("a block goes in braces")),
        () if site.near(-2) == "fn" => ("`(`", like("parameters go in parentheses")),
        () if any(&[Rule::COLON]) && !any(&[Rule::EQUALS]) => ("`:`", like("a map is written `{key: value}`")),
        () if any(&[Rule::EQUALS]) && !any(&[Rule::END]) => ("`=`", like("an assignment is written `x = value`")),
        () if any(&[Rule::action]) => ("a statement", "write, for example, `require x > 0` or `x += 1`".into()),
        () if any(&[Rule::name, Rule::binding, Rule::variant, Rule::field, Rule::read]) => {
            ("a name", like("a name starts with a letter or `_`"))
        }
        () if any(&[Rule::layer]) => ("a layer", like("")),
        () if any(&[Rule::COMMA]) && starts_operand && !site.is_line_end(site.index - 1) => {
            ("`,`", format!("if these are two items, {}", site.repaired(site.index..site.index, ",")))
        }
        () if any(&[Rule::COMMA]) => ("`,` or a closing bracket", like("items are parted by commas")),
        () if site.index == site.statement() => {
            ("a declaration", "write, for example, `let n = 3` or `goal x == n`".into())
        }
        () if site.bracket() == "(" => ("`)`", "a comprehension needs brackets, or a call, of its own".into()),
        () if any(&[Rule::CLOSE_SQUARE]) => ("`]`", like("an array has one size, and a grid two or more")),
        () if starts_operand => ("the line to end", "join the two parts with an operator, or give each a line".into()),
        () => ("the line to end", like("remove it, or put it in a string")),
    }
}

/// Whether an `if` in the middle of this line has no `else` yet.
fn unfinished_choice(site: &Site) -> bool {
    let count = |word| (site.statement() + 1..site.index).filter(|&index| site.text_at(index) == word).count();
    count("if") > count("else")
}

/// How what starts with `word` is written.
fn form(word: &str) -> Option<&'static str> {
    Some(match word {
        "enum" => "enum Name { first, second }",
        "param" => "param name = value",
        "input" => "input { name: domain }",
        "let" => "let name = value",
        "fn" => "fn name(a, b) = value` or `fn name(a, b) { … }",
        "state" => "state { name: domain = initial value }",
        "setup" => "setup { … }",
        "after" => "after { … }",
        "move" => "move name(x in xs) as \"label\" { … }",
        "always" => "always condition",
        "goal" => "goal condition",
        "output" => "output solved else unsolved",
        "draw" => "draw grid { cells: glyph }",
        "if" | "else" => "if condition { … } else { … }",
        "for" => "for x in xs { … }",
        "while" => "while condition { … }",
        "require" => "require condition",
        _ => return None,
    })
}
