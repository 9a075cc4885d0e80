//! Building comparisons, bit operations and choices.

use super::{Binary, Graph, Node, Op, Range};

impl Graph {
    pub(crate) fn not(&mut self, condition: Node) -> Node {
        self.within(condition, Range::only(0))
    }

    pub(crate) fn and(&mut self, a: Node, b: Node) -> Node {
        self.binary(Binary::And, a, b)
    }

    pub(crate) fn or(&mut self, a: Node, b: Node) -> Node {
        self.binary(Binary::Or, a, b)
    }

    pub(crate) fn xor(&mut self, a: Node, b: Node) -> Node {
        self.binary(Binary::Xor, a, b)
    }

    pub(crate) fn and_not(&mut self, a: Node, b: Node) -> Node {
        let not = self.not(b);
        self.and(a, not)
    }

    pub(crate) fn implies(&mut self, a: Node, b: Node) -> Node {
        let not = self.not(a);
        self.or(not, b)
    }

    pub(crate) fn is(&mut self, x: Node, value: i64) -> Node {
        self.within(x, Range::only(value))
    }

    pub(crate) fn is_not(&mut self, x: Node, value: i64) -> Node {
        let is = self.is(x, value);
        self.not(is)
    }

    pub(crate) fn within(&mut self, x: Node, range: Range) -> Node {
        let all = self.range(x);
        let range = range.meet(all);
        if range.is_empty() || range == all {
            return self.constant((range == all).into());
        }
        match self.op(x) {
            _ if all == Range::BOOL && range.low == 1 => return x,
            Op::Offset(by) if all != Range::FULL => {
                return self.within(self.operand(x), Range::new(range.low - by, range.high - by));
            }
            // This is `not` of a comparison, which is a comparison if what it leaves out is all at one end.
            Op::Within(inner) => {
                let rest = self.range(self.operand(x)).without(inner);
                if rest.meet(inner).is_empty() {
                    return self.within(self.operand(x), rest);
                }
            }
            Op::Masked { keep, flip } => {
                if let Some(value) = range.single().filter(|&value| value != 0) {
                    let difference = self.masked(self.operand(x), keep, flip ^ value);
                    return self.is(difference, 0);
                }
            }
            Op::Binary(Binary::Xor) if range == Range::only(0) => {
                return self.equal(self.operand(x), self.operands(x)[1]);
            }
            _ => {}
        }
        self.plain(Op::Within(range), &[x])
    }

    pub(crate) fn equal(&mut self, a: Node, b: Node) -> Node {
        let ((x, x_offset), (y, y_offset)) = (self.without_offset(a), self.without_offset(b));
        match (self.value(a), self.value(b)) {
            (_, Some(value)) => self.is(a, value),
            (Some(value), _) => self.is(b, value),
            _ if x == y => self.constant((x_offset == y_offset).into()),
            _ if x_offset == y_offset => self.plain(Op::Binary(Binary::Equal), &[x.min(y), x.max(y)]),
            _ => self.plain(Op::Binary(Binary::Equal), &[a.min(b), a.max(b)]),
        }
    }

    pub(crate) fn less(&mut self, a: Node, b: Node) -> Node {
        match (self.value(a), self.value(b)) {
            (_, Some(i64::MIN)) | (Some(i64::MAX), _) => Node::FALSE,
            (_, Some(value)) => self.within(a, Range::new(i64::MIN, value - 1)),
            (Some(value), _) => self.within(b, Range::new(value + 1, i64::MAX)),
            _ if a == b => Node::FALSE,
            _ => self.plain(Op::Binary(Binary::Less), &[a, b]),
        }
    }

    pub(crate) fn masked(&mut self, x: Node, keep: i64, flip: i64) -> Node {
        if let Op::Masked { keep: inner_keep, flip: inner_flip } = self.op(x) {
            return self.masked(self.operand(x), inner_keep & keep, inner_flip & keep ^ flip);
        }
        let bits = self.range(x).bits();
        match (keep & bits, flip) {
            (0, _) => self.constant(flip),
            (keep, 0) if keep == bits => x,
            (1, 1) if bits == 1 => self.not(x),
            (keep, _) => self.plain(Op::Masked { keep, flip }, &[x]),
        }
    }

    pub(crate) fn count_ones(&mut self, word: Node) -> Node {
        self.plain(Op::CountOnes, &[word])
    }

    /// The number of a word's lowest set bit, or 64 if there is none.
    pub(crate) fn lowest_bit(&mut self, word: Node) -> Node {
        self.plain(Op::TrailingZeros, &[word])
    }

    /// The `width` bits of `word` from bit `shift` on.
    pub(crate) fn bit_field(&mut self, word: Node, shift: Node, width: usize) -> Node {
        let shifted = self.binary(Binary::ShiftRight, word, shift);
        self.masked(shifted, Range::of_bits(width).bits(), 0)
    }

    /// `x` as a masked word: the word, what is kept of it, and what is then flipped.
    pub(crate) fn as_masked(&self, x: Node) -> (Node, i64, i64) {
        match self.op(x) {
            Op::Masked { keep, flip } => (self.operand(x), keep, flip),
            _ => (x, self.range(x).bits(), 0),
        }
    }

    /// `condition` as a test that a node is in a range.
    pub(crate) fn as_range_test(&self, condition: Node) -> (Node, Range) {
        let Op::Within(range) = self.op(condition) else { return (condition, Range::only(1)) };
        (self.operand(condition), range)
    }

    /// `condition` as a test of some bits of a word: the word, which bits, and their values.
    pub(crate) fn as_bit_test(&self, condition: Node) -> Option<(Node, i64, i64)> {
        let (x, range) = self.as_range_test(condition);
        let (word, keep, flip) = self.as_masked(x);
        let value = if keep.count_ones() == 1 {
            let (clear, set) = (range.contains(flip), range.contains(keep ^ flip));
            (clear != set).then_some(if set { keep } else { 0 })?
        } else {
            range.single()? ^ flip
        };
        (value & !keep == 0).then_some((word, keep, value))
    }

    /// Whether the bits `mask` of `word` are `value`.
    pub(crate) fn bit_test(&mut self, word: Node, mask: i64, value: i64) -> Node {
        let difference = self.masked(word, mask, value);
        self.is(difference, 0)
    }

    pub(super) fn bitwise(&mut self, op: Binary, a: Node, b: Node) -> Node {
        if let Some(value) = self.value(b) {
            return match op {
                Binary::And => self.masked(a, value, 0),
                Binary::Or => self.masked(a, !value, value),
                _ => self.masked(a, -1, value),
            };
        }
        let ((x, x_keep, x_flip), (y, y_keep, y_flip)) = (self.as_masked(a), self.as_masked(b));
        if x == y {
            // Each bit of the result depends on that bit of the word alone, so two trials tell all.
            let trial = |word: i64| self.apply(Op::Binary(op), &[word & x_keep ^ x_flip, word & y_keep ^ y_flip]);
            return self.masked(x, trial(0) ^ trial(-1), trial(0));
        }
        // Two functions of one pivot are one look-up, also at the end of a chain.
        for (chain, last) in [(a, b), (b, a)] {
            if self.op(chain) == Op::Binary(op) && !self.is_bool(chain) && matches!(self.op(last), Op::Load { .. }) {
                let links = [self.operand(chain), self.operands(chain)[1]];
                let is_kin = |link| self.shared_pivot(&[link, last]).is_some();
                if let Some(at) = links.iter().position(|&link| is_kin(link)).filter(|_| !is_kin(chain)) {
                    let both = self.binary(op, links[at], last);
                    return self.binary(op, links[1 - at], both);
                }
            }
        }
        if self.is_bool(a) && self.is_bool(b) {
            if self.not(a) == b {
                return self.constant((op != Binary::And).into());
            }
            if op == Binary::And
                && let Some(both) = self.joint_test(a, b)
            {
                return both;
            }
        }
        self.plain(Op::Binary(op), &[a, b])
    }

    /// One test that does the work of two.
    fn joint_test(&mut self, a: Node, b: Node) -> Option<Node> {
        let (Op::Within(first), Op::Within(second)) = (self.op(a), self.op(b)) else { return None };
        let (x, y) = (self.operand(a), self.operand(b));
        if x == y {
            return Some(self.within(x, first.meet(second)));
        }
        if let (Some((x, x_mask, x_value)), Some((y, y_mask, y_value))) = (self.as_bit_test(a), self.as_bit_test(b))
            && x == y
        {
            let clash = (x_value ^ y_value) & x_mask & y_mask != 0;
            return Some(if clash { Node::FALSE } else { self.bit_test(x, x_mask | y_mask, x_value | y_value) });
        }
        // A word that misses two others misses their union, which other moves may share.
        let (word, [a, b]) = self.miss_alike(a, b)?;
        let union = self.or(a, b);
        Some(self.misses(word, union))
    }

    pub(crate) fn misses(&mut self, a: Node, b: Node) -> Node {
        let common = self.and(a, b);
        self.is(common, 0)
    }

    /// The two words that a condition says have no bit in common.
    fn as_miss(&self, condition: Node) -> Option<[Node; 2]> {
        (self.op(condition) == Op::Within(Range::only(0))).then_some(())?;
        let common = self.operand(condition);
        (self.op(common) == Op::Binary(Binary::And) && !self.is_bool(common))
            .then(|| self.operands(common).try_into().ok())?
    }

    /// If both conditions say that one word misses another: that word, and the two others.
    fn miss_alike(&self, a: Node, b: Node) -> Option<(Node, [Node; 2])> {
        let pairs = [self.as_miss(a)?, self.as_miss(b)?];
        let word = *pairs[0].iter().rev().find(|word| pairs[1].contains(word))?;
        Some((word, pairs.map(|pair| pair[usize::from(pair[0] == word)])))
    }

    pub(crate) fn select(&mut self, condition: Node, then: Node, otherwise: Node) -> Node {
        if let Some(value) = self.value(condition) {
            return if value != 0 { then } else { otherwise };
        }
        let chosen = |x, side| match self.op(x) {
            Op::Select if self.operand(x) == condition => self.operands(x)[side],
            _ => x,
        };
        let (then, otherwise) = (chosen(then, 1), chosen(otherwise, 2));
        let opposite = self.not(condition);
        let given = |x, holds: bool| match x {
            _ if x != condition && x != opposite => x,
            _ if (x == condition) == holds => Node::TRUE,
            _ => Node::FALSE,
        };
        let (then, otherwise) = (given(then, true), given(otherwise, false));
        if then == otherwise {
            return then;
        }
        if self.is_bool(then) && self.is_bool(otherwise) {
            match (self.value(then), self.value(otherwise)) {
                (_, Some(1)) if let Some([mask, word]) = self.as_miss(then) => {
                    let mask = self.select(condition, mask, Node::ZERO);
                    return self.misses(word, mask);
                }
                (_, Some(0)) => return self.and(condition, then),
                (_, Some(_)) => return self.implies(condition, then),
                (Some(0), _) => return self.and_not(otherwise, condition),
                (Some(_), _) => return self.or(condition, otherwise),
                _ => {}
            }
            // One more condition, which counts only sometimes.
            if self.op(then) == Op::Binary(Binary::And)
                && let Some(at) = self.operands(then).iter().position(|&part| part == otherwise)
            {
                let more = self.implies(condition, self.operands(then)[1 - at]);
                return self.and(otherwise, more);
            }
            if let Some((word, [mask, fewer])) = self.miss_alike(then, otherwise) {
                let mask = self.select(condition, mask, fewer);
                return self.misses(word, mask);
            }
        }
        let ((x, x_offset), (y, y_offset)) = (self.without_offset(then), self.without_offset(otherwise));
        let step = x_offset.wrapping_sub(y_offset);
        if x == y && x == Node::ZERO && (step == 1 || step == -1) {
            return self.linear(&[(condition, step)], y_offset);
        }
        self.plain(Op::Select, &[condition, then, otherwise])
    }

    /// `items[index]`.
    pub(crate) fn pick(&mut self, index: Node, items: &[Node]) -> Node {
        let last = items.len() - 1;
        if let Some(index) = self.value(index) {
            return items[(index as usize).min(last)];
        }
        if items.iter().all(|&item| item == items[0]) {
            return items[0];
        }
        if let Some(values) = items.iter().map(|&item| self.value(item)).collect::<Option<Vec<_>>>() {
            return self.look_up(index, values.into());
        }
        if let [first, second] = *items {
            let is_first = self.is(index, 0);
            return self.select(is_first, first, second);
        }
        // The same thing done to every item is done once, to the one that is picked.
        let op = self.op(items[0]);
        let alike = |item: &Node| self.op(*item) == op && self.operands(*item)[1..] == self.operands(items[0])[1..];
        if !op.is_leaf() && items.iter().all(alike) {
            let mut operands = self.operands(items[0]).to_vec();
            let inner: Vec<Node> = items.iter().map(|&item| self.operand(item)).collect();
            operands[0] = self.pick(index, &inner);
            return self.build(op, &operands);
        }
        self.plain(Op::Pick, &[&[index], items].concat())
    }
}
