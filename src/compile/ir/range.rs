//! Intervals of integers.

/// A range of up to this many values is small enough to tabulate a function of it.
pub(crate) const SMALL: u64 = 4096;

/// The integers from `low` to `high`, both included. It is empty if they cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    pub(crate) const FULL: Range = Range::new(i64::MIN, i64::MAX);
    pub(crate) const EMPTY: Range = Range::new(i64::MAX, i64::MIN);
    pub(crate) const BOOL: Range = Range::new(0, 1);
    pub(crate) const NATURAL: Range = Range::new(0, i64::MAX);

    pub(crate) const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub(crate) const fn only(value: i64) -> Self {
        Self::new(value, value)
    }

    /// `len` integers from `first` on.
    pub(crate) fn starting(first: i64, len: usize) -> Self {
        if len == 0 { Self::EMPTY } else { Self::new(first, first.saturating_add_unsigned(len as u64 - 1)) }
    }

    /// The words of `bits` bits.
    pub(crate) fn of_bits(bits: usize) -> Self {
        if bits >= 64 { Self::FULL } else { Self::new(0, ((1u64 << bits) - 1) as i64) }
    }

    pub(crate) fn spanning(values: impl IntoIterator<Item = i64>) -> Self {
        values.into_iter().fold(Self::EMPTY, |range, value| range.hull(Self::only(value)))
    }

    /// The range between two exact bounds, if no word would overflow.
    pub(crate) fn exact((low, high): (i128, i128)) -> Option<Self> {
        Some(Self::new(low.try_into().ok()?, high.try_into().ok()?))
    }

    /// The words between two exact bounds.
    pub(crate) fn saturated((low, high): (i128, i128)) -> Self {
        let word = |bound: i128| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        if low > i64::MAX.into() || high < i64::MIN.into() { Self::EMPTY } else { Self::new(word(low), word(high)) }
    }

    pub(crate) fn wide(self) -> (i128, i128) {
        (self.low.into(), self.high.into())
    }

    /// The least and greatest of `f` at the four corners, which bound it if it is monotonic in each argument.
    pub(crate) fn corners(self, other: Self, f: impl Fn(i128, i128) -> i128) -> (i128, i128) {
        let (left, right) = (self.wide(), other.wide());
        let corners = [f(left.0, right.0), f(left.0, right.1), f(left.1, right.0), f(left.1, right.1)];
        corners.into_iter().fold((i128::MAX, i128::MIN), |(low, high), x| (low.min(x), high.max(x)))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub(crate) fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// How many integers the range holds, or `u64::MAX` for all.
    pub(crate) fn len(self) -> u64 {
        if self.is_empty() { 0 } else { self.high.abs_diff(self.low).saturating_add(1) }
    }

    pub(crate) fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub(crate) fn covers(self, other: Self) -> bool {
        other.is_empty() || self.low <= other.low && other.high <= self.high
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub(crate) fn meet(self, other: Self) -> Self {
        let both = Self::new(self.low.max(other.low), self.high.min(other.high));
        if both.is_empty() { Self::EMPTY } else { both }
    }

    /// What is left outside `hole`, as nearly as one range can say.
    pub(crate) fn without(self, hole: Self) -> Self {
        match (hole.contains(self.low), hole.contains(self.high)) {
            (true, true) => Self::EMPTY,
            (true, false) => Self::new(hole.high + 1, self.high),
            (false, true) => Self::new(self.low, hole.low - 1),
            (false, false) => self,
        }
    }

    /// The bits that any member of the range may have set.
    pub(crate) fn bits(self) -> i64 {
        if self.low < 0 { -1 } else { u64::MAX.checked_shr(self.high.leading_zeros()).unwrap_or(0) as i64 }
    }

    pub(crate) fn iter(self) -> std::ops::RangeInclusive<i64> {
        self.low..=self.high
    }
}
