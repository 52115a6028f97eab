//! The partitioned frequency-domain Kalman filter (Enzner and Vary 2006; Kuech, Mabande and
//! Enzner 2014), with a diagonal covariance.
//!
//! With `X` the reference, `E` the error, `P` the variance of each weight and `Ψ` the smoothed
//! error power, a step is `W += P·conj(X)·E / (ΣP|X|² + cΨ)`. A near talker raises `Ψ` and so
//! slows the filter down: it needs no double-talk detector.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use numerics::simd::{Block, LANES, flat, flat_mut};
use serde::{Deserialize, Serialize};

use super::signal::TINY;
use crate::spectrum::{Bins, Frames, width_for};
use crate::transform::Transform;

/// The shares of the profile and the colour that stay as they began, in case the room changes.
const PROFILE_PRIOR: f32 = 0.1;
const COLOUR_PRIOR: f32 = 0.3;
/// How far each fit moves them.
const STUDY_STEP: f32 = 0.2;

/// How eagerly a filter learns.
#[derive(Clone, Copy)]
pub(super) struct Temper {
    /// What remains of the error power after a block.
    pub smoothing: f32,
    /// The `c` above.
    pub caution: f32,
    /// How much of the textbook fall in variance is believed.
    pub confidence: f32,
    /// The share of the path that is expected to change in a block.
    pub change: f32,
    /// The power that a weight of zero may take on, over the whole filter.
    pub floor: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Kalman {
    width: usize,
    /// The share of the echo expected in each partition.
    pub profile: Vec<f32>,
    /// The same for a typical room.
    prior: Vec<f32>,
    energies: Vec<f32>,
    /// The strength of the echo expected in each bin, relative to the mean.
    pub colour: Vec<Block>,
    /// By channel, then partition.
    pub weights: Vec<Bins>,
    pub variances: Vec<Block>,
    pub error: Vec<Bins>,
    pub error_power: Vec<Block>,
    /// `ΣP|X|²`: the power of the echo that the filter expects to miss.
    pub missed: Vec<Block>,
    steps: Vec<Block>,
    next_to_constrain: usize,
}

impl Kalman {
    pub fn new(block: usize, profile: Vec<f32>, channels: usize) -> Self {
        let width = width_for(block);
        let size = channels * profile.len() * width;
        Self {
            width,
            prior: profile.clone(),
            energies: profile.clone(),
            profile,
            colour: vec![Block([1.0; LANES]); width],
            weights: vec![Bins::default(); size],
            variances: vec![Block::ZERO; size],
            error: vec![Bins::default(); width],
            error_power: vec![Block::ZERO; width],
            missed: vec![Block::ZERO; width],
            steps: vec![Block::ZERO; width],
            next_to_constrain: 0,
        }
    }

    /// Sets every variance to `kept` times itself or to its share of `power`, whichever is more.
    pub fn reopen(&mut self, kept: f32, power: f32) {
        for (row, share) in
            self.variances.chunks_exact_mut(self.width).zip(self.profile.iter().cycle())
        {
            flat_mut(row)
                .iter_mut()
                .for_each(|variance| *variance = (kept * *variance).max(share * power));
        }
    }

    /// Moves the profile and the colour towards the energies of the weights.
    #[simd]
    pub fn fit_profile<S: Simd>(&mut self, simd: S) {
        self.energies.fill(0.0);
        self.steps.fill(Block::ZERO);
        for (row, weights) in self.weights.chunks_exact(self.width).enumerate() {
            let mut sum = f32x16::splat(simd, 0.0);
            for (bins, by_bin) in weights.iter().zip(&mut self.steps) {
                let power = bins.load(simd).power();
                by_bin.store(by_bin.load(simd) + power);
                sum += power;
            }
            self.energies[row % self.profile.len()] += sum.reduce_sum();
        }
        let total: f32 = self.energies.iter().sum();
        if !(TINY..f32::INFINITY).contains(&total) {
            return;
        }
        let approach = |share: &mut f32, prior: f32, found: f32, prior_share: f32| {
            *share += STUDY_STEP * (found + prior_share * (prior - found) - *share);
        };
        for ((share, &prior), energy) in
            self.profile.iter_mut().zip(&self.prior).zip(&self.energies)
        {
            approach(share, prior, energy / total, PROFILE_PRIOR);
        }
        let mean = total / ((self.width - 1) * LANES) as f32;
        for (colour, energy) in flat_mut(&mut self.colour).iter_mut().zip(flat(&self.steps)) {
            approach(colour, 1.0, energy / mean, COLOUR_PRIOR);
        }
    }

    /// The share of the weights' energy that lies in the last partition.
    #[simd]
    pub fn last_share<S: Simd>(&self, simd: S) -> f32 {
        let [mut last, mut all] = [f32x16::splat(simd, 0.0); 2];
        for channel in self.weights.chunks_exact(self.profile.len() * self.width) {
            for bins in channel {
                all += bins.load(simd).power();
            }
            for bins in &channel[channel.len() - self.width..] {
                last += bins.load(simd).power();
            }
        }
        last.reduce_sum() / (all.reduce_sum() + TINY)
    }

    /// Takes in the [`error`](Self::error) of the newest frames, without learning from it yet.
    #[simd]
    pub fn observe<S: Simd>(&mut self, simd: S, frames: &Frames, temper: Temper) {
        for (power, error) in self.error_power.iter_mut().zip(&self.error) {
            let now = error.load(simd).power() + TINY;
            power.store(now + (power.load(simd) - now) * temper.smoothing);
        }
        self.missed.fill(Block::ZERO);
        let partitions = self.profile.len();
        for (channel, rows) in self.variances.chunks_exact(partitions * self.width).enumerate() {
            for (age, variances) in rows.chunks_exact(self.width).enumerate() {
                for ((missed, p), x) in
                    self.missed.iter_mut().zip(variances).zip(frames.frame(channel, age))
                {
                    missed.store(p.load(simd).mul_add(x.load(simd).power(), missed.load(simd)));
                }
            }
        }
    }

    /// Learns from the error last observed.
    #[simd]
    pub fn adapt<S: Simd>(&mut self, simd: S, frames: &Frames, temper: Temper) {
        let zero = f32x16::splat(simd, 0.0);
        for index in 0..self.width {
            // The error's window leaks each bin into its neighbours, which must not overreact.
            let own = self.missed[index].load(simd);
            let before = if index > 0 { self.missed[index - 1].load(simd) } else { zero };
            let after =
                if index + 1 < self.width { self.missed[index + 1].load(simd) } else { zero };
            let neighbours = before.slide::<{ LANES - 1 }>(own) + own.slide::<1>(after);
            let spread = own.max(own * 0.5 + neighbours * 0.25);
            let total = spread + self.error_power[index].load(simd) * temper.caution + TINY;
            self.steps[index].store(f32x16::splat(simd, 1.0) / total);
        }
        let (width, partitions) = (self.width, self.profile.len());
        let (errors, steps) = (&self.error[..width], &self.steps[..width]);
        let rows = self.weights.chunks_exact_mut(width).zip(self.variances.chunks_exact_mut(width));
        let (mut channel, mut age) = (0, 0);
        for (weights, variances) in rows {
            let (frame, floor) =
                (&frames.frame(channel, age)[..width], temper.floor * self.profile[age] + TINY);
            for index in 0..width {
                let (x, p) = (frame[index].load(simd), variances[index].load(simd));
                let step = p * steps[index].load(simd);
                let w = weights[index].load(simd)
                    + x.conjugate_times(errors[index].load(simd)).scaled(step);
                weights[index].store(w);
                let p = p - p * (step * x.power()) * temper.confidence;
                variances[index].store(
                    (self.colour[index].load(simd).mul_add(floor, w.power()) - p)
                        .mul_add(temper.change, p)
                        .max(TINY),
                );
            }
            (channel, age) =
                if age + 1 < partitions { (channel, age + 1) } else { (channel + 1, 0) };
        }
    }

    /// Cuts the next `count` partitions of each channel back to one block of taps, passing over
    /// the first `skipped`.
    pub fn constrain<S: Simd>(
        &mut self,
        simd: S,
        transform: &mut Transform,
        skipped: usize,
        count: usize,
    ) {
        let partitions = self.profile.len();
        for _ in 0..count {
            self.next_to_constrain = (self.next_to_constrain + 1) % (partitions - skipped);
            let rows = self.weights.chunks_exact_mut(self.width);
            for weights in rows.skip(skipped + self.next_to_constrain).step_by(partitions) {
                transform.constrain(simd, weights);
            }
        }
    }

    /// Overwrites `taps` with the impulse response, channel after channel.
    pub fn write_taps<S: Simd>(&self, simd: S, transform: &mut Transform, taps: &mut [f32]) {
        for (taps, weights) in
            taps.chunks_exact_mut(transform.block()).zip(self.weights.chunks_exact(self.width))
        {
            taps.copy_from_slice(transform.taps(simd, weights));
        }
    }

    pub fn read_taps<S: Simd>(&mut self, simd: S, transform: &mut Transform, taps: &[f32]) {
        for (taps, weights) in
            taps.chunks_exact(transform.block()).zip(self.weights.chunks_exact_mut(self.width))
        {
            transform.of_taps(simd, taps, weights);
        }
    }

    pub fn scale(&mut self, factor: f32) {
        for bins in &mut self.weights {
            for weight in bins.re.0.iter_mut().chain(&mut bins.im.0) {
                *weight = if weight.abs() > TINY { *weight * factor } else { 0.0 };
            }
        }
    }

    /// The variances of one partition, counting through all channels.
    pub fn variances_of(&self, row: usize) -> &[f32] {
        flat(&self.variances[row * self.width..][..self.width])
    }
}
