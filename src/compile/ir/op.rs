//! The operations of expressions, with the values and ranges of the binary ones.

use super::Range;

/// The most terms of one `Sum`. Longer sums nest, so that their prefixes are shared.
pub(super) const TERMS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Const(i64),
    /// The code of the state's variable with this number.
    Variable(usize, Range),
    /// A word of the packed state.
    Word(usize),
    /// A value that a loop carries.
    Register(u32, Range),
    Offset(i64),
    /// Each operand times its factor.
    Sum([i64; TERMS]),
    /// `x & keep ^ flip`.
    Masked {
        keep: i64,
        flip: i64,
    },
    /// 1 if the operand is in the range, else 0. Every comparison with a constant is this, and so is `not`.
    Within(Range),
    CountOnes,
    TrailingZeros,
    Binary(Binary),
    /// The second operand if the first is 1, else the third.
    Select,
    /// An entry of a table whose first index is `first`.
    Load {
        table: usize,
        first: i64,
    },
    /// A constant grid's value at a row and a column, and 0 outside the grid.
    Cell(usize),
    /// The buffer that holds each case's template parameters. It is a leaf, so that nothing read from it is taken for a
    /// constant.
    Buffer,
    /// An entry of a part of the buffer, which is the second operand. An index outside the part takes its last entry.
    Parameter {
        start: u32,
        count: u32,
        range: Range,
    },
    /// The first operand says which of the others, counted from 0.
    Pick,
    /// The position of the operand that has this value. Exactly one has.
    Find(i64),
}

/// Arithmetic wraps, shifts count modulo 64, and division rounds down and takes a zero divisor for 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    RotateLeft,
    Min,
    Max,
    MinUnsigned,
    Equal,
    Less,
    AddOverflows,
    SubtractOverflows,
    MultiplyOverflows,
}

impl Binary {
    pub(crate) fn commutes(self) -> bool {
        use Binary::{AddOverflows, And, Equal, Max, Min, MinUnsigned, Multiply, MultiplyOverflows, Or, Xor};
        matches!(self, Multiply | And | Or | Xor | Min | Max | MinUnsigned | Equal | AddOverflows | MultiplyOverflows)
    }

    pub(super) fn apply(self, a: i64, b: i64) -> i64 {
        let divisor = if b == 0 { 1 } else { b };
        let rounds_up = || a.wrapping_rem(divisor) != 0 && (a < 0) != (divisor < 0);
        match self {
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a.wrapping_div(divisor) - i64::from(rounds_up()),
            Self::Remainder => a.wrapping_rem(divisor) + if rounds_up() { divisor } else { 0 },
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => (a as u64).wrapping_shr(b as u32) as i64,
            Self::ShiftRightSigned => a.wrapping_shr(b as u32),
            Self::RotateLeft => a.rotate_left(b as u32),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::MinUnsigned => (a as u64).min(b as u64) as i64,
            Self::Equal => (a == b).into(),
            Self::Less => (a < b).into(),
            Self::AddOverflows => a.checked_add(b).is_none().into(),
            Self::SubtractOverflows => a.checked_sub(b).is_none().into(),
            Self::MultiplyOverflows => a.checked_mul(b).is_none().into(),
        }
    }

    pub(super) fn range(self, a: Range, b: Range) -> Range {
        let natural = a.low >= 0 && b.low >= 0;
        let shifts = Range::new(0, 63).covers(b);
        let exact = |bounds| Range::exact(bounds).unwrap_or(Range::FULL);
        let overflows = |bounds| Range::new(0, Range::exact(bounds).is_none().into());
        match self {
            Self::Multiply => exact(a.corners(b, |a, b| a * b)),
            Self::Divide if b.low > 0 => exact(a.corners(b, i128::div_euclid)),
            Self::Divide if natural => Range::new(0, a.high),
            Self::Divide => exact(a.corners(Range::new(-1, 1), |a, b| a * b)),
            Self::Remainder if natural => Range::new(0, a.high.min(b.high.max(1) - 1)),
            Self::Remainder => Range::new(b.low.min(-1) + 1, b.high.max(1) - 1),
            Self::And if natural => Range::new(0, a.high.min(b.high)),
            Self::MinUnsigned if natural => Range::new(a.low.min(b.low), a.high.min(b.high)),
            Self::And | Self::MinUnsigned if a.low >= 0 => Range::new(0, a.high),
            Self::And | Self::MinUnsigned if b.low >= 0 => Range::new(0, b.high),
            Self::Or if natural => Range::new(a.low.max(b.low), a.bits() | b.bits()),
            Self::Xor if natural => Range::new(0, a.bits() | b.bits()),
            Self::ShiftLeft if shifts => exact(a.corners(b, |a, b| a << b)),
            Self::ShiftRight | Self::ShiftRightSigned if shifts && natural => exact(a.corners(b, |a, b| a >> b)),
            Self::ShiftRight if shifts => Range::of_bits(64 - b.low as usize),
            Self::ShiftRight if a.low >= 0 => Range::new(0, a.high),
            Self::ShiftRightSigned => Range::new(a.low.min(0), a.high.max(0)),
            Self::Min => Range::new(a.low.min(b.low), a.high.min(b.high)),
            Self::Max => Range::new(a.low.max(b.low), a.high.max(b.high)),
            Self::Equal => Range::new((a == b && a.len() == 1).into(), (!a.meet(b).is_empty()).into()),
            Self::Less => Range::new((a.high < b.low).into(), (a.low < b.high).into()),
            Self::AddOverflows => overflows(a.corners(b, |a, b| a + b)),
            Self::SubtractOverflows => overflows(a.corners(b, |a, b| a - b)),
            Self::MultiplyOverflows => overflows(a.corners(b, |a, b| a * b)),
            _ => Range::FULL,
        }
    }
}

impl Op {
    /// The cost of a look-up, in simple operations.
    pub(super) const LOOK_UP: u8 = 3;

    pub(super) fn cost(self) -> u8 {
        match self {
            Op::Load { .. } | Op::Cell(_) | Op::Pick => Self::LOOK_UP,
            Op::Binary(Binary::Divide | Binary::Remainder) => 2,
            _ => 1,
        }
    }

    pub(crate) fn is_leaf(self) -> bool {
        matches!(self, Op::Const(_) | Op::Variable(..) | Op::Word(_) | Op::Register(..) | Op::Buffer)
    }
}
