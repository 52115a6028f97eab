//! Spectra laid out for vector arithmetic.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use numerics::simd::{Block, blocks_for};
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
