//! Remembers each state's parent for the queue engine, in a few bits that are written in the order of the queue.

/// For each state in turn, a bit for each of its steps that found a new state. So the nth bit that is set stands for
/// the nth state after the starts, and its position tells that state's parent and the step between them.
#[derive(Default)]
pub(super) struct ParentBits {
    words: Vec<u64>,
    /// The bits after those of `words`, and how many there are.
    last: u64,
    used: u32,
}

impl ParentBits {
    pub(super) fn clear(&mut self) {
        self.words.clear();
        (self.last, self.used) = (0, 0);
    }

    /// Begins to append bits. `steps`, the most steps from a state, must be the same throughout a search.
    #[inline(always)]
    pub(super) fn writer(&mut self, steps: usize) -> BitWriter<'_> {
        BitWriter { last: self.last, used: self.used, width: width(steps), parents: self }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// Calls `visit` with the rank of each step to the state at position `end` of the queue, last first, and gives the
    /// position of its start. The queue has held `total` states, of which `starts` were starts.
    #[inline(always)]
    pub(super) fn trace(
        &self,
        steps: usize,
        (starts, total): (u64, u64),
        end: u64,
        mut visit: impl FnMut(usize),
    ) -> u64 {
        let (mut current, mut position, width) = (end, total, width(steps));
        for index in (0..=self.words.len()).rev() {
            let mut word = self.words.get(index).copied().unwrap_or(self.last);
            let first = position - u64::from(word.count_ones());
            while current >= first && current >= starts {
                let bit = word.ilog2();
                word ^= 1 << bit;
                position -= 1;
                if position == current {
                    visit((bit & (width - 1)) as usize);
                    current = (64 * index as u64 + u64::from(bit)) >> width.trailing_zeros();
                }
            }
            position = first;
        }
        current
    }
}

/// The bits for each state: a power of two, so that no state straddles two words.
#[inline(always)]
fn width(steps: usize) -> u32 {
    steps.next_power_of_two() as u32
}

/// Keeps the last word of `ParentBits` in registers while bits are appended.
pub(super) struct BitWriter<'a> {
    parents: &'a mut ParentBits,
    last: u64,
    used: u32,
    width: u32,
}

impl BitWriter<'_> {
    #[inline(always)]
    pub(super) fn write(&mut self, found: u64) {
        self.last |= found << self.used;
        self.used += self.width;
        if self.used == 64 {
            self.parents.words.push(self.last);
            (self.last, self.used) = (0, 0);
        }
    }
}

impl Drop for BitWriter<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        (self.parents.last, self.parents.used) = (self.last, self.used);
    }
}
