//! What one sample costs a linear model.

use numerics::math::{exp, ln_1p};
use serde::{Deserialize, Serialize};

use super::names::named;

/// A cost in terms of the score `p = w·x` and the target `y`, which is ±1 for a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cost {
    /// `(p − y)² / 2`.
    Squared,
    /// `ln(1 + e^(−yp))`.
    Logistic,
    /// `max(0, 1 − yp)`.
    Hinge,
    /// Half the squared distance to the hyperplane `w·x = y`: `(p − y)² / 2‖x‖²`.
    Hyperplane,
    /// Half the squared distance to the half-space `y·w·x ≥ 1`: `max(0, 1 − yp)² / 2‖x‖²`.
    ///
    /// The PDA papers print `max(0, yp − 1)`, with which nothing is ever learnt; their projection
    /// formula agrees with the form here.
    HalfSpace,
}

named!(Cost, "cost", {
    Squared => "squared",
    Logistic => "logistic",
    Hinge => "hinge",
    Hyperplane => "hyperplane",
    HalfSpace => "half-space",
});

impl Cost {
    /// Whether the cost is a squared distance to a set, and so divided by `‖x‖²`.
    #[inline]
    pub fn is_projection(self) -> bool {
        matches!(self, Self::Hyperplane | Self::HalfSpace)
    }

    /// Whether targets are ±1.
    pub fn classifies(self) -> bool {
        !matches!(self, Self::Squared | Self::Hyperplane)
    }

    /// The cost, before a projection's division by `‖x‖²`.
    pub fn value(self, score: f64, target: f64) -> f64 {
        let margin = score * target;
        match self {
            Self::Logistic => (-margin).max(0.0) + ln_1p(exp(-margin.abs())),
            Self::Hinge => (1.0 - margin).max(0.0),
            _ => self.slope(score, target) * self.slope(score, target) / 2.0,
        }
    }

    /// The derivative of [`value`](Self::value) in the score.
    #[inline(always)]
    pub fn slope(self, score: f64, target: f64) -> f64 {
        let margin = score * target;
        match self {
            Self::Squared | Self::Hyperplane => score - target,
            Self::Logistic => -target / (1.0 + exp(margin)),
            Self::Hinge | Self::HalfSpace if margin >= 1.0 => 0.0,
            Self::Hinge => -target,
            Self::HalfSpace => -target * (1.0 - margin),
        }
    }
}

/// The multiple of a projection step of size `step_size` that a sample of this weight takes.
///
/// It is what that many repeats would add up to, so a heavy sample cannot overshoot its set.
#[inline]
pub(super) fn projection_share(weight: f64, step_size: f64) -> f64 {
    if weight == 1.0 || step_size >= 1.0 {
        return weight.min(1.0);
    }
    -numerics::math::exp_m1(weight * ln_1p(-step_size)) / step_size
}
