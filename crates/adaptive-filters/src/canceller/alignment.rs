//! Keeps the reference lined up with the echo, so that the filters spend their taps on the room.

use fearless_simd::prelude::*;
use serde::{Deserialize, Serialize};

use super::clock::Clock;
use super::loudspeaker::Loudspeaker;
use super::microphone::Microphone;
use super::reference::{Reference, Transforms};
use super::settings::{GRAIN, Layout};
use super::signal::{dot, energy};
use crate::spectrum::{Bins, width_for};

/// Where in the filter the strongest arrival is put, and the range in which it is left alone.
const LEAD_MS: f32 = 10.0;
const MIN_LEAD_MS: f32 = 2.0;
const MAX_LEAD_MS: f32 = 30.0;
/// Drift may carry the delay beyond the range that is searched, up to this.
pub(super) const MAX_DELAY_MS: f32 = 1500.0;
/// A filter that leaves less than this share of the microphone's energy is doing its job.
const WORKING: f32 = 0.25;
/// How many lags may contradict a remembered path before it is given up.
const ATTEMPTS: u32 = 12;
/// So many of those are put down to chance, and do not move the reference.
const PATIENCE: u32 = 3;

/// The filters as they were when they last worked, to be put back after a jump in the delay.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Memory {
    /// For each microphone.
    weights: Vec<Vec<Bins>>,
    /// Where in those filters the strongest arrival is.
    lead: f64,
    attempts_left: u32,
    spectrum: Vec<Bins>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Alignment {
    layout: Layout,
    /// The reference frame that is paired with the end of the latest microphone block.
    pub end: i64,
    /// The samples by which the reference is held back.
    pub delay: f64,
    pub clock: Clock,
    /// How long after the delayed reference the strongest arrival comes.
    pub lead: Option<f64>,
    memory: Memory,
}

/// What moving the reference disturbs.
pub(super) struct Parts<'a> {
    pub transforms: &'a mut Transforms,
    pub reference: &'a mut Reference,
    pub microphones: &'a mut [Microphone],
}

impl Alignment {
    pub fn new(layout: Layout, microphones: usize) -> Self {
        let width = width_for(layout.long_block());
        let weights = vec![Bins::default(); layout.references * layout.partitions * width];
        let (weights, spectrum) = (vec![weights; microphones], vec![Bins::default(); width]);
        let memory = Memory { weights, lead: 0.0, attempts_left: 0, spectrum };
        Self { layout, end: 0, delay: 0.0, clock: Clock::default(), lead: None, memory }
    }

    /// Moves the pairing of the two streams by `frames`, leaving the filters' view as it is.
    pub fn slip(&mut self, frames: i64) {
        self.end += frames;
        self.delay += frames as f64;
    }

    /// Keeps a delay that drift has moved within what can be read. Call it between long blocks.
    pub fn confine<S: Simd>(&mut self, simd: S, parts: &mut Parts<'_>) {
        if self.delay < 0.0 {
            let room = self.layout.samples_in(0.5).round();
            if self.lead.is_some_and(|lead| lead > 2.0 * room) {
                self.shift(simd, parts, room);
            }
        }
        self.delay = self.delay.clamp(0.0, self.layout.samples_in(MAX_DELAY_MS));
    }

    /// Acts on the `lag` of the strongest arrival, in samples. Call it between long blocks.
    pub fn follow<S: Simd>(&mut self, simd: S, parts: &mut Parts<'_>, lag: f64) {
        let lead = lag - self.delay;
        let is_working = parts.microphones[0].path.residue() < WORKING;
        let in_ms = |milliseconds| self.layout.samples_in(milliseconds);
        // A working filter has the direct sound already, whichever reflection is strongest.
        let slack = if is_working { self.layout.taps() as f64 / 3.0 } else { 0.0 };
        let is_misplaced = lead < in_ms(MIN_LEAD_MS) || lead > in_ms(MAX_LEAD_MS).max(slack);
        let step = (lead - in_ms(LEAD_MS)).round().max(-self.delay.floor());
        if is_working && lead < 0.0 {
            return;
        }
        self.lead = Some(lead);
        if is_working {
            for (saved, microphone) in self.memory.weights.iter_mut().zip(&*parts.microphones) {
                saved.copy_from_slice(&microphone.path.precise.filter.weights);
            }
            (self.memory.lead, self.memory.attempts_left) = (lead, ATTEMPTS);
        } else if self.memory.attempts_left > 0 && (lead - self.memory.lead).abs() > self.blur() {
            self.memory.attempts_left -= 1;
            if self.recall(simd, parts, lag) || self.memory.attempts_left >= ATTEMPTS - PATIENCE {
                return;
            }
        }
        if is_misplaced && step != 0.0 {
            if !is_working {
                parts.reference.loudspeaker = Loudspeaker::default();
            }
            self.shift(simd, parts, step);
        }
    }

    /// How far off a lag may be.
    fn blur(&self) -> f64 {
        (2 * self.layout.block / GRAIN) as f64
    }

    /// Delays the reference by a whole number of `samples` more, and moves the filters to match.
    fn shift<S: Simd>(&mut self, simd: S, parts: &mut Parts<'_>, samples: f64) {
        self.delay += samples;
        self.lead = self.lead.map(|lead| lead - samples);
        parts.reference.rebuild(simd, parts.transforms, self.end, self.delay);
        for microphone in &mut *parts.microphones {
            microphone.path.shift(simd, parts.transforms, samples as isize);
        }
    }

    /// Puts the remembered filters back, if they explain the latest long block near this `lag`.
    fn recall<S: Simd>(&mut self, simd: S, parts: &mut Parts<'_>, lag: f64) -> bool {
        let guess = self.delay + (lag - self.memory.lead - self.delay).round();
        // A negative delay reads past the newest frame, so such a trial looks at older audio.
        let back = (-guess).ceil().max(0.0) as usize;
        let (blur, long_block) = (self.blur() as usize, self.layout.long_block());
        let length = long_block.saturating_sub(back + 2 * blur) / GRAIN * GRAIN;
        if length < long_block / 2 {
            return false;
        }
        parts.reference.rebuild(simd, parts.transforms, self.end, guess + back as f64);
        parts.reference.long.filter(simd, &self.memory.weights[0], 0, &mut self.memory.spectrum);
        let predicted =
            &parts.transforms.long.output(simd, &self.memory.spectrum)[back + blur..][..length];
        let mut best = (f32::INFINITY, 0);
        for start in 0..=2 * blur {
            let heard = &parts.microphones[0].emphasised[start..][..length];
            let left = 1.0
                + (energy(simd, predicted) - 2.0 * dot(simd, predicted, heard))
                    / energy(simd, heard);
            if left < best.0 {
                best = (left, start);
            }
        }
        // Double talk also stops a filter from looking good, and then the present one is as good.
        let present = energy(simd, parts.microphones[0].path.precise.errors())
            / energy(simd, &parts.microphones[0].emphasised);
        if best.0 > WORKING * present.min(2.0) {
            parts.reference.rebuild(simd, parts.transforms, self.end, self.delay);
            return false;
        }
        for (saved, microphone) in self.memory.weights.iter().zip(&mut *parts.microphones) {
            microphone.path.precise.filter.weights.copy_from_slice(saved);
        }
        self.delay = guess + best.1 as f64 - blur as f64;
        self.lead = Some(self.memory.lead);
        self.shift(simd, parts, (-self.delay).ceil().max(0.0));
        true
    }
}
