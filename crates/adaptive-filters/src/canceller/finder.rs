//! Finds the bulk delay by recursive cross-correlation with the phase transform, at about 4 kHz.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};

use super::settings::GRAIN;
use super::signal::{TINY, energy, is_blank, peak, slide};
use crate::spectrum::{Bins, width_for};
use crate::transform::Transform;

/// The length of the transform. Like all lengths here, in samples at the low rate.
const SPAN: usize = 4096;
/// How much of the microphone is correlated.
const HEARD: usize = 1024;
/// The lags searched: about −190 to 575 ms.
const EARLIEST: usize = 768;
const LATEST: usize = SPAN - HEARD - EARLIEST;
/// The microphone fades in and out over this length.
const TAPER: usize = 128;
/// Short blocks between two looks.
pub(super) const LOOK_EVERY: usize = 16;

/// What remains of the cross-spectrum after a look.
const FINDER_MEMORY: f32 = 0.75;
/// A peak counts if it stands this many times above the correlation's root mean square.
const PROMINENCE: f32 = 8.0;
/// How often running a lag must be seen. An echo ahead of its reference needs more proof.
const SIGHTINGS: u32 = 2;
const SIGHTINGS_IF_EARLY: u32 = 6;
/// Below this energy the reference is silent.
const SILENCE: f32 = 1e-6;

/// The latest part of a signal at the low rate.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Decimated {
    samples: Vec<f32>,
    /// Sums over one step each, of the blocks since the last look.
    sums: Vec<f32>,
    last_sum: f32,
}

impl Decimated {
    fn new(length: usize) -> Self {
        Self { samples: vec![0.0; length], sums: vec![0.0; LOOK_EVERY * GRAIN], last_sum: 0.0 }
    }

    #[inline(always)]
    fn add(&mut self, index: usize, block: &[f32]) {
        let step = block.len() / GRAIN;
        for (sum, samples) in self.sums[index * GRAIN..].iter_mut().zip(block.chunks_exact(step)) {
            *sum += samples.iter().sum::<f32>();
        }
    }

    /// Appends the differences of the sums, which drops any offset and flattens speech.
    fn settle(&mut self) {
        for (sample, sum) in
            slide(&mut self.samples, self.sums.len()).iter_mut().zip(&mut self.sums)
        {
            *sample = *sum - self.last_sum;
            self.last_sum = std::mem::take(sum);
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Finder {
    played: Decimated,
    heard: Decimated,
    transform: Transform,
    played_spectrum: Vec<Bins>,
    heard_spectrum: Vec<Bins>,
    cross: Vec<Bins>,
    /// The latest prominent lag, and how often running it has been seen.
    candidate: (isize, u32),
}

impl Finder {
    pub fn new() -> Self {
        let spectrum = vec![Bins::default(); width_for(SPAN / 2)];
        Self {
            played: Decimated::new(HEARD + LATEST),
            heard: Decimated::new(HEARD),
            transform: Transform::from(SPAN / 2),
            played_spectrum: spectrum.clone(),
            heard_spectrum: spectrum.clone(),
            cross: spectrum,
            candidate: (0, 0),
        }
    }

    /// Mixes in one reference channel of short block number `index` since the last look.
    pub fn add_played(&mut self, index: usize, block: &[f32]) {
        self.played.add(index, block);
    }

    /// Mixes in one microphone of short block number `index` since the last look.
    pub fn add_heard(&mut self, index: usize, block: &[f32]) {
        self.heard.add(index, block);
    }

    /// Forgets the lags seen so far, because the two signals are now paired differently.
    pub fn forget(&mut self) {
        self.cross.fill(Bins::default());
        self.candidate = (0, 0);
    }

    /// The lag of the echo in 32nds of a short block, once it has been seen often enough.
    #[simd]
    pub fn look<S: Simd>(&mut self, simd: S, is_found: bool) -> Option<isize> {
        self.played.settle();
        self.heard.settle();
        // The edge at which a microphone is muted would correlate with any edge in the reference.
        let was_muted = is_found && self.heard.samples.chunks(GRAIN).any(is_blank);
        if was_muted || energy(simd, &self.played.samples[HEARD..]) < SILENCE {
            return None;
        }
        self.correlate(simd);
        // With the negative lags moved to the front, index and lag differ by a constant.
        let correlation = &mut self.transform.time;
        correlation.rotate_right(EARLIEST);
        let searched = &correlation[..EARLIEST + LATEST];
        let height = peak(simd, searched);
        if height <= PROMINENCE * (energy(simd, correlation) / SPAN as f32).sqrt() {
            return None;
        }
        let lag =
            searched.iter().position(|value| value.abs() == height)? as isize - EARLIEST as isize;
        let (before, sightings) = self.candidate;
        self.candidate =
            (lag, if before.abs_diff(lag) <= 2 { sightings.saturating_add(1) } else { 1 });
        (self.candidate.1 >= if lag < 0 { SIGHTINGS_IF_EARLY } else { SIGHTINGS }).then_some(lag)
    }

    #[inline(always)]
    fn correlate<S: Simd>(&mut self, simd: S) {
        for (signal, spectrum) in
            [(&self.played, &mut self.played_spectrum), (&self.heard, &mut self.heard_spectrum)]
        {
            let (zeros, samples) = self.transform.time.split_at_mut(SPAN - signal.samples.len());
            zeros.fill(0.0);
            samples.copy_from_slice(&signal.samples);
            // Sharp edges would correlate with each other.
            for index in 0..TAPER {
                let fade = index as f32 / TAPER as f32;
                samples[index] *= fade;
                samples[signal.samples.len() - 1 - index] *= fade;
            }
            self.transform.forward(simd, spectrum);
        }
        let memory = f32x16::splat(simd, FINDER_MEMORY);
        for ((cross, played), heard) in
            self.cross.iter_mut().zip(&self.played_spectrum).zip(&self.heard_spectrum)
        {
            let (played, heard) = (played.load(simd), heard.load(simd));
            let size = played.power().sqrt() * heard.power().sqrt() + TINY;
            let mut phase = played.conjugate_times(heard).scaled(f32x16::splat(simd, 1.0) / size);
            phase.re += TINY;
            phase.im += TINY;
            cross.store(cross.load(simd).scaled(memory) + phase);
        }
        self.transform.inverse(simd, &self.cross);
    }
}
