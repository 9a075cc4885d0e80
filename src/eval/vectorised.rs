//! The vectorised fold: evaluates the body of a large comprehension for a block of items at once.
//!
//! A constant such as `{p for p in cells(maze) if maze[p] != '#'}` may run over millions of items, and walking the
//! tree for each would take longer than the search. So each node is visited once a block, and works on a column of
//! ints, or a column for each part of a tuple. A block is given up if the body has some other type in it, or if
//! an item fails. The caller then runs that block an item at a time, which keeps the meaning in one place.

use super::Machine;
use super::fold::is_invariant;
use super::operators::{integer, is_test};
use crate::builtins::Call;
use crate::check::tree::{Clause, Expr, ExprKind, LocalId, Operator, Pattern, StatementKind};
use crate::value::{Items, Type, Value};

/// Items in a block: enough to pay for a visit to each node, and few enough for the nearest cache.
pub(super) const BLOCK: usize = 512;

/// A value for each item, or lane, of a block. The value of a lane that is not `live` means nothing.
#[derive(Clone)]
enum Vector {
    Ints(Vec<i64>),
    Tuple(Vec<Vector>),
}

impl Vector {
    fn of(items: &Items) -> Option<Self> {
        Some(match items {
            Items::Bytes(bytes) => Self::Ints(bytes.iter().map(|&byte| byte.into()).collect()),
            Items::Narrow(ints) => Self::Ints(ints.iter().map(|&int| int.into()).collect()),
            Items::Wide(ints) => Self::Ints(ints.clone()),
            Items::Columns(columns) => Self::Tuple(columns.iter().map(Self::of).collect::<Option<_>>()?),
            Items::Values(_) => return None,
        })
    }

    fn repeated(value: &Value, len: usize) -> Option<Self> {
        match value {
            Value::Int(int) => Some(Self::Ints(vec![*int; len])),
            _ if value.arity() == 0 => None,
            _ => value.parts().map(|part| Self::repeated(&part, len)).collect::<Option<_>>().map(Self::Tuple),
        }
    }

    fn ints(self) -> Option<Vec<i64>> {
        if let Self::Ints(ints) = self { Some(ints) } else { None }
    }

    #[inline]
    fn get(&self, lane: usize) -> Value {
        match self {
            Self::Ints(ints) => Value::Int(ints[lane]),
            Self::Tuple(parts) => match &parts[..] {
                [Self::Ints(rows), Self::Ints(columns)] => Value::Pair(rows[lane], columns[lane]),
                _ => Value::tuple(parts.iter().map(|part| part.get(lane))),
            },
        }
    }

    fn kept(self, live: &[bool]) -> Items {
        match self {
            Self::Ints(mut ints) => {
                let mut len = 0;
                for (lane, &is_live) in live.iter().enumerate() {
                    ints[len] = ints[lane];
                    len += usize::from(is_live);
                }
                Items::narrowest(&ints[..len], &ints[..len])
            }
            Self::Tuple(parts) => Items::Columns(parts.into_iter().map(|part| part.kept(live)).collect()),
        }
    }

    /// Combines the ints of two tuples part by part. A lone int goes with each part of the other side.
    fn zip(self, other: &Self, combine: &impl Fn(&mut [i64], &[i64]) -> Option<()>) -> Option<Self> {
        let part = |vector: &'_ Self, at: usize| {
            if let Self::Tuple(parts) = vector { parts[at].clone() } else { vector.clone() }
        };
        match (self, other) {
            (Self::Ints(mut left), Self::Ints(right)) => combine(&mut left, right).map(|()| Self::Ints(left)),
            (Self::Tuple(parts), _) => {
                let parts = parts.into_iter().enumerate().map(|(at, ours)| ours.zip(&part(other, at), combine));
                parts.collect::<Option<_>>().map(Self::Tuple)
            }
            (lone, Self::Tuple(parts)) => Self::Tuple(vec![lone; parts.len()]).zip(other, combine),
        }
    }
}

struct BlockEvaluator<'m, 'a> {
    machine: &'m mut Machine<'a>,
    /// The locals that differ from item to item. The last entry for a local counts.
    bound: Vec<(LocalId, Vector)>,
}

impl Machine<'_> {
    /// The values of `body` for those of `items` that pass every filter, or `None` if the block is given up.
    pub(super) fn eval_vectorised(
        &mut self,
        pattern: &Pattern,
        items: &Items,
        filters: &[Clause],
        body: &Expr,
    ) -> Option<Items> {
        let mut block = BlockEvaluator { machine: self, bound: Vec::new() };
        let mut live = vec![true; items.len()];
        block.bind(pattern, Vector::of(items)?);
        for filter in filters {
            let Clause::If(condition) = filter else { return None };
            live = narrowed(&live, &block.eval(condition, &live)?.ints()?, true);
        }
        Some(block.eval(body, &live)?.kept(&live))
    }
}

impl BlockEvaluator<'_, '_> {
    fn bind(&mut self, pattern: &Pattern, vector: Vector) {
        match (pattern, vector) {
            (Pattern::Slot(local), vector) => self.bound.push((*local, vector)),
            (Pattern::Tuple(patterns), Vector::Tuple(parts)) => {
                patterns.iter().zip(parts).for_each(|(it, part)| self.bind(it, part));
            }
            _ => {}
        }
    }

    /// The value of an expression that is the same for every item.
    fn shared(&mut self, expr: &Expr) -> Option<Value> {
        let is_shared = is_invariant(expr, &|local| self.bound.iter().all(|(bound, _)| *bound != local));
        is_shared.then(|| self.machine.value(expr).ok())?
    }

    fn eval(&mut self, expr: &Expr, live: &[bool]) -> Option<Vector> {
        if let Some(value) = self.shared(expr) {
            return Vector::repeated(&value, live.len());
        }
        let constant = |truth: bool| Vector::Ints(vec![truth.into(); live.len()]);
        match &expr.kind {
            ExprKind::Local(local) => {
                self.bound.iter().rfind(|(bound, _)| bound == local).map(|(_, vector)| vector.clone())
            }
            ExprKind::Tuple(parts) => {
                parts.iter().map(|part| self.eval(part, live)).collect::<Option<_>>().map(Vector::Tuple)
            }
            ExprKind::Part(tuple, at) => match self.eval(tuple, live)? {
                Vector::Tuple(mut parts) => Some(parts.swap_remove(*at)),
                Vector::Ints(_) => None,
            },
            ExprKind::Not(operand) => apply(Operator::BitXor, self.eval(operand, live)?, &constant(true), live),
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let decisive = matches!(expr.kind, ExprKind::Or(..));
                self.choose(
                    left,
                    live,
                    |block, truth, live| {
                        if truth == decisive { Some(constant(truth)) } else { block.eval(right, live) }
                    },
                )
            }
            ExprKind::If(condition, then, otherwise) => self
                .choose(condition, live, |block, taken, live| block.eval(if taken { then } else { otherwise }, live)),
            ExprKind::Let(pattern, bound, body) => {
                self.eval_with(std::slice::from_ref(pattern), std::slice::from_ref(bound), body, live)
            }
            ExprKind::Call(function, arguments) => {
                let function = &self.machine.program.functions[*function];
                let StatementKind::Return(Some(body)) = &function.body.statements.first()?.kind else { return None };
                self.eval_with(&function.parameters, arguments, body, live)
            }
            ExprKind::Binary(Operator::In, member, collection) => {
                let (members, collection) = (self.eval(member, live)?, self.shared(collection)?);
                each(live, |lane| Some(collection.contains(&members.get(lane)).into()))
            }
            ExprKind::Binary(operator, left, right) => match (self.eval(left, live)?, self.eval(right, live)?) {
                (left @ Vector::Tuple(_), right) if is_test(*operator) => {
                    each(live, |lane| integer(*operator, left.get(lane).cmp(&right.get(lane)) as i64, 0))
                }
                (left, right) => apply(*operator, left, &right, live),
            },
            ExprKind::Index(collection, key) => {
                let (collection, keys) = (self.shared(collection)?, self.eval(key, live)?);
                each_value(&expr.ty, live, |lane| collection.get(&keys.get(lane)))
            }
            ExprKind::Builtin(builtin, arguments) => {
                let types: Vec<&Type> = arguments.iter().map(|argument| &argument.ty).collect();
                let vector = arguments.iter().map(|argument| self.eval(argument, live)).collect::<Option<Vec<_>>>()?;
                let mut values = vec![Value::default(); vector.len()];
                each_value(&expr.ty, live, |lane| {
                    values.iter_mut().zip(&vector).for_each(|(value, vector)| *value = vector.get(lane));
                    (builtin.run)(&Call { arguments: &values, types: &types, budget: &self.machine.budget }).ok()
                })
            }
            _ => None,
        }
    }

    fn eval_with(&mut self, patterns: &[Pattern], values: &[Expr], body: &Expr, live: &[bool]) -> Option<Vector> {
        let values = values.iter().map(|value| self.eval(value, live)).collect::<Option<Vec<_>>>()?;
        let outer = self.bound.len();
        patterns.iter().zip(values).for_each(|(pattern, vector)| self.bind(pattern, vector));
        let result = self.eval(body, live);
        self.bound.truncate(outer);
        result
    }

    /// A masked `if`: runs `branch` for each truth value, with only the lanes live where the condition has that value.
    fn choose(
        &mut self,
        condition: &Expr,
        live: &[bool],
        branch: impl Fn(&mut Self, bool, &[bool]) -> Option<Vector>,
    ) -> Option<Vector> {
        let truths = self.eval(condition, live)?.ints()?;
        let then = branch(self, true, &narrowed(live, &truths, true))?;
        then.zip(&branch(self, false, &narrowed(live, &truths, false))?, &|then, otherwise| {
            for ((then, &other), &truth) in then.iter_mut().zip(otherwise).zip(&truths) {
                *then = if truth != 0 { *then } else { other };
            }
            Some(())
        })
    }
}

fn narrowed(live: &[bool], truths: &[i64], wanted: bool) -> Vec<bool> {
    live.iter().zip(truths).map(|(&is_live, &truth)| is_live & ((truth != 0) == wanted)).collect()
}

fn apply(operator: Operator, left: Vector, right: &Vector, live: &[bool]) -> Option<Vector> {
    left.zip(right, &|left, right| {
        let mut failed = false;
        for ((left, &right), &is_live) in left.iter_mut().zip(right).zip(live) {
            let result = integer(operator, *left, right);
            failed |= is_live & result.is_none();
            *left = result.unwrap_or(0);
        }
        (!failed).then_some(())
    })
}

#[inline]
fn each(live: &[bool], mut int: impl FnMut(usize) -> Option<i64>) -> Option<Vector> {
    let mut ints = vec![0; live.len()];
    for lane in (0..live.len()).filter(|&lane| live[lane]) {
        ints[lane] = int(lane)?;
    }
    Some(Vector::Ints(ints))
}

#[inline]
fn each_value(ty: &Type, live: &[bool], mut value: impl FnMut(usize) -> Option<Value>) -> Option<Vector> {
    match ty {
        Type::Tuple(_) => {
            let any = value(live.iter().position(|&is_live| is_live)?)?;
            let values = (0..live.len()).map(|lane| if live[lane] { value(lane) } else { Some(any.clone()) });
            Vector::of(&values.collect::<Option<Items>>()?)
        }
        _ if ty.item().is_some() => None,
        _ => each(live, |lane| value(lane).map(|value| value.int())),
    }
}
