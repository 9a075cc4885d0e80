//! Functions of chars and strings.

use std::num::IntErrorKind;

use super::Shape::{Array, Char, Collection, Int, T};
use super::{Builtin, Call, STRING, overflow};
use crate::problem::{Problem, Result};
use crate::value::{Items, Value, check_len};

const UPPER: Builtin = Builtin {
    name: "upper",
    parameters: &[("text", Char)],
    returns: Char,
    docs: "A char or string in upper case.",
    example: ("upper(\"key 1\")", "KEY 1"),
    run: |call| Ok(recased(&call[0], char::to_uppercase)),
};

const LOWER: Builtin = Builtin {
    name: "lower",
    parameters: &[("text", Char)],
    returns: Char,
    docs: "A char or string in lower case.",
    example: ("lower('Q')", "q"),
    run: |call| Ok(recased(&call[0], char::to_lowercase)),
};

const INT: Builtin = Builtin {
    name: "int",
    parameters: &[("text", STRING)],
    returns: Int,
    docs: "The integer that a string or char spells, in decimal and with an optional sign.",
    example: ("int(\"-12\") + int('3')", "-9"),
    run: |call| parse(call[0].text().trim(), call),
};

pub(super) const FAMILY: &[Builtin] = &[
    Builtin {
        name: "ord",
        parameters: &[("c", Char)],
        returns: Int,
        docs: "A char's Unicode number.",
        example: ("ord('c') - ord('a')", "2"),
        run: |call| Ok(call[0].clone()),
    },
    Builtin {
        name: "chr",
        parameters: &[("n", Int)],
        returns: Char,
        docs: "The char with this Unicode number.",
        example: ("chr(66)", "B"),
        run: |call| match call[0].int().try_into().ok().and_then(char::from_u32) {
            Some(char) => Ok(char.into()),
            None => Err(Problem::puzzle(format!("no char has the number {}", call[0].int()))),
        },
    },
    UPPER,
    Builtin { parameters: &[("text", STRING)], returns: STRING, ..UPPER },
    LOWER,
    Builtin { parameters: &[("text", STRING)], returns: STRING, ..LOWER },
    Builtin {
        name: "join",
        parameters: &[("xs", Collection(&T)), ("sep", STRING)],
        returns: STRING,
        docs: "The items as they print, with `sep` between them.",
        example: ("join([1, 2, 3], \" -> \")", "1 -> 2 -> 3"),
        run: join,
    },
    Builtin {
        name: "split",
        parameters: &[("text", STRING), ("sep", STRING)],
        returns: Array(&STRING),
        docs: "The pieces of `text` between the occurrences of `sep`.",
        example: ("split(\"a, b, c\", \", \")[1]", "b"),
        run: split,
    },
    INT,
    Builtin { parameters: &[("text", Char)], run: |call| parse(&call[0].char().to_string(), call), ..INT },
    Builtin {
        name: "ints",
        parameters: &[("text", STRING)],
        returns: Array(&Int),
        docs: "Every integer in a string, each with its minus sign.",
        example: ("ints(\"x=12, y=-3\")", "12 -3"),
        run: ints,
    },
    Builtin {
        name: "digits",
        parameters: &[("n", Int)],
        returns: Array(&Int),
        docs: "The decimal digits of a number that is not negative.",
        example: ("digits(907)", "9 0 7"),
        run: |call| match call[0].int() {
            number @ 0.. => Ok(Items::Bytes(number.to_string().bytes().map(|digit| digit - b'0').collect()).into()),
            number => {
                Err(Problem::puzzle(format!("`digits` needs a number that is not negative, but this is {number}"))
                    .help("take `abs` of it first"))
            }
        },
    },
];

/// A char or a string in another case. A char whose other case is several chars, such as `ß`, stays as it is.
pub(crate) fn recased<I: ExactSizeIterator<Item = char>>(text: &Value, convert: fn(char) -> I) -> Value {
    match text {
        Value::Int(_) => {
            let mut converted = convert(text.char());
            converted.next().filter(|_| converted.len() == 0).map_or_else(|| text.clone(), Value::from)
        }
        _ => Value::array(text.iter().map(|char| recased(&char, convert))),
    }
}

fn join(call: &Call) -> Result<Value> {
    check_len(call[0].len().saturating_mul(call[1].len().max(1)), 1, call.budget)?;
    let (mut text, separator) = (String::new(), call[1].text());
    for (number, item) in call[0].iter().polled(call.budget).enumerate() {
        text += if number == 0 { "" } else { &separator };
        item?.print_to(&mut text, call.types[0].item().unwrap_or(call.types[0]), call.budget)?;
    }
    Ok(Value::string(&text))
}

fn split(call: &Call) -> Result<Value> {
    let (text, separator) = (call[0].text(), call[1].text());
    if separator.is_empty() {
        let problem = Problem::puzzle("`split` can't part a string at \"\"");
        return Err(problem.help("a string is already an array of chars"));
    }
    check_len(text.matches(&separator).count(), 128, call.budget)?;
    Ok(Value::array(text.split(&separator).map(Value::string)))
}

fn parse(text: &str, call: &Call) -> Result<Value> {
    text.parse().map(Value::Int).map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
            overflow(format_args!("a number in {}", call.quoted(0)))
        }
        _ => Problem::puzzle(format!("{} is not an integer", call.quoted(0)))
            .help("`ints` picks the integers out of other text"),
    })
}

fn ints(call: &Call) -> Result<Value> {
    let text = call[0].text();
    let (mut numbers, mut rest) = (Items::default(), &text[..]);
    while let Some(start) = rest.find(|char: char| char.is_ascii_digit()) {
        let end = rest[start..].find(|char: char| !char.is_ascii_digit()).map_or(rest.len(), |length| start + length);
        numbers.push(parse(&rest[start - usize::from(rest[..start].ends_with('-'))..end], call)?);
        rest = &rest[end..];
    }
    Ok(numbers.into())
}
