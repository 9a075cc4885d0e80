//! Random conditions on the states of a space: whole, partial, joined by `or`, and near misses. None can fail.

use super::dice::Dice;
use super::grammar::Derivation;
use super::sample::{DIVIDER, Sample};
use crate::check::tree::Program;
use crate::eval::State;
use crate::eval::reference::Space;
use crate::syntax::ast::DeclarationKind;
use crate::value::{Axis, Type, Value};

/// `derived` with another goal in place of its own.
pub(super) fn retargeted(derived: &Derivation, sample: &Sample, space: &Space, dice: &mut Dice) -> Derivation {
    let mut derived = derived.clone();
    for goal in sample.file.declarations.iter().rev().filter(|it| matches!(it.kind, DeclarationKind::Goal(_))) {
        derived.replace(goal.span.start..goal.span.end, "");
    }
    let one = |dice: &mut Dice| {
        let mut state = far_state(space, dice);
        // With one field from elsewhere the state keeps the invariants, but often can't be reached.
        if !state.is_empty() && dice.below(5) == 0 {
            let field = dice.below(state.len());
            state[field] = space.nth(dice.below(space.len())).0[field].clone();
        }
        condition(&sample.program, &state, dice)
    };
    let goal = (0..dice.pick(&[1, 1, 1, 2, 3])).map(|_| one(dice)).collect::<Vec<_>>().join(" or ");
    let end = derived.text.find(DIVIDER).expect("a sample has an input");
    derived.replace(end..end, &format!("goal {goal}\n"));
    derived
}

/// A state from the farthest third of a space, which must not be empty.
pub(super) fn far_state(space: &Space, dice: &mut Dice) -> State {
    space.nth(space.len() - 1 - dice.below(space.len().div_ceil(3))).0.clone()
}

/// A condition that holds in `state`. A field is fixed whole, in part or not at all.
pub(super) fn condition(program: &Program, state: &State, dice: &mut Dice) -> String {
    let wholes = dice.pick(&[8, 4, 4, 0, 0]);
    let tests = program.fields.iter().zip(state).filter_map(|(field, value)| match dice.below(8) {
        choice if choice < wholes => Some(whole(&field.name, &field.ty, value)),
        7 if state.len() > 1 => None,
        _ => Some(partial(&field.name, &field.ty, value, dice)),
    });
    all(tests)
}

fn all(tests: impl IntoIterator<Item = String>) -> String {
    let tests: Vec<_> = tests.into_iter().collect();
    if tests.is_empty() { "true".into() } else { tests.join(" and ") }
}

fn whole(name: &str, ty: &Type, value: &Value) -> String {
    match ty {
        Type::Bag(_) => format!("sorted({name}) == {}", literal(value, ty)),
        Type::Grid(..) => format!("[item for item in {name}] == {}", literal(value, ty)),
        _ => format!("{name} == {}", literal(value, ty)),
    }
}

fn partial(name: &str, ty: &Type, value: &Value, dice: &mut Dice) -> String {
    // Mostly all but one or two items, so that the goals are few enough to list.
    let mut kept = |len: usize| {
        let dropped = [dice.below(len), dice.below(len)];
        let (dropped, stride) = (dropped[..dice.pick(&[1, 1, 2])].to_vec(), dice.pick(&[1, 1, 1, 1, 2]));
        (0..len).step_by(stride).filter(move |at| !dropped.contains(at))
    };
    match ty {
        Type::Tuple(types) => {
            all(kept(types.len()).map(|at| whole(&format!("{name}[{at}]"), &types[at], &value.part(at))))
        }
        Type::Array(_) | Type::Grid(..) | Type::Bag(_) | Type::Set(_) if value.is_empty() => {
            format!("len({name}) <= 1")
        }
        Type::Array(item) | Type::Grid(item, _) => {
            let index = |at| match value {
                Value::Grid(grid) => literal(&Axis::cell_at(&grid.axes, at), &Type::cell(grid.axes.len())),
                _ => value.axis().index(at).to_string(),
            };
            let items = kept(value.len()).map(|at| whole(&format!("{name}[{}]", index(at)), item, &value.item(at)));
            // The array may be a list, which must be long enough to index.
            all([format!("len({name}) >= {}", value.len())].into_iter().chain(items))
        }
        Type::Bag(item) | Type::Set(item) => {
            let members: Vec<Value> = value.iter().collect();
            let some = Value::set(kept(members.len()).map(|at| members[at].clone()));
            let is_set = matches!(ty, Type::Set(_));
            match dice.below(4) {
                0 if is_set => format!("len({name}) == {}", members.len()),
                1 if is_set => format!("{name} <= {}", literal(value, ty)),
                2 if is_set => format!("{} <= {name}", literal(&some, ty)),
                _ => all(some.iter().map(|member| format!("{} in {name}", literal(&member, item)))),
            }
        }
        Type::Int | Type::Char => format!("{name} {} {}", dice.pick(&["<=", ">="]), literal(value, ty)),
        _ => whole(name, ty, value),
    }
}

/// A value as source text. Unlike `Value::quoted`, this never cuts it short, and names a variant's enum.
fn literal(value: &Value, ty: &Type) -> String {
    let items = |item: &Type| value.iter().map(|each| literal(&each, item)).collect::<Vec<_>>().join(", ");
    match ty {
        Type::Enum(declared) => format!("{}.{}", declared.name, value.quoted(ty)),
        Type::Tuple(types) => {
            let parts: Vec<String> = value.parts().zip(types.iter()).map(|(part, ty)| literal(&part, ty)).collect();
            format!("({})", parts.join(", "))
        }
        Type::Array(item) | Type::Bag(item) | Type::Grid(item, _) => format!("[{}]", items(item)),
        Type::Set(item) => format!("{{{}}}", items(item)),
        _ => value.quoted(ty),
    }
}
