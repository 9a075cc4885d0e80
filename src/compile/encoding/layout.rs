//! Where each variable's bits lie in a packed state.

use crate::compile::ir::Range;

/// The variables, one after another from the lowest bit of the first word.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub variables: Vec<Variable>,
    pub bits: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Variable {
    pub offset: usize,
    pub width: usize,
    /// How many codes the variable has, or `u64::MAX` if it may be any word.
    pub values: u64,
    /// Whether each bit of the variable stands for one member of a set.
    pub is_set: bool,
}

/// The part of a variable that lies in one word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub word: usize,
    pub shift: u32,
    pub width: u32,
    /// How many of the variable's bits come before these.
    pub skipped: u32,
}

impl Layout {
    /// Appends a variable. Even an empty domain gets a code: the unused slots of a list hold it.
    pub(crate) fn push(&mut self, values: u64, is_set: bool) {
        let (width, values) = (width_of(values), values.max(1));
        self.variables.push(Variable { offset: self.bits, width, values, is_set });
        self.bits += width;
    }

    pub(crate) fn words(&self) -> usize {
        self.bits.div_ceil(64).max(1)
    }
}

/// The bits that tell this many values apart.
pub(super) fn width_of(values: u64) -> usize {
    64 - values.saturating_sub(1).leading_zeros() as usize
}

/// Adds to `known`, which says what bits of a word are required and their values. Says whether any word still fits.
pub(crate) fn require_bits(known: &mut (u64, u64), mask: u64, value: u64) -> bool {
    let possible = (known.1 ^ value) & known.0 & mask == 0;
    *known = (known.0 | mask, known.1 | value);
    possible
}

impl Variable {
    /// A run of at most 64 bits, whatever they mean.
    pub(crate) fn of_bits(offset: usize, width: usize) -> Self {
        Self { offset, width, values: Range::of_bits(width).len(), is_set: false }
    }

    /// Some bits of a state, in runs of at most 64.
    pub(crate) fn runs(bits: std::ops::Range<usize>) -> impl Iterator<Item = Self> {
        bits.clone().step_by(64).map(move |start| Self::of_bits(start, (bits.end - start).min(64)))
    }

    pub(crate) fn range(&self) -> Range {
        if self.width == 64 { Range::FULL } else { Range::starting(0, self.values as usize) }
    }

    pub(crate) fn straddles(&self) -> bool {
        self.offset % 64 + self.width > 64
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = Piece> + use<> {
        let (word, shift) = (self.offset / 64, (self.offset % 64) as u32);
        let low = (self.width as u32).min(64 - shift);
        let high = Piece { word: word + 1, shift: 0, width: self.width as u32 - low, skipped: low };
        [Piece { word, shift, width: low, skipped: 0 }, high].into_iter().filter(|piece| piece.width > 0)
    }

    /// The runs of bits that move when this variable is copied to `target`: where from, and where to.
    pub(crate) fn copy_to(&self, target: &Self) -> Vec<(Piece, Piece)> {
        let pairs = self.pieces().flat_map(|from| target.pieces().map(move |to| (from, to)));
        let overlap = |(from, to): (Piece, Piece)| {
            let start = from.skipped.max(to.skipped);
            let width = (from.skipped + from.width).min(to.skipped + to.width).checked_sub(start)?;
            let cut =
                |piece: Piece| Piece { shift: piece.shift + start - piece.skipped, width, skipped: start, ..piece };
            (width > 0).then(|| (cut(from), cut(to)))
        };
        pairs.filter_map(overlap).collect()
    }

    pub(crate) fn read(&self, state: &[u64]) -> u64 {
        let bits = |piece: Piece| (state[piece.word] & piece.mask() as u64) >> piece.shift << piece.skipped;
        self.pieces().map(bits).sum()
    }

    pub(crate) fn write(&self, state: &mut [u64], code: u64) {
        for piece in self.pieces() {
            state[piece.word] = state[piece.word] & !piece.mask() as u64 | piece.place(code as i64) as u64;
        }
    }
}

impl Piece {
    pub(crate) fn mask(self) -> i64 {
        Range::of_bits(self.width as usize).bits() << self.shift
    }

    /// This piece's share of `code`, in place in its word.
    pub(crate) fn place(self, code: i64) -> i64 {
        code >> self.skipped << self.shift & self.mask()
    }
}
