//! The values that `--set NAME=VALUE` gives to params.

use super::cursor::Commas;
use super::fault::{Fault, Read, quote};
use super::form::Form;
use super::reader::Reader;
use super::{Text, listed, steps};
use crate::check::tree::{ConstantId, Program, Step};
use crate::limits::Budget;
use crate::problem::{Kind, Problem, Result, Span, nearest};
use crate::value::{Type, Value};

pub(super) fn parse(
    program: &Program,
    settings: &[(String, String)],
    budget: &Budget,
) -> Result<Vec<(ConstantId, Value)>> {
    let params = || steps(program).filter_map(|step| if let Step::Param(id, _) = *step { Some(id) } else { None });
    let names = || params().map(|id| program.constants[id].name.as_str());
    let parse_one = |(name, written): &(String, String)| {
        let Some(id) = params().find(|&id| program.constants[id].name == name.trim()) else {
            let help = match nearest(name, names()) {
                Some(near) => format!("did you mean `{near}`?"),
                None if params().next().is_none() => format!("declare it in the puzzle: `param {name} = …`"),
                None => format!("it has {}", listed(names())),
            };
            return Err(Problem::new(Kind::Usage, format!("the puzzle has no param {}", quote(name))).help(help));
        };
        let param = &program.constants[id];
        let value = whole(written, &param.ty, budget).map_err(|fault| {
            let problem = fault.reading(&quote(&format!("--set {name}={written}")));
            if problem.stops_the_run() {
                return problem;
            }
            Problem::new(Kind::Usage, &problem.message)
                .at(param.span, format!("this has the type {}", param.ty))
                .help("write the value as the puzzle would, but with no arithmetic")
        })?;
        Ok((id, value))
    };
    settings.iter().map(parse_one).collect()
}

fn whole(written: &str, ty: &Type, budget: &Budget) -> Read<Value> {
    // The shell has usually taken the quotes off.
    match written.parse::<char>() {
        Ok(char) if *ty == Type::Char => return Ok(char.into()),
        _ if *ty == Type::string() && !written.starts_with('"') => return Ok(Value::string(written)),
        _ => {}
    }
    let text = Text::from(written);
    let mut reader = Reader::new(&text, budget);
    reader.cursor.extent = "value";
    let value = reader.literal(ty)?;
    if reader.cursor.has_more(Commas::Separate) {
        Err(Fault::expected("nothing more", reader.cursor))
    } else {
        Ok(value)
    }
}

impl Reader<'_> {
    /// Reads a value as a puzzle would write it, though its quotes and brackets may be left out.
    fn literal(&mut self, ty: &Type) -> Read<Value> {
        self.cursor.skip_gap(Commas::Separate);
        let is_text = *ty == Type::Char || *ty == Type::string();
        if is_text && let Some(text) = self.quoted() {
            return match text.parse::<char>() {
                _ if *ty != Type::Char => Ok(Value::string(&text)),
                Ok(char) => Ok(char.into()),
                Err(_) => Err(Problem::input(format!("expected one character, but found {}", quote(&text))).into()),
            };
        }
        match ty {
            Type::Array(_) if is_text => {
                let word = self.bare_token();
                self.cursor.at = word.end;
                Ok(Value::string(self.cursor.slice(word)))
            }
            Type::Tuple(parts) => {
                let inside =
                    |reader: &mut Self| parts.iter().map(|part| reader.literal(part)).collect::<Read<Vec<_>>>();
                self.in_brackets(inside).map(Value::tuple)
            }
            Type::Array(item) => match self.range(item) {
                Some(range) => Ok(range),
                None => self.list(|reader| reader.literal(item)).map(Value::array),
            },
            Type::Set(item) => self.list(|reader| reader.literal(item)).map(Value::set),
            Type::Map(key, value) => {
                let entry = |reader: &mut Self| {
                    Ok((reader.literal(key)?, reader.skip(":").and_then(|()| reader.literal(value))?))
                };
                self.list(entry).map(Value::map)
            }
            _ => {
                if let Type::Enum(declared) = ty {
                    self.cursor.eat_text(&format!("{}.", declared.name));
                }
                self.item(&Form::of_type(ty).ok_or_else(|| Problem::input(format!("a {ty} can't be written here")))?)
            }
        }
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        self.in_brackets(|reader| {
            let mut items = Vec::new();
            while reader.cursor.after_gap(Commas::Separate).peek().is_some_and(|next| Some(next) != reader.closer) {
                items.push(item(reader)?);
            }
            Ok(items)
        })
    }

    fn in_brackets<T>(&mut self, inside: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        match [('(', ')'), ('[', ']'), ('{', '}')].into_iter().find(|&(opener, _)| self.cursor.peek() == Some(opener)) {
            Some((_, closer)) => self.bracketed(closer, inside),
            None => inside(self),
        }
    }

    fn range(&mut self, item: &Type) -> Option<Value> {
        let token = self.bare_token();
        let (start, end) = self.cursor.slice(token).split_once("..").filter(|_| *item == Type::Int)?;
        let end = match end.strip_prefix('=') {
            Some(last) => last.parse::<i64>().ok()?.checked_add(1)?,
            None => end.parse().ok()?,
        };
        let range = Value::range(start.parse().ok()?, end);
        self.cursor.at = token.end;
        Some(range)
    }

    /// The span up to the next blank, comma or closing bracket.
    fn bare_token(&self) -> Span {
        self.cursor.on(self.cursor.token()).word_before(self.closer)
    }

    /// The text between a pair of quotes, if one comes next.
    fn quoted(&mut self) -> Option<String> {
        let mut chars = self.cursor.rest().chars();
        let mark = chars.next().filter(|mark| matches!(mark, '"' | '\''))?;
        let mut text = String::new();
        loop {
            text.push(match chars.next()? {
                '\\' => match chars.next()? {
                    'n' => '\n',
                    't' => '\t',
                    plain => plain,
                },
                char if char == mark => break,
                char => char,
            });
        }
        self.cursor.at += self.cursor.rest().len() - chars.as_str().len();
        Some(text)
    }
}
