//! What the loudspeakers were sent lately, readable at any fractional position.

use std::f64::consts::PI;

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use numerics::math::{cos, sin};
use numerics::simd::LANES;
use serde::{Deserialize, Serialize};

use super::settings::LOOKAHEAD;
use crate::Sample;

const KERNEL: usize = 2 * LOOKAHEAD;

/// Tabulated fractions of a sample. Between them the kernel is interpolated, to about −70 dB.
const PHASES: usize = 64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct History {
    /// A ring for each channel, whose length is a power of two.
    rings: Vec<Vec<f32>>,
    /// The number of frames ever pushed.
    written: i64,
    kernels: Vec<[f32; KERNEL]>,
    stretch: Vec<f32>,
}

/// A Blackman-windowed sinc that reads a signal `fraction` of a sample late.
fn kernel(fraction: f64) -> [f32; KERNEL] {
    std::array::from_fn(|tap| {
        let angle = PI * (tap as f64 - LOOKAHEAD as f64 + fraction);
        let across = angle / LOOKAHEAD as f64;
        let window = 0.42 + 0.5 * cos(across) + 0.08 * cos(2.0 * across);
        let value = if angle == 0.0 { 1.0 } else { window * sin(angle) / angle };
        // Exact zeros keep rounding dust out of the products.
        if value.abs() < 1e-9 { 0.0 } else { value as f32 }
    })
}

impl History {
    /// Keeps at least `length` frames, to be read at most `longest_read` at a time.
    pub fn new(channels: usize, length: usize, longest_read: usize) -> Self {
        Self {
            rings: vec![vec![0.0; length.next_power_of_two()]; channels],
            written: 0,
            kernels: (0..=PHASES).map(|phase| kernel(phase as f64 / PHASES as f64)).collect(),
            stretch: vec![0.0; longest_read + KERNEL],
        }
    }

    pub fn written(&self) -> i64 {
        self.written
    }

    /// Appends interleaved frames.
    pub fn push<T: Sample>(&mut self, mut frames: &[T]) {
        let (channels, length) = (self.rings.len(), self.rings[0].len());
        while !frames.is_empty() {
            let start = self.written as usize & (length - 1);
            let count = (frames.len() / channels).min(length - start);
            let (now, later) = frames.split_at(count * channels);
            for (channel, ring) in self.rings.iter_mut().enumerate() {
                super::read_channel(now, channel, channels, &mut ring[start..start + count]);
            }
            self.written += count as i64;
            frames = later;
        }
    }

    pub fn push_silence(&mut self, count: usize) {
        for ring in &mut self.rings {
            let mask = ring.len() - 1;
            (0..count).for_each(|frame| ring[(self.written as usize + frame) & mask] = 0.0);
        }
        self.written += count as i64;
    }

    /// Copies the samples of `channel` that end just before frame `end`.
    pub fn copy(&self, channel: usize, end: i64, output: &mut [f32]) {
        copy_from_ring(&self.rings[channel], end, output);
    }

    /// Like [`copy`](Self::copy), `delay` samples earlier. It looks [`LOOKAHEAD`] samples ahead.
    #[simd]
    pub fn read<S: Simd>(
        &mut self,
        simd: S,
        channel: usize,
        end: i64,
        delay: f64,
        output: &mut [f32],
    ) {
        let whole = delay.floor();
        let stretch = &mut self.stretch[..output.len() + KERNEL - 1];
        copy_from_ring(&self.rings[channel], end - whole as i64 + LOOKAHEAD as i64 - 1, stretch);

        let phase = (delay - whole) * PHASES as f64;
        let below = (phase as usize).min(PHASES - 1);
        let share = (phase - below as f64) as f32;
        let (low, high) = (&self.kernels[below], &self.kernels[below + 1]);
        let taps: [f32; KERNEL] =
            std::array::from_fn(|tap| low[tap] + share * (high[tap] - low[tap]));
        for (index, output) in output.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let window = &stretch[index * LANES..][..LANES + KERNEL - 1];
            let mut sums = [f32x16::splat(simd, 0.0); 4];
            for tap in 0..KERNEL {
                let samples = f32x16::from_slice(simd, &window[tap..tap + LANES]);
                sums[tap % 4] = samples.mul_add(taps[tap], sums[tap % 4]);
            }
            (sums[0] + sums[1] + (sums[2] + sums[3])).store_array(output);
        }
    }
}

fn copy_from_ring(ring: &[f32], end: i64, output: &mut [f32]) {
    let start = (end - output.len() as i64) as usize & (ring.len() - 1);
    let (first, second) = output.split_at_mut(output.len().min(ring.len() - start));
    first.copy_from_slice(&ring[start..start + first.len()]);
    second.copy_from_slice(&ring[..second.len()]);
}
