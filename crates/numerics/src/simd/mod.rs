//! Vectors of 16 `f32`, on whatever instructions the processor has.
//!
//! A kernel is a function generic over `S: Simd`, marked `#[simd]` and entered by
//! `fearless_simd::dispatch!(level, simd => kernel(simd, …))`. It gives the same bits at every
//! [`Level`] as long as it uses fixed-width types and never `mul_add`.

mod block;
mod functions;

pub use block::{Block, BlockMatrix, LANES, blocks_for, flat, flat_mut};
pub use fearless_simd::Level;
pub use functions::{digamma, exp, exp_digamma, ln};

use fearless_simd::Simd;

/// The widest instruction set that this processor has.
#[inline]
pub fn level() -> Level {
    Level::new()
}

/// Every instruction set that this processor has, for tests that compare them.
pub fn levels() -> Vec<Level> {
    let best = level();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let all = [
        best.as_avx512().map(Simd::level),
        best.as_avx2().map(Simd::level),
        best.as_sse4_2().map(Simd::level),
        best.as_sse2().map(Simd::level),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let all = [Some(fearless_simd::dispatch!(best, simd => Simd::level(simd)))];
    all.into_iter().flatten().collect()
}

/// Asks for the cache line of `value`, ahead of its use.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: SSE is part of x86-64, and a prefetch neither faults nor changes any value.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
