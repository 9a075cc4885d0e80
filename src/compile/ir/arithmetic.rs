//! Building sums and products. Sums are kept in one normal form, so that a step on a grid comes out as one addition.

use smallvec::{SmallVec, smallvec};

use super::op::TERMS;
use super::{Binary, Graph, Node, Op, Range};

type Terms = SmallVec<[(Node, i64); 8]>;

impl Graph {
    pub(crate) fn offset(&mut self, x: Node, by: i64) -> Node {
        let (base, earlier) = self.without_offset(x);
        match earlier.wrapping_add(by) {
            0 => base,
            by => self.plain(Op::Offset(by), &[base]),
        }
    }

    pub(crate) fn add(&mut self, a: Node, b: Node) -> Node {
        self.linear(&[(a, 1), (b, 1)], 0)
    }

    pub(crate) fn subtract(&mut self, a: Node, b: Node) -> Node {
        self.linear(&[(a, 1), (b, -1)], 0)
    }

    pub(crate) fn scale(&mut self, x: Node, factor: i64) -> Node {
        self.linear(&[(x, factor)], 0)
    }

    /// Takes `x` apart into a node and a constant that is added to it.
    pub(crate) fn without_offset(&self, x: Node) -> (Node, i64) {
        match self.op(x) {
            Op::Const(value) => (Node::ZERO, value),
            Op::Offset(by) => (self.operand(x), by),
            _ => (x, 0),
        }
    }

    pub(crate) fn total(&mut self, nodes: impl IntoIterator<Item = Node>, constant: i64) -> Node {
        self.linear(&nodes.into_iter().map(|node| (node, 1)).collect::<Terms>(), constant)
    }

    /// The sum of `constant` and each node times its factor.
    pub(crate) fn linear(&mut self, parts: &[(Node, i64)], constant: i64) -> Node {
        let (mut terms, mut total) = self.gather(parts, constant, true);
        if terms.len() > TERMS {
            (terms, total) = self.gather(parts, constant, false);
        }
        while terms.len() > TERMS {
            let oldest: Terms = terms.drain(..TERMS).collect();
            let sum = self.sum(&oldest);
            terms.insert(0, (sum, 1));
        }
        let sum = self.sum(&terms);
        self.offset(sum, total)
    }

    fn sum(&mut self, terms: &[(Node, i64)]) -> Node {
        match terms {
            [] => Node::ZERO,
            [(node, 1)] => *node,
            _ => {
                let factors = std::array::from_fn(|at| terms.get(at).map_or(0, |term| term.1));
                self.plain(Op::Sum(factors), &terms.iter().map(|term| term.0).collect::<SmallVec<[Node; 4]>>())
            }
        }
    }

    fn gather(&mut self, parts: &[(Node, i64)], mut constant: i64, open_sums: bool) -> (Terms, i64) {
        let mut terms = Terms::new();
        for &(node, factor) in parts {
            let (base, by) = self.without_offset(node);
            constant = constant.wrapping_add(by.wrapping_mul(factor));
            match self.op(base) {
                Op::Const(_) => {}
                Op::Sum(factors) if open_sums => {
                    terms.extend(self.operands(base).iter().zip(factors).map(|(&x, k)| (x, k.wrapping_mul(factor))));
                }
                _ => terms.push((base, factor)),
            }
        }
        combine(&mut terms);
        if let Some((whole, factor)) = self.undivide(&mut terms).or_else(|| self.merge_loads(&mut terms)) {
            terms.push((whole, factor));
            return self.gather(&terms, constant, open_sums);
        }
        (terms, constant)
    }

    /// Takes out `k * n * (x / n)` and `k * (x % n)`, which make `k * x`.
    fn undivide(&self, terms: &mut Terms) -> Option<(Node, i64)> {
        let &(remainder, factor) = terms.iter().find(|term| self.op(term.0) == Op::Binary(Binary::Remainder))?;
        let divisor = self.value(self.operands(remainder)[1]).filter(|&divisor| divisor > 0)?;
        let &(quotient, _) = terms.iter().find(|&&(node, k)| {
            self.op(node) == Op::Binary(Binary::Divide)
                && self.operands(node) == self.operands(remainder)
                && k == factor.wrapping_mul(divisor)
        })?;
        terms.retain(|term| term.0 != remainder && term.0 != quotient);
        Some((self.operand(remainder), factor))
    }

    /// Takes out the terms that one look-up can replace.
    fn merge_loads(&mut self, terms: &mut Terms) -> Option<(Node, i64)> {
        let sharing = |pivot| terms.iter().copied().filter(|term| self.pivot(term.0) == Some(pivot)).collect::<Terms>();
        let loads = terms.iter().filter(|term| matches!(self.op(term.0), Op::Load { .. }));
        let pivot = loads.filter_map(|term| self.pivot(term.0)).find(|&pivot| sharing(pivot).len() > 1)?;
        let mut sums = vec![0i64; self.range(pivot).len() as usize];
        for (node, factor) in sharing(pivot) {
            for (sum, value) in sums.iter_mut().zip(self.values(node).iter()) {
                *sum = sum.wrapping_add(value.wrapping_mul(factor));
            }
        }
        terms.retain(|term| self.pivot(term.0) != Some(pivot));
        Some((self.function_of(pivot, sums.into()), 1))
    }

    pub(crate) fn binary(&mut self, op: Binary, a: Node, b: Node) -> Node {
        let swap = op.commutes() && (self.value(a).is_some(), a) > (self.value(b).is_some(), b);
        let (a, b) = if swap { (b, a) } else { (a, b) };
        let (left, right) = (self.range(a), self.range(b));
        match (op, self.value(b)) {
            (Binary::And | Binary::Or | Binary::Xor, _) => self.bitwise(op, a, b),
            (Binary::Equal, _) => self.equal(a, b),
            (Binary::Less, _) => self.less(a, b),
            (Binary::Multiply, Some(factor)) => self.scale(a, factor),
            (Binary::ShiftLeft, Some(by)) => self.scale(a, 1i64.wrapping_shl(by as u32)),
            (Binary::Divide, Some(1))
            | (Binary::ShiftRight | Binary::ShiftRightSigned | Binary::RotateLeft, Some(0)) => a,
            (Binary::Remainder, Some(divisor @ 1..)) if Range::new(0, divisor - 1).covers(left) => a,
            (Binary::Min | Binary::Max | Binary::MinUnsigned, _) if a == b => a,
            (Binary::Min | Binary::Max, _) if left.high <= right.low || right.high <= left.low => {
                if (left.high <= right.low) == (op == Binary::Min) { a } else { b }
            }
            (Binary::MinUnsigned, _) if 0 <= left.low && left.high <= right.low => a,
            _ => self.plain(Op::Binary(op), &[a, b]),
        }
    }

    /// `op` with a constant on its right.
    pub(crate) fn binary_with(&mut self, op: Binary, a: Node, b: i64) -> Node {
        let b = self.constant(b);
        self.binary(op, a, b)
    }

    /// `index` itself where it is one of `len` places, and some such place elsewhere.
    pub(crate) fn clamp(&mut self, index: Node, len: usize) -> Node {
        self.binary_with(Binary::MinUnsigned, index, len.max(1) as i64 - 1)
    }

    /// One number for a tuple of small integers, the same for equal tuples and different for others.
    pub(crate) fn tuple_keys(&mut self, a: &[Node], b: &[Node]) -> Option<(Node, Node)> {
        let (mut left, mut right): (Terms, Terms) = (smallvec![], smallvec![]);
        let mut weight = 1i64;
        for (at, (&x, &y)) in a.iter().zip(b).enumerate().rev() {
            left.push((x, weight));
            right.push((y, weight));
            let span = self.range(x).hull(self.range(y)).len();
            // A column of a big grid counts in the grid's width, which undoes the division that made it.
            let base = self.without_offset(x).0;
            let width = (self.op(base) == Op::Binary(Binary::Remainder)).then(|| self.value(self.operands(base)[1]));
            let radix = width.flatten().filter(|&width| width >= span as i64).unwrap_or(1 << 16);
            if span > if at == 0 { 1 << 24 } else { radix.max(0) as u64 } {
                return None;
            }
            weight = weight.checked_mul(radix).filter(|&weight| weight < 1 << 38 || at == 0)?;
        }
        Some((self.linear(&left, 0), self.linear(&right, 0)))
    }
}

fn combine(terms: &mut Terms) {
    terms.sort_unstable_by_key(|term| term.0);
    terms.dedup_by(|later, earlier| {
        let same = later.0 == earlier.0;
        if same {
            earlier.1 = earlier.1.wrapping_add(later.1);
        }
        same
    });
    terms.retain(|term| term.1 != 0);
}
