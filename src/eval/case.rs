//! One case of a puzzle: its constants, and each field's domain and initial values.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::constants::blame;
use super::machine::At;
use super::{Constants, Domain, Machine};
use crate::check::tree::{Field, Program};
use crate::limits::{Budget, STARTS, STATE_ITEMS};
use crate::problem::{Problem, Result};
use crate::value::{Items, Set, Type, Value};

/// A value for each field.
pub(crate) type State = Vec<Value>;

type Initials = SmallVec<[Value; 1]>;

#[derive(Clone, Debug)]
pub(crate) struct Case<'a> {
    pub program: &'a Program,
    pub constants: Constants,
    pub domains: Arc<[Domain]>,
    /// The values that each field may start with, before `setup`.
    pub initials: Vec<Initials>,
}

impl<'a> Case<'a> {
    pub(crate) fn new(program: &'a Program, constants: Constants, budget: &Budget) -> Result<Self> {
        let mut machine = Machine::new(program, &constants, budget);
        let mut quota = Quota { items: STATE_ITEMS, starts: STARTS };
        let (mut domains, mut initials) =
            (Vec::with_capacity(program.fields.len()), Vec::with_capacity(program.fields.len()));
        for field in &program.fields {
            let declared = machine.declare(field, &mut quota).at(field.span);
            let (domain, values) = declared.map_err(|problem| blame(problem, field.from_input))?;
            domains.push(domain);
            initials.push(values);
        }
        Ok(Self { program, constants, domains: domains.into(), initials })
    }

    /// A machine that can run this case's moves.
    pub(crate) fn machine(&self, budget: &Budget) -> Machine<'a> {
        Machine::new(self.program, &self.constants, budget).with_domains(Some(self.domains.clone()))
    }
}

/// `name = value` for each field, on one line.
pub(crate) fn describe_state(program: &Program, state: &[Value]) -> String {
    let fields =
        program.fields.iter().zip(state).map(|(field, value)| format!("{} = {}", field.name, value.quoted(&field.ty)));
    fields.collect::<Vec<_>>().join(", ")
}

/// What the limits leave for the fields that are still to come.
struct Quota {
    items: usize,
    starts: usize,
}

impl Quota {
    fn take_items(&mut self, items: usize) -> Result<()> {
        self.items = self.items.checked_sub(items).ok_or_else(|| {
            Problem::limit(format!("a state would hold more than {STATE_ITEMS} values"))
                .help("keep only what moves change in the state, and the rest in constants")
        })?;
        Ok(())
    }

    fn take_starts(&mut self, starts: usize) -> Result<()> {
        if starts > self.starts {
            return Err(Problem::limit(format!("there would be more than {STARTS} starts"))
                .help("start in one state, and make the choices with moves of cost 0"));
        }
        self.starts /= starts.max(1);
        Ok(())
    }
}

impl Machine<'_> {
    fn declare(&mut self, field: &Field, quota: &mut Quota) -> Result<(Domain, Initials)> {
        let initial = self.eval(&field.initial)?;
        let mut values: Initials = if field.any_of {
            quota.take_starts(initial.len())?;
            self.budget.reserve(initial.len() * size_of::<Value>())?;
            initial.iter().collect()
        } else {
            smallvec![initial]
        };
        let largest = values.iter().map(|value| value.weight(STATE_ITEMS)).max().unwrap_or(0);
        let domain = match &field.domain {
            Some(written) => self.resolve_like(written, values.first(), field.fills)?,
            None if largest > STATE_ITEMS => Domain::Any(field.ty.clone()),
            None => Domain::shaped_like(&values, &field.ty),
        };
        quota.take_items(domain.weight().max(largest))?;
        for value in &mut values {
            self.tick()?;
            *value = filled(&domain, listed(value, &self.budget)?, field.fills);
            if !domain.contains(value) {
                return Err(outside(field, &domain, value));
            }
            domain.reindex(value, &self.budget)?;
        }
        Ok((domain, values))
    }
}

/// Turns a range into an array, which a bag can sort, and a bitmap of cells into a list, which is quicker to copy.
fn listed(value: &Value, budget: &Budget) -> Result<Value> {
    Ok(match value {
        Value::Range(..) => value.items(budget)?.into_owned().into(),
        Value::Set(set) if matches!(**set, Set::Cells { .. }) => Set::Sorted(set.iter().collect()).into(),
        _ => value.clone(),
    })
}

fn filled(domain: &Domain, value: Value, levels: usize) -> Value {
    match domain {
        Domain::Array { axis, item, .. } if levels > 0 => {
            Value::array_from(axis.first, Items::repeated(&filled(item, value, levels - 1), axis.len))
        }
        Domain::Grid { axes, item } if levels > 0 => {
            let count = axes.iter().map(|axis| axis.len).product();
            Value::grid(axes.clone(), Items::repeated(&filled(item, value, levels - 1), count))
        }
        _ => value,
    }
}

#[cold]
fn outside(field: &Field, domain: &Domain, value: &Value) -> Problem {
    let span = field.domain.as_ref().map_or(field.span, |domain| domain.span);
    let (shown, fault) = (value.quoted(&field.ty), misfit(domain, value, &field.ty));
    Problem::puzzle(format!("`{}` starts outside its domain: {fault}", field.name))
        .at(field.initial.span, format!("this gives {shown}"))
        .at(span, format!("the domain is {}", domain.describe(&field.ty)))
        .help(if field.from_input {
            "correct the input, or if it is right, widen the domain"
        } else {
            "change the initial value, or widen the domain"
        })
}

/// Says which part of a value is outside its domain.
pub(super) fn misfit(domain: &Domain, value: &Value, ty: &Type) -> String {
    let (part, ty, domain) = culprit(domain, value.clone(), ty);
    match domain {
        Domain::Array { .. } | Domain::List { .. } => format!("{} has length {}", part.quoted(ty), part.len()),
        _ => format!("{} is not in {}", part.quoted(ty), domain.describe(ty)),
    }
}

/// The innermost part of a value that is outside its domain, with its type and that domain.
fn culprit<'d>(domain: &'d Domain, value: Value, ty: &'d Type) -> (Value, &'d Type, &'d Domain) {
    let inner = match (domain, ty) {
        (Domain::Tuple(domains), Type::Tuple(types)) => {
            domains.iter().zip(value.parts()).zip(types.iter()).find(|((domain, part), _)| !domain.contains(part))
        }
        (Domain::Array { item, .. } | Domain::Grid { item, .. } | Domain::List { item, .. } | Domain::Set(item), _) => {
            value.iter().find(|each| !item.contains(each)).map(|each| (&**item, each)).zip(ty.item())
        }
        _ => None,
    };
    inner.map_or((value, ty, domain), |((domain, part), ty)| culprit(domain, part, ty))
}
