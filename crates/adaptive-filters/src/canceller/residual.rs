//! Explains the filters' error as background noise, residual echo and a near talker.
//!
//! In each bin the residual echo is a weighted sum of *cues*, powers that are known to come from
//! the loudspeaker. Each band's weights follow the likelihood of the error, and learn little while
//! the near end talks.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use numerics::simd::{Block, LANES, ln};
use serde::{Deserialize, Serialize};

use super::background::Background;
use super::path::Path;
use super::settings::Layout;
use super::signal::TINY;
use super::talk::{Signs, Talk};
use crate::spectrum::{Bins, width_for};

/// The predicted echo, its slow decay, its mean over all bins, and the reference's envelope.
const CUES: usize = 4;
/// Bins are about 31 Hz apart at every rate. These are the ones that speech is judged on.
const JUDGED: std::ops::Range<usize> = 4..224;

/// What remains of the slow decay after a block.
const TAIL_MEMORY: f32 = 0.95;
/// The weight of that decay for each unit of the echo's share at the filter's end.
const RINGING_WEIGHT: f32 = 0.4;
/// The cues' weights at first, and their range.
const FIRST_ECHO_SHARE: f32 = 0.13;
const FIRST_TAIL_SHARE: f32 = 0.0025;
const FIRST_MEAN_SHARE: f32 = 0.0021;
const FIRST_ENVELOPE_SHARE: f32 = 0.29;
const LEAST_SHARE: f32 = 1e-5;
const MOST_SHARE: f32 = 3.0;
/// How fast they learn while the far end talks alone, and while the near end talks.
const SHARE_STEP: f32 = 0.4;
const SHARE_STEP_TALKING: f32 = 0.0012;
/// An error counts as at most this many times the model, since it may be a voice.
const SURPRISE_LIMIT: f32 = 2.0;
/// The share of the precise filter's own uncertainty that counts as echo.
const MISSED_WEIGHT: f32 = 0.17;
/// The share of the envelope that counts as echo while the agile filter is the better one.
const AGILITY_WEIGHT: f32 = 0.23;
/// Above this opposition the path has changed, and this many times the unexplained error is echo.
const ALARM_THRESHOLD: f32 = 0.2;
const ALARM_GAIN: f32 = 3.3;
/// What remains of that alarm after a block.
const ALARM_MEMORY: f32 = 0.77;
/// An error below this many times the model adds little to the excess.
const EXCESS_KNEE: f32 = 10.0;
/// A bin has a say in the opposition if its predicted echo is above this share of its error.
const TELLING_SHARE: f32 = 0.087;
/// Shrinks an opposition that rests on few bins.
const OPPOSITION_DOUBT: f32 = 0.29;

/// The model of sixteen bins.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Band {
    /// The expected power of the residual echo.
    pub echo: Block,
    cues: [Block; CUES],
    shares: [f32; CUES],
    /// The weight of each bin in judgements of the whole frame. They sum to one.
    say: Block,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Residual {
    pub bands: Vec<Band>,
    pub background: Background,
    pub talk: Talk,
    /// The share of the reference's envelope that counts as echo after a change of path.
    alarm: f32,
}

impl Residual {
    pub fn new(layout: Layout) -> Self {
        let judged = JUDGED.start..JUDGED.end.min(2 * layout.block - JUDGED.start);
        let say = |bin| if judged.contains(&bin) { 1.0 / judged.len() as f32 } else { 0.0 };
        let band = |index| Band {
            shares: [FIRST_ECHO_SHARE, FIRST_TAIL_SHARE, FIRST_MEAN_SHARE, FIRST_ENVELOPE_SHARE],
            say: Block(std::array::from_fn(|lane| say(index * LANES + lane))),
            ..Band::default()
        };
        let width = width_for(2 * layout.block);
        let (bands, background) = ((0..width).map(band).collect(), Background::new(width));
        Self { bands, background, talk: Talk::default(), alarm: 0.0 }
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
        self.background.follow(simd, errors);
        self.expect(simd, estimates, path);
        let signs = self.compare(simd, errors, estimates, path);
        self.talk.judge(&signs, is_clipped);
        self.learn(simd, errors);

        self.alarm = (self.alarm * ALARM_MEMORY).max(TINY);
        if self.talk.opposition > ALARM_THRESHOLD {
            let unexplained = (signs.error - signs.expected).max(0.0) / signs.envelope;
            let surge = (ALARM_GAIN * unexplained).min(MOST_SHARE - self.alarm);
            self.alarm += surge;
            for Band { echo, cues: [.., envelope], .. } in &mut self.bands {
                echo.store(envelope.load(simd).mul_add(surge * path.belief(), echo.load(simd)));
            }
        }
    }

    /// Works out the cues, and the echo that they imply.
    #[inline(always)]
    fn expect<S: Simd>(&mut self, simd: S, estimates: &[Bins], path: &Path) {
        let mut mean = f32x16::splat(simd, 0.0);
        for (band, estimate) in self.bands.iter().zip(estimates) {
            mean += estimate.load(simd).power() * band.say.load(simd);
        }
        let mean = f32x16::splat(simd, mean.reduce_sum());
        let (coupling, belief) = (path.coupling(), path.belief());
        let unsettled = self.alarm + AGILITY_WEIGHT * path.agility();
        for (index, (band, estimate)) in self.bands.iter_mut().zip(estimates).enumerate() {
            let predicted = estimate.load(simd).power() + TINY;
            let tail = predicted + (band.cues[1].load(simd) - predicted) * TAIL_MEMORY;
            let envelope = refine(simd, &path.envelope, index) * coupling;
            let mut echo = refine(simd, &path.missed, index) * MISSED_WEIGHT + envelope * unsettled;
            echo += tail * (RINGING_WEIGHT * path.ringing);
            for (index, cue) in [predicted, tail, mean, envelope].into_iter().enumerate() {
                band.cues[index].store(cue);
                echo = cue.mul_add(band.shares[index], echo);
            }
            band.echo.store(echo * belief);
        }
    }

    #[inline(always)]
    fn compare<S: Simd>(&self, simd: S, errors: &[Bins], estimates: &[Bins], path: &Path) -> Signs {
        let [mut total, mut expected, mut envelopes, mut excess, mut opposed, mut informed] =
            [f32x16::splat(simd, 0.0); 6];
        let spectra = errors.iter().zip(estimates).zip(&self.background.power);
        let judged = self.bands.iter().take(JUDGED.end / LANES);
        for (band, ((error, estimate), noise)) in judged.zip(spectra) {
            let (error, noise, say) = (error.load(simd), noise.load(simd), band.say.load(simd));
            let (power, predicted) = (error.power(), band.cues[0].load(simd));
            let variance = band.echo.load(simd) + noise;
            total += say * power;
            expected += say * variance;
            envelopes += say * band.cues[CUES - 1].load(simd);
            excess += say * ln(power / (variance * EXCESS_KNEE) + 1.0);
            let weight = say * predicted / (predicted + noise + power * TELLING_SHARE);
            opposed -=
                weight * error.dot(estimate.load(simd)) / (power.sqrt() * predicted.sqrt() + TINY);
            informed += weight;
        }
        Signs {
            error: total.reduce_sum() + TINY,
            expected: expected.reduce_sum(),
            envelope: envelopes.reduce_sum() * path.belief() + TINY,
            excess: excess.reduce_sum(),
            opposition: opposed.reduce_sum() / (informed.reduce_sum() + OPPOSITION_DOUBT),
            agility: path.agility(),
        }
    }

    /// One step of exponentiated gradient ascent on the likelihood of the error's power.
    #[inline(always)]
    fn learn<S: Simd>(&mut self, simd: S, errors: &[Bins]) {
        let talk = self.talk.presence.max(self.talk.activity);
        let step = (SHARE_STEP + talk * (SHARE_STEP_TALKING - SHARE_STEP)) / LANES as f32;
        for ((band, error), noise) in self.bands.iter_mut().zip(errors).zip(&self.background.power)
        {
            let precision = f32x16::splat(simd, 1.0) / (band.echo.load(simd) + noise.load(simd));
            let surprise = (error.load(simd).power() * precision).min(SURPRISE_LIMIT) - 1.0;
            for (share, cue) in band.shares.iter_mut().zip(&band.cues) {
                let responsibility = (cue.load(simd) * precision * *share).min(1.0);
                let growth = step * (responsibility * surprise).reduce_sum();
                *share = (*share * (1.0 + growth)).clamp(LEAST_SHARE, MOST_SHARE);
            }
        }
    }
}

/// Vector number `index` of a power spectrum with twice the resolution of `coarse`.
#[inline(always)]
fn refine<S: Simd>(simd: S, coarse: &[Block], index: usize) -> f32x16<S> {
    let own = coarse[index / 2].load(simd);
    let next = own.slide::<1>(coarse[(index / 2 + 1).min(coarse.len() - 1)].load(simd));
    let (low, high) = own.interleave((own + next) * 0.5);
    if index.is_multiple_of(2) { low } else { high }
}
