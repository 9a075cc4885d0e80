//! Arithmetic in Cranelift's IR. It is compiled without optimisation, so the cheap forms are chosen here.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::expression::Emitter;
use crate::compile::ir::{Binary, Node, Range};

impl Emitter<'_> {
    pub(super) fn plus(&mut self, x: Value, by: i64) -> Value {
        if by == 0 {
            return x;
        }
        let by = self.constant(by);
        self.builder.ins().iadd(x, by)
    }

    pub(super) fn masked(&mut self, mut x: Value, keep: i64, flip: i64) -> Value {
        if keep != -1 {
            let keep = self.constant(keep);
            x = self.builder.ins().band(x, keep);
        }
        if flip != 0 {
            let flip = self.constant(flip);
            x = self.builder.ins().bxor(x, flip);
        }
        x
    }

    fn times(&mut self, x: Value, factor: i64) -> Value {
        if factor == 1 {
            return x;
        }
        let shifts = factor.count_ones() == 1;
        let by = self.constant(if shifts { factor.trailing_zeros().into() } else { factor });
        if shifts { self.builder.ins().ishl(x, by) } else { self.builder.ins().imul(x, by) }
    }

    pub(super) fn sum(&mut self, terms: &[Node], factors: &[i64]) -> Value {
        let mut terms: Vec<_> = terms.iter().zip(factors).collect();
        terms.sort_by_key(|(_, factor)| **factor == -1);
        let first = self.value(*terms[0].0);
        let mut sum = self.times(first, *terms[0].1);
        for &(&term, &factor) in &terms[1..] {
            let term = self.value(term);
            let term = if factor == -1 { term } else { self.times(term, factor) };
            sum = if factor == -1 { self.builder.ins().isub(sum, term) } else { self.builder.ins().iadd(sum, term) };
        }
        sum
    }

    pub(super) fn binary(&mut self, op: Binary, left: Node, right: Node) -> Value {
        if matches!(op, Binary::Divide | Binary::Remainder) {
            return self.divide(op == Binary::Divide, left, right);
        }
        let (a, b) = (self.value(left), self.value(right));
        let instruction = self.builder.ins();
        let overflows = match op {
            Binary::Multiply => return instruction.imul(a, b),
            Binary::And => return instruction.band(a, b),
            Binary::Or => return instruction.bor(a, b),
            Binary::Xor => return instruction.bxor(a, b),
            Binary::ShiftLeft => return instruction.ishl(a, b),
            Binary::ShiftRight => return instruction.ushr(a, b),
            Binary::ShiftRightSigned => return instruction.sshr(a, b),
            Binary::RotateLeft => return instruction.rotl(a, b),
            Binary::Min => return instruction.smin(a, b),
            Binary::Max => return instruction.smax(a, b),
            Binary::MinUnsigned => return instruction.umin(a, b),
            Binary::AddOverflows => instruction.sadd_overflow(a, b).1,
            Binary::SubtractOverflows => instruction.ssub_overflow(a, b).1,
            Binary::MultiplyOverflows => instruction.smul_overflow(a, b).1,
            Binary::Divide | Binary::Remainder | Binary::Equal | Binary::Less => unreachable!("handled before"),
        };
        self.builder.ins().uextend(I64, overflows)
    }

    fn divide(&mut self, wants_quotient: bool, dividend: Node, divisor: Node) -> Value {
        let (a, bounds) = (self.value(dividend), self.bounds(dividend));
        let Some(divisor) = self.graph.value(divisor).filter(|&divisor| divisor > 0) else {
            let (quotient, remainder) = self.divide_slowly(a, divisor);
            return if wants_quotient { quotient } else { remainder };
        };
        if divisor.count_ones() == 1 && !wants_quotient {
            return self.masked(a, divisor - 1, 0);
        }
        let quotient = if divisor.count_ones() == 1 {
            let shift = self.constant(divisor.trailing_zeros().into());
            self.builder.ins().sshr(a, shift)
        } else if bounds.low >= 0 {
            self.divide_natural(a, divisor as u64, bounds)
        } else {
            // Rounding down mirrors about -1/2: for a negative `a`, the quotient is `!(!a / divisor)`.
            let sign = self.builder.ins().sshr_imm_u(a, 63);
            let natural = self.builder.ins().bxor(a, sign);
            let quotient = self.divide_natural(natural, divisor as u64, Range::NATURAL);
            self.builder.ins().bxor(quotient, sign)
        };
        if wants_quotient {
            return quotient;
        }
        let whole = self.times(quotient, divisor);
        self.builder.ins().isub(a, whole)
    }

    /// Multiplies by the reciprocal, rounded up, with enough bits that its error never reaches the quotient.
    fn divide_natural(&mut self, a: Value, divisor: u64, bounds: Range) -> Value {
        let shift = if (bounds.high as u64).checked_mul(divisor).is_some() { 0 } else { divisor.ilog2() };
        let reciprocal = self.constant((1u128 << (64 + shift)).div_ceil(divisor.into()) as i64);
        let high = self.builder.ins().umulhi(a, reciprocal);
        if shift == 0 { high } else { self.builder.ins().ushr_imm_u(high, i64::from(shift)) }
    }

    fn divide_slowly(&mut self, a: Value, divisor: Node) -> (Value, Value) {
        let b = self.value(divisor);
        let builder = &mut self.builder;
        // The processor traps on a zero divisor and on `MIN / -1`, so both divide by 1 instead.
        let (above, one) = (builder.ins().iadd_imm_s(b, 1), builder.ins().iconst(I64, 1));
        let traps = builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, above, one);
        let safe = builder.ins().select(traps, one, b);
        let negated = builder.ins().ineg(a);
        let a = builder.ins().select(above, a, negated);
        let quotient = builder.ins().sdiv(a, safe);
        let whole = builder.ins().imul(quotient, safe);
        let remainder = builder.ins().isub(a, whole);
        let signs = builder.ins().bxor(remainder, safe);
        let differ = builder.ins().sshr_imm_u(signs, 63);
        let rounded_up = builder.ins().select(remainder, differ, remainder);
        let correction = builder.ins().band(safe, rounded_up);
        (builder.ins().iadd(quotient, rounded_up), builder.ins().iadd(remainder, correction))
    }
}
