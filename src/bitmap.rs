//! Rectangles of bits, worked on a word at a time.

/// A rectangle of bits. Each row starts a new word, lowest bit first, and its spare bits are zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bitmap {
    pub rows: usize,
    pub columns: usize,
    pub words: Vec<u64>,
}

impl Bitmap {
    pub(crate) fn empty(rows: usize, columns: usize) -> Self {
        Self { rows, columns, words: vec![0; rows * columns.div_ceil(64)] }
    }

    pub(crate) fn full(rows: usize, columns: usize) -> Self {
        let mut bitmap = Self { rows, columns, words: vec![!0; rows * columns.div_ceil(64)] };
        bitmap.clear_spare_bits();
        bitmap
    }

    pub(crate) fn words_per_row(&self) -> usize {
        self.columns.div_ceil(64)
    }

    pub(crate) fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.words_per_row()..][..self.words_per_row()]
    }

    pub(crate) fn get(&self, row: usize, column: usize) -> bool {
        self.words[row * self.words_per_row() + column / 64] >> (column % 64) & 1 == 1
    }

    pub(crate) fn set(&mut self, row: usize, column: usize) {
        let word = row * self.words_per_row() + column / 64;
        self.words[word] |= 1 << (column % 64);
    }

    pub(crate) fn clear(&mut self, row: usize, column: usize) {
        let word = row * self.words_per_row() + column / 64;
        self.words[word] &= !(1 << (column % 64));
    }

    pub(crate) fn count(&self) -> usize {
        count_ones(&self.words)
    }

    /// The row and column of each set bit, row after row.
    pub(crate) fn ones(&self) -> Ones<'_> {
        Ones { bitmap: self, next_word: 0, rest: 0, row: 0, column: 0 }
    }

    pub(crate) fn last(&self) -> Option<(usize, usize)> {
        let word = self.words.iter().rposition(|&word| word != 0)?;
        Some((word / self.words_per_row(), word % self.words_per_row() * 64 + self.words[word].ilog2() as usize))
    }

    /// Replaces each word by `operation` of it and its counterpart in `other`, which has the same size.
    pub(crate) fn combine(&mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, &other)| *word = operation(*word, other));
    }

    /// The rectangle of this size whose corner is at `(top, left)`. It may overhang, and is clear where it does.
    pub(crate) fn window(&self, (top, left): (i64, i64), rows: usize, columns: usize) -> Self {
        let mut window = Self::empty(rows, columns);
        let (skipped, shift) = (left.div_euclid(64), left.rem_euclid(64));
        for (row, words) in (top..).zip(window.words.chunks_mut(columns.div_ceil(64).max(1))) {
            let Some(source) = usize::try_from(row).ok().filter(|&row| row < self.rows).map(|row| self.row(row)) else {
                continue;
            };
            let read = |index: i64| u128::from(source.get(index as usize).copied().unwrap_or(0));
            for (index, word) in (skipped..).zip(words) {
                *word = ((read(index + 1) << 64 | read(index)) >> shift) as u64;
            }
        }
        window.clear_spare_bits();
        window
    }

    /// Flood fill: the set bits that are joined to `starts` side by side. A start on a clear bit is ignored.
    pub(crate) fn flood(&self, starts: &Self) -> Self {
        let width = self.words_per_row();
        let mut reached = Self::empty(self.rows, self.columns);
        let mut pending = Vec::new();
        for (word, &seeds) in starts.words.iter().enumerate().filter(|&(_, &seeds)| seeds != 0) {
            pending.push((word, word % width, seeds));
            while let Some((word, column, seeds)) = pending.pop() {
                let open = self.words[word] & !reached.words[word];
                let gained = spread(seeds & open, open);
                reached.words[word] |= gained;
                let mut offer = |word: usize, column: usize, seeds: u64| {
                    if self.words.get(word).is_some_and(|open| seeds & open & !reached.words[word] != 0) {
                        pending.push((word, column, seeds));
                    }
                };
                offer(word.wrapping_sub(width), column, gained);
                offer(word + width, column, gained);
                if column > 0 {
                    offer(word - 1, column - 1, gained << 63);
                }
                if column + 1 < width {
                    offer(word + 1, column + 1, gained >> 63);
                }
            }
        }
        reached
    }

    fn clear_spare_bits(&mut self) {
        let (width, used) = (self.words_per_row(), self.columns % 64);
        if used > 0 {
            self.words.chunks_mut(width).for_each(|row| row[width - 1] &= (1 << used) - 1);
        }
    }
}

/// The runs of `open` that hold a seed. Adding a seed carries through the rest of its run.
fn spread(seeds: u64, open: u64) -> u64 {
    let upward = |seeds: u64, open: u64| (open.wrapping_add(seeds) ^ open) & open | seeds;
    upward(seeds, open) | upward(seeds.reverse_bits(), open.reverse_bits()).reverse_bits()
}

#[multiversion::multiversion(targets("x86_64+avx2+popcnt"))]
fn count_ones(words: &[u64]) -> usize {
    let mut count = 0;
    for word in words {
        count += word.count_ones() as usize;
    }
    count
}

#[derive(Clone)]
pub(crate) struct Ones<'a> {
    bitmap: &'a Bitmap,
    next_word: usize,
    /// The bits of the current word that are still to come, and the place of its lowest bit.
    rest: u64,
    row: usize,
    column: usize,
}

impl Iterator for Ones<'_> {
    type Item = (usize, usize);

    fn next(&mut self) -> Option<(usize, usize)> {
        if self.rest == 0 {
            let word = self.next_word + self.bitmap.words[self.next_word..].iter().position(|&word| word != 0)?;
            let width = self.bitmap.words_per_row();
            (self.next_word, self.rest) = (word + 1, self.bitmap.words[word]);
            (self.row, self.column) = (word / width, word % width * 64);
        }
        let bit = self.rest.trailing_zeros() as usize;
        self.rest &= self.rest - 1;
        Some((self.row, self.column + bit))
    }
}
