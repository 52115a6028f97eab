//! The real FFT over two blocks.
//!
//! Pairs of samples are taken as complex numbers, whose transform `Z` has half the length `N`.
//! With `M = conj Z[N − k]`, the real signal's spectrum is `M + A[k]·(Z[k] − M)`, where
//! `A[k] = (1 − j·exp(−jπk/N)) / 2`. The same step with `conj A` undoes it. Doing that step here, on
//! vectors, makes the transform about twice as fast as a general real FFT.

use std::f64::consts::PI;
use std::fmt;
use std::sync::Arc;

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use num_complex::Complex32;
use numerics::math::{cos, sin};
use numerics::simd::{Block, LANES, flat, flat_mut};
use rustfft::{Fft, FftPlanner};
use serde::{Deserialize, Serialize};

use crate::spectrum::{Bins, Complex, width_for};

/// The transform with its scratch. The inverse undoes the forward, with no factor.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "usize", into = "usize")]
pub(crate) struct Transform {
    forward: Arc<dyn Fft<f32>>,
    inverse: Arc<dyn Fft<f32>>,
    /// The input of [`forward`](Self::forward), which spoils it, and the output of the inverse.
    pub time: Vec<f32>,
    twiddles: Vec<Bins>,
    interleaved: Vec<Block>,
    /// The real and imaginary parts of what is mirrored, each after a vector of zeros.
    parts: [Vec<Block>; 2],
    scratch: Vec<Complex32>,
}

impl From<usize> for Transform {
    fn from(block: usize) -> Self {
        let (mut planner, width) = (FftPlanner::new(), width_for(block));
        let (forward, inverse) = (planner.plan_fft_forward(block), planner.plan_fft_inverse(block));
        let scratch =
            forward.get_outofplace_scratch_len().max(inverse.get_outofplace_scratch_len());
        let mut twiddles = vec![Bins::default(); width];
        for bin in 0..=block {
            let (angle, Bins { re, im }) =
                (PI * bin as f64 / block as f64, &mut twiddles[bin / LANES]);
            re.0[bin % LANES] = (0.5 - 0.5 * sin(angle)) as f32;
            im.0[bin % LANES] = (-0.5 * cos(angle)) as f32;
        }
        Self {
            forward,
            inverse,
            time: vec![0.0; 2 * block],
            twiddles,
            interleaved: vec![Block::ZERO; 2 * width],
            parts: [(); 2].map(|()| vec![Block::ZERO; 1 + width]),
            scratch: vec![Complex32::ZERO; scratch],
        }
    }
}

impl From<Transform> for usize {
    fn from(transform: Transform) -> Self {
        transform.block()
    }
}

impl fmt::Debug for Transform {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Transform({})", self.time.len())
    }
}

impl Transform {
    #[inline(always)]
    pub fn block(&self) -> usize {
        self.time.len() / 2
    }

    /// Transforms [`time`](Self::time).
    #[simd]
    pub fn forward<S: Simd>(&mut self, simd: S, spectrum: &mut [Bins]) {
        let block = self.block();
        let packed = &mut bytemuck::cast_slice_mut(&mut self.interleaved)[..block];
        let pairs = bytemuck::cast_slice_mut(&mut self.time);
        self.forward.process_outofplace_with_scratch(pairs, packed, &mut self.scratch);
        let [re, im] = &mut self.parts;
        for ((re, im), [low, high]) in
            re[1..].iter_mut().zip(&mut im[1..]).zip(self.interleaved.as_chunks().0)
        {
            let parts = low.load(simd).deinterleave(high.load(simd));
            re.store(parts.0);
            im.store(parts.1);
        }
        for part in &mut self.parts {
            // The transform is periodic.
            flat_mut(part)[LANES + block] = part[1].0[0];
        }
        for (index, (bins, twiddle)) in spectrum.iter_mut().zip(&self.twiddles).enumerate() {
            let (own, mirrored) = with_mirror(simd, &self.parts, block, index);
            bins.store(mirrored + twiddle.load(simd) * (own - mirrored));
        }
    }

    /// Overwrites [`time`](Self::time) with the signal of `spectrum`.
    #[simd]
    pub fn inverse<S: Simd>(&mut self, simd: S, spectrum: &[Bins]) {
        let block = self.block();
        let [re, im] = &mut self.parts;
        for ((re, im), bins) in re[1..].iter_mut().zip(&mut im[1..]).zip(spectrum) {
            (*re, *im) = (bins.re, bins.im);
        }
        // A real signal has no phase at the two ends of its spectrum.
        (flat_mut(im)[LANES], flat_mut(im)[LANES + block]) = (0.0, 0.0);
        let scale = f32x16::splat(simd, 1.0 / block as f32);
        let outputs = self.interleaved.as_chunks_mut().0.iter_mut().take(block.div_ceil(LANES));
        for (index, ([low, high], twiddle)) in outputs.zip(&self.twiddles).enumerate() {
            let (own, mirrored) = with_mirror(simd, &self.parts, block, index);
            let value =
                (mirrored + twiddle.load(simd).conjugate_times(own - mirrored)).scaled(scale);
            let halves = value.re.interleave(value.im);
            low.store(halves.0);
            high.store(halves.1);
        }
        let packed = &mut bytemuck::cast_slice_mut(&mut self.interleaved)[..block];
        let pairs = bytemuck::cast_slice_mut(&mut self.time);
        self.inverse.process_outofplace_with_scratch(packed, pairs, &mut self.scratch);
    }

    /// Transforms two blocks.
    #[inline(always)]
    pub fn of_frame<S: Simd>(&mut self, simd: S, frame: &[f32], spectrum: &mut [Bins]) {
        self.time.copy_from_slice(frame);
        self.forward(simd, spectrum);
    }

    /// Transforms a block of taps followed by a block of zeros.
    #[inline(always)]
    pub fn of_taps<S: Simd>(&mut self, simd: S, taps: &[f32], spectrum: &mut [Bins]) {
        let (first, second) = self.time.split_at_mut(taps.len());
        first.copy_from_slice(taps);
        second.fill(0.0);
        self.forward(simd, spectrum);
    }

    /// Transforms a block of zeros followed by a block of `errors`, less their known `offset`.
    #[inline(always)]
    pub fn of_errors<S: Simd>(
        &mut self,
        simd: S,
        errors: &[f32],
        offset: f32,
        spectrum: &mut [Bins],
    ) {
        let (first, second) = self.time.split_at_mut(errors.len());
        first.fill(0.0);
        second.iter_mut().zip(errors).for_each(|(sample, error)| *sample = error - offset);
        self.forward(simd, spectrum);
    }

    /// The taps of a partition: the first block of its signal.
    #[inline(always)]
    pub fn taps<S: Simd>(&mut self, simd: S, spectrum: &[Bins]) -> &[f32] {
        self.inverse(simd, spectrum);
        &self.time[..self.block()]
    }

    /// The output of a filter: the second block of the signal, which no wrap-around reaches.
    #[inline(always)]
    pub fn output<S: Simd>(&mut self, simd: S, spectrum: &[Bins]) -> &[f32] {
        self.inverse(simd, spectrum);
        &self.time[self.block()..]
    }

    /// Cuts a partition back to one block of taps.
    #[inline(always)]
    pub fn constrain<S: Simd>(&mut self, simd: S, spectrum: &mut [Bins]) {
        self.inverse(simd, spectrum);
        let block = self.block();
        self.time[block..].fill(0.0);
        self.forward(simd, spectrum);
    }
}

/// Vector number `index` of `parts`, and the conjugates of the bins that mirror it.
#[inline(always)]
fn with_mirror<S: Simd>(
    simd: S,
    [re, im]: &[Vec<Block>; 2],
    block: usize,
    index: usize,
) -> (Complex<S>, Complex<S>) {
    let start = block + 1 - index * LANES;
    let mirrored = Complex {
        re: f32x16::from_slice(simd, &flat(re)[start..start + LANES]).reverse(),
        im: -f32x16::from_slice(simd, &flat(im)[start..start + LANES]).reverse(),
    };
    (Complex { re: re[1 + index].load(simd), im: im[1 + index].load(simd) }, mirrored)
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use numerics::simd::levels;

    use super::*;

    #[test]
    fn the_transform_is_the_dft_and_its_inverse_undoes_it_at_every_level() {
        for (level, block) in levels().into_iter().flat_map(|l| [1, 7, 16, 31, 352].map(|b| (l, b)))
        {
            let signal: Vec<f32> = (0..2 * block).map(|n| sin((n * n + 1) as f64) as f32).collect();
            let (mut transform, mut spectrum) =
                (Transform::from(block), vec![Bins::default(); width_for(block)]);
            dispatch!(level, simd => transform.of_frame(simd, &signal, &mut spectrum));
            for bin in 0..spectrum.len() * LANES {
                let term = |(n, &x)| {
                    Complex32::from_polar(
                        x,
                        -(PI * (bin * n % (2 * block)) as f64 / block as f64) as f32,
                    )
                };
                let expected: Complex32 =
                    signal.iter().enumerate().filter(|_| bin <= block).map(term).sum();
                let Bins { re, im } = spectrum[bin / LANES];
                assert!(
                    (Complex32::new(re.0[bin % LANES], im.0[bin % LANES]) - expected).norm() < 1e-3
                );
            }
            dispatch!(level, simd => transform.inverse(simd, &spectrum));
            assert!(transform.time.iter().zip(&signal).all(|(a, b)| (a - b).abs() < 1e-5));
        }
    }
}
