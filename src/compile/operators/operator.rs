//! An operator, and the list of a table's operators.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::compile::encoding::Variable;

#[derive(Clone, Debug)]
pub(crate) struct Operators {
    /// The state's variables in ascending order, with a large set's taken apart into one slot a member.
    pub slots: Vec<Variable>,
    /// The operators, in the order in which their moves are written.
    pub list: Vec<Operator>,
}

/// For each slot that is tested, whether each of its codes is allowed. Some code is not.
pub(crate) type Tests = BTreeMap<usize, Arc<[bool]>>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Operator {
    pub tests: Tests,
    /// All sources are read before any slot is written. A source that the tests pin to one code is a constant.
    pub writes: BTreeMap<usize, NewCode>,
    pub cost: u64,
    /// The table's choice that the operator came from.
    pub choice: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NewCode {
    Constant(u64),
    Copy(usize),
    /// A slot, and the new code for each of its codes: 0 for those that are not allowed.
    Table(usize, Arc<[u64]>),
}

impl Operators {
    /// What is left of an operator for the states that have `code` in a slot.
    pub(crate) fn narrowed(&self, operator: &Operator, slot: usize, code: u64) -> Operator {
        let mut narrowed = Operator { tests: operator.tests.clone(), writes: BTreeMap::new(), ..*operator };
        narrowed.test(slot, (0..self.slots[slot].values).map(|other| other == code).collect());
        for (&target, source) in &operator.writes {
            let source = match source {
                NewCode::Copy(from) if *from == slot => NewCode::Constant(code),
                NewCode::Table(from, codes) if *from == slot => NewCode::Constant(codes[code as usize]),
                _ => source.clone(),
            };
            narrowed.write(target, source);
        }
        narrowed
    }

    /// The slots that every operator pins.
    pub(crate) fn keys(&self) -> impl Iterator<Item = usize> {
        let tested = self.list.first().into_iter().flat_map(|operator| operator.tests.keys().copied());
        tested.filter(|&slot| self.list.iter().all(|operator| operator.pinned(slot).is_some()))
    }
}

impl Operator {
    pub(crate) fn allows(&self, slot: usize, code: usize) -> bool {
        allows(&self.tests, slot, code)
    }

    pub(crate) fn pinned(&self, slot: usize) -> Option<u64> {
        pinned(&self.tests, slot)
    }

    /// The memory that the operator's tests and writes take for listing codes.
    pub(crate) fn table_bytes(&self) -> usize {
        let written =
            |source: &NewCode| if let NewCode::Table(_, codes) = source { size_of_val(&codes[..]) } else { 0 };
        self.tests.values().map(|allowed| allowed.len()).chain(self.writes.values().map(written)).sum()
    }

    /// Makes `slot` take `codes[c]` where `source` held `c`, in the simplest form that says so.
    pub(crate) fn write_table(&mut self, slot: usize, source: usize, codes: &[u64]) {
        let used = || codes.iter().enumerate().filter(|&(code, _)| self.allows(source, code));
        let first = used().next().map_or(0, |(_, &new)| new);
        if used().all(|(_, &new)| new == first) {
            self.write(slot, NewCode::Constant(first));
        } else if used().all(|(old, &new)| new == old as u64) {
            self.write(slot, NewCode::Copy(source));
        } else {
            let codes = codes.iter().enumerate().map(|(old, &new)| if self.allows(source, old) { new } else { 0 });
            self.write(slot, NewCode::Table(source, codes.collect()));
        }
    }

    /// Records a write, unless it changes nothing.
    pub(crate) fn write(&mut self, slot: usize, source: NewCode) {
        match source {
            NewCode::Constant(code) if self.pinned(slot) == Some(code) => drop(self.writes.remove(&slot)),
            NewCode::Copy(from) if from == slot => drop(self.writes.remove(&slot)),
            _ => drop(self.writes.insert(slot, source)),
        }
    }

    pub(crate) fn test(&mut self, slot: usize, allowed: Arc<[bool]>) {
        if allowed.contains(&false) {
            self.tests.insert(slot, allowed);
        }
    }
}

pub(crate) fn allows(tests: &Tests, slot: usize, code: usize) -> bool {
    tests.get(&slot).is_none_or(|allowed| allowed[code])
}

/// The only code that the tests allow in a slot.
pub(crate) fn pinned(tests: &Tests, slot: usize) -> Option<u64> {
    let allowed = tests.get(&slot)?;
    let first = allowed.iter().position(|&allowed| allowed)?;
    (!allowed[first + 1..].contains(&true)).then_some(first as u64)
}
