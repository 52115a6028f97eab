//! Judges whether the near end is talking, with a two-state Markov chain.
//!
//! A voice shows as error beyond what the echo and the background explain. So does a change of
//! path, but then the error is the predicted echo upside down, whereas a voice is unrelated to it.

use numerics::math::{expf, lnf};
use serde::{Deserialize, Serialize};

use super::signal::TINY;

/// The chances that talk starts and that it stops, in a block.
const ONSET: f32 = 0.014;
const OFFSET: f32 = 0.03;
/// The log odds of talk for each unit of excess above its threshold.
const EXCESS_WEIGHT: f32 = 5.5;
const EXCESS_THRESHOLD: f32 = 0.13;
/// The log odds for talk if there has been nothing else lately, and against it if there was none.
const ACTIVITY_WEIGHT: f32 = 0.41;
/// The log odds against talk when the agile filter is the better one.
const AGILITY_EVIDENCE: f32 = 1.2;
/// The log odds against talk for each factor of e by which the error is below this share of the
/// echo, up to a limit.
const FAINT_WEIGHT: f32 = 0.083;
const FAINT_THRESHOLD: f32 = 0.18;
const FAINT_LIMIT: f32 = 2.1;
/// Blocks overlap, so one block's log odds are limited: for talk, and against it.
const FOR_LIMIT: f32 = 3.7;
const AGAINST_LIMIT: f32 = 1.7;
/// The log odds against talk at an opposition of 1, which no limit holds back.
const OPPOSITION_WEIGHT: f32 = 73.0;
/// What remains of the opposition and of the activity after a block.
const OPPOSITION_MEMORY: f32 = 0.51;
const ACTIVITY_MEMORY: f32 = 0.9915;

/// What a block shows, in means over the bins that carry speech.
pub(super) struct Signs {
    /// The powers of the error, of what the model expected it to be, and of the whole echo.
    pub error: f32,
    pub expected: f32,
    pub envelope: f32,
    /// How far the error exceeds the model, on a logarithmic scale.
    pub excess: f32,
    /// The correlation of the error with the negative of the predicted echo.
    pub opposition: f32,
    pub agility: f32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Talk {
    /// The probability that the near end is talking, and its average over the last second or so.
    pub presence: f32,
    pub activity: f32,
    /// The opposition, held for a moment.
    pub opposition: f32,
}

impl Talk {
    /// Clipping makes an error that no model explains, so it never counts as talk.
    pub fn judge(&mut self, signs: &Signs, is_clipped: bool) {
        let held = signs.opposition + OPPOSITION_MEMORY * (self.opposition - signs.opposition);
        self.opposition = held.max(signs.opposition).max(TINY);
        let faintness = lnf(FAINT_THRESHOLD * signs.envelope / signs.error + TINY);
        let evidence = EXCESS_WEIGHT * (signs.excess - EXCESS_THRESHOLD)
            + ACTIVITY_WEIGHT * (2.0 * self.activity - 1.0)
            - AGILITY_EVIDENCE * signs.agility
            - FAINT_WEIGHT * faintness.clamp(0.0, FAINT_LIMIT);
        let evidence = evidence.min(if is_clipped { 0.0 } else { FOR_LIMIT }).max(-AGAINST_LIMIT)
            - OPPOSITION_WEIGHT * self.opposition * self.opposition;
        let prior = self.presence * (1.0 - OFFSET) + (1.0 - self.presence) * ONSET;
        let odds = prior / (1.0 - prior) * expf(evidence).max(TINY);
        self.presence = odds / (1.0 + odds);
        self.activity = self.presence + ACTIVITY_MEMORY * (self.activity - self.presence);
    }
}
