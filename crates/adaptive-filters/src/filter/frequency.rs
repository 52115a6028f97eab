//! The partitioned-block frequency-domain filter.
//!
//! Only the first partition needs the samples of the current block. It is applied in time, and the
//! output of the others is computed a block ahead, so there is no latency.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use numerics::dense;
use numerics::simd::Block;
use serde::{Deserialize, Serialize};

use super::delay_line::DelayLine;
use super::{FilterSettings, Learning};
use crate::spectrum::{Bins, Frames, width_for};
use crate::transform::Transform;

/// What remains of a bin's power after a block. It rises at once, so that onsets are safe.
const POWER_MEMORY: f32 = 0.9;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Frequency {
    step_size: f32,
    regulariser: f32,
    transform: Transform,
    frames: Frames,
    weights: Vec<Bins>,
    power: Vec<Block>,
    spectrum: Vec<Bins>,
    /// The taps of the first partition.
    head: Vec<f64>,
    inputs: DelayLine<f64>,
    /// The errors of the block's first `filled` samples, then what the later partitions predict.
    block: Vec<f32>,
    filled: usize,
}

impl Frequency {
    pub fn new(settings: &FilterSettings, block: usize) -> Self {
        let (partitions, width) = (settings.taps / block, width_for(block));
        Self {
            step_size: settings.step_size as f32,
            // The frames overlap by half, so they hold twice the energy of the delay line.
            regulariser: 2.0 * settings.regulariser as f32,
            transform: Transform::from(block),
            frames: Frames::new(block, partitions, 1),
            weights: vec![Bins::default(); partitions * width],
            power: vec![Block::ZERO; width],
            spectrum: vec![Bins::default(); width],
            head: vec![0.0; block],
            inputs: DelayLine::new(2 * block),
            block: vec![0.0; block],
            filled: 0,
        }
    }

    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, input: f32, desired: f32, learning: Learning) -> f64 {
        self.inputs.push(input.into());
        let head = dense::dot(&self.head, &self.inputs.latest()[..self.head.len()]);
        let error = desired - self.block[self.filled] - head as f32;
        self.block[self.filled] = if learning == Learning::Active { error } else { 0.0 };
        self.filled += 1;
        if self.filled == self.block.len() {
            self.filled = 0;
            self.learn(simd);
            self.prepare(simd);
        }
        error.into()
    }

    #[simd]
    fn learn<S: Simd>(&mut self, simd: S) {
        for (sample, &input) in self.transform.time.iter_mut().rev().zip(self.inputs.latest()) {
            *sample = input as f32;
        }
        self.frames.advance();
        self.transform.forward(simd, self.frames.newest(0));
        self.transform.of_errors(simd, &self.block, 0.0, &mut self.spectrum);
        let width = self.power.len();
        for (index, (error, power)) in self.spectrum.iter_mut().zip(&mut self.power).enumerate() {
            let mut now = f32x16::splat(simd, self.regulariser);
            for age in 0..self.weights.len() / width {
                now += self.frames.frame(0, age)[index].load(simd).power();
            }
            let smoothed = now.max(now + (power.load(simd) - now) * POWER_MEMORY);
            power.store(smoothed);
            error.store(error.load(simd).scaled(f32x16::splat(simd, self.step_size) / smoothed));
        }
        for (age, weights) in self.weights.chunks_exact_mut(width).enumerate() {
            for ((w, x), error) in
                weights.iter_mut().zip(self.frames.frame(0, age)).zip(&self.spectrum)
            {
                w.store(w.load(simd) + x.load(simd).conjugate_times(error.load(simd)));
            }
            self.transform.constrain(simd, weights);
        }
    }

    /// Gets ready to predict the next block.
    #[simd]
    fn prepare<S: Simd>(&mut self, simd: S) {
        let taps = self.transform.taps(simd, &self.weights[..self.power.len()]);
        self.head.iter_mut().zip(taps).for_each(|(head, &tap)| *head = tap.into());
        self.frames.filter(simd, &self.weights, 1, &mut self.spectrum);
        self.block.copy_from_slice(self.transform.output(simd, &self.spectrum));
        // Unlike a projection, this filter can diverge at a large step.
        if !(self.head[0] + f64::from(self.block[0])).is_finite() {
            self.weights.fill(Bins::default());
            self.head.fill(0.0);
            self.block.fill(0.0);
        }
    }

    pub fn weights<S: Simd>(&self, simd: S) -> Vec<f64> {
        let (mut transform, mut taps) = (self.transform.clone(), Vec::new());
        for weights in self.weights.chunks_exact(self.power.len()) {
            taps.extend(transform.taps(simd, weights).iter().map(|&tap| f64::from(tap)));
        }
        taps
    }
}
