//! Messages for statements and declarations that start, or are laid out, as in another language.

use super::site::Site;
use crate::problem::{Problem, nearest};
use crate::syntax::excerpt::excerpt;
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::TokenKind;
use crate::syntax::words::{DECLARATIONS, is_reserved};

pub(super) fn explain(site: &Site) -> Option<Problem> {
    line_break(site).or_else(|| first_word(site)).or_else(|| misplaced(site))
}

fn line_break(site: &Site) -> Option<Problem> {
    let start = site.line(site.index).start;
    let next = site.code_from(site.index).map_or("", |next| site.text_at(next));
    if site.is_line_end(site.index) && site.expects(Rule::block) | site.expects(Rule::OPEN_BRACE) && next == "{" {
        return Some(
            site.problem("a block's `{` must be on the line that it belongs to", "the line ends after this")
                .help(site.repaired(site.index..site.index, " {")),
        );
    }
    let before = site.code_before(start)?;
    if site.continues(before) && (site.starts_declaration(start) || site.index == start && site.expects_value()) {
        let operator = site.text_at(before);
        return (!site.continues(start) && site.text_at(start) != "if").then(|| {
            Problem::puzzle(format!("a value is missing after `{operator}`"))
                .at(site.tokens[before].span, "nothing follows this")
                .help("add the value, or remove what asks for it")
        });
    }
    let is_operator = site.continues(start) && !["!", "?", "@", "$", "`", "~", "\\", "."].contains(&next);
    (site.index == start && is_operator && site.bracket() != "(").then(|| {
        site.problem(format!("a line can't start with `{next}`"), "the line before this is already complete")
            .help(format!("end that line with it: {}", site.repaired(before + 1..before + 1, &format!(" {next}"))))
    })
}

fn first_word(site: &Site) -> Option<Problem> {
    let start = if site.near(-1) == "}" { site.index } else { site.statement() };
    let (word, second) = (site.text_at(start), site.text_at(start + 1));
    let names_something = site.tokens.get(start + 1)?.kind == TokenKind::Word && site.index <= start + 1;
    let line_end = site.line(start).end;
    let instead = |right: &str| (format!("this is spelt `{right}`"), site.repaired(start..start + 1, right));
    let advice = |label: &str, help: &str| (label.to_owned(), help.to_owned());
    let (label, help) = match word {
        "elif" | "elsif" | "elseif" => instead("else if"),
        "def" if names_something && site.text_at(line_end - 1) == ":" => {
            let edits = [(site.span(start..start + 1), "fn"), (site.span(line_end - 1..line_end), " {")];
            ("this is spelt `fn`".to_owned(), site.edited(&edits) + ", and end the body with `}`")
        }
        "def" | "func" | "function" | "void" if names_something => instead("fn"),
        "int" | "bool" if names_something && site.text_at(start + 2) == "(" => instead("fn"),
        "var" | "val" | "const" | "auto" | "int" | "long" | "bool" | "char" | "string" if names_something => {
            match site.declaration() {
                "input" | "state" => return None,
                _ => ("a new name starts with `let`".to_owned(), site.repaired(start..start + 1, "let")),
            }
        }
        "assert" if site.index <= start + 1 => instead("require"),
        "loop" | "do" if second == "{" => advice("a loop is a `for` or a `while`", "write `while true { … }`"),
        "match" | "switch" if second != "=" => {
            advice("cases are told apart by `if`", "write `if … { … } else if … { … }`")
        }
        "import" | "from" | "use" | "using" if site.index == start => {
            advice("a puzzle is one file", "remove this line: every built-in function is already there")
        }
        "class" | "struct" if names_something => advice("there are no records", "use a tuple, or fields in `state`"),
        "print" if site.index == start => advice("a puzzle prints its `output`", "write, for example, `output cost`"),
        _ => return None,
    };
    Some(Problem::puzzle(format!("there is no `{word}` statement")).at(site.tokens[start].span, label).help(help))
}

/// Explains a statement where a declaration belongs, and the reverse.
fn misplaced(site: &Site) -> Option<Problem> {
    let (start, word) = (site.statement(), site.near(0));
    let first = site.text_at(start);
    if site.bracket() == "{" && site.index == start + 1 && site.token().kind == TokenKind::Word {
        if ["input", "state"].contains(&site.declaration()) && site.expects(Rule::COLON) && !is_reserved(word) {
            let help = site.repaired(start..start + 2, &format!("{word}: {first}"));
            return Some(site.problem("a name comes first, then `:` and its domain", "a `:` is due here").help(help));
        }
        let problem = |message: String, label| Problem::puzzle(message).at(site.tokens[start].span, label);
        if DECLARATIONS.contains(&first) && first != "let" {
            let problem = problem(format!("`{first}` can't be inside a block"), "this starts a declaration");
            return Some(problem.help("move it to the top level of the file"));
        }
        let right = nearest(first, ["require", "return", "while", "for", "if", "let"]).filter(|it| *it != first)?;
        let problem = problem(format!("there is no `{}` statement", excerpt(first)), "this is not a keyword");
        return Some(problem.help(site.repaired(start..start + 1, right)));
    }
    if !site.open.is_empty() || site.index != start || site.token().kind != TokenKind::Word {
        return None;
    }
    let problem =
        site.problem(format!("`{}` does not start a declaration", excerpt(word)), "a declaration is due here");
    Some(match (word, site.near(1), nearest(word, DECLARATIONS.iter().copied())) {
        ("else", ..) => problem.help("`else` follows an `if`, or the first half of `output`"),
        ("require", ..) => problem.help("put it in a `move` or in `input`; a rule for every state is `always …`"),
        _ if is_reserved(word) => problem.help("a statement belongs in a `move`, `fn`, `setup` or `after`"),
        (_, "=", _) => {
            problem.help(format!("for a constant, {}", site.repaired(start..start + 1, &format!("let {word}"))))
        }
        (.., Some(right)) => problem.help(site.repaired(start..start + 1, right)),
        _ => problem.help(format!("the declarations are {}; a comment starts with `#`", DECLARATIONS.join(", "))),
    })
}
