//! What each operation computes, and the range of its results.

use super::{Graph, Op, Range};

impl Graph {
    /// The value of `op` on these operands. An index outside a table or a `Pick` takes the last entry.
    #[inline(always)]
    pub(crate) fn apply(&self, op: Op, operands: &[i64]) -> i64 {
        let x = operands.first().copied().unwrap_or_default();
        match op {
            Op::Const(value) => value,
            Op::Variable(..) | Op::Word(_) | Op::Register(..) | Op::Buffer | Op::Parameter { .. } => {
                unreachable!("a leaf's value comes from the caller")
            }
            Op::Offset(by) => x.wrapping_add(by),
            Op::Sum(factors) => operands.iter().zip(factors).fold(0, |sum, (x, k)| x.wrapping_mul(k).wrapping_add(sum)),
            Op::Masked { keep, flip } => x & keep ^ flip,
            Op::Within(range) => range.contains(x).into(),
            Op::CountOnes => x.count_ones().into(),
            Op::TrailingZeros => x.trailing_zeros().into(),
            Op::Binary(binary) => binary.apply(x, operands[1]),
            Op::Select => operands[if x != 0 { 1 } else { 2 }],
            Op::Load { table, first } => {
                let table = self.table(table);
                table.int((x.wrapping_sub(first) as usize).min(table.len() - 1))
            }
            Op::Cell(grid) => self.grid(grid).at(x, operands[1]),
            Op::Pick => operands[1 + (x as usize).min(operands.len() - 2)],
            Op::Find(value) => operands.iter().position(|&x| x == value).unwrap_or(0) as i64,
        }
    }

    /// A range that holds `op`'s value whenever these hold its operands'.
    pub(crate) fn range_of(&self, op: Op, operands: &[Range]) -> Range {
        if operands.iter().any(|range| range.is_empty()) {
            return Range::EMPTY;
        }
        let x = operands.first().copied().unwrap_or(Range::FULL);
        let hull = |ranges: &[Range]| ranges.iter().copied().fold(Range::EMPTY, Range::hull);
        match op {
            Op::Const(value) => Range::only(value),
            Op::Variable(_, range) | Op::Register(_, range) | Op::Parameter { range, .. } => range,
            Op::Word(_) | Op::Buffer => Range::FULL,
            Op::Offset(by) => Range::exact(x.corners(Range::only(by), |a, b| a + b)).unwrap_or(Range::FULL),
            Op::Sum(factors) => {
                let sum = operands.iter().zip(factors).try_fold((0i128, 0i128), |sum, (term, factor)| {
                    let (low, high) = term.corners(Range::only(factor), |a, b| a * b);
                    Some((sum.0.checked_add(low)?, sum.1.checked_add(high)?))
                });
                sum.and_then(Range::exact).unwrap_or(Range::FULL)
            }
            Op::Masked { keep, flip } => match x.bits() & keep | flip {
                ..0 => Range::FULL,
                most if flip == 0 && x.low >= 0 => Range::new(0, most.min(x.high)),
                most => Range::new(flip & !(x.bits() & keep), most),
            },
            Op::Within(range) => Range::new(range.covers(x).into(), (!range.meet(x).is_empty()).into()),
            Op::CountOnes => Range::new((x.low > 0).into(), x.bits().count_ones().into()),
            Op::TrailingZeros => Range::new(0, 64),
            Op::Binary(binary) => binary.range(x, operands[1]),
            Op::Select => match x.single() {
                Some(0) => operands[2],
                Some(_) => operands[1],
                None => hull(&operands[1..]),
            },
            Op::Load { table, .. } => self.table(table).range(),
            Op::Cell(grid) => self.grid(grid).range(x, operands[1]),
            Op::Pick => hull(&operands[1..]),
            Op::Find(_) => Range::starting(0, operands.len()),
        }
    }
}
