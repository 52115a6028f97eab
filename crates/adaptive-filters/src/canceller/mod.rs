//! The echo canceller.
//!
//! Audio moves in short blocks of 8 ms, four of which make a long block. The [`reference`] is
//! lined up with the echo ([`finder`], [`clock`], [`alignment`]) and bent like the [`loudspeaker`].
//! For each [`microphone`], two [`kalman`] filters model the echo [`path`], and the [`suppressor`]
//! removes what they leave.

mod alignment;
mod background;
mod clock;
mod engine;
mod finder;
mod history;
mod kalman;
mod loudspeaker;
mod microphone;
mod path;
mod precise;
mod reference;
mod residual;
mod settings;
mod share;
mod signal;
mod split;
mod status;
mod suppressor;
mod talk;

use fearless_simd::dispatch;
use numerics::simd::level;
use serde::{Deserialize, Serialize};

use self::engine::Engine;
pub use self::settings::{Mode, Settings};
pub use self::split::{Capture, Playback};
pub use self::status::Status;
use crate::{Error, Sample};

/// An acoustic or line echo canceller for calls in which both sides talk.
///
/// It finds a bulk delay of up to 500 ms, follows clock drift, models a distorting loudspeaker,
/// and by default suppresses the echo that is left. Chunks may have any size, with the same
/// result. Nothing is allocated after [`new`](Self::new).
///
/// Its serialised state resumes exactly, but is meant for the same version of this crate only.
///
/// ```
/// use adaptive_filters::{Canceller, Settings};
///
/// let mut canceller = Canceller::new(&Settings::new(16_000))?;
/// let (played, recorded) = ([0_i16; 160], [1000_i16; 160]);
/// let mut cleaned = [0_i16; 160];
/// for _ in 0..3 {
///     canceller.process(&played, &recorded, &mut cleaned);
/// }
/// // Nothing was played, so the microphone comes through as it is, 16 ms later.
/// assert_eq!((cleaned, canceller.latency()), (recorded, 256));
/// # Ok::<(), adaptive_filters::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Canceller {
    settings: Settings,
    engine: Box<Engine>,
    /// The frames of the current block that have come in.
    filled: usize,
}

impl Canceller {
    /// A canceller that knows nothing of the echo yet.
    ///
    /// # Errors
    /// If a setting is outside its range.
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        let engine = Box::new(Engine::new(settings, settings.layout()?));
        Ok(Self { settings: *settings, engine, filled: 0 })
    }

    /// Removes the echo of `reference`, which the loudspeakers play, from `microphone`.
    ///
    /// Channels are interleaved. `output` lags `microphone` by [`latency`](Self::latency) frames.
    ///
    /// # Panics
    /// Unless all three hold the same whole number of frames.
    pub fn process<R: Sample, T: Sample>(
        &mut self,
        reference: &[R],
        microphone: &[T],
        output: &mut [T],
    ) {
        let Settings { references, microphones, .. } = self.settings;
        let frames = microphone.len() / microphones;
        assert_eq!(
            reference.len(),
            frames * references,
            "one reference frame for each microphone frame"
        );
        self.run(microphone, output, |engine, frames| {
            engine
                .reference
                .history
                .push(&reference[frames.start * references..frames.end * references]);
        });
    }

    /// Cuts the audio at block boundaries, and has `supply` push the reference for each piece.
    fn run<T: Sample>(
        &mut self,
        input: &[T],
        output: &mut [T],
        mut supply: impl FnMut(&mut Engine, std::ops::Range<usize>),
    ) {
        let (channels, block) = (self.settings.microphones, self.engine.layout.block);
        assert_eq!(input.len(), output.len(), "the output is as long as the microphone's input");
        assert!(input.len().is_multiple_of(channels), "the input holds whole frames");
        let (mut start, frames) = (0, input.len() / channels);
        while start < frames {
            let end = frames.min(start + block - self.filled);
            let (samples, slots) =
                (start * channels..end * channels, self.filled..self.filled + end - start);
            supply(&mut self.engine, start..end);
            for (channel, microphone) in self.engine.microphones.iter_mut().enumerate() {
                read_channel(
                    &input[samples.clone()],
                    channel,
                    channels,
                    &mut microphone.input[block..][slots.clone()],
                );
                write_channel(
                    &microphone.output[slots.clone()],
                    channel,
                    channels,
                    &mut output[samples.clone()],
                );
            }
            (start, self.filled) = (end, slots.end % block);
            if self.filled == 0 {
                self.step();
            }
        }
    }

    /// Not generic, so that the kernels are compiled here once and not in each caller.
    #[inline(never)]
    fn step(&mut self) {
        dispatch!(level(), simd => self.engine.step(simd));
    }

    /// Splits the canceller for an application that plays and records on different threads.
    pub fn split(self) -> (Playback, Capture) {
        split::halves(self)
    }

    /// The frames by which the output lags the microphone: 16 ms at most.
    pub fn latency(&self) -> usize {
        self.engine.layout.block + self.engine.microphones[0].lag()
    }

    /// The settings that the canceller was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// ERLE, delay and drift, as of the latest block.
    pub fn status(&self) -> Status {
        Status::of(&self.engine)
    }

    /// The impulse response learnt so far from one loudspeaker to one microphone. It allocates.
    ///
    /// # Panics
    /// If there is no such channel.
    pub fn echo_path(&self, microphone: usize, reference: usize) -> EchoPath {
        let taps = dispatch!(level(), simd => self.engine.echo_path(simd, microphone, reference));
        EchoPath { delay: self.engine.alignment.delay, taps }
    }
}

/// An impulse response that starts after a bulk delay.
#[derive(Clone, Debug, PartialEq)]
pub struct EchoPath {
    /// The lag of the first tap behind the reference, in frames.
    pub delay: f64,
    /// The response, earliest tap first.
    pub taps: Vec<f32>,
}

fn read_channel<T: Sample>(frames: &[T], channel: usize, channels: usize, samples: &mut [f32]) {
    // A stride known to be one lets the loop use vectors.
    if channels == 1 {
        samples.iter_mut().zip(frames).for_each(|(sample, frame)| *sample = frame.to_f32());
    } else {
        let frames = frames.chunks_exact(channels);
        samples
            .iter_mut()
            .zip(frames)
            .for_each(|(sample, frame)| *sample = frame[channel].to_f32());
    }
}

fn write_channel<T: Sample>(samples: &[f32], channel: usize, channels: usize, frames: &mut [T]) {
    if channels == 1 {
        frames.iter_mut().zip(samples).for_each(|(frame, &sample)| *frame = T::from_f32(sample));
    } else {
        let frames = frames.chunks_exact_mut(channels);
        frames.zip(samples).for_each(|(frame, &sample)| frame[channel] = T::from_f32(sample));
    }
}
