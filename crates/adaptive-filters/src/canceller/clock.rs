//! Follows the drift between the loudspeaker's clock and the microphone's.
//!
//! An echo that comes `t` samples later than predicted leaves the error `−jωt·Y`, which measures
//! `t`. A proportional-integral loop turns these measurements into a moving delay for the
//! reference, so that the filters see a path that stands still.

use serde::{Deserialize, Serialize};

/// The share of a timing error that is corrected at once.
const PROPORTIONAL: f32 = 0.35;
/// The share of a timing error that is put down to drift, in each long block.
const INTEGRAL: f32 = 0.016;
/// The sharpness below which a measurement is mostly noise, at 16 kHz.
const DULL: f32 = 500.0;
/// The largest believable timing error of one long block, in samples at 16 kHz.
const MAX_LATENESS: f32 = 0.2;
/// Real clocks agree far better than this.
const MAX_DRIFT: f64 = 1e-3;
/// What remains of the reported drift after a long block.
const REPORT_MEMORY: f64 = 0.99;

/// The normal equation of the timing error.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Timing {
    pub slope: f32,
    pub sharpness: f32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Clock {
    /// How much the delay grows with each sample.
    pub drift: f64,
    /// The same, smoothed for people to read.
    pub steady_drift: f64,
}

impl Clock {
    /// Takes in the timing of a long block, and returns the samples to add to the delay.
    pub fn correct(&mut self, timing: Timing, rate: usize, long_block: usize) -> f64 {
        let scale = rate as f32 / 16_000.0;
        let lateness = timing.slope / (timing.sharpness + DULL / (scale * scale));
        if !lateness.is_finite() {
            return 0.0;
        }
        let lateness = lateness.clamp(-MAX_LATENESS * scale, MAX_LATENESS * scale);
        self.drift += f64::from(INTEGRAL * lateness) / long_block as f64;
        self.drift = self.drift.clamp(-MAX_DRIFT, MAX_DRIFT);
        self.steady_drift = self.drift + REPORT_MEMORY * (self.steady_drift - self.drift);
        (PROPORTIONAL * lateness).into()
    }
}
