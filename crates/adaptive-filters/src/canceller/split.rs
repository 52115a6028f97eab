//! The two halves of a canceller, and the wait-free ring between them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use crossbeam::utils::CachePadded;

use super::Canceller;
use crate::Sample;

/// One thread writes and one reads. The writer never waits: it overwrites what is a second old.
#[derive(Debug)]
struct Ring {
    /// The bits of `f32` samples. The length is a power of two.
    samples: Box<[AtomicU32]>,
    written: CachePadded<AtomicU64>,
}

impl Ring {
    fn slot(&self, position: u64) -> &AtomicU32 {
        &self.samples[position as usize & (self.samples.len() - 1)]
    }
}

/// The half of a [`Canceller`] that lives on the thread that plays audio.
#[derive(Debug)]
pub struct Playback {
    ring: Arc<Ring>,
    channels: usize,
}

/// The half of a [`Canceller`] that lives on the thread that records audio.
///
/// The halves may be called at uneven times and with different chunk sizes. If either side drops
/// a buffer, the echo's delay jumps; the canceller finds the new delay and keeps its filters.
#[derive(Debug)]
pub struct Capture {
    ring: Arc<Ring>,
    read: u64,
    frames: Vec<f32>,
    canceller: Canceller,
}

pub(super) fn halves(canceller: Canceller) -> (Playback, Capture) {
    let (layout, channels) = (canceller.engine.layout, canceller.settings.references);
    let samples = (0..(layout.rate * channels).next_power_of_two()).map(|_| AtomicU32::new(0));
    let ring = Arc::new(Ring { samples: samples.collect(), written: CachePadded::default() });
    let frames = vec![0.0; layout.block * channels];
    (Playback { ring: Arc::clone(&ring), channels }, Capture { ring, read: 0, frames, canceller })
}

impl Playback {
    /// Records interleaved frames as they are handed to the loudspeakers, silence included.
    /// It never waits, locks or allocates.
    ///
    /// # Panics
    /// Unless `reference` holds whole frames.
    pub fn play<T: Sample>(&mut self, reference: &[T]) {
        assert!(reference.len().is_multiple_of(self.channels), "the reference holds whole frames");
        let start = self.ring.written.load(Ordering::Relaxed);
        for (position, sample) in (start..).zip(reference) {
            self.ring.slot(position).store(sample.to_f32().to_bits(), Ordering::Relaxed);
        }
        self.ring.written.store(start + reference.len() as u64, Ordering::Release);
    }
}

impl Capture {
    /// Removes from `microphone` the echo of what the other half has played, as
    /// [`Canceller::process`] does. It never waits, locks or allocates.
    ///
    /// # Panics
    /// Unless both slices hold the same whole number of frames.
    pub fn process<T: Sample>(&mut self, microphone: &[T], output: &mut [T]) {
        let written = self.ring.written.load(Ordering::Acquire);
        let channels = self.canceller.settings.references;
        let intact = (self.ring.samples.len() / channels * channels) as u64;
        self.read = self.read.max(written.saturating_sub(intact));
        while self.read < written {
            let count = self.frames.len().min((written - self.read) as usize);
            for (position, sample) in (self.read..).zip(&mut self.frames[..count]) {
                *sample = f32::from_bits(self.ring.slot(position).load(Ordering::Relaxed));
            }
            self.canceller.engine.reference.history.push(&self.frames[..count]);
            self.read += count as u64;
        }
        self.canceller.run(microphone, output, |_, _| {});
    }

    /// The canceller inside, for its status, latency and echo path.
    pub fn canceller(&self) -> &Canceller {
        &self.canceller
    }
}
