//! Spectra laid out for vector arithmetic, and the real FFT that fills them.

use std::fmt;
use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use num_complex::Complex32;
use numerics::simd::{Block, LANES, blocks_for};
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use serde::{Deserialize, Serialize};

/// Sixteen neighbouring frequency bins, in memory.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bins {
    pub re: Block,
    pub im: Block,
}

impl Bins {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Complex<S> {
        Complex { re: self.re.load(simd), im: self.im.load(simd) }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: Complex<S>) {
        self.re.store(value.re);
        self.im.store(value.im);
    }
}

/// Sixteen neighbouring frequency bins, in registers.
#[derive(Clone, Copy)]
pub(crate) struct Complex<S: Simd> {
    pub re: f32x16<S>,
    pub im: f32x16<S>,
}

impl<S: Simd> Complex<S> {
    #[inline(always)]
    pub fn power(self) -> f32x16<S> {
        self.dot(self)
    }

    /// The real part of `conj(self)·other`.
    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x16<S> {
        self.re.mul_add(other.re, self.im * other.im)
    }

    /// `conj(self)·other`.
    #[inline(always)]
    pub fn conjugate_times(self, other: Self) -> Self {
        Self { re: self.dot(other), im: self.re.mul_sub(other.im, self.im * other.re) }
    }

    #[inline(always)]
    pub fn scaled(self, factor: f32x16<S>) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }
}

impl<S: Simd> Add for Complex<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl<S: Simd> Sub for Complex<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { re: self.re - other.re, im: self.im - other.im }
    }
}

impl<S: Simd> Mul for Complex<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            re: self.re.mul_sub(other.re, self.im * other.im),
            im: self.re.mul_add(other.im, self.im * other.re),
        }
    }
}

/// The number of [`Bins`] in the spectrum of two blocks of `block` samples.
pub(crate) const fn width_for(block: usize) -> usize {
    blocks_for(block + 1)
}

/// A real FFT over two blocks, with its scratch. The inverse undoes the forward exactly.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "usize", into = "usize")]
pub(crate) struct Transform {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
    /// The input of [`forward`](Self::forward), which spoils it, and the output of the inverse.
    pub time: Vec<f32>,
    interleaved: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

impl From<usize> for Transform {
    fn from(block: usize) -> Self {
        let mut planner = RealFftPlanner::new();
        let forward = planner.plan_fft_forward(2 * block);
        let inverse = planner.plan_fft_inverse(2 * block);
        let scratch = forward.get_scratch_len().max(inverse.get_scratch_len());
        Self {
            forward,
            inverse,
            time: vec![0.0; 2 * block],
            interleaved: vec![Complex32::ZERO; width_for(block) * LANES],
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
        let bins = self.block() + 1;
        self.forward
            .process_with_scratch(&mut self.time, &mut self.interleaved[..bins], &mut self.scratch)
            .expect("the buffers were made for this plan");
        let (vectors, _) = bytemuck::cast_slice::<_, f32>(&self.interleaved).as_chunks::<LANES>();
        for (bins, [low, high]) in spectrum.iter_mut().zip(vectors.as_chunks().0) {
            let (low, high) =
                (f32x16::load_array_ref(simd, low), f32x16::load_array_ref(simd, high));
            let (re, im) = low.deinterleave(high);
            bins.store(Complex { re, im });
        }
    }

    /// Overwrites [`time`](Self::time) with the signal of `spectrum`.
    #[simd]
    pub fn inverse<S: Simd>(&mut self, simd: S, spectrum: &[Bins]) {
        let block = self.block();
        let scale = f32x16::splat(simd, 0.5 / block as f32);
        let numbers = bytemuck::cast_slice_mut::<_, f32>(&mut self.interleaved);
        let (vectors, _) = numbers.as_chunks_mut::<LANES>();
        for (bins, [low, high]) in spectrum.iter().zip(vectors.as_chunks_mut().0) {
            let value = bins.load(simd).scaled(scale);
            let halves = value.re.interleave(value.im);
            halves.0.store_array(low);
            halves.1.store_array(high);
        }
        let (used, padding) = self.interleaved.split_at_mut(block + 1);
        padding.fill(Complex32::ZERO);
        (used[0].im, used[block].im) = (0.0, 0.0);
        self.inverse
            .process_with_scratch(used, &mut self.time, &mut self.scratch)
            .expect("the buffers were made for this plan");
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

/// The spectra of the latest frames of some channels: a delay line in the frequency domain.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Frames {
    bins: Vec<Bins>,
    width: usize,
    depth: usize,
    newest: usize,
}

impl Frames {
    pub fn new(block: usize, depth: usize, channels: usize) -> Self {
        let width = width_for(block);
        Self { bins: vec![Bins::default(); channels * depth * width], width, depth, newest: 0 }
    }

    /// Ages every frame by a block. Each channel's [`newest`](Self::newest) must then be filled.
    pub fn advance(&mut self) {
        self.newest = self.newest.checked_sub(1).unwrap_or(self.depth - 1);
    }

    pub fn newest(&mut self, channel: usize) -> &mut [Bins] {
        &mut self.bins[(channel * self.depth + self.newest) * self.width..][..self.width]
    }

    /// The frame of `channel` that ended `age` blocks ago.
    #[inline(always)]
    pub fn frame(&self, channel: usize, age: usize) -> &[Bins] {
        let slot = self.newest + age;
        let slot = if slot < self.depth { slot } else { slot - self.depth };
        &self.bins[(channel * self.depth + slot) * self.width..][..self.width]
    }

    /// Overwrites `sum` with the spectrum of a partitioned filter's output.
    ///
    /// `weights` holds the same number of partitions for each channel. The first `skipped` are
    /// left out and the others move up, which gives their part of the output that many blocks
    /// ahead of time.
    #[simd]
    pub fn filter<S: Simd>(&self, simd: S, weights: &[Bins], skipped: usize, sum: &mut [Bins]) {
        sum.fill(Bins::default());
        let channels = self.bins.len() / (self.depth * self.width);
        for (channel, weights) in weights.chunks_exact(weights.len() / channels).enumerate() {
            for (age, weights) in weights.chunks_exact(self.width).skip(skipped).enumerate() {
                for ((sum, w), x) in sum.iter_mut().zip(weights).zip(self.frame(channel, age)) {
                    sum.store(sum.load(simd) + w.load(simd) * x.load(simd));
                }
            }
        }
    }
}
