/// A rectangle of bits. Each row starts a new word, lowest bit first, and its spare bits are zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bitmap {
    pub rows: usize,
    pub columns: usize,
    pub words: Vec<u64>,
}

impl Bitmap {
    pub fn empty(rows: usize, columns: usize) -> Self {
        Self { rows, columns, words: vec![0; rows * columns.div_ceil(64)] }
    }

    pub fn words_per_row(&self) -> usize {
        self.columns.div_ceil(64)
    }

    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.words_per_row()..][..self.words_per_row()]
    }

    pub fn get(&self, row: usize, column: usize) -> bool {
        self.row(row)[column / 64] >> (column % 64) & 1 == 1
    }

    pub fn set(&mut self, row: usize, column: usize) {
        let word = row * self.words_per_row() + column / 64;
        self.words[word] |= 1 << (column % 64);
    }
}
