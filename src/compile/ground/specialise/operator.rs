//! Binary operators, with the checks that the operands' ranges do not rule out.

use super::symbolic::{Form, Symbolic};
use super::{OrStop, Residual, Specialiser};
use crate::check::tree::Operator;
use crate::compile::ir::{Binary, Column, Node, Range};
use crate::eval;

impl Specialiser<'_> {
    pub(super) fn operate(&mut self, operator: Operator, a: &Symbolic, b: &Symbolic) -> Residual {
        let (test, wanted) = match operator {
            _ if a.constant().is_some() && b.constant().is_some() => return self.evaluated(operator, a, b),
            Operator::Equal | Operator::NotEqual => (self.equal(a, b)?, operator == Operator::Equal),
            Operator::Less | Operator::GreaterOrEqual => (self.less(a, b)?, operator == Operator::Less),
            Operator::Greater | Operator::LessOrEqual => (self.less(b, a)?, operator == Operator::Greater),
            Operator::In => (self.contains(b, a)?, true),
            Operator::Subset => (self.is_subset(a, b)?, true),
            Operator::Union | Operator::Intersection | Operator::Difference | Operator::SymmetricDifference => {
                return self.set_operation(operator, a, b);
            }
            Operator::Join => return self.joined(a, b),
            _ if a.form() == Form::Tuple || b.form() == Form::Tuple => return self.by_parts(operator, a, b),
            _ => {
                let (a, b) = (self.node(a), self.node(b));
                let result = self.arithmetic(operator, a, b)?;
                return Ok(self.word(result));
            }
        };
        let result = if wanted { test } else { self.graph.not(test) };
        Ok(self.word(result))
    }

    /// Runs the evaluator's operator on each pair of values that the operands can have.
    fn evaluated(&mut self, operator: Operator, a: &Symbolic, b: &Symbolic) -> Residual {
        let budget = self.budget;
        self.apply(&[a.clone(), b.clone()], |_, values| eval::binary(operator, values[0].clone(), &values[1], budget))
    }

    fn by_parts(&mut self, operator: Operator, a: &Symbolic, b: &Symbolic) -> Residual {
        let [xs, ys] = [a, b].map(|x| if x.form() == Form::Tuple { self.parts(x) } else { Ok(vec![x.clone()]) });
        let (xs, ys) = (xs?, ys?);
        let pairs = xs.iter().cycle().zip(ys.iter().cycle()).take(xs.len().max(ys.len()));
        Ok(Symbolic::tuple(pairs.map(|(x, y)| self.operate(operator, x, y)).collect::<OrStop<_>>()?))
    }

    pub(super) fn arithmetic(&mut self, operator: Operator, a: Node, b: Node) -> OrStop<Node> {
        let binary = match operator {
            Operator::Add | Operator::Subtract | Operator::Multiply => return self.checked(operator, a, b),
            Operator::Power => return self.power(a, b),
            Operator::ShiftLeft => return self.shift_left(a, b),
            Operator::BitAnd => Binary::And,
            Operator::BitOr => Binary::Or,
            Operator::BitXor => Binary::Xor,
            Operator::ShiftRight => {
                let by = self.shift_count(b)?;
                return Ok(self.graph.binary(Binary::ShiftRightSigned, a, by));
            }
            Operator::Divide | Operator::Remainder => {
                let by_zero = self.graph.is(b, 0);
                self.fail_if(by_zero)?;
                if operator == Operator::Remainder {
                    Binary::Remainder
                } else {
                    let (least, negates) = (self.graph.is(a, i64::MIN), self.graph.is(b, -1));
                    let overflows = self.graph.and(least, negates);
                    self.fail_if(overflows)?;
                    Binary::Divide
                }
            }
            _ => unreachable!("{operator:?} is no arithmetic"),
        };
        Ok(self.graph.binary(binary, a, b))
    }

    fn checked(&mut self, operator: Operator, a: Node, b: Node) -> OrStop<Node> {
        let (overflows, exactly, result): (_, fn(i128, i128) -> i128, _) = match operator {
            Operator::Add => (Binary::AddOverflows, |a, b| a + b, self.graph.add(a, b)),
            Operator::Subtract => (Binary::SubtractOverflows, |a, b| a - b, self.graph.subtract(a, b)),
            _ => (Binary::MultiplyOverflows, |a, b| a * b, self.graph.binary(Binary::Multiply, a, b)),
        };
        if Range::exact(self.graph.range(a).corners(self.graph.range(b), exactly)).is_some() {
            return Ok(result);
        }
        let bounds = self.range(a).corners(self.range(b), exactly);
        if Range::exact(bounds).is_none() {
            let overflows = self.graph.binary(overflows, a, b);
            self.fail_if(overflows)?;
        }
        self.facts.confine(self.graph, result, Range::saturated(bounds));
        Ok(result)
    }

    fn shift_count(&mut self, count: Node) -> OrStop<Node> {
        let negative = self.graph.less(count, Node::ZERO);
        self.fail_if(negative)?;
        Ok(self.graph.binary_with(Binary::MinUnsigned, count, 63))
    }

    fn shift_left(&mut self, a: Node, count: Node) -> OrStop<Node> {
        let by = self.shift_count(count)?;
        let result = self.graph.binary(Binary::ShiftLeft, a, by);
        let counts = self.range(count);
        if counts.high > 63 || Range::exact(self.range(a).corners(self.range(by), |a, by| a << by)).is_none() {
            let back = self.graph.binary(Binary::ShiftRightSigned, result, by);
            let (whole, far, zero) =
                (self.graph.equal(back, a), self.graph.within(count, Range::new(64, i64::MAX)), self.graph.is(a, 0));
            let fits = self.graph.select(far, zero, whole);
            self.fail_unless(fits)?;
        }
        Ok(result)
    }

    fn power(&mut self, base: Node, exponent: Node) -> OrStop<Node> {
        match (self.graph.value(base), self.graph.value(exponent)) {
            (_, Some(exponent @ 0..64)) => {
                (0..exponent).try_fold(Node::ONE, |power, _| self.checked(Operator::Multiply, power, base))
            }
            (Some(base), _) if base.unsigned_abs() >= 2 => {
                let powers: Vec<i64> = (0..).map_while(|exponent| base.checked_pow(exponent)).collect();
                let fits = self.graph.within(exponent, Range::starting(0, powers.len()));
                self.fail_unless(fits)?;
                Ok(self.graph.load(&Column::of_ints(powers), exponent))
            }
            _ => {
                let power = self.evaluated(Operator::Power, &self.word(base), &self.word(exponent))?;
                Ok(self.node(&power))
            }
        }
    }
}
