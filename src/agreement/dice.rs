//! Seeded random choices, and which seeds a test runs.

use std::time::Instant;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// `usual` seeds from 0, unless `AGREEMENT_SEED` sets the first, `AGREEMENT_CASES` how many there are, or
/// `AGREEMENT_SECONDS` how long they go on.
pub(super) fn seeds(usual: u64) -> impl Iterator<Item = u64> {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect("it is a number"));
    let (first, seconds) = (setting("AGREEMENT_SEED").unwrap_or(0), setting("AGREEMENT_SECONDS"));
    let cases = setting("AGREEMENT_CASES").unwrap_or(if seconds.is_some() { u64::MAX } else { usual });
    let began = Instant::now();
    (first..first.saturating_add(cases))
        .take_while(move |_| seconds.is_none_or(|most| began.elapsed().as_secs() < most))
}

pub(super) struct Dice(TestRng);

impl Dice {
    pub(super) fn new(seed: u64) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed.to_le_bytes(); 4].concat()))
    }

    pub(super) fn below(&mut self, limit: usize) -> usize {
        self.0.random_range(0..limit)
    }

    pub(super) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}
