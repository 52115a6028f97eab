//! What a canceller is told, and the block sizes that follow from it.

use numerics::check::Check;
use serde::{Deserialize, Serialize};

use crate::Error;

/// How a [`Canceller`](crate::Canceller) treats the echo that its filters leave.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    /// Only subtract the predicted echo. The near end and its background pass untouched, which
    /// suits speech recognisers and beamformers.
    Linear,
    /// Also turn down whatever in the spectrum still looks like echo.
    Suppress {
        /// From 0, which spares the near talker most, to 1, which lets the least echo through.
        strength: f32,
    },
}

impl Mode {
    /// The strength of the default mode.
    pub const DEFAULT_STRENGTH: f32 = 0.5;
}

impl Default for Mode {
    fn default() -> Self {
        Self::Suppress { strength: Self::DEFAULT_STRENGTH }
    }
}

/// The settings of a [`Canceller`](crate::Canceller).
///
/// ```
/// use adaptive_filters::{Mode, Settings};
///
/// let stereo = Settings { references: 2, mode: Mode::Linear, ..Settings::new(48_000) };
/// assert_eq!(stereo.tail_ms, 256);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Frames a second, of the reference and the microphones alike: 8,000 to 192,000.
    pub sample_rate: u32,
    /// How long the echo rings on after it first arrives: 1 to 2,000 ms, rounded up to a multiple
    /// of about 32 ms and to two of those at least. Bulk delay is not part of it.
    pub tail_ms: u32,
    /// The number of loudspeaker channels: 1 to 8.
    pub references: usize,
    /// The number of microphone channels: 1 to 32.
    pub microphones: usize,
    /// Whether to suppress the residual echo.
    pub mode: Mode,
}

impl Settings {
    /// The tail that suits ordinary rooms.
    pub const DEFAULT_TAIL_MS: u32 = 256;

    /// One loudspeaker and one microphone, with the default tail and mode.
    pub fn new(sample_rate: u32) -> Self {
        let (tail_ms, mode) = (Self::DEFAULT_TAIL_MS, Mode::default());
        Self { sample_rate, tail_ms, references: 1, microphones: 1, mode }
    }

    /// Checks the settings without making a canceller.
    ///
    /// # Errors
    /// If a setting is outside its range.
    pub fn check(&self) -> Result<(), Error> {
        self.layout().map(drop)
    }

    pub(super) fn layout(&self) -> Result<Layout, Error> {
        let Self { sample_rate, tail_ms, references, microphones, mode } = *self;
        let within = |name, value: f64, low, high, range| {
            Error::check(name, value, (low..=high).contains(&value), range)
        };
        within("the sample rate", sample_rate.into(), 8e3, 192e3, "8000 to 192000 Hz")?;
        within("the tail", tail_ms.into(), 1.0, 2e3, "1 to 2000 ms")?;
        within("the number of reference channels", references as f64, 1.0, 8.0, "1 to 8")?;
        within("the number of microphones", microphones as f64, 1.0, 32.0, "1 to 32")?;
        if let Mode::Suppress { strength } = mode {
            within("the strength", strength.into(), 0.0, 1.0, "0 to 1")?;
        }
        let rate = sample_rate as usize;
        let block = rate / 125 / GRAIN * GRAIN;
        // A tail that overshoots whole partitions by a sliver, as at 44.1 kHz, needs no more.
        let taps = (tail_ms as usize * rate / 1000).saturating_sub(block / 2);
        let partitions = taps.div_ceil(RATIO * block).max(2);
        Ok(Layout { rate, block, partitions, references })
    }
}

/// Short blocks in a long block.
pub(super) const RATIO: usize = 4;

/// A short block is a multiple of this many samples.
pub(super) const GRAIN: usize = 32;

/// The microphone is held back this many samples, so that the reference can be interpolated even
/// when the echo has no delay.
pub(super) const LOOKAHEAD: usize = 16;

/// The sizes that every part of a canceller shares.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Layout {
    pub rate: usize,
    /// The samples in a short block, which lasts 8 ms at most.
    pub block: usize,
    /// The long blocks in the tail.
    pub partitions: usize,
    pub references: usize,
}

impl Layout {
    pub fn long_block(&self) -> usize {
        RATIO * self.block
    }

    /// The taps of the filter for one reference channel.
    pub fn taps(&self) -> usize {
        self.partitions * self.long_block()
    }

    pub fn samples_in(&self, milliseconds: f32) -> f64 {
        f64::from(milliseconds) * self.rate as f64 / 1000.0
    }

    pub fn milliseconds_in(&self, samples: f64) -> f64 {
        samples * 1000.0 / self.rate as f64
    }
}
