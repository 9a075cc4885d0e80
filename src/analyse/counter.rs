//! A set that every move makes smaller, or every move larger, by the same number of members. Its size then says just
//! how many moves are left.

use super::Analysis;
use super::flips::change;
use crate::compile::{Field, Size, pinned};
use crate::search::{Counter, NO_ROUTE};

impl Analysis<'_> {
    pub(crate) fn counter(&self) -> Option<Counter> {
        self.with_equal_costs().and(self.without_bags()).ok()?;
        let fixed = self.fields.iter().filter(|field| self.is_set(field)).filter_map(|field| self.fixed_size(field));
        self.goal.sizes.iter().cloned().chain(fixed).find_map(|size| self.counter_of(&size))
    }

    /// The size of a set, if the goal says just what its members are.
    fn fixed_size(&self, field: &Field) -> Option<Size> {
        let [tests] = &self.goal.cases[..] else { return None };
        let size = field.slots.clone().map(|slot| pinned(tests, slot)).sum::<Option<u64>>()? as i64;
        Some(Size { slots: field.slots.clone().collect(), allowed: size..=size })
    }

    fn counter_of(&self, Size { slots, allowed }: &Size) -> Option<Counter> {
        let mut steps = self.operators.list.iter().map(|operator| {
            let counted = operator.writes.keys().filter(|slot| slots.binary_search(slot).is_ok());
            counted.map(|&slot| change(operator, slot)).sum::<Option<i64>>()
        });
        let step = steps.next()?.filter(|&step| step != 0)?;
        let most = slots.len() as i64;
        let moves_left = |size: i64| (0..=most).find(|moves| allowed.contains(&(size + moves * step)));
        steps.all(|other| other == Some(step)).then(|| Counter {
            mask: self.mask(slots.iter().copied()),
            moves_left: (0..=most).map(|size| moves_left(size).map_or(NO_ROUTE, |moves| moves as u32)).collect(),
        })
    }
}
