//! Prefetches and SIMD code that plain loops can't be trusted to compile to, chosen for the CPU at run time.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{
    _MM_HINT_T0, _mm_prefetch, _mm256_castsi256_pd, _mm256_cmpeq_epi64, _mm256_loadu_si256, _mm256_movemask_pd,
    _mm256_or_si256, _mm256_set1_epi64x, _mm256_setzero_si256, _mm512_cmpeq_epi64_mask, _mm512_loadu_si512,
    _mm512_set1_epi64, _mm512_testn_epi64_mask,
};

use multiversion::multiversion;
use multiversion::target::target_cfg_f;

/// Instructions that this CPU has.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(super) struct Simd {
    avx512: bool,
    avx2: bool,
}

/// Runs a closure, compiled for the best instructions that this CPU has. Only inlined code gets those, so the closure
/// is marked `#[inline(always)]` here, and the functions that it calls must be too.
macro_rules! vectorised {
    ($($kernel:tt)+) => {
        $crate::search::simd::dispatch(#[inline(always)] $($kernel)+)
    };
}
pub(super) use vectorised;

#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl+avx512vpopcntdq+avx2+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
pub fn dispatch<R, K: FnOnce(Simd) -> R>(kernel: K) -> R {
    kernel(Simd { avx512: target_cfg_f!(target_feature = "avx512f"), avx2: target_cfg_f!(target_feature = "avx2") })
}

impl Simd {
    /// A bit for each word of the cache line that equals `wanted` or is zero.
    #[inline(always)]
    pub(super) fn equal_or_zero(self, line: &[u64; 8], wanted: u64) -> u8 {
        #[cfg(target_arch = "x86_64")]
        if self.avx512 {
            // SAFETY: only `dispatch` sets the flag, on a CPU with AVX-512. The load is of exactly `line`.
            return unsafe {
                let line = _mm512_loadu_si512(line.as_ptr().cast());
                _mm512_cmpeq_epi64_mask(line, _mm512_set1_epi64(wanted as i64)) | _mm512_testn_epi64_mask(line, line)
            };
        } else if self.avx2 {
            let mut found = 0;
            for (nth, half) in line.as_chunks::<4>().0.iter().enumerate() {
                // SAFETY: only `dispatch` sets the flag, on a CPU with AVX2. The load is of exactly `half`.
                found |= unsafe {
                    let half = _mm256_loadu_si256(half.as_ptr().cast());
                    let equal = _mm256_cmpeq_epi64(half, _mm256_set1_epi64x(wanted as i64));
                    let zero = _mm256_cmpeq_epi64(half, _mm256_setzero_si256());
                    _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_or_si256(equal, zero)))
                } << (4 * nth);
            }
            return found as u8;
        }
        line.iter().rev().fold(0, |found, &word| found << 1 | u8::from(word == wanted) | u8::from(word == 0))
    }
}

/// Starts to load `items[index]` into the cache. The index may be anything.
#[inline(always)]
pub(super) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and never faults, and every x86-64 has it.
    unsafe {
        _mm_prefetch(address.cast(), _MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch reads nothing and never faults.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}

/// Starts to take `items[index]` away from other cores, so that a later atomic write need not wait for them.
#[inline(always)]
pub(super) fn prefetch_to_write<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and never faults. A CPU without this one takes it for a no-op.
    unsafe {
        let address = items.as_ptr().wrapping_add(index);
        std::arch::asm!("prefetchw [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(target_arch = "x86_64"))]
    prefetch(items, index);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_compares_alike() {
        let best = dispatch(|simd| simd);
        for simd in [best, Simd { avx512: false, ..best }, Simd { avx512: false, avx2: false }] {
            assert_eq!(simd.equal_or_zero(&[7, 1 << 32 | 7, 0, 5, 1 << 63, 7, 6, 0], 7), 0b1010_0101);
        }
    }
}
