//! What a caller asks of a search, and the figures that it gets back.

use std::mem::take;

/// How much of the answer is needed. Each takes more time and memory than the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Want {
    #[default]
    Cost,
    /// The cheapest routes that have the fewest moves.
    BestRoutes,
    /// Every cheapest route, however many moves it has.
    CheapestRoutes,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub want: Want,
    /// The most threads to use, once the search is large. 0 and 1 both mean only the caller's.
    pub threads: usize,
    /// Fast paths to do without.
    pub forbidden: FastPaths,
    /// Whether to take each fast path as early as possible, and not when it pays, so that small tests reach it.
    pub eager: bool,
}

/// How far a state is from the start. Distances are ordered by cost, and then by moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Distance {
    pub cost: u64,
    pub moves: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stats {
    pub stored: u64,
    pub expanded: u64,
    pub successors: u64,
    /// In a census that counts dead ends, those of the layer that is being expanded.
    pub dead_ends: u64,
    /// The states in the forward frontier, if the search has levels.
    pub width: usize,
    /// The memory of the visited set, the frontier and what is kept for routes.
    pub bytes: u64,
    pub threads: usize,
    pub fast_paths: FastPaths,
}

impl Stats {
    /// Successors for each state expanded, rounded up.
    pub(crate) fn branching(&self) -> usize {
        self.successors.div_ceil(self.expanded.max(1)).max(1) as usize
    }

    /// Adds the counts that a worker has made, and sets the worker's back to zero.
    #[inline]
    pub(super) fn take_counts(&mut self, worker: &mut Self) {
        self.stored += take(&mut worker.stored);
        self.expanded += take(&mut worker.expanded);
        self.successors += take(&mut worker.successors);
        self.dead_ends += take(&mut worker.dead_ends);
    }

    /// The figures of two searches together.
    pub(crate) fn add(self, other: Self) -> Self {
        Self {
            stored: self.stored + other.stored,
            expanded: self.expanded + other.expanded,
            successors: self.successors + other.successors,
            dead_ends: self.dead_ends + other.dead_ends,
            width: if self.width > 0 { self.width } else { other.width },
            bytes: self.bytes + other.bytes,
            threads: self.threads.max(other.threads),
            fast_paths: FastPaths(self.fast_paths.0 | other.fast_paths.0),
        }
    }

    pub(crate) fn bytes_a_state(&self) -> f64 {
        self.bytes as f64 / self.stored.max(1) as f64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FastPath {
    /// A bit or a cost for every possible state, in place of a hash table.
    Dense,
    /// Dense numbers that skip what the factors rule out.
    Ranks,
    /// One hash entry, with a bit each, for the states that differ only in one small variable.
    Masks,
    /// A wide set of few members is stored as a list of them.
    SparseSets,
    /// One inner loop runs many narrow levels.
    NarrowLevels,
    /// States of nearly equal cost are expanded together, and again should one get cheaper.
    DeltaStepping,
    /// Routes are traced back by undoing moves.
    Undo,
    Threads,
}

impl FastPath {
    pub(crate) const ALL: [Self; 8] = [
        Self::Dense,
        Self::Ranks,
        Self::Masks,
        Self::SparseSets,
        Self::NarrowLevels,
        Self::DeltaStepping,
        Self::Undo,
        Self::Threads,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Dense => "dense numbering",
            Self::Ranks => "ranks",
            Self::Masks => "masked hash entries",
            Self::SparseSets => "sparse sets",
            Self::NarrowLevels => "narrow levels",
            Self::DeltaStepping => "delta-stepping",
            Self::Undo => "undone moves",
            Self::Threads => "threads",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FastPaths(u16);

impl FastPaths {
    pub(crate) fn contains(self, path: FastPath) -> bool {
        self.0 >> path as u16 & 1 == 1
    }

    pub(crate) fn with(self, path: FastPath) -> Self {
        Self(self.0 | 1 << path as u16)
    }

    pub(crate) fn insert(&mut self, path: FastPath) {
        *self = self.with(path);
    }

    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        FastPath::ALL.into_iter().filter(move |&path| self.contains(path)).map(FastPath::name)
    }
}

impl FromIterator<FastPath> for FastPaths {
    fn from_iter<I: IntoIterator<Item = FastPath>>(paths: I) -> Self {
        paths.into_iter().fold(Self::default(), Self::with)
    }
}
