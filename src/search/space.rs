//! All that the search sees of a puzzle.

use smallvec::SmallVec;

use super::packed::read_bits;
use crate::problem::Result;

/// A graph whose states are `words()` words each. Equal states have equal words; spare bits are zero.
pub(crate) trait Space: Sync {
    fn shape(&self) -> &Shape;

    /// Appends the successors of a prefix of `states`, each state's in written order, and says how many states that
    /// was. The count is 0 only if `out` has too little room for the first state; the caller then makes more.
    ///
    /// The prefix also ends just after a state in which a move fails, and `out.failed` is then set. That state's other
    /// successors may or may not be there. An error is a limit or an interrupt.
    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize>;

    /// The position of the first goal among `states`, counted in states. A space need not have goals.
    fn find_goal(&self, _states: &[u64]) -> Result<Option<usize>> {
        Ok(None)
    }

    fn words(&self) -> usize {
        self.shape().bits.div_ceil(64).max(1)
    }

    /// The successors of one state, in a buffer of their own.
    fn successors(&self, state: &[u64]) -> Result<Successors> {
        Successors::of_one(self.words(), |out| self.expand(state, out))
    }
}

/// What is known of a space before searching it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shape {
    /// Only this many low bits of a state are used, counting on from one word into the next.
    pub bits: usize,
    /// The factors cover the used bits, in ascending order, without gaps.
    pub factors: Vec<Factor>,
    /// The least and the most that a move costs. Unless they are equal, `expand` gives each successor's cost.
    pub costs: (u64, u64),
    /// Whether any move can fail.
    pub can_fail: bool,
    /// Every move can be undone by one move.
    pub reversible: bool,
}

/// `count` neighbouring variables of `width` bits, each less than `values`. One may straddle two words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Factor {
    pub offset: usize,
    pub width: usize,
    pub count: usize,
    /// A bound on each variable, or `u64::MAX` if it may hold any word.
    pub values: u64,
    pub invariant: Invariant,
}

impl Shape {
    /// What every move costs, if they all cost the same.
    pub(super) fn uniform_cost(&self) -> Option<u64> {
        (self.costs.0 == self.costs.1).then_some(self.costs.0)
    }

    /// Whether a state keeps every factor's invariant. One that doesn't may share its dense number with one that does.
    pub(crate) fn admits(&self, state: &[u64]) -> bool {
        self.factors.iter().all(|factor| factor.admits(state))
    }
}

impl Factor {
    fn admits(&self, state: &[u64]) -> bool {
        let read = |nth: usize| read_bits(state, self.offset + nth * self.width, self.width);
        let mut values: SmallVec<[u64; 32]> = (0..self.count).map(read).collect();
        if self.values < u64::MAX && values.iter().any(|&value| value >= self.values) {
            return false;
        }
        match self.invariant {
            Invariant::Free => return true,
            Invariant::Sorted => return values.is_sorted(),
            Invariant::Chosen(set) => return values.iter().sum::<u64>() == set as u64,
            Invariant::Distinct => {}
            Invariant::DistinctKinds(kinds) => {
                values.iter_mut().for_each(|value| *value = kinds[*value as usize].into());
            }
        }
        values.sort_unstable();
        values.is_sorted_by(|a, b| a < b)
    }
}

/// What holds of a factor in every reachable state, and lets states be numbered more densely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Invariant {
    Free,
    /// No two variables are equal. With `count == values` they are a permutation.
    Distinct,
    /// Each value is of the kind listed for it, counted from 0, and no two variables are of one kind.
    DistinctKinds([u8; Invariant::MOST_KINDED]),
    /// The variables ascend, perhaps with repeats.
    Sorted,
    /// The variables are bits, and exactly this many are set.
    Chosen(usize),
}

impl Invariant {
    /// The most values that a factor with `DistinctKinds` may have.
    pub(crate) const MOST_KINDED: usize = 64;
}

/// A reusable buffer. Its room is the length of its vectors, and only the first `len` successors count.
#[derive(Debug, Default)]
pub(crate) struct Successors {
    pub len: usize,
    /// The packed successors, `words()` words each.
    pub states: Vec<u64>,
    /// The cost of the move to each successor. `expand` need not write it where all moves cost the same.
    pub costs: Vec<u64>,
    /// For the nth state of the last call, `len` as it stood after that state. The caller sizes it for its batches.
    pub ends: Vec<u32>,
    /// A move failed in the last state expanded.
    pub failed: bool,
    /// How many states were expanded into this buffer since one was sampled for the run-time checks.
    pub unsampled: usize,
}

impl Successors {
    /// Gives `expand` ever more room, until it has expanded a state. Then cuts the buffer to fit.
    pub(crate) fn of_one(words: usize, mut expand: impl FnMut(&mut Self) -> Result<usize>) -> Result<Self> {
        let mut room = 8;
        loop {
            let mut out =
                Self { states: vec![0; room * words], costs: vec![0; room], ends: vec![0], ..Self::default() };
            if expand(&mut out)? > 0 {
                out.states.truncate(out.len * words);
                out.costs.truncate(out.len);
                return Ok(out);
            }
            room *= 4;
        }
    }

    /// The states of a buffer that is cut to fit.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u64]> {
        self.states.chunks_exact(self.states.len().checked_div(self.len).unwrap_or(1))
    }
}
