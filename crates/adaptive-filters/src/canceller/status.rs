//! What a canceller reports about itself.

use numerics::math::log10;
use serde::{Deserialize, Serialize};

use super::engine::Engine;

/// What remains of the measured energies after a block of playback: about two seconds' worth.
const METER_MEMORY: f64 = 0.996;

/// How a [`Canceller`](crate::Canceller) is doing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Status {
    /// Echo return loss enhancement: input over output energy in the last two seconds or so of
    /// playback, in dB. A near talker lowers it, since their voice is kept.
    pub erle_db: f64,
    /// How long after the reference the strongest echo arrives, once one has been found.
    pub delay_ms: Option<f64>,
    /// How much faster the microphone's clock runs than the loudspeaker's, in parts per million.
    pub drift_ppm: f64,
    /// Whether the echo arrives before its reference. No canceller can predict it then: pass the
    /// reference in sooner.
    pub echo_precedes_reference: bool,
    /// How often the playback half ran dry, or got too far ahead of the capture half.
    pub gaps: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Meter {
    before: f64,
    after: f64,
    pub gaps: u64,
}

impl Meter {
    /// Takes in the energies of a block during playback.
    pub fn add(&mut self, before: f32, after: f32) {
        self.before = METER_MEMORY * self.before + f64::from(before);
        self.after = METER_MEMORY * self.after + f64::from(after);
    }
}

impl Status {
    pub(super) fn of(engine: &Engine) -> Self {
        let Engine { meter, alignment, layout, .. } = engine;
        let delay_ms = alignment.lead.map(|lead| layout.milliseconds_in(alignment.delay + lead));
        Self {
            erle_db: if meter.after > 0.0 { 10.0 * log10(meter.before / meter.after) } else { 0.0 },
            delay_ms,
            drift_ppm: 1e6 * alignment.clock.steady_drift,
            // Lags are found to a quarter of a millisecond.
            echo_precedes_reference: delay_ms.is_some_and(|delay| delay < -0.3),
            gaps: meter.gaps,
        }
    }
}
