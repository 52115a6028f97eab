//! Turns down each frequency by how much of it is residual echo, and fills holes with comfort noise.
//!
//! The analysis window is four blocks long, which resolves a voice's harmonics. It falls steeply
//! at its newest end and only that end is resynthesised, so the delay stays below one block.

use std::f64::consts::FRAC_PI_2;

use fearless_simd::{f32x16, i32x16, prelude::*};
use fearless_simd_macros::simd;
use numerics::math::{powf, sin};
use numerics::random::Stream;
use numerics::simd::{Block, LANES};
use serde::{Deserialize, Serialize};

use super::path::Path;
use super::residual::Residual;
use super::settings::{LOOKAHEAD, Layout};
use super::signal::{TINY, slide};
use super::talk::Talk;
use crate::spectrum::{Bins, Complex, width_for};
use crate::transform::Transform;

/// By how much the residual echo is overstated while the near end talks, and while it does not.
const ECHO_WEIGHT_TALKING: f32 = 0.92;
const ECHO_WEIGHT_ALONE: f32 = 350.0;
/// The same for the background noise.
const NOISE_WEIGHT_TALKING: f32 = 2.1;
const NOISE_WEIGHT_ALONE: f32 = 39.0;
/// The ratio of the echo weights at full and at no strength.
const STRENGTH_RANGE: f32 = 400.0;
/// The share of the near end's estimated power that comes from the frame before.
const NEAR_MEMORY: f32 = 0.45;
/// The share of a bin's new power that is taken from its two neighbours.
const NEIGHBOUR_SHARE: f32 = 0.098;
/// From this activity on, a pause is treated as talk, which protects the next syllable.
const ACTIVITY_THRESHOLD: f32 = 0.15;
/// At the default strength, the background keeps this share of its power during playback.
const NOISE_KEPT: f64 = 0.115;
/// Blocks after the last playback for which the background stays down, and over which it returns.
const HOLD_BLOCKS: u32 = 250;
const FADE_BLOCKS: u32 = 125;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Suppressor {
    transform: Transform,
    analysis: Vec<f32>,
    /// For the end of the frame that is resynthesised.
    synthesis: Vec<f32>,
    errors: Vec<f32>,
    estimates: Vec<f32>,
    overlap: Vec<f32>,
    error_spectrum: Vec<Bins>,
    estimate_spectrum: Vec<Bins>,
    residual: Residual,
    /// The power let through in the frame before.
    kept: Vec<Block>,
    severity: f32,
    noise_kept: f32,
    /// Blocks until the suppressor has no effect any more.
    engaged_for: u32,
    /// The share of its full effect on the background that it now has.
    engagement: f32,
    seeds: [i32; LANES],
}

/// A quarter of a sine wave that rises from 0 to 1 over `length` samples, and stays there.
fn rise(index: usize, length: usize) -> f32 {
    sin(FRAC_PI_2 * ((index as f64 + 0.5) / length as f64).min(1.0)) as f32
}

impl Suppressor {
    pub fn new(layout: Layout, strength: f32) -> Self {
        let (block, length) = (layout.block, layout.long_block());
        let (overlap, width) = (block - LOOKAHEAD, width_for(2 * block));
        let fall = |index| rise(length - 1 - index, overlap);
        let analysis: Vec<f32> =
            (0..length).map(|index| rise(index, length - overlap) * fall(index)).collect();
        let start = length - block - overlap;
        let synthesis = (start..length)
            .map(|index| (rise(index - start, overlap) * fall(index)).powi(2) / analysis[index]);
        let mut stream = Stream::new(0);
        Self {
            transform: Transform::from(2 * block),
            synthesis: synthesis.collect(),
            analysis,
            errors: vec![0.0; length],
            estimates: vec![0.0; length],
            overlap: vec![0.0; overlap],
            error_spectrum: vec![Bins::default(); width],
            estimate_spectrum: vec![Bins::default(); width],
            residual: Residual::new(layout),
            kept: vec![Block::ZERO; width],
            severity: powf(STRENGTH_RANGE, strength - 0.5),
            noise_kept: powf(NOISE_KEPT as f32, (2.0 * strength).min(1.0)),
            engaged_for: 0,
            engagement: 0.0,
            seeds: std::array::from_fn(|_| stream.bits() as i32),
        }
    }

    /// Drops the audio in hand, and keeps what has been learnt.
    pub fn flush(&mut self) {
        for samples in [&mut self.errors, &mut self.estimates, &mut self.overlap] {
            samples.fill(0.0);
        }
    }

    /// Overwrites `removed` with all that is to be taken from the microphone, predicted echo
    /// included. It lags `heard` by a block less [`LOOKAHEAD`].
    #[simd]
    pub fn step<S: Simd>(
        &mut self,
        simd: S,
        heard: &[f32],
        path: &Path,
        is_clipped: bool,
        removed: &mut [f32],
    ) {
        let block = heard.len();
        slide(&mut self.estimates, block).copy_from_slice(&path.estimate);
        for ((error, heard), estimate) in
            slide(&mut self.errors, block).iter_mut().zip(heard).zip(&path.estimate)
        {
            *error = heard - estimate;
        }
        for (frame, spectrum) in [
            (&self.errors, &mut self.error_spectrum),
            (&self.estimates, &mut self.estimate_spectrum),
        ] {
            for ((windowed, sample), weight) in
                self.transform.time.iter_mut().zip(frame).zip(&self.analysis)
            {
                *windowed = sample * weight;
            }
            self.transform.forward(simd, spectrum);
        }
        self.residual.update(simd, &self.error_spectrum, &self.estimate_spectrum, path, is_clipped);

        self.engaged_for = if path.is_audible() {
            HOLD_BLOCKS + FADE_BLOCKS
        } else {
            self.engaged_for.saturating_sub(1)
        };
        let fade = self.engaged_for as f32 / FADE_BLOCKS as f32;
        self.engagement = (self.engagement + 4.0 / FADE_BLOCKS as f32).min(fade).min(1.0);
        if self.engaged_for > 0 {
            self.find_excess(simd);
            self.transform.inverse(simd, &self.error_spectrum);
        } else {
            self.transform.time.fill(0.0);
        }

        let start = self.errors.len() - self.synthesis.len();
        let (frame, estimates) = (&self.transform.time[start..], &self.estimates[start..]);
        for (((removed, excess), weight), estimate) in
            removed.iter_mut().zip(frame).zip(&self.synthesis).zip(estimates)
        {
            *removed = estimate + excess * weight;
        }
        let ends = frame[block..].iter().zip(&self.synthesis[block..]);
        for ((removed, overlap), (excess, weight)) in
            removed.iter_mut().zip(&mut self.overlap).zip(ends)
        {
            *removed += std::mem::replace(overlap, excess * weight);
        }
    }

    /// Replaces the error's spectrum with the part of it that is to go.
    #[inline(always)]
    fn find_excess<S: Simd>(&mut self, simd: S) {
        let Talk { presence, activity, .. } = self.residual.talk;
        let absence = (1.0 - presence) * (1.0 - activity / ACTIVITY_THRESHOLD).max(0.0);
        let between = |talking: f32, alone: f32| talking * powf(alone / talking, absence);
        let echo_weight = self.severity * between(ECHO_WEIGHT_TALKING, ECHO_WEIGHT_ALONE);
        let noise_weight = self.engagement
            * self.severity.min(1.0)
            * between(NOISE_WEIGHT_TALKING, NOISE_WEIGHT_ALONE);
        let noise_kept = powf(self.noise_kept, self.engagement);
        let mut seeds = i32x16::load_array_ref(simd, &self.seeds);
        let zero = f32x16::splat(simd, 0.0);
        let mut before = zero;
        for (index, (kept, band)) in self.kept.iter_mut().zip(&self.residual.bands).enumerate() {
            let after = match self.error_spectrum.get(index + 1) {
                Some(bins) => bins.load(simd).power(),
                None => zero,
            };
            let bins = &mut self.error_spectrum[index];
            let (error, echo, noise) = (
                bins.load(simd),
                band.echo.load(simd),
                self.residual.background.power[index].load(simd),
            );
            let power = error.power();
            let unwanted = echo * echo_weight + noise * noise_weight + TINY;
            let neighbours = before.slide::<{ LANES - 1 }>(power) + power.slide::<1>(after);
            before = power;
            let fresh = power + (neighbours * 0.5 - power) * NEIGHBOUR_SHARE;
            let near = fresh + (kept.load(simd) - fresh) * NEAR_MEMORY;
            let wiener = near / (near + unwanted);
            kept.store(power * wiener * wiener + TINY);

            // Of the background, the real thing is kept where echo does not cover it.
            let uncovered = noise / (noise + echo * self.severity);
            let gain = wiener.max(uncovered * noise_kept.sqrt());
            let hole = (noise * (1.0 - uncovered) * noise_kept - power * wiener * wiener).max(0.0);
            let re = draw(&mut seeds);
            let comfort = Complex { re, im: draw(&mut seeds) }.scaled(hole.sqrt());
            bins.store(error.scaled(1.0 - gain) + comfort);
        }
        seeds.store_array(&mut self.seeds);
    }
}

/// Uniform noise from a linear congruential generator in each lane.
///
/// Random phases spread over the whole frame and add up incoherently, so the scale is such that a
/// bin made of two draws sounds as loud as an analysed bin of unit power.
#[inline(always)]
fn draw<S: Simd>(seeds: &mut i32x16<S>) -> f32x16<S> {
    *seeds = *seeds * 1_664_525 + 1_013_904_223;
    seeds.to_float::<f32x16<S>>() * (1.8 / i32::MAX as f32)
}
