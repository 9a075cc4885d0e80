//! Strings that depend on the state.

use super::symbolic::{Guarded, Symbolic};
use super::{OrStop, Residual, Specialiser};
use crate::compile::ir::{Binary, Node, Range, SMALL};
use crate::value::{Type, Value};

/// No number of this many digits overflows.
const SAFE_DIGITS: usize = 18;

impl Specialiser<'_> {
    /// The string that a value prints as.
    pub(super) fn printed(&mut self, value: Symbolic, ty: &Type) -> Residual {
        match (ty, &value) {
            (Type::Char, _) => Ok(self.array(vec![value])),
            (Type::Array(item), _) if **item == Type::Char => Ok(value),
            (Type::Int, &Symbolic::Word(number))
                if self.range(number).len() > SMALL || Range::new(0, 9).covers(self.range(number)) =>
            {
                let negative = self.graph.less(number, Node::ZERO);
                let mut chars = vec![(self.known(negative), Symbolic::Const('-'.into()))];
                for (present, digit) in self.digits(number) {
                    let char = self.graph.offset(digit, '0' as i64);
                    chars.push((present, self.word(char)));
                }
                Ok(self.filtered(chars))
            }
            _ => self.apply(&[value], |_, values| Ok(Value::string(&values[0].display(ty).to_string()))),
        }
    }

    /// Each decimal digit that a number may have, with whether it has it. The sign is ignored.
    pub(super) fn digits(&mut self, number: Node) -> Vec<(Node, Node)> {
        let range = self.range(number);
        let most = range.low.unsigned_abs().max(range.high.unsigned_abs()).max(1).ilog10();
        let digit = |power: u32| {
            let unit = 10i64.pow(power);
            let short = self.graph.within(number, Range::new(1 - unit, unit - 1));
            let present = if power == 0 { Node::TRUE } else { self.graph.not(short) };
            let above = self.graph.binary_with(Binary::Divide, number, unit);
            let mut digit = self.graph.binary_with(Binary::Remainder, above, 10);
            if range.low < 0 {
                // Division rounds down, so a negative number is first brought up to a multiple of the unit.
                let (raised, negative) = (self.graph.offset(number, unit - 1), self.graph.less(number, Node::ZERO));
                let above = self.graph.binary_with(Binary::Divide, raised, unit);
                let below = self.graph.binary_with(Binary::Remainder, above, -10);
                let mirrored = self.graph.scale(below, -1);
                digit = self.graph.select(negative, mirrored, digit);
            }
            (self.known(present), digit)
        };
        (0..=most).rev().map(digit).collect()
    }

    pub(super) fn join(&mut self, items: &Symbolic, ty: &Type, separator: &Symbolic) -> Residual {
        let (mut chars, mut begun): (Vec<Guarded>, _) = (vec![], Node::FALSE);
        for (present, item) in self.guarded_items(items)? {
            let (parted, text) = (self.graph.and(begun, present), self.printed(item, ty)?);
            for (shown, text) in [(parted, separator), (present, &text)] {
                let text = self.guarded_items(text)?;
                chars.extend(text.into_iter().map(|(there, char)| (self.graph.and(shown, there), char)));
            }
            begun = self.graph.or(begun, present);
        }
        Ok(self.filtered(chars))
    }

    /// The number that a string spells, if it can hold only digits, and not too many.
    pub(super) fn parsed(&mut self, text: &Symbolic) -> OrStop<Option<Symbolic>> {
        let chars = self.guarded_items(text)?;
        let (mut number, mut begun) = (Node::ZERO, Node::FALSE);
        for (present, char) in &chars {
            let char = self.node(char);
            if chars.len() > SAFE_DIGITS || !Range::new('0' as i64, '9' as i64).covers(self.range(char)) {
                return Ok(None);
            }
            let longer = self.graph.linear(&[(number, 10), (char, 1)], -('0' as i64));
            (number, begun) = (self.graph.select(*present, longer, number), self.graph.or(begun, *present));
        }
        self.fail_unless(begun)?;
        Ok(Some(self.word(number)))
    }
}
