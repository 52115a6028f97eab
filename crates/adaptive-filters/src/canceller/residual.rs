//! Explains the filters' error as background noise, residual echo and a near talker.
//!
//! In each bin the residual echo is a weighted sum of *cues*, powers that are known to come from
//! the loudspeaker. The weights follow the likelihood of the error, and learn little while the near
//! talker explains it better. Whether anyone talks is judged from how far the whole frame exceeds
//! the model, and from its phase: a voice is unrelated to the predicted echo, whereas after a
//! change of path the error is that prediction turned upside down.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use numerics::math::{expf, lnf};
use numerics::simd::{Block, LANES, ln};
use serde::{Deserialize, Serialize};

use super::path::Path;
use super::settings::Layout;
use super::signal::TINY;
use crate::spectrum::{Bins, width_for};

/// The predicted echo, its slow decay, its mean over all bins, and the reference's envelope.
const CUES: usize = 4;
/// Bins are about 31 Hz apart at every rate. These are the ones that speech is judged on.
const JUDGED: std::ops::Range<usize> = 4..224;

const ECHO_DECAY: f32 = 0.3;
const TAIL_MEMORY: f32 = 0.84;
const DISTRUST_WEIGHT: f32 = 0.0049;
const AGILITY_WEIGHT: f32 = 0.32;
const AGILITY_EVIDENCE: f32 = 0.45;
const MISSED_WEIGHT: f32 = 0.098;
const FIRST_ECHO_SHARE: f32 = 0.1;
const FIRST_TAIL_SHARE: f32 = 0.0057;
const FIRST_MEAN_SHARE: f32 = 0.0036;
const FIRST_ENVELOPE_SHARE: f32 = 0.92;
const LEAST_SHARE: f32 = 1e-5;
const MOST_SHARE: f32 = 3.0;
const SHARE_STEP: f32 = 0.3;
const SHARE_STEP_TALKING: f32 = 0.0032;
const SURPRISE_LIMIT: f32 = 2.0;
const SHARE_DIFFUSION: f32 = 0.67;

const LEVEL_MEMORY: f32 = 0.85;
const MINIMUM_RISE: f32 = 0.004;
const QUIET_RATIO: f32 = 4.0;
const NOISE_STEP: f32 = 0.02;
const NOISE_CEILING: f32 = 3.0;

const EXCESS_KNEE: f32 = 6.5;
const EXCESS_THRESHOLD: f32 = 0.15;
const EXCESS_WEIGHT: f32 = 1.7;
const LOUD_THRESHOLD: f32 = 4.5;
const LOUD_WEIGHT: f32 = 0.7;
const OPPOSITION_WEIGHT: f32 = 130.0;
const OPPOSITION_MEMORY: f32 = 0.36;
const ACTIVITY_MEMORY: f32 = 0.996;
const ACTIVITY_WEIGHT: f32 = 0.27;
const RATIO_THRESHOLD: f32 = 0.18;
const RATIO_WEIGHT: f32 = 0.16;
const RATIO_LIMIT: f32 = 7.0;
const LEARN_ACTIVITY: f32 = 2.0;
const ONSET: f32 = 0.035;
const OFFSET: f32 = 0.023;
const MAX_DOUBT: f32 = 0.33;
const ALARM_THRESHOLD: f32 = 0.23;
const ALARM_GAIN: f32 = 1.5;
const ALARM_MEMORY: f32 = 0.904;

/// The model of sixteen bins.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Model {
    /// The expected powers of the residual echo and of the background.
    pub echo: Block,
    pub noise: Block,
    cues: [Block; CUES],
    shares: [Block; CUES],
    /// The smoothed power of the error, and its slowly rising minimum.
    level: Block,
    minimum: Block,
    /// The weight of each bin in judgements of the whole frame. They sum to one.
    say: Block,
}

/// Means over the bins of a frame.
struct Summary {
    error: f32,
    expected: f32,
    envelope: f32,
    excess: f32,
    /// The correlation of the error with the negative of the predicted echo.
    opposition: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Residual {
    pub bins: Vec<Model>,
    /// The probability that the near end is talking.
    pub presence: f32,
    /// Its average over the last second or so.
    pub activity: f32,
    opposition: f32,
    /// The share of the reference's envelope that counts as echo after a change of path.
    alarm: f32,
    surge: f32,
    frames: u32,
}

impl Residual {
    pub fn new(layout: Layout) -> Self {
        let judged = JUDGED.start..JUDGED.end.min(2 * layout.block - JUDGED.start);
        let shares = [FIRST_ECHO_SHARE, FIRST_TAIL_SHARE, FIRST_MEAN_SHARE, FIRST_ENVELOPE_SHARE];
        let shares = shares.map(|share| Block([share; LANES]));
        let say = |bin| if judged.contains(&bin) { 1.0 / judged.len() as f32 } else { 0.0 };
        let model = |index| Model {
            shares,
            say: Block(std::array::from_fn(|lane| say(index * LANES + lane))),
            ..Model::default()
        };
        let bins = (0..width_for(2 * layout.block)).map(model).collect();
        Self {
            bins,
            presence: 0.0,
            activity: 0.0,
            opposition: 0.0,
            alarm: 0.0,
            surge: 0.0,
            frames: 0,
        }
    }

    /// Takes in the spectra of a frame's error and of its predicted echo.
    #[simd]
    pub fn update<S: Simd>(
        &mut self,
        simd: S,
        errors: &[Bins],
        estimates: &[Bins],
        path: &Path,
        is_clipped: bool,
    ) {
        self.follow_noise(simd, errors);
        let summary = self.expect(simd, errors, estimates, path);
        self.judge(&summary, path, is_clipped);
        self.learn(simd, errors);
    }

    #[inline(always)]
    fn follow_noise<S: Simd>(&mut self, simd: S, errors: &[Bins]) {
        // Until the window is full and the level has settled, there is no minimum to speak of.
        let is_starting = self.frames < 12;
        let memory = if self.frames < 4 { 0.0 } else { LEVEL_MEMORY };
        self.frames = self.frames.saturating_add(1);
        for (model, error) in self.bins.iter_mut().zip(errors) {
            let power = error.load(simd).power() + TINY;
            let level = power + (model.level.load(simd) - power) * memory;
            let (minimum, noise) = if is_starting {
                (level, level)
            } else {
                (model.minimum.load(simd), model.noise.load(simd))
            };
            let minimum = (minimum * (1.0 + MINIMUM_RISE)).min(level);
            let quiet = level.simd_lt(minimum * QUIET_RATIO);
            let noise = quiet.select(noise + (power - noise) * NOISE_STEP, noise);
            model.level.store(level);
            model.minimum.store(minimum);
            model.noise.store(noise.min(minimum * NOISE_CEILING));
        }
    }

    /// Works out the cues and the echo that they imply, and compares the error with that.
    #[inline(always)]
    fn expect<S: Simd>(
        &mut self,
        simd: S,
        errors: &[Bins],
        estimates: &[Bins],
        path: &Path,
    ) -> Summary {
        let zero = f32x16::splat(simd, 0.0);
        let mut mean = zero;
        for (model, estimate) in self.bins.iter().zip(estimates) {
            mean += estimate.load(simd).power() * model.say.load(simd);
        }
        let mean = f32x16::splat(simd, mean.reduce_sum());
        let belief = path.belief();
        let unsettled = self.alarm
            + DISTRUST_WEIGHT * (1.0 - path.trust.value)
            + AGILITY_WEIGHT * path.agility.value;
        let [mut total, mut expected, mut envelopes, mut excess, mut opposed, mut informed] =
            [zero; 6];
        for (index, ((model, error), estimate)) in
            self.bins.iter_mut().zip(errors).zip(estimates).enumerate()
        {
            let (error, estimate) = (error.load(simd), estimate.load(simd));
            let (power, predicted) = (error.power(), estimate.power() + TINY);
            let envelope = refine(simd, &path.envelope, index) * path.coupling();
            let cues = [
                predicted.max(model.cues[0].load(simd) * ECHO_DECAY),
                predicted + (model.cues[1].load(simd) - predicted) * TAIL_MEMORY,
                mean,
                envelope,
            ];
            let mut echo = refine(simd, &path.missed, index) * MISSED_WEIGHT + envelope * unsettled;
            for ((cue, stored), share) in cues.into_iter().zip(&mut model.cues).zip(&model.shares) {
                stored.store(cue);
                echo = cue.mul_add(share.load(simd), echo);
            }
            echo *= belief;
            model.echo.store(echo);

            let (say, noise) = (model.say.load(simd), model.noise.load(simd));
            let variance = echo + noise;
            total += say * power;
            expected += say * variance;
            envelopes += say * envelope;
            excess += say * ln(power / (variance * EXCESS_KNEE) + 1.0);
            let weight = say * predicted / (predicted + noise + power * 0.1);
            opposed -= weight * error.dot(estimate) / (power.sqrt() * predicted.sqrt() + TINY);
            informed += weight;
        }
        Summary {
            error: total.reduce_sum() + TINY,
            expected: expected.reduce_sum(),
            envelope: envelopes.reduce_sum() + TINY,
            excess: excess.reduce_sum(),
            opposition: opposed.reduce_sum() / (informed.reduce_sum() + MAX_DOUBT),
        }
    }

    fn judge(&mut self, frame: &Summary, path: &Path, is_clipped: bool) {
        self.opposition =
            frame.opposition + OPPOSITION_MEMORY * (self.opposition - frame.opposition);
        let opposition = frame.opposition.max(self.opposition).max(0.0);
        let loudness = frame.error / frame.expected;
        let evidence = EXCESS_WEIGHT * (frame.excess - EXCESS_THRESHOLD)
            - AGILITY_EVIDENCE * path.agility.value
            + LOUD_WEIGHT * lnf((loudness / LOUD_THRESHOLD).max(1.0));
        let evidence = evidence
            + ACTIVITY_WEIGHT * (2.0 * self.activity - 1.0)
            + RATIO_WEIGHT
                * lnf(frame.error / (RATIO_THRESHOLD * frame.envelope * path.belief() + TINY))
                    .clamp(-RATIO_LIMIT, 0.0);
        let evidence = evidence.min(EVIDENCE_LIMIT) - OPPOSITION_WEIGHT * opposition * opposition;
        let evidence = if is_clipped { evidence.min(0.0) } else { evidence };
        let prior = self.presence * (1.0 - OFFSET) + (1.0 - self.presence) * ONSET;
        let odds = prior / (1.0 - prior)
            * expf(
                evidence
                    .max(-AGAINST_LIMIT - OPPOSITION_WEIGHT * opposition * opposition)
                    .max(-30.0),
            );
        self.presence = odds / (1.0 + odds);
        self.activity = self.presence + ACTIVITY_MEMORY * (self.activity - self.presence);

        self.alarm = (self.alarm * ALARM_MEMORY).max(TINY);
        if opposition > ALARM_THRESHOLD {
            let unexplained =
                (ALARM_GAIN * (frame.error - frame.expected) / frame.envelope).min(MOST_SHARE);
            self.surge = unexplained.max(0.0) * path.belief();
        } else {
            self.surge = 0.0;
        }
        self.alarm = (self.alarm + self.surge).min(MOST_SHARE);
    }

    /// One step of exponentiated gradient ascent on the likelihood of the error's power.
    #[inline(always)]
    fn learn<S: Simd>(&mut self, simd: S, errors: &[Bins]) {
        let between = |alone: f32, talking: f32| {
            alone + self.presence.max(self.activity * LEARN_ACTIVITY).min(1.0) * (talking - alone)
        };
        let step = between(SHARE_STEP, SHARE_STEP_TALKING).min(0.9);
        for (model, error) in self.bins.iter_mut().zip(errors) {
            let echo = model.echo.load(simd);
            let precision = f32x16::splat(simd, 1.0) / (echo + model.noise.load(simd));
            let push = ((error.load(simd).power() * precision).min(SURPRISE_LIMIT) - 1.0)
                * precision
                * step;
            for (share, cue) in model.shares.iter_mut().zip(&model.cues) {
                let old = share.load(simd);
                let new = old + old * (old * cue.load(simd) * push);
                let mean = new.reduce_sum() / LANES as f32;
                share
                    .store((new + (mean - new) * SHARE_DIFFUSION).max(LEAST_SHARE).min(MOST_SHARE));
            }
            model.echo.store(model.cues[3].load(simd).mul_add(self.surge, echo));
        }
    }
}

const EVIDENCE_LIMIT: f32 = 1.9;
const AGAINST_LIMIT: f32 = 0.58;

/// Vector number `index` of a power spectrum with twice the resolution of `coarse`.
#[inline(always)]
fn refine<S: Simd>(simd: S, coarse: &[Block], index: usize) -> f32x16<S> {
    let own = coarse[index / 2].load(simd);
    let next = own.slide::<1>(coarse[(index / 2 + 1).min(coarse.len() - 1)].load(simd));
    let (low, high) = own.interleave((own + next) * 0.5);
    if index.is_multiple_of(2) { low } else { high }
}
