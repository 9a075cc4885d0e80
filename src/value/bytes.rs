//! Looks for a set of bytes in a large grid at memory speed.
//!
//! The set is a few runs of consecutive bytes, so that a block of 64 is tested with a subtraction and a comparison
//! for each run, which the compiler turns into vector instructions.

use multiversion::multiversion;

use crate::bitmap::Bitmap;

const BLOCK: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct ByteSet {
    /// The first byte of each run, and how many more it has.
    runs: Vec<(u8, u8)>,
}

impl ByteSet {
    pub(crate) fn new(test: impl Fn(u8) -> bool) -> Self {
        Self::ascending((0..=u8::MAX).filter(|&byte| test(byte)))
    }

    pub(crate) fn ascending(bytes: impl IntoIterator<Item = u8>) -> Self {
        let mut runs: Vec<(u8, u8)> = Vec::new();
        for byte in bytes {
            match runs.last_mut() {
                Some((first, more)) if byte - *first - 1 == *more => *more += 1,
                _ => runs.push((byte, 0)),
            }
        }
        Self { runs }
    }

    /// The bytes that occur in `bytes`.
    pub(crate) fn of(mut bytes: &[u8]) -> Self {
        let mut seen = [false; 256];
        let mut set = Self::default();
        while let Some(position) = set.first_outside(bytes) {
            let (fresh, rest) = bytes[position..].split_at((bytes.len() - position).min(64 * BLOCK));
            for &byte in fresh {
                seen[usize::from(byte)] = true;
            }
            (set, bytes) = (Self::new(|byte| seen[usize::from(byte)]), rest);
        }
        set
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = u8> {
        self.runs.iter().flat_map(|&(first, more)| first..=first + more)
    }

    /// The position of the first of `bytes` that is in this set.
    pub(crate) fn first_inside(&self, bytes: &[u8]) -> Option<usize> {
        match self.runs[..] {
            [(byte, 0)] => memchr::memchr(byte, bytes),
            _ => first_where(&self.runs, bytes, 1),
        }
    }

    /// The position of the first of `bytes` that is not in this set.
    pub(crate) fn first_outside(&self, bytes: &[u8]) -> Option<usize> {
        first_where(&self.runs, bytes, 0)
    }

    /// Makes `bitmap` say which of its cells hold a byte of this set, given their bytes row after row.
    pub(crate) fn mark(&self, bytes: &[u8], bitmap: &mut Bitmap) {
        if bitmap.columns > 0 {
            mark(&self.runs, bytes, bitmap.columns, &mut bitmap.words);
        }
    }
}

/// For each of the first 64 bytes, 1 if it is in a run and else 0. Flags past the end of `bytes` mean nothing.
#[inline(always)]
fn flags(runs: &[(u8, u8)], bytes: &[u8]) -> [u8; BLOCK] {
    let mut padded = [0; BLOCK];
    let block = bytes.first_chunk::<BLOCK>().unwrap_or_else(|| {
        padded[..bytes.len()].copy_from_slice(bytes);
        &padded
    });
    let mut flags = [0; BLOCK];
    for &(first, more) in runs {
        for lane in 0..BLOCK {
            flags[lane] |= u8::from(block[lane].wrapping_sub(first) <= more);
        }
    }
    flags
}

#[multiversion(targets("x86_64+avx2"))]
fn first_where(runs: &[(u8, u8)], bytes: &[u8], wanted: u8) -> Option<usize> {
    for start in (0..bytes.len()).step_by(BLOCK) {
        let flags = flags(runs, &bytes[start..]);
        if flags.iter().fold(0, |found, flag| found | u8::from(*flag == wanted)) != 0 {
            let lane = flags.iter().position(|&flag| flag == wanted)?;
            return Some(start + lane).filter(|&at| at < bytes.len());
        }
    }
    None
}

#[multiversion(targets("x86_64+avx2"))]
fn mark(runs: &[(u8, u8)], bytes: &[u8], columns: usize, words: &mut [u64]) {
    /// Multiplying a word by this gathers the low bit of each of its bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let width = columns.div_ceil(BLOCK);
    for (row, words) in words.chunks_exact_mut(width).enumerate() {
        for (index, word) in words.iter_mut().enumerate() {
            let flags = flags(runs, &bytes[row * columns + index * BLOCK..]);
            let eights = flags.as_chunks::<8>().0.iter().map(|eight| u64::from_le_bytes(*eight).wrapping_mul(GATHER));
            *word = eights.fold(0, |word, eight| word >> 8 | eight & 0xFF << 56);
        }
        words[width - 1] &= !0 >> (width * BLOCK - columns);
    }
}
