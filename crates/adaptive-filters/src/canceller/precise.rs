//! A filter that learns from long blocks, yet predicts each short block as it arrives.
//!
//! Only its first partition needs the newest samples, so that one is cut again into short
//! partitions. The others see nothing later than the last long block, and their whole output is
//! computed ahead.

use std::f32::consts::PI;

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use numerics::simd::{Block, LANES, flat_mut};
use serde::{Deserialize, Serialize};

use super::clock::Timing;
use super::kalman::{Kalman, Temper};
use super::loudspeaker::{Evidence, TERMS};
use super::reference::{Reference, Transforms};
use super::settings::{Layout, RATIO};
use crate::spectrum::{Bins, Frames, width_for};

/// The share of the later partitions that are constrained in each long block.
const PRECISE_CONSTRAINED: f32 = 0.5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Precise {
    layout: Layout,
    pub filter: Kalman,
    /// The first partition of each channel, in short partitions.
    head: Vec<Bins>,
    /// The variances at the resolution of short blocks, for one short partition in each long one.
    coarse_variances: Vec<Block>,
    /// Of the current long block. Short blocks still to come lack the head's part.
    predictions: Vec<f32>,
    errors: Vec<f32>,
    /// The spectra of the reference and of each of its bends, after the filter.
    outputs: [Vec<Bins>; TERMS],
    taps: Vec<f32>,
}

impl Precise {
    pub fn new(layout: Layout, profile: Vec<f32>) -> Self {
        let Layout { block, references, partitions, .. } = layout;
        let long_block = layout.long_block();
        Self {
            layout,
            filter: Kalman::new(long_block, profile, references),
            head: vec![Bins::default(); references * RATIO * width_for(block)],
            coarse_variances: vec![Block::ZERO; references * partitions * width_for(block)],
            predictions: vec![0.0; long_block],
            errors: vec![0.0; long_block],
            outputs: std::array::from_fn(|_| vec![Bins::default(); width_for(long_block)]),
            taps: vec![0.0; long_block],
        }
    }

    /// Predicts short block number `phase` of the long block.
    #[simd]
    pub fn predict<S: Simd>(
        &mut self,
        simd: S,
        transforms: &mut Transforms,
        frames: &Frames,
        phase: usize,
    ) {
        let block = self.layout.block;
        let spectrum = &mut self.outputs[0][..width_for(block)];
        frames.filter(simd, &self.head, 0, spectrum);
        let head = transforms.short.output(simd, spectrum);
        for (prediction, head) in self.predictions[phase * block..].iter_mut().zip(head) {
            *prediction += head;
        }
    }

    #[inline(always)]
    pub fn prediction(&self, phase: usize) -> &[f32] {
        &self.predictions[phase * self.layout.block..][..self.layout.block]
    }

    #[inline(always)]
    pub fn error(&self, phase: usize) -> &[f32] {
        &self.errors[phase * self.layout.block..][..self.layout.block]
    }

    /// The errors of the whole long block.
    pub fn errors(&self) -> &[f32] {
        &self.errors
    }

    /// Records the error of the latest prediction.
    #[inline(always)]
    pub fn compare(&mut self, heard: &[f32], phase: usize) {
        let start = phase * self.layout.block;
        for ((error, prediction), heard) in
            self.errors[start..].iter_mut().zip(&self.predictions[start..]).zip(heard)
        {
            *error = heard - prediction;
        }
    }

    /// Overwrites `missed` with the power of the echo expected to remain in the newest short frame,
    /// and `envelope` with the same for a filter that has learnt nothing of a path of unit energy.
    #[simd]
    pub fn write_missed<S: Simd>(
        &self,
        simd: S,
        frames: &Frames,
        room: &Kalman,
        missed: &mut [Block],
        envelope: &mut [Block],
    ) {
        envelope.fill(Block::ZERO);
        missed.fill(Block::ZERO);
        let width = missed.len();
        for (channel, rows) in
            self.coarse_variances.chunks_exact(self.layout.partitions * width).enumerate()
        {
            for (partition, variances) in rows.chunks_exact(width).enumerate() {
                let shares = &room.profile[RATIO * partition..][..RATIO];
                let parts: [_; RATIO] = std::array::from_fn(|part| {
                    &frames.frame(channel, RATIO * partition + part)[..width]
                });
                for index in 0..width {
                    let mut power = f32x16::splat(simd, 0.0);
                    let mut spread = power;
                    for (part, &share) in parts.iter().zip(shares) {
                        let part = part[index].load(simd).power();
                        (power, spread) = (power + part, part.mul_add(share, spread));
                    }
                    let sum = variances[index].load(simd).mul_add(power, missed[index].load(simd));
                    missed[index].store(sum);
                    let sum =
                        spread.mul_add(room.colour[index].load(simd), envelope[index].load(simd));
                    envelope[index].store(sum);
                }
            }
        }
    }

    /// Takes in the errors of the long block that just ended.
    pub fn observe<S: Simd>(
        &mut self,
        simd: S,
        transforms: &mut Transforms,
        reference: &Reference,
        offset: f32,
        temper: Temper,
    ) {
        transforms.long.of_errors(simd, &self.errors, offset, &mut self.filter.error);
        self.filter.observe(simd, &reference.long, temper);
    }

    /// Adds what the observed errors say about the timing of the echo and the loudspeaker's curve.
    #[simd]
    pub fn testify<S: Simd>(
        &mut self,
        simd: S,
        reference: &Reference,
        timing: &mut Timing,
        curve: &mut Evidence,
    ) {
        for (frames, output) in
            [&reference.long].into_iter().chain(&reference.bends).zip(&mut self.outputs)
        {
            frames.filter(simd, &self.filter.weights, 0, output);
        }
        let zero = f32x16::splat(simd, 0.0);
        let (mut slope, mut sharpness) = (zero, zero);
        let (mut gradient, mut curvature) = ([zero; TERMS], [[zero; TERMS]; TERMS]);
        let bin_angle = PI / self.layout.long_block() as f32;
        let mut angles = f32x16::from_fn(simd, |lane| lane as f32 * bin_angle);
        for (index, (error, power)) in
            self.filter.error.iter().zip(&self.filter.error_power).enumerate()
        {
            let (error, weight) = (error.load(simd), f32x16::splat(simd, 1.0) / power.load(simd));
            let echo = self.outputs[0][index].load(simd);
            slope += error.conjugate_times(echo).im * angles * weight;
            sharpness += echo.power() * angles * angles * weight;
            angles += LANES as f32 * bin_angle;
            for row in 0..TERMS {
                let weighted = self.outputs[row][index].load(simd).scaled(weight);
                gradient[row] += weighted.dot(error);
                for (sum, output) in curvature[row].iter_mut().zip(&self.outputs).take(row + 1) {
                    *sum += weighted.dot(output[index].load(simd));
                }
            }
        }
        // The outputs span two blocks and the errors one, hence the halves.
        timing.slope += slope.reduce_sum();
        timing.sharpness += 0.5 * sharpness.reduce_sum();
        for row in 0..TERMS {
            curve.gradient[row] += gradient[row].reduce_sum();
            for (total, sum) in curve.curvature[row].iter_mut().zip(curvature[row]) {
                *total += 0.5 * sum.reduce_sum();
            }
        }
    }

    pub fn adapt<S: Simd>(
        &mut self,
        simd: S,
        transforms: &mut Transforms,
        reference: &Reference,
        temper: Temper,
    ) {
        self.filter.adapt(simd, &reference.long, temper);
        let count = (PRECISE_CONSTRAINED * (self.layout.partitions - 1) as f32).ceil();
        self.filter.constrain(simd, &mut transforms.long, 1, count as usize);
    }

    /// Gets ready to predict the next long block with the filter as it now is.
    #[simd]
    pub fn prepare<S: Simd>(
        &mut self,
        simd: S,
        transforms: &mut Transforms,
        reference: &Reference,
    ) {
        let Layout { block, partitions, .. } = self.layout;
        let firsts =
            self.filter.weights.chunks_exact_mut(width_for(RATIO * block)).step_by(partitions);
        for (first, head) in firsts.zip(self.head.chunks_exact_mut(RATIO * width_for(block))) {
            self.taps.copy_from_slice(transforms.long.taps(simd, first));
            transforms.long.of_taps(simd, &self.taps, first);
            for (taps, head) in
                self.taps.chunks_exact(block).zip(head.chunks_exact_mut(width_for(block)))
            {
                transforms.short.of_taps(simd, taps, head);
            }
        }
        reference.long.filter(simd, &self.filter.weights, 1, &mut self.outputs[0]);
        self.predictions.copy_from_slice(transforms.long.output(simd, &self.outputs[0]));
        self.refresh_variances();
    }

    pub fn refresh_variances(&mut self) {
        for (row, coarse) in
            self.coarse_variances.chunks_exact_mut(width_for(self.layout.block)).enumerate()
        {
            for (coarse, fine) in flat_mut(coarse)
                .iter_mut()
                .zip(self.filter.variances_of(row).as_chunks::<RATIO>().0)
            {
                *coarse = fine[0] / RATIO as f32;
            }
        }
    }
}
