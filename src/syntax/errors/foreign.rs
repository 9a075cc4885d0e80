//! Messages for expressions and headings that are written as in Python, C or Rust.

use super::site::Site;
use crate::problem::Problem;
use crate::syntax::grammar::Rule;
use crate::syntax::lexer::TokenKind;
use crate::syntax::words::is_reserved;

pub(super) fn explain(site: &Site) -> Option<Problem> {
    heading(site).or_else(|| in_string(site)).or_else(|| slice(site)).or_else(|| operator(site))
}

/// Explains an error in the part of a `let`, `for`, `fn` or the like that comes before its value or block.
fn heading(site: &Site) -> Option<Problem> {
    let (here, start) = (site.index, site.statement());
    let first = site.text_at(start + usize::from(site.text_at(start) == "}"));
    let (message, label, help) = match (first, site.near(-1), site.near(0)) {
        ("let", "mut", _) => return Some(needless(site, "there is no `mut`", "every local can be assigned")),
        ("for", ..)
            if site.text_at(start + 1) == "("
                && site.expects(Rule::COMMA)
                && site.open.last() == Some(&(start + 1)) =>
        {
            (
                "a `for` loop runs over a collection, and has no parentheses around it",
                "this is not part of a name",
                "write `for x in xs { … }`; to count from 0 to n - 1, `for i in 0..n { … }`".to_owned(),
            )
        }
        (_, _, ",") if site.expects(Rule::IN) || first == "let" && site.expects(Rule::EQUALS) => {
            let end = site.scan(here, &["in", "="]);
            let names = format!("({})", site.source(here - 1..end));
            let values = (end + 1).min(site.line(here).end)..site.scan(end + 1, &[";"]).min(site.line(here).end);
            let tuple = format!("({})", site.source(values.clone()));
            let mut edits = vec![(site.span(here - 1..end), names.as_str())];
            if first == "let" && site.scan(values.start, &[","]) < values.end {
                edits.push((site.span(values), &tuple));
            }
            ("several names go in parentheses", "a second name follows", site.edited(&edits))
        }
        (_, _, ":" | "of") if site.expects(Rule::IN) => {
            ("a name and its collection are joined by `in`", "`in` is due here", site.replaced(" in "))
        }
        ("let" | "param", _, ":") if site.expects(Rule::EQUALS) => {
            let help = site.repaired(here..site.scan(here, &["="]), "");
            ("only fields and input items have a domain", "this name's type is inferred", help)
        }
        ("fn", _, ":") if site.bracket() == "(" => {
            let help = site.repaired(here..site.scan(here, &[","]), "");
            ("a function's parameters have no written types", "the type comes from each call", help)
        }
        ("goal" | "always" | "output" | "draw" | "require", before, ":" | "=") if before == first => {
            ("a value follows this word directly", "nothing goes between them", site.repaired(here..here + 1, " "))
        }
        (_, _, ":" | "then" | "do") if site.expects(Rule::block) || site.expects(Rule::OPEN_BRACE) => {
            let end = site.line(here).end;
            let help = match site.source(here + 1..end) {
                "" => site.repaired(here..end, " {") + ", and end the block with `}`",
                rest if rest.starts_with('{') => site.repaired(here..here + 1, " "),
                rest => site.repaired(here..end, &format!(" {{ {rest} }}")),
            };
            ("a block goes in braces", "a `{` is due here", help)
        }
        ("require", _, ",") if site.bracket() == "{" => {
            let help = site.repaired(here..site.scan(here + 1, &[";"]), "");
            ("only a `require` in `input` has a message", "here, a failed `require` just rules the move out", help)
        }
        _ => return None,
    };
    Some(site.problem(message, label).help(help))
}

/// Blames the token before the unexpected one, and shows the line without it.
fn needless(site: &Site, message: &str, label: &str) -> Problem {
    let token = site.index - 1..site.index;
    Problem::puzzle(message).at(site.span(token.clone()), label).help(site.repaired(token, ""))
}

fn in_string(site: &Site) -> Option<Problem> {
    let here = site.index;
    let in_interpolation = site.open.last().is_some_and(|&open| site.tokens[open].kind == TokenKind::Enter);
    let (message, label, help) = match (site.near(-1), site.near(0)) {
        ("f" | "r", string) if string.starts_with('"') => {
            return Some(needless(site, "a string has no prefix", "every string can hold `{…}`"));
        }
        ("{", "}") if in_interpolation => (
            "these braces in a string hold no expression",
            "a value is due here",
            r#"put the value between them, as in `"{cost}"`; for the braces themselves, write `\{\}`"#.to_owned(),
        ),
        (_, ":") if in_interpolation => {
            let help = site.repaired(here..site.scan(here, &[]), "");
            ("a value in a string has no format", "a `}` is due here", help)
        }
        _ => return None,
    };
    Some(site.problem(message, label).help(help))
}

fn slice(site: &Site) -> Option<Problem> {
    let open = site.open.last().copied().filter(|_| site.bracket() == "[")?;
    let dots = match (site.near(-1), site.near(0)) {
        (_, ":") | ("[", ".." | "..=") => site.index,
        ("..", "]") => site.index - 1,
        _ => return None,
    };
    let (base, close) = (site.text_at(open.checked_sub(1)?), site.scan(dots, &[]));
    let problem = site.problem("a slice is written `xs[start..end]`, with both ends", "this is not such a range");
    if site.scan(dots + 1, &[":"]) < close || site.tokens[open - 1].kind != TokenKind::Word {
        return Some(problem.help("write `xs[1..len(xs)]`, `reversed(xs)`, or a comprehension for other steps"));
    }
    let start = if dots == open + 1 { "0" } else { "" };
    let (end, replaced) = match site.text_at(dots + 1) {
        "]" => (format!("len({base})"), 1),
        "-" => (format!("len({base}) - "), 2),
        _ => (String::new(), 1),
    };
    let range = if site.text_at(dots) == "..=" { "..=" } else { ".." };
    Some(problem.help(site.repaired(dots..dots + replaced, &format!("{start}{range}{end}"))))
}

fn operator(site: &Site) -> Option<Problem> {
    let (here, word) = (site.index, site.near(0));
    let spelt = |right: &str| {
        let problem =
            site.problem(format!("there is no `{word}` in this language"), format!("this is spelt `{}`", right.trim()));
        Some(problem.help(site.replaced(right)))
    };
    let (message, label, help) = match (site.near(-2), site.near(-1), word) {
        (.., "!") if site.near(1) == "in" => return spelt(" not "),
        (.., "!" | "~") if site.expects_value() || site.index == site.statement() => return spelt("not "),
        (.., "AND" | "OR") => return spelt(&word.to_lowercase()),
        (.., "mod") => return spelt("%"),
        (.., "div") => return spelt("/"),
        (.., "xor") => return spelt("^"),
        (.., "is") if site.near(1) == "not" => {
            ("there is no `is` in this language", "this is spelt `!=`", site.repaired(here..here + 2, "!="))
        }
        (.., "is") => return spelt("=="),
        (.., "?") => {
            ("there is no `? :` in this language", "a choice is written `a if condition else b`", choice(site))
        }
        (.., "\\") => (
            "a backslash does not continue a line",
            "this has no meaning here",
            "end the line with an operator, or put the expression in parentheses".to_owned(),
        ),
        ("-", "-", _) if site.scan(here, &[";"]) == here => {
            let problem =
                Problem::puzzle("there is no `--` in this language").at(site.span(here - 2..here), "take 1 with `-=`");
            return Some(problem.help(site.repaired(here - 2..here, " -= 1")));
        }
        (_, "lambda", _) | (.., "|") if word != "|" || site.expects_value() => (
            "there are no anonymous functions",
            "a function is not a value",
            "use a comprehension, as in `min(f(x) for x in xs)`, or declare a `fn`".to_owned(),
        ),
        (.., "=") if ["<", ">"].contains(&site.near(1)) => {
            let help = site.repaired(here..here + 2, &format!("{}=", site.near(1)));
            ("the `=` of a comparison comes last", "this and the next are swapped", help)
        }
        (.., "=") if follows_value(site) => return Some(equals(site)),
        (.., "==") if site.expects(Rule::EQUALS) => {
            ("`==` compares, and does not assign", "a single `=` is due here", site.repaired(here..here + 1, "="))
        }
        (.., "if") if site.expects_value() => (
            "in a value, `if` comes after the first choice",
            "a value is due here",
            "write `a if condition else b`".to_owned(),
        ),
        _ if is_reserved(word) && wants_name(site) => (
            "a reserved word can't be a name",
            "this word is part of the language",
            format!("use another, such as `{word}_`"),
        ),
        _ => return None,
    };
    Some(site.problem(message, label).help(help))
}

fn follows_value(site: &Site) -> bool {
    let wants_colon = site.expects(Rule::COLON) && site.bracket() == "{";
    site.expects(Rule::comparison) && !site.expects(Rule::OF) && !wants_colon
}

fn wants_name(site: &Site) -> bool {
    [Rule::name, Rule::binding, Rule::variant, Rule::field].into_iter().any(|rule| site.expects(rule))
        && !site.expects_value()
        && (site.near(0) != "let" || site.near(1) == "=")
}

fn equals(site: &Site) -> Problem {
    let start = site.statement();
    let is_assignment = site.tokens[start].kind == TokenKind::Word
        && site.scan(start, &["="]) < site.index
        && !is_reserved(site.text_at(start));
    if is_assignment && site.bracket() == "{" {
        return site
            .problem("assignments do not chain", "a second `=`")
            .help("assign both at once, as in `a, b = 0, 0`; to compare, write `==`");
    }
    site.problem("`=` assigns, and does not compare", "a comparison is spelt `==`")
        .help(site.repaired(site.index..site.index + 1, "=="))
}

/// Help that rewrites `condition ? a : b` as `a if condition else b`.
fn choice(site: &Site) -> String {
    let here = site.index;
    let mut start = site.statement().max(site.open.last().map_or(0, |open| open + 1));
    let separators = ["=", "+=", "-=", "*=", ",", "return", "require", "goal", "always", "output", "draw"];
    while site.scan(start, &separators) < here {
        start = site.scan(start, &separators) + 1;
    }
    let colon = site.scan(here, &[":"]);
    if site.text_at(colon) != ":" {
        return "write, for example, `1 if x > 0 else 2`".to_owned();
    }
    site.repaired(start..colon + 1, &format!("{} if {} else ", site.source(here + 1..colon), site.source(start..here)))
}
