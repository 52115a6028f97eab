//! Small operations on blocks of samples.

use fearless_simd::{f32x16, prelude::*};
use numerics::math::powf;
use numerics::simd::LANES;
use serde::{Deserialize, Serialize};

/// Far below the power of any audio. It keeps quotients finite and averages from going subnormal.
pub(super) const TINY: f32 = 1e-15;

/// The zero of the pre-emphasis filter at 16 kHz and below.
const EMPHASIS: f32 = 0.85;

/// `⟨a, b⟩`, for lengths that are whole vectors.
#[inline(always)]
pub(super) fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let mut sum = f32x16::splat(simd, 0.0);
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        sum = f32x16::load_array_ref(simd, a).mul_add(f32x16::load_array_ref(simd, b), sum);
    }
    sum.reduce_sum()
}

#[inline(always)]
pub(super) fn energy<S: Simd>(simd: S, samples: &[f32]) -> f32 {
    dot(simd, samples, samples) + TINY
}

/// The largest magnitude, for lengths that are whole vectors.
#[inline(always)]
pub(super) fn peak<S: Simd>(simd: S, samples: &[f32]) -> f32 {
    let mut largest = f32x16::splat(simd, 0.0);
    for vector in samples.as_chunks::<LANES>().0 {
        largest = largest.max(f32x16::load_array_ref(simd, vector).abs());
    }
    largest.reduce_max()
}

/// Drops the oldest `count` samples of `window`, and returns the room that leaves at its end.
#[inline(always)]
pub(super) fn slide(window: &mut [f32], count: usize) -> &mut [f32] {
    window.copy_within(count.., 0);
    let kept = window.len() - count;
    &mut window[kept..]
}

/// The filter `1 − a·z⁻¹`, which flattens the spectrum of speech so that all bins learn alike.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Emphasis {
    zero: f32,
    /// Makes the gain at low frequencies the same at every rate.
    gain: f32,
}

impl Emphasis {
    pub fn new(rate: usize) -> Self {
        let zero = powf(EMPHASIS, (16_000.0 / rate as f32).min(1.0));
        Self { zero, gain: (1.0 - EMPHASIS) / (1.0 - zero) }
    }

    /// Filters `input`, whose first sample only gives the past of the second.
    #[inline(always)]
    pub fn apply(self, input: &[f32], output: &mut [f32]) {
        for ((output, now), before) in output.iter_mut().zip(&input[1..]).zip(input) {
            *output = self.gain * (now - self.zero * before);
        }
    }

    /// Undoes the filter in place, given the `last` result before these, and returns the new last.
    #[inline(always)]
    pub fn undo(self, samples: &mut [f32], mut last: f32) -> f32 {
        let (scale, zero) = (1.0 / self.gain, self.zero);
        // Two samples a step halve the chain of dependent operations.
        for [first, second] in samples.as_chunks_mut().0 {
            let (a, b) = (*first * scale, *second * scale);
            *first = a + zero * last;
            last = (b + zero * a) + (zero * zero) * last;
            *second = last;
        }
        if last.abs() > TINY { last } else { 0.0 }
    }
}

/// Whether `samples` are all exactly zero, as no live microphone's are.
#[inline]
pub(super) fn is_blank(samples: &[f32]) -> bool {
    samples.iter().all(|&sample| sample == 0.0)
}
