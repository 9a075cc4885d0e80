//! Tables that find a value in a column without a loop. Each value is first written as a fixed number of words.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::{Column, Range, SMALL};
use crate::value::Value;

/// The most words of one key.
const MOST_WORDS: usize = 256;

/// Sets that draw on no more members than this are written as bits.
const MOST_MEMBERS: usize = 1024;

#[derive(Debug)]
pub(crate) struct Keys {
    pub format: KeyFormat,
    /// For each word of a key, that word of every key.
    pub words: Vec<Arc<Column>>,
    pub table: Lookup,
}

/// How a value is written as words. What a short array lacks is written as zeros.
#[derive(Debug)]
pub(crate) enum KeyFormat {
    Scalar,
    Tuple(Vec<KeyFormat>),
    /// An array or a set: its length, and then this many items.
    Sequence(usize, Box<KeyFormat>),
    /// A set, as a bit for each of these members.
    Members(Arc<Column>),
}

#[derive(Debug)]
pub(crate) enum Lookup {
    /// The keys nearly fill the box that their words span. For each point: 1 more than its key's first position, or 0.
    /// None if the keys are all the points of the box, in order.
    Box(Option<Arc<Column>>),
    Hashed(Hashed),
}

/// A hash is the sum of the words times the factors. Its top bits lead to a bucket of the sorted hashes.
#[derive(Debug)]
pub(crate) struct Hashed {
    pub factors: Vec<i64>,
    pub shift: u32,
    pub starts: Arc<Column>,
    /// The steps of a binary search through the fullest bucket.
    pub steps: u32,
    pub sorted: Arc<Column>,
    pub positions: Arc<Column>,
}

impl Keys {
    /// The table for a column. None for grids, maps and very long values.
    pub(crate) fn new(column: &Arc<Column>) -> Option<Self> {
        let mut words = vec![];
        let format = KeyFormat::of(column, &mut words)?;
        let volume = words.iter().fold(1u64, |volume, word| volume.saturating_mul(word.range().len()));
        let table = if volume <= (16 * column.len() as u64).max(SMALL) {
            Lookup::Box(numbers(&words, column.len(), volume as usize))
        } else {
            Lookup::Hashed((0..8).find_map(|seed| Hashed::new(&words, column.len(), seed))?)
        };
        Some(Self { format, words, table })
    }
}

impl KeyFormat {
    /// Appends the words of a column's values.
    fn of(column: &Arc<Column>, words: &mut Vec<Arc<Column>>) -> Option<Self> {
        let format = match column.iter().next() {
            None | Some(Value::Int(_)) => {
                words.push(Column::shared(column));
                Self::Scalar
            }
            Some(Value::Pair(..) | Value::Tuple(_)) => {
                Self::Tuple(column.parts().iter().map(|part| Self::of(part, words)).collect::<Option<_>>()?)
            }
            Some(Value::Set(_))
                if column.nested().longest() <= MOST_MEMBERS
                    && let members = column.nested().listing()?.items.distinct()
                    && members.len() <= MOST_MEMBERS =>
            {
                words.extend(column.as_bits(&members));
                Self::Members(members)
            }
            Some(Value::Range(..) | Value::Array(_) | Value::Set(_)) => Self::of_sequences(column, words)?,
            Some(Value::Grid(_) | Value::Map(_)) => return None,
        };
        (words.len() <= MOST_WORDS).then_some(format)
    }

    fn of_sequences(column: &Arc<Column>, words: &mut Vec<Arc<Column>>) -> Option<Self> {
        let (nested, mut item_words) = (column.nested(), vec![]);
        let most = Some(nested.longest()).filter(|&most| most <= MOST_WORDS)?;
        let listing = nested.listing()?;
        let item = Self::of(&listing.items, &mut item_words)?;
        (most * item_words.len() <= MOST_WORDS).then_some(())?;
        words.push(nested.lens.clone());
        let (starts, lens) = (listing.starts.widened(), nested.lens.widened());
        for (place, word) in (0..most as i64).flat_map(|place| item_words.iter().map(move |word| (place, word))) {
            let item = |(start, &len): (&i64, &i64)| if place < len { word.int((start + place) as usize) } else { 0 };
            words.push(Column::of_ints(starts.iter().zip(lens.iter()).map(item)));
        }
        Some(Self::Sequence(most, item.into()))
    }

    pub(crate) fn words(&self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Tuple(parts) => parts.iter().map(Self::words).sum(),
            Self::Sequence(most, item) => 1 + most * item.words(),
            Self::Members(members) => members.len().div_ceil(64),
        }
    }
}

/// For each of `len` keys, what `step` makes of its words, one after another.
fn folded(words: &[Arc<Column>], len: usize, step: impl Fn(i64, usize, i64) -> i64) -> Vec<i64> {
    let mut results = vec![0; len];
    for (number, word) in words.iter().enumerate() {
        results.iter_mut().zip(word.widened().iter()).for_each(|(result, &word)| *result = step(*result, number, word));
    }
    results
}

fn numbers(words: &[Arc<Column>], len: usize, volume: usize) -> Option<Arc<Column>> {
    let ranges: Vec<Range> = words.iter().map(|word| word.range()).collect();
    let points =
        folded(words, len, |point, number, word| point * ranges[number].len() as i64 + (word - ranges[number].low));
    (volume != len || points.iter().zip(0..).any(|(&point, at)| point != at)).then(|| {
        let mut numbers = vec![0; volume];
        points.iter().enumerate().rev().for_each(|(at, &point)| numbers[point as usize] = at as i64 + 1);
        Column::of_ints(numbers)
    })
}

impl Hashed {
    /// Hashes the keys. None if two of them share a hash under this seed.
    fn new(words: &[Arc<Column>], len: usize, seed: u64) -> Option<Self> {
        let factors: Vec<i64> =
            (0..words.len()).map(|at| FxBuildHasher.hash_one(format!("{seed} {at}")) as i64 | 1).collect();
        let hashes = folded(words, len, |sum, number, word| sum.wrapping_add(word.wrapping_mul(factors[number])));
        let mut entries: Vec<(i64, i64)> = hashes.into_iter().zip(0..).collect();
        entries.sort_unstable();
        let differ = |a: i64, b: i64| words.iter().any(|word| word.int(a as usize) != word.int(b as usize));
        if entries.windows(2).any(|pair| pair[0].0 == pair[1].0 && differ(pair[0].1, pair[1].1)) {
            return None;
        }
        entries.dedup_by_key(|entry| entry.0);

        let shift = 62 - entries.len().ilog2();
        let bucket = |hash: i64| ((hash ^ i64::MIN) as u64 >> shift) as usize;
        let mut starts = vec![0i64; bucket(i64::MAX) + 2];
        for &(hash, _) in &entries {
            starts[bucket(hash) + 1] += 1;
        }
        let steps = (*starts.iter().max()? as u64).next_power_of_two().ilog2();
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        let (sorted, positions) = entries.into_iter().unzip();
        let [starts, sorted, positions] = [starts, sorted, positions].map(Column::of_ints);
        Some(Self { factors, shift, starts, steps, sorted, positions })
    }
}
