//! The codecs of all fields, side by side.

use std::ops::Range;

use super::bag::Bag;
use super::{Codec, Guesses, Layout, Placed, Variable, codec};
use crate::check::tree::FieldId;
use crate::eval::{Case, Domain};
use crate::limits::Budget;
use crate::problem::Result;
use crate::search::Factor;

#[derive(Debug)]
pub(crate) struct Encoding {
    pub layout: Layout,
    /// Each field's codec and first variable.
    pub(super) fields: Vec<(Codec, usize)>,
    /// Some field has room only for the values that it was found to take.
    pub is_guessed: bool,
    bags: Vec<(FieldId, Bag)>,
}

impl Encoding {
    /// Chooses and lays out a codec for each field. Without guesses, a field with no domain gets room for any value.
    pub(crate) fn new(
        case: &Case,
        mut guesses: Option<&mut Guesses>,
        most_tabled: u64,
        budget: &Budget,
    ) -> Result<Self> {
        let mut fields = vec![];
        for (field, domain) in case.domains.iter().enumerate() {
            let mut builder =
                codec::Builder { guesses: guesses.as_deref_mut(), field, path: vec![], most_tabled, budget };
            fields.push((builder.codec(domain)?, 0));
        }
        let variables: usize = fields.iter().map(|(codec, _)| codec.variables()).sum();
        budget.reserve(variables * 2 * (size_of::<Variable>() + size_of::<Factor>()))?;
        // Single variables go lowest, the largest first: a walker's neighbours then have neighbouring numbers.
        let mut order: Vec<FieldId> = (0..fields.len()).collect();
        order.sort_by_key(|&field| std::cmp::Reverse(fields[field].0.values()));
        let (mut layout, mut bags) = (Layout::default(), vec![]);
        for field in order {
            let (codec, first) = &mut fields[field];
            *first = layout.variables.len();
            if let (Domain::Array { unordered: true, .. }, Codec::Array { count: count @ 2.., item, .. }) =
                (&case.domains[field], &*codec)
            {
                bags.push((field, Bag::new(layout.bits, item.bits(), *count)));
            }
            codec.lay_out(&mut layout);
        }
        Ok(Self { layout, fields, is_guessed: guesses.is_some_and(|guesses| !guesses.is_empty()), bags })
    }

    pub(crate) fn field(&self, field: FieldId) -> Placed<'_> {
        (&self.fields[field].0, self.fields[field].1)
    }

    /// The bits of a state that hold a field.
    pub(crate) fn bits_of(&self, field: FieldId) -> Range<usize> {
        let (codec, first) = self.field(field);
        let start = self.layout.variables.get(first).map_or(self.layout.bits, |variable| variable.offset);
        start..start + codec.bits()
    }

    pub(crate) fn fields(&self) -> usize {
        self.fields.len()
    }

    pub(crate) fn is_bag(&self, field: FieldId) -> bool {
        self.bags.iter().any(|bag| bag.0 == field)
    }

    pub(crate) fn has_bags(&self) -> bool {
        !self.bags.is_empty()
    }

    pub(crate) fn sort_bags(&self, states: &mut [u64]) {
        self.bags.iter().for_each(|(_, bag)| bag.sort(states, self.layout.words()));
    }
}
