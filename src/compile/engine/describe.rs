//! The encoding and the successor table, as `solve check` shows them.

use super::Table;
use crate::compile::encoding::Codec;
use crate::compile::ir::{Column, Printer};
use crate::compile::model::{Argument, Goal};
use crate::compile::stack::with_room;
use crate::problem::{Count, Grouped};
use crate::search::Space;
use crate::value::{Axis, Type, Value};

/// The most lines of the moves, and of the goal.
const MOST_LINES: (usize, usize) = (200, 20);

impl Table<'_> {
    pub(crate) fn describe(&self) -> String {
        let (encoding, fields) = (&self.model().encoding, &self.case.program.fields);
        let mut lines = vec![format!(
            "Encoding: {} in {}",
            Count(encoding.layout.bits as u64, "bit"),
            Count(self.words() as u64, "word")
        )];
        let mut names = vec![String::new(); encoding.layout.variables.len()];
        for (number, field) in fields.iter().enumerate() {
            let (codec, first) = encoding.field(number);
            name_variables(codec, field.name.clone(), &mut names[first..].iter_mut());
            let sorted = if encoding.is_bag(number) { ", sorted" } else { "" };
            lines.push(format!(
                "  {}: {}, {}{sorted}",
                field.name,
                Count(codec.bits() as u64, "bit"),
                values(codec, &field.ty)
            ));
        }
        lines.push(String::new());
        let indented = |lines: Vec<String>| lines.into_iter().map(|line| format!("  {line}"));
        match &self.model().moves {
            Some(moves) => {
                let engine = if self.is_native() {
                    "native code"
                } else {
                    "the evaluator, as this machine can't run them as native code"
                };
                let paths: String = self.fast_paths().map(|path| format!(", with {path}")).collect();
                lines.push(format!(
                    "Successor table: {} on {engine}{paths}. Variables stand for their codes, counted from 0.",
                    Count(moves.choices.len() as u64, "row")
                ));
                let choice = |choice| self.name_choice(choice);
                lines.extend(indented(with_room(|| {
                    Printer::print(&moves.graph, &names, &choice, &moves.statements, MOST_LINES.0)
                })));
            }
            None => lines.push("Successor table: the moves run on the evaluator.".into()),
        }
        match self.goal() {
            Goal::Never => lines.push("  goal: never".into()),
            Goal::Bits(pattern) => {
                let tests = pattern
                    .iter()
                    .enumerate()
                    .map(|(word, (mask, value))| format!("word{word} & {mask:#x} == {value:#x}"));
                lines.push(format!("  goal: {}", tests.collect::<Vec<_>>().join(" and ")));
            }
            Goal::Compiled(goal) => lines.extend(indented(with_room(|| {
                Printer::print(&goal.graph, &names, &|_| String::new(), &goal.statements, MOST_LINES.1)
            }))),
            Goal::Evaluated(_) => lines.push("  goal: on the evaluator".into()),
        }
        lines.join("\n") + "\n"
    }

    fn name_choice(&self, choice: usize) -> String {
        let choice = &self.model().moves.as_ref().expect("only compiled moves have choices").choices[choice];
        let declared = &self.case.program.moves[choice.move_index];
        let arguments = choice.arguments.iter().zip(&declared.parameters).map(|(argument, (_, collection))| {
            match (argument, collection.ty.item()) {
                (Argument::Fixed(value), Some(ty)) => value.quoted(ty),
                _ => "each".into(),
            }
        });
        let arguments: Vec<String> = arguments.collect();
        if arguments.is_empty() {
            declared.name.clone()
        } else {
            format!("{}({})", declared.name, arguments.join(", "))
        }
    }
}

fn name_variables(codec: &Codec, name: String, names: &mut std::slice::IterMut<String>) {
    match codec {
        Codec::Tuple(parts) => {
            parts.iter().enumerate().for_each(|(at, part)| name_variables(part, format!("{name}[{at}]"), names));
        }
        Codec::Array { axes, count, item, .. } => (0..*count).for_each(|at| {
            let index = match &axes[..] {
                [axis] => axis.index(at).to_string(),
                _ => Axis::cell_at(axes, at).parts().map(|part| part.int().to_string()).collect::<Vec<_>>().join(", "),
            };
            name_variables(item, format!("{name}[{index}]"), names);
        }),
        Codec::List { most, item, packed } => {
            name_variables(&Codec::Interned, format!("len({name})"), names);
            match packed {
                true => name_variables(&Codec::Interned, name, names),
                false => (0..*most).for_each(|at| name_variables(item, format!("{name}[{at}]"), names)),
            }
        }
        _ if codec.variables() == 1 => names.take(1).for_each(|slot| slot.clone_from(&name)),
        _ => (0..codec.variables()).zip(names).for_each(|(word, slot)| *slot = format!("{name}.word{word}")),
    }
}

/// What a codec's codes stand for.
fn values(codec: &Codec, ty: &Type) -> String {
    let item_type = ty.item().unwrap_or(ty);
    let listed = |members: &Column, ty: &Type| {
        let shown = Value::array(members.iter().take(50)).quoted(&Type::Array(ty.clone().into()));
        format!("{} {shown}", Count(members.len() as u64, "value"))
    };
    let found = if codec.guess().is_some() { " (all that the moves can make)" } else { "" };
    match (codec, ty) {
        (Codec::Span { range, .. }, _) if range.len() > 1 << 63 => "any integer".into(),
        (Codec::Span { range, .. }, _) => {
            format!(
                "{} from {} to {}{found}",
                Count(range.len(), "value"),
                Value::Int(range.low).quoted(ty),
                Value::Int(range.high).quoted(ty)
            )
        }
        (Codec::Listed { members, .. }, _) => listed(members, ty) + found,
        (Codec::Cell { rows, columns, .. }, _) => format!(
            "a cell of {} rows of {}, numbered row after row",
            Grouped(rows.len as u64),
            Grouped(columns.len as u64)
        ),
        (Codec::Tuple(parts), Type::Tuple(types)) => format!(
            "({})",
            parts.iter().zip(types.iter()).map(|(part, ty)| values(part, ty)).collect::<Vec<_>>().join("; ")
        ),
        (Codec::Array { count, item, .. }, _) => format!(
            "{} of {}, each {}",
            Count(*count as u64, "item"),
            Count(item.bits() as u64, "bit"),
            values(item, item_type)
        ),
        (Codec::List { most, item, .. }, _) => {
            format!("a length and up to {}, each {}", Count(*most as u64, "item"), values(item, item_type))
        }
        (Codec::Set { members, .. }, _) => format!("one for each of {}{found}", listed(members, item_type)),
        _ => "numbered as the search meets them".into(),
    }
}
