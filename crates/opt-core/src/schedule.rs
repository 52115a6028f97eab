//! The weights on `g` and `h`, and the step size, at each iteration.

use serde::{Deserialize, Serialize};

use crate::{Error, Stream};

/// A step heads for the vertex that minimises `⟨first·∇g + second·∇h, ·⟩`.
///
/// Both are non-negative, and only their ratio matters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights {
    /// The weight on `g`.
    pub first: f64,
    /// The weight on `h`.
    pub second: f64,
}

impl Weights {
    /// The weights that give `f` itself.
    pub const EQUAL: Self = Self { first: 1.0, second: 1.0 };
}

/// GS-OPT's Bernoulli probability `p` and mixing weight `ν`, within their ranges.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(f64, f64)", into = "(f64, f64)")]
pub struct Mixing {
    probability: f64,
    weight: f64,
}

impl Mixing {
    /// # Errors
    /// Unless `0 < probability < 1` and `0 ≤ weight ≤ 1`.
    pub fn new(probability: f64, weight: f64) -> Result<Self, Error> {
        if !(probability > 0.0 && probability < 1.0) {
            Err(Error::Probability(probability))
        } else if !(0.0..=1.0).contains(&weight) {
            Err(Error::MixingWeight(weight))
        } else {
            Ok(Self { probability, weight })
        }
    }

    /// The Bernoulli probability `p`.
    pub fn probability(self) -> f64 {
        self.probability
    }

    /// The mixing weight `ν`.
    pub fn weight(self) -> f64 {
        self.weight
    }
}

impl TryFrom<(f64, f64)> for Mixing {
    type Error = Error;

    fn try_from((probability, weight): (f64, f64)) -> Result<Self, Error> {
        Self::new(probability, weight)
    }
}

impl From<Mixing> for (f64, f64) {
    fn from(mixing: Mixing) -> Self {
        (mixing.probability, mixing.weight)
    }
}

/// Which algorithm a [`Solver`](crate::Solver) runs.
///
/// Iterations are numbered `t = 2, 3, …`, so that the first step does not wipe out the start.
/// Two sequences count how often `g` was drawn: `l` starts at 1 and `u` at 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Schedule {
    /// Plain Frank-Wolfe: equal weights, step `2/(t + 1)`.
    FrankWolfe,
    /// Equal weights, step `1/t`: OPE and GS-OPT without their randomness.
    NoiseFree,
    /// OPE (Than and Doan, 2015): a fair coin adds 1 to `l`; weights `l` and `t − l`; step `1/t`.
    Ope,
    /// GS-OPT as printed (Bui and others, 2020, Algorithm 1). `l` and `u` each grow with
    /// probability `p`; with `m = νu + (1 − ν)l`, the weights are `m/p` and `(t − m)/(1 − p)`;
    /// step `1/t`. The paper reads `x₂` before defining it; here `x₂ = x₁`.
    GsOpt(Mixing),
    /// The form in the authors' code (their OPE4). `l` and `u` each grow with probability
    /// `1 − p`; with `m = νl + (1 − ν)u`, the weights are `m` and `t − m`; step `1/t`.
    /// Without the scaling, it minimises `(1 − p)g + p·h` rather than `f`.
    Unscaled(Mixing),
}

impl Schedule {
    /// GS-OPT as printed.
    ///
    /// # Errors
    /// As for [`Mixing::new`].
    pub fn gs_opt(probability: f64, mixing_weight: f64) -> Result<Self, Error> {
        Mixing::new(probability, mixing_weight).map(Self::GsOpt)
    }

    /// GS-OPT in the authors' unscaled form.
    ///
    /// # Errors
    /// As for [`Mixing::new`].
    pub fn unscaled(probability: f64, mixing_weight: f64) -> Result<Self, Error> {
        Mixing::new(probability, mixing_weight).map(Self::Unscaled)
    }
}

/// A schedule under way.
#[derive(Clone, Debug)]
pub(crate) struct Draws {
    schedule: Schedule,
    stream: Stream,
    t: usize,
    lower: u64,
    upper: u64,
}

impl Draws {
    #[inline(always)]
    pub(crate) fn new(schedule: Schedule, stream: Stream) -> Self {
        Self { schedule, stream, t: 1, lower: 1, upper: 0 }
    }

    #[inline(always)]
    pub(crate) fn steps(&self) -> usize {
        self.t - 1
    }

    /// The next iteration's weights and step size.
    #[inline(always)]
    pub(crate) fn next(&mut self) -> (Weights, f64) {
        self.t += 1;
        let t = self.t as f64;
        let weights = match self.schedule {
            Schedule::FrankWolfe => return (Weights::EQUAL, 2.0 / (t + 1.0)),
            Schedule::NoiseFree => Weights::EQUAL,
            Schedule::Ope => {
                let (l, _) = self.extend_sequences(0.5);
                Weights { first: l, second: t - l }
            }
            Schedule::GsOpt(Mixing { probability: p, weight }) => {
                let (l, u) = self.extend_sequences(p);
                let m = l + weight * (u - l);
                // m/p and (t − m)/(1 − p), both times p(1 − p).
                Weights { first: m * (1.0 - p), second: (t - m) * p }
            }
            Schedule::Unscaled(Mixing { probability: p, weight }) => {
                let (l, u) = self.extend_sequences(1.0 - p);
                let m = u + weight * (l - u);
                Weights { first: m, second: t - m }
            }
        };
        (weights, 1.0 / t)
    }

    /// Adds a Bernoulli draw to each sequence, from the two halves of one random word.
    #[inline(always)]
    fn extend_sequences(&mut self, probability: f64) -> (f64, f64) {
        let (bits, threshold) = (self.stream.bits(), probability * (1u64 << 32) as f64);
        self.lower += u64::from(f64::from((bits >> 32) as u32) < threshold);
        self.upper += u64::from(f64::from(bits as u32) < threshold);
        (self.lower as f64, self.upper as f64)
    }
}
