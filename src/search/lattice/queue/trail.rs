//! Remembers how each state was reached, in a few bits that are written in the order of the queue.

/// For each state in turn, a bit for each of its steps that found a new state. So the nth bit that is set stands for
/// the nth state after the starts, and its position tells that state's parent and the step between them.
#[derive(Default)]
pub(super) struct Trail {
    words: Vec<u64>,
    /// The bits after those of `words`, and how many there are.
    last: u64,
    used: u32,
}

impl Trail {
    pub(super) fn clear(&mut self) {
        self.words.clear();
        (self.last, self.used) = (0, 0);
    }

    /// `steps` is the same throughout a search.
    #[inline(always)]
    pub(super) fn pen(&mut self, steps: usize) -> Pen<'_> {
        Pen { last: self.last, used: self.used, width: width(steps), trail: self }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// Gives the ranks of the steps to the state at position `end` of the queue, last first, and then its start's
    /// position. The queue has held `total` states, of which `starts` were starts.
    #[inline(always)]
    pub(super) fn trace(
        &self,
        steps: usize,
        (starts, total): (u64, u64),
        end: u64,
        mut visit: impl FnMut(usize),
    ) -> u64 {
        let (mut wanted, mut position, width) = (end, total, width(steps));
        for index in (0..=self.words.len()).rev() {
            let mut word = self.words.get(index).copied().unwrap_or(self.last);
            let first = position - u64::from(word.count_ones());
            while wanted >= first && wanted >= starts {
                let bit = word.ilog2();
                word ^= 1 << bit;
                position -= 1;
                if position == wanted {
                    visit((bit & (width - 1)) as usize);
                    wanted = (64 * index as u64 + u64::from(bit)) >> width.trailing_zeros();
                }
            }
            position = first;
        }
        wanted
    }
}

/// Bits for each state, of which a word holds a whole number.
#[inline(always)]
fn width(steps: usize) -> u32 {
    steps.next_power_of_two() as u32
}

/// Keeps a trail's end in registers while it is written.
pub(super) struct Pen<'a> {
    trail: &'a mut Trail,
    last: u64,
    used: u32,
    width: u32,
}

impl Pen<'_> {
    #[inline(always)]
    pub(super) fn write(&mut self, found: u64) {
        self.last |= found << self.used;
        self.used += self.width;
        if self.used == 64 {
            self.trail.words.push(self.last);
            (self.last, self.used) = (0, 0);
        }
    }
}

impl Drop for Pen<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        (self.trail.last, self.trail.used) = (self.last, self.used);
    }
}
