//! Messages for lexical errors: tokens that are wrong wherever they stand.

use super::site::Site;
use crate::problem::{Problem, Span};
use crate::syntax::excerpt::excerpt;
use crate::syntax::lexer::LexError;

const ESCAPES: &str = r#"the escapes are \n \t \" \' \\ \{ and \}"#;

pub(super) fn explain(site: &Site, error: LexError) -> Problem {
    match error {
        LexError::UnclosedString => site
            .problem("this string is never closed", "it reaches the end of the line")
            .help(r#"add a `"` where it ends; for a line break inside a string, write `\n`"#),
        LexError::UnclosedInterpolation => site
            .problem("a `{` in this string is never closed", "in a string, `{` starts an expression")
            .help(r#"end the expression with `}` and the string with `"`; for the brace itself, write `\{`"#),
        LexError::UnknownEscape => site
            .problem("this backslash starts no escape", ESCAPES)
            .help(format!("for the backslash itself, {}", site.repaired(site.index..site.index + 1, r"\\"))),
        LexError::SingleQuotes => single_quotes(site),
        LexError::ForeignComment => comment(site),
        LexError::ForeignSymbol => symbol(site),
        LexError::Number => number(site),
        LexError::Character => character(site),
    }
}

fn single_quotes(site: &Site) -> Problem {
    let Some(inside) = site.near(0)[1..].strip_suffix('\'') else {
        return site.problem("this quote is never closed", "a char starts here").help("a char is written as in `'x'`");
    };
    let problem = site.problem("single quotes hold exactly one character", "this is not one character");
    match inside {
        "" if site.near(1).starts_with('\'') => problem.help(r"for the quote itself, write `'\''`"),
        r"\" => problem.help(r"for the backslash itself, write `'\\'`"),
        _ if inside.starts_with('\\') && inside.chars().count() == 2 => problem.help(ESCAPES),
        _ => {
            let string = format!("\"{}\"", inside.replace('"', "\\\""));
            problem
                .help(format!("a string takes double quotes: {}", site.repaired(site.index..site.index + 1, &string)))
        }
    }
}

fn comment(site: &Site) -> Problem {
    let token = site.token();
    let opener = if token.text.starts_with('"') { r#"""""# } else { &token.text[..2] };
    let words = token.text.trim_matches(['/', '*', '"']).trim();
    let help = match words.lines().nth(1) {
        Some(_) => "start each of its lines with `#`".to_owned(),
        None => format!("write `# {}`; it runs to the end of the line", excerpt(words)),
    };
    Problem::puzzle(format!("a comment starts with `#`, not `{opener}`"))
        .at(Span::new(token.span.start, token.span.start + opener.len()), "this does not start a comment")
        .help(help)
}

fn symbol(site: &Site) -> Problem {
    let (symbol, here) = (site.near(0), site.index);
    let target = site.source(site.statement()..here);
    let end = site.scan(here + 1, &[";"]);
    let (label, help) = match symbol {
        "&&" => ("this is spelt `and`", site.replaced(" and ")),
        "||" => ("this is spelt `or`", site.replaced(" or ")),
        "===" => ("this is spelt `==`", site.replaced("==")),
        "!==" | "<>" => ("this is spelt `!=`", site.replaced("!=")),
        "=>" => ("\"at least\" is spelt `>=`", site.replaced(">=")),
        ":=" => ("this is spelt `=`", site.replaced("=")),
        "::" if site.bracket() == "[" => {
            ("a slice has no step", "write `reversed(xs)`, or a comprehension for other steps".to_owned())
        }
        "::" => ("a variant follows a dot", site.replaced(".")),
        "..." => ("a range with its end is spelt `..=`", site.replaced("..=")),
        "..<" => ("a range without its end is spelt `..`", site.replaced("..")),
        "//" => ("`/` already rounds down", format!("{}; a comment starts with `#`", site.replaced("/"))),
        "//=" => ("`/=` already rounds down", site.replaced("/=")),
        "->" if site.text_at(site.statement()) == "fn" => {
            ("a function's type is inferred", site.repaired(here..site.scan(here, &["{", "="]), ""))
        }
        "->" => ("this is not an operator", "for \"a implies b\", write `not a or b`".to_owned()),
        "++" if site.text_at(site.line(here).start) == "for" => {
            ("a loop runs over a collection", "to count from 0 to n - 1, write `for i in 0..n { … }`".to_owned())
        }
        "++" if target.is_empty() => {
            ("add 1 with `+=`", site.repaired(here..end, &format!("{} += 1", site.source(here + 1..end))))
        }
        "++" if end == here + 1 && !target.contains('=') => ("add 1 with `+=`", site.replaced(" += 1")),
        "++" => ("this is not an operator", "add 1 in a statement of its own, as in `x += 1`".to_owned()),
        _ => {
            let operator = symbol.trim_end_matches('=');
            ("this operator has no short form", site.replaced(&format!("= {target} {operator}")))
        }
    };
    site.problem(format!("there is no `{symbol}` in this language"), label).help(help)
}

fn number(site: &Site) -> Problem {
    let text = site.near(0).replace('_', "");
    let in_base = |prefix, base| i64::from_str_radix(text.strip_prefix(prefix)?, base).ok();
    let scientific = || {
        let (digits, exponent) = text.split_once(['e', 'E'])?;
        digits.parse::<i64>().ok()?.checked_mul(10_i64.checked_pow(exponent.parse().ok()?)?)
    };
    let unsuffixed = || text.trim_end_matches(['L', 'l']).parse().ok();
    let value = unsuffixed().or_else(scientific).or(in_base("0x", 16)).or(in_base("0b", 2)).or(in_base("0o", 8));
    if let Some(value) = value {
        return site
            .problem("a number is written in plain decimal digits", format!("this is {value}"))
            .help(site.replaced(&value.to_string()));
    }
    if text.contains('.') {
        return site
            .problem("there are only whole numbers", "this has a decimal point")
            .help("count in a smaller unit: 1.5 hours can be 15 tenths of an hour, or 90 minutes");
    }
    let text = site.near(0);
    let (digits, rest) = text.split_at(text.find(|it: char| !it.is_ascii_digit()).unwrap_or(text.len()));
    site.problem("a name can't start with a digit", "this is neither a number nor a name")
        .help(format!("to multiply, {}", site.replaced(&format!("{digits} * {rest}"))))
}

fn character(site: &Site) -> Problem {
    let character = site.near(0).chars().next().expect("the token is one character");
    let code = format!("U+{:04X}", u32::from(character));
    let Some(plain) = plain_form(character) else {
        let invisible = character.is_control() || pest::unicode::FORMAT(character);
        return if invisible {
            site.problem(format!("there is an invisible character here ({code})"), "it is here")
        } else {
            site.problem(format!("`{character}` ({code}) has no meaning here"), "this is not in a string")
        }
        .help("delete it, or type this part of the line again");
    };
    let line = &site.tokens[site.index..site.line(site.index).end];
    let strays = line.iter().filter(|token| token.kind == site.token().kind);
    let repairs: Vec<_> = strays.filter_map(|it| Some((it.span, plain_form(it.text.chars().next()?)?))).collect();
    let message = match plain.as_str() {
        "\"" | "'" => format!("`{character}` is a curly quote, as word processors and web pages make them"),
        _ => format!("`{character}` ({code}) only looks like `{plain}`"),
    };
    site.problem(message, format!("this should be `{plain}`"))
        .help(site.edited(&repairs.iter().map(|(span, plain)| (*span, plain.as_str())).collect::<Vec<_>>()))
}

/// What a typeset or full-width character stands for.
fn plain_form(character: char) -> Option<String> {
    let plain = match character {
        '“' | '”' | '„' | '«' | '»' => "\"",
        '‘' | '’' | '‚' | '´' | '′' => "'",
        '−' | '–' | '—' | '‐' | '‑' => "-",
        '×' | '·' | '∗' => "*",
        '÷' => "/",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '…' => "..",
        '∈' => "in",
        '、' => ",",
        '！'..='～' => {
            return char::from_u32(u32::from(character) - u32::from('！') + u32::from('!')).map(String::from);
        }
        _ => return None,
    };
    Some(plain.to_owned())
}
