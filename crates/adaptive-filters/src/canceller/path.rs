//! The echo path to one microphone, as two filters see it.
//!
//! The *precise* filter learns slowly from long blocks and hardly moves in double talk. The
//! *agile* one learns quickly from short blocks, and follows a path that changes. Their errors are
//! blended, and each replaces the other when it is clearly better.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use numerics::math::powf;
use numerics::simd::{Block, flat_mut};
use serde::{Deserialize, Serialize};

use super::kalman::{Kalman, Temper};
use super::precise::Precise;
use super::reference::{Reference, Transforms};
use super::settings::{Layout, RATIO};
use super::share::Share;
use super::signal::{TINY, dot, energy};
use crate::spectrum::{Bins, width_for};

const PRECISE_SMOOTHING: f32 = 0.55;
const PRECISE_CAUTION: f32 = 2.0;
const PRECISE_CONFIDENCE: f32 = 0.35;
const PRECISE_CHANGE: f32 = 2e-05;
/// Added to that while the agile filter has all of the blend, which shows that the path moves.
const OUTRUN_CHANGE: f32 = 0.01;
const AGILE_SMOOTHING: f32 = 0.78;
const AGILE_CAUTION: f32 = 0.15;
const AGILE_CONFIDENCE: f32 = 0.5;
const AGILE_CHANGE: f32 = 0.01;
const AGILE_FLOOR: f32 = 0.35;
/// The share of the agile filter's partitions that are constrained in each short block.
const AGILE_CONSTRAINED: f32 = 0.125;

/// How far the echo is expected to fall over 256 ms, in dB.
const DECAY_DB: f32 = 15.0;
/// The mean square, after pre-emphasis, above which the reference counts as playing.
const AUDIBLE: f32 = 1e-8;
/// The blocks of sound over which the first guess at the echo's strength is made.
const FIRST_BLOCKS: u32 = 30;
/// The echo is not expected to be stronger than this, relative to the reference.
const MAX_COUPLING: f32 = 100.0;
/// What remains of the energies that give the coupling, after a block of sound.
const COUPLING_MEMORY: f32 = 0.995;
/// What remains of the energies that compare the filters, after a block.
const SCORE_MEMORY: f32 = 0.95;
const BLEND_MEMORY: f32 = 0.97;
/// A least-squares share of the agile filter below this is put down to chance.
const BLEND_THRESHOLD: f32 = 0.35;
/// Blocks that are quieter than this share of the recent energy count for less.
const TRUST_QUIET: f32 = 0.05;
const TRUST_MEMORY: f32 = 0.94;
/// The whole prediction is subtracted as long as its least-squares gain is above this.
const TRUST_THRESHOLD: f32 = 0.6;
/// The agile filter takes over below this share of the precise one's error energy.
const PROMOTION: f32 = 0.5;
/// A promoted filter is given this many times its own variance.
const PROMOTED_DOUBT: f32 = 6.0;
/// The agile filter starts again from the precise one above this many times its error energy.
const DEMOTION: f32 = 2.0;
/// Both filters are wrong if their errors exceed the microphone's energy this many times.
const DIVERGENCE: f32 = 1.3;
/// The share of a constant offset in the error that is learnt in a block.
const OFFSET_STEP: f32 = 0.01;

/// The blocks of sound for which an echo is assumed: at first, and after any sign of one.
const FIRST_CREDIT: u32 = 250;
const CREDIT: u32 = 2500;
/// The belief in an echo fades over the last blocks of its credit.
const CREDIT_FADE: u32 = 100;
/// A filter that leaves less than this share of the microphone's energy is such a sign.
const SIGN_OF_ECHO: f32 = 0.5;

/// Smoothed energies of the microphone and of each filter's error.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Scores {
    heard: f32,
    precise: f32,
    agile: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Path {
    layout: Layout,
    pub precise: Precise,
    agile: Kalman,
    scores: Scores,
    /// The agile filter's share in the blend, and the share of the blend that is subtracted.
    agility: Share,
    trust: Share,
    /// Slow averages of the energies of the reference and the microphone while the former plays.
    played: f32,
    heard: f32,
    audible_blocks: u32,
    is_audible: bool,
    credit: u32,
    agile_wins: u32,
    offset: f32,
    /// The share of the echo at the filter's end, which shows how much rings on beyond it.
    pub ringing: f32,
    /// The blended prediction of the latest short block, and as much of it as is trusted.
    blended: Vec<f32>,
    pub estimate: Vec<f32>,
    /// The power of the echo that the prediction is expected to miss.
    pub missed: Vec<Block>,
    /// The reference's power, spread in time and frequency as the room does.
    pub envelope: Vec<Block>,
    agile_error: Vec<f32>,
    spectrum: Vec<Bins>,
    taps: Vec<f32>,
}

/// The share of the echo's energy expected in each of `count` partitions of `block` taps.
fn profile(layout: Layout, block: usize) -> Vec<f32> {
    let fall = DECAY_DB * layout.milliseconds_in(block as f64) as f32 / 256.0;
    let shares =
        (0..layout.taps() / block).map(|index| powf(10.0, -0.1 * (fall * index as f32).min(30.0)));
    let total: f32 = shares.clone().sum();
    shares.map(|share| share / total).collect()
}

impl Path {
    pub fn new(layout: Layout) -> Self {
        let Layout { block, references, .. } = layout;
        Self {
            layout,
            precise: Precise::new(layout, profile(layout, layout.long_block())),
            agile: Kalman::new(block, profile(layout, block), references),
            scores: Scores::default(),
            agility: Share::default(),
            trust: Share::default(),
            played: 0.0,
            heard: 0.0,
            audible_blocks: 0,
            is_audible: false,
            credit: FIRST_CREDIT,
            agile_wins: 0,
            offset: 0.0,
            ringing: 0.0,
            blended: vec![0.0; block],
            estimate: vec![0.0; block],
            missed: vec![Block::ZERO; width_for(block)],
            envelope: vec![Block::ZERO; width_for(block)],
            agile_error: vec![0.0; block],
            spectrum: vec![Bins::default(); width_for(block)],
            taps: vec![0.0; references * layout.taps()],
        }
    }

    /// The most energy that the echo can have for each unit of the reference's.
    pub fn coupling(&self) -> f32 {
        (self.heard / (self.played + TINY)).min(MAX_COUPLING)
    }

    /// The agile filter's share in the prediction. It is high while the path moves.
    pub fn agility(&self) -> f32 {
        self.agility.value
    }

    pub fn is_audible(&self) -> bool {
        self.is_audible
    }

    /// From 1 down to 0, if the loudspeaker has long played without a sign of an echo.
    pub fn belief(&self) -> f32 {
        (self.credit as f32 / CREDIT_FADE as f32).min(1.0).powi(4)
    }

    /// Takes note of a sign that there is an echo.
    pub fn confirm(&mut self) {
        self.credit = CREDIT;
    }

    /// The share of the microphone's recent energy that the precise filter leaves.
    pub fn residue(&self) -> f32 {
        self.scores.precise / self.scores.heard
    }

    /// Predicts the echo in `heard`, short block number `phase` of its long block, into
    /// [`estimate`](Self::estimate). The precise filter must have made its own prediction.
    #[simd]
    pub fn step<S: Simd>(
        &mut self,
        simd: S,
        transforms: &mut Transforms,
        reference: &Reference,
        heard: &[f32],
        phase: usize,
    ) {
        let heard_energy = energy(simd, heard);
        self.follow_levels(reference.energy, heard_energy);

        reference.short.filter(simd, &self.agile.weights, 0, &mut self.spectrum);
        let predicted = transforms.short.output(simd, &self.spectrum);
        for ((error, heard), predicted) in self.agile_error.iter_mut().zip(heard).zip(predicted) {
            *error = heard - predicted;
        }
        let temper = Temper {
            smoothing: AGILE_SMOOTHING,
            caution: AGILE_CAUTION,
            confidence: AGILE_CONFIDENCE,
            change: if self.is_audible { AGILE_CHANGE } else { 0.0 },
            floor: AGILE_FLOOR * self.coupling(),
        };
        transforms.short.of_errors(simd, &self.agile_error, self.offset, &mut self.agile.error);
        self.agile.observe(simd, &reference.short, temper);
        self.agile.adapt(simd, &reference.short, temper);
        let constrained = (AGILE_CONSTRAINED * (RATIO * self.layout.partitions) as f32).ceil();
        self.agile.constrain(simd, &mut transforms.short, 0, constrained as usize);

        self.precise.compare(heard, phase);
        self.precise.write_missed(
            simd,
            &reference.short,
            &self.agile,
            &mut self.missed,
            &mut self.envelope,
        );
        self.mix(simd, heard, heard_energy, phase);
    }

    fn follow_levels(&mut self, played: f32, heard: f32) {
        self.is_audible = played > AUDIBLE * self.layout.block as f32;
        if self.is_audible {
            self.credit = self.credit.saturating_sub(1);
            if self.residue() < SIGN_OF_ECHO {
                self.confirm();
            }
            self.played = COUPLING_MEMORY * self.played + played;
            self.heard = COUPLING_MEMORY * self.heard + heard;
            if self.audible_blocks < FIRST_BLOCKS {
                self.audible_blocks += 1;
                self.reopen(0.0);
            }
        }
    }

    /// Makes both filters as unsure as at the start, or `kept` times as unsure as now.
    fn reopen(&mut self, kept: f32) {
        let coupling = self.coupling();
        self.precise.filter.reopen(kept, coupling);
        self.precise.refresh_variances();
        self.agile.reopen(kept, coupling);
    }

    #[inline(always)]
    fn mix<S: Simd>(&mut self, simd: S, heard: &[f32], heard_energy: f32, phase: usize) {
        let (precise, agile) = (self.precise.error(phase), &self.agile_error);
        let (precise_energy, agile_energy) = (energy(simd, precise), energy(simd, agile));
        let shared = dot(simd, precise, agile);
        let total = precise_energy + agile_energy;
        let fit =
            self.agility.fit(precise_energy - shared, total - 2.0 * shared, total, BLEND_MEMORY);
        let shares =
            self.agility.glide((fit - BLEND_THRESHOLD) / (1.0 - BLEND_THRESHOLD), heard.len());
        let parts = self.precise.prediction(phase).iter().zip(precise).zip(agile);
        for ((blended, ((predicted, precise), agile)), share) in
            self.blended.iter_mut().zip(parts).zip(shares)
        {
            *blended = predicted + (precise - agile) * share;
        }

        // With a headset, or just after a change, the best prediction of the echo is none.
        let predicted = energy(simd, &self.blended);
        let fit = self.trust.fit(
            dot(simd, heard, &self.blended),
            predicted,
            heard_energy + predicted + TRUST_QUIET * self.scores.heard,
            TRUST_MEMORY,
        );
        let shares = self.trust.glide(fit / TRUST_THRESHOLD, heard.len());
        for ((estimate, blended), share) in self.estimate.iter_mut().zip(&self.blended).zip(shares)
        {
            *estimate = blended * share;
        }

        let scores = &mut self.scores;
        scores.heard = SCORE_MEMORY * scores.heard + heard_energy;
        scores.precise = SCORE_MEMORY * scores.precise + precise_energy;
        scores.agile = SCORE_MEMORY * scores.agile + agile_energy;
        self.agile_wins =
            if scores.agile < PROMOTION * scores.precise { self.agile_wins + 1 } else { 0 };
        let mean = precise.iter().step_by(RATIO).sum::<f32>() * RATIO as f32 / heard.len() as f32;
        self.offset += OFFSET_STEP * (mean - self.offset) + TINY;
    }

    fn precise_temper(&self) -> Temper {
        Temper {
            smoothing: PRECISE_SMOOTHING,
            caution: PRECISE_CAUTION,
            confidence: PRECISE_CONFIDENCE,
            change: if self.is_audible {
                PRECISE_CHANGE + OUTRUN_CHANGE * self.agility.value.powi(2)
            } else {
                0.0
            },
            floor: 0.0,
        }
    }

    /// Shows the precise filter the long block that just ended.
    pub fn observe<S: Simd>(
        &mut self,
        simd: S,
        transforms: &mut Transforms,
        reference: &Reference,
    ) {
        let temper = self.precise_temper();
        self.precise.observe(simd, transforms, reference, self.offset, temper);
    }

    /// Lets the precise filter learn from the long block observed, or replaces the worse filter.
    pub fn learn<S: Simd>(&mut self, simd: S, transforms: &mut Transforms, reference: &Reference) {
        let Scores { heard, precise, agile } = self.scores;
        if !(precise + agile).is_finite() {
            self.taps.fill(0.0);
            self.adopt_taps(simd, transforms);
            self.precise.filter.error_power.fill(Block::ZERO);
            self.agile.error_power.fill(Block::ZERO);
            (self.agility, self.trust, self.offset) = Default::default();
            self.reopen(0.0);
        } else if self.is_audible && precise.min(agile) > DIVERGENCE * heard {
            self.precise.filter.scale(0.5);
            self.agile.scale(0.5);
            self.scores = Scores { heard, precise: heard, agile: heard };
            self.reopen(1.0);
        } else if self.agile_wins >= 3 {
            self.promote(simd, transforms);
        } else {
            let temper = self.precise_temper();
            self.precise.adapt(simd, transforms, reference, temper);
            if agile > DEMOTION * precise {
                self.precise.filter.write_taps(simd, &mut transforms.long, &mut self.taps);
                self.agile.read_taps(simd, &mut transforms.short, &self.taps);
                self.scores.agile = precise;
            }
        }
    }

    /// Lets the agile filter expect the echo where it has found it, and notes how long it rings.
    pub fn study_room<S: Simd>(&mut self, simd: S) {
        if self.is_audible {
            self.agile.fit_profile(simd);
            self.ringing = self.precise.filter.last_share(simd).min(1.0);
        }
    }

    /// Replaces the precise filter with the agile one.
    fn promote<S: Simd>(&mut self, simd: S, transforms: &mut Transforms) {
        self.agile.write_taps(simd, &mut transforms.short, &mut self.taps);
        let (long_block, filter) = (self.layout.long_block(), &mut self.precise.filter);
        let width = width_for(long_block);
        let rows =
            filter.weights.chunks_exact_mut(width).zip(filter.variances.chunks_exact_mut(width));
        for (row, ((weights, variances), taps)) in
            rows.zip(self.taps.chunks_exact(long_block)).enumerate()
        {
            // The filter was wrong by at least the step that it now takes.
            transforms.long.of_taps(simd, taps, &mut filter.error);
            for ((old, new), variance) in weights.iter_mut().zip(&filter.error).zip(&mut *variances)
            {
                variance.store(variance.load(simd).max((new.load(simd) - old.load(simd)).power()));
                *old = *new;
            }
            let parts: [_; RATIO] =
                std::array::from_fn(|part| self.agile.variances_of(RATIO * row + part));
            for (bin, variances) in
                flat_mut(variances).chunks_exact_mut(RATIO).take(self.layout.block + 1).enumerate()
            {
                let doubt = PROMOTED_DOUBT * parts.iter().map(|part| part[bin]).sum::<f32>();
                variances.iter_mut().for_each(|variance| *variance = variance.max(doubt));
            }
        }
        (self.scores.precise, self.agile_wins) = (self.scores.agile, 0);
    }

    /// Gives both filters the response in `taps`.
    fn adopt_taps<S: Simd>(&mut self, simd: S, transforms: &mut Transforms) {
        self.precise.filter.read_taps(simd, &mut transforms.long, &self.taps);
        self.agile.read_taps(simd, &mut transforms.short, &self.taps);
        let heard = self.scores.heard;
        (self.scores, self.agile_wins) = (Scores { heard, precise: heard, agile: heard }, 0);
    }

    /// Moves the precise filter's response `earlier` taps towards the start, or away from it if
    /// negative, and gives it to both filters.
    pub fn shift<S: Simd>(&mut self, simd: S, transforms: &mut Transforms, earlier: isize) {
        self.precise.filter.write_taps(simd, &mut transforms.long, &mut self.taps);
        let length = self.layout.taps();
        let count = earlier.unsigned_abs().min(length);
        for taps in self.taps.chunks_exact_mut(length) {
            if earlier > 0 {
                taps[..count].fill(0.0);
                taps.rotate_left(count);
            } else {
                taps.rotate_right(count);
                taps[..count].fill(0.0);
            }
        }
        self.adopt_taps(simd, transforms);
        if count > self.layout.block {
            // Levels that were compared out of step say little about the coupling.
            self.reopen(0.0);
            (self.played, self.heard, self.audible_blocks) = (0.0, 0.0, 0);
        }
    }
}
