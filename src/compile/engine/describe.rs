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
        let (bits, words) = (Count(encoding.layout.bits as u64, "bit"), Count(self.words() as u64, "word"));
        let mut lines = vec![format!("Encoding: {bits} in {words}")];
        let mut names = vec![String::new(); encoding.layout.variables.len()];
        for (number, field) in fields.iter().enumerate() {
            let (codec, first) = encoding.field(number);
            name_variables(codec, field.name.clone(), &mut names[first..].iter_mut());
            let sorted = if encoding.is_bag(number) { ", sorted" } else { "" };
            let (bits, values) = (Count(codec.bits() as u64, "bit"), values(codec, &field.ty));
            lines.push(format!("  {}: {bits}, {values}{sorted}", field.name));
        }
        lines.push(String::new());
        let print = |graph, statements, most| {
            let printed =
                with_room(|| Printer::print(graph, &names, &|choice| self.name_choice(choice), statements, most));
            printed.into_iter().map(|line| format!("  {line}"))
        };
        match &self.model().moves {
            Some(moves) => {
                let engine = if self.is_native() {
                    "native code"
                } else {
                    "the evaluator, as this machine can't run them as native code"
                };
                let how = [engine].into_iter().chain(self.fast_paths()).collect::<Vec<_>>().join(", with ");
                let rows = Count(moves.choices.len() as u64, "row");
                lines.push(format!(
                    "Successor table: {rows} on {how}. Variables stand for their codes, counted from 0."
                ));
                lines.extend(print(&moves.graph, &moves.statements, MOST_LINES.0));
            }
            None => lines.push("Successor table: the moves run on the evaluator.".into()),
        }
        match self.goal() {
            Goal::Never => lines.push("  goal: never".into()),
            Goal::Bits(pattern) => {
                let test = |(word, (mask, value)): (_, &(u64, u64))| format!("word{word} & {mask:#x} == {value:#x}");
                let tests = pattern.iter().enumerate().map(test);
                lines.push(format!("  goal: {}", tests.collect::<Vec<_>>().join(" and ")));
            }
            Goal::Compiled(goal) => lines.extend(print(&goal.graph, &goal.statements, MOST_LINES.1)),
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
        let name = &declared.name;
        if arguments.is_empty() { name.clone() } else { format!("{name}({})", arguments.join(", ")) }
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
            let [low, high] = [range.low, range.high].map(|end| Value::Int(end).quoted(ty));
            format!("{} from {low} to {high}{found}", Count(range.len(), "value"))
        }
        (Codec::Listed { members, .. }, _) => listed(members, ty) + found,
        (Codec::Cell { rows, columns, .. }, _) => {
            let [rows, columns] = [rows, columns].map(|axis| Grouped(axis.len as u64));
            format!("a cell of {rows} rows of {columns}, numbered row after row")
        }
        (Codec::Tuple(parts), Type::Tuple(types)) => {
            let parts: Vec<_> = parts.iter().zip(types.iter()).map(|(part, ty)| values(part, ty)).collect();
            format!("({})", parts.join("; "))
        }
        (Codec::Array { count, item, .. }, _) => {
            let (items, bits) = (Count(*count as u64, "item"), Count(item.bits() as u64, "bit"));
            format!("{items} of {bits}, each {}", values(item, item_type))
        }
        (Codec::List { most, item, .. }, _) => {
            format!("a length and up to {}, each {}", Count(*most as u64, "item"), values(item, item_type))
        }
        (Codec::Set { members, .. }, _) => format!("one for each of {}{found}", listed(members, item_type)),
        _ => "numbered as the search meets them".into(),
    }
}
