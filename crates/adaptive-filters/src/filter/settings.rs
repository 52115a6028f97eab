//! What defines a filter.

use numerics::check::Check;
use prox::online::MAX_WINDOW;
use serde::{Deserialize, Serialize};

use crate::Error;

/// How a [`Filter`](crate::Filter) learns.
///
/// Below, `L` is the number of taps, `u` the latest `L` inputs, `e` the error, `μ` the step size
/// and `δ` the regulariser. An `order`, 1 to 64, is the number of latest samples that a step
/// satisfies at once: their inputs are the columns of `U`, and their errors the vector **e**.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Algorithm {
    /// Normalised least mean squares: `w += μ·e·u / (uᵀu + δ)`. It costs `2L`, in `f32`.
    Nlms,
    /// Affine projection (Ozeki and Umeda 1984): `w += μU(UᵀU + δI)⁻¹`**e**. It learns much faster
    /// from speech than NLMS, and costs `2L + O(order³)`, in `f32`.
    Apa {
        /// The samples in a projection.
        order: usize,
    },
    /// Proportionate NLMS (Duttweiler 2000): `w += μ·e·Gu / (uᵀGu + δ)`. The diagonal `G` averages
    /// 1 and follows `max(|wₖ|, ρ·max(0.01, ‖w‖∞))`, with `ρ = 5/L`.
    Pnlms,
    /// Improved PNLMS (Benesty and Gay 2002), with `Gₖ = 1 − p + p·L|wₖ| / ‖w‖₁`.
    Ipnlms {
        /// The share `p` of the step that follows the weights, in [0, 1); usually 0.5.
        /// The paper's `α` is `2p − 1`.
        proportion: f64,
    },
    /// Affine projection with the gains of IPNLMS: `w += μGU(UᵀGU + δI)⁻¹`**e**.
    Ipapa {
        /// The samples in a projection.
        order: usize,
        /// As for IPNLMS.
        proportion: f64,
    },
    /// Affine projection in PDA's metric: PDA with no penalty.
    Papa {
        /// The samples in a projection.
        order: usize,
        /// As for PDA.
        euclidean_share: f64,
    },
    /// Adaptive proximal forward-backward splitting: a step of PAPA, then a soft threshold.
    Apfbs {
        /// The samples in a projection.
        order: usize,
        /// As for PDA.
        euclidean_share: f64,
        /// The strength `λ` of the penalty, paid at every step.
        l1: f64,
    },
    /// Projection-based dual averaging (Ushio and Yukawa 2019), which gives exact zeros. See
    /// [`prox::online::Proportionate`] for the recursion. It costs `O(order²·L)`.
    Pda {
        /// The samples in a projection.
        order: usize,
        /// The share `α` of the metric that does not follow the weights, in (0, 1].
        euclidean_share: f64,
        /// The strength `λ` of the penalty, in the units of a weight.
        l1: f64,
    },
    /// Recursive least squares from the inverse correlation `I/δ`. It has no step size, costs
    /// `O(L²)` and takes at most 4,096 taps. It stops forgetting while the input is too poor to
    /// replace what is lost, so that silence cannot wind it up.
    Rls {
        /// What remains of a sample's weight after a step, in [0.5, 1]; usually above `1 − 1/3L`.
        forgetting: f64,
    },
    /// The constrained partitioned-block frequency-domain filter (Soo and Pang 1990), normalised in
    /// each bin. It learns once a block, which makes it the cheapest for long filters.
    FrequencyDomain {
        /// The samples in a block. It must divide the number of taps.
        block: usize,
    },
}

impl Algorithm {
    pub(super) fn order(self) -> usize {
        match self {
            Self::Apa { order }
            | Self::Ipapa { order, .. }
            | Self::Papa { order, .. }
            | Self::Apfbs { order, .. }
            | Self::Pda { order, .. } => order,
            _ => 1,
        }
    }
}

/// The settings of a [`Filter`](crate::Filter).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FilterSettings {
    /// How the filter learns.
    pub algorithm: Algorithm,
    /// The length of the filter: 1 to 1,048,576.
    pub taps: usize,
    /// The step `μ`, in (0, 2). Learning is fastest at 1, and less noisy below it.
    pub step_size: f64,
    /// The `δ` that keeps a nearly silent input from causing huge steps: 10⁻¹² to 10³⁰. A hundredth
    /// of the number of taps times the input's usual power is a good value.
    pub regulariser: f64,
}

impl FilterSettings {
    /// A step of 0.5, and the regulariser for speech at −26 dB of a full scale of ±1.
    pub fn new(algorithm: Algorithm, taps: usize) -> Self {
        Self { algorithm, taps, step_size: 0.5, regulariser: 2.5e-5 * taps as f64 }
    }

    /// `prox` checks the share and the penalty.
    pub(super) fn check(&self) -> Result<(), Error> {
        let Self { algorithm, taps, step_size, regulariser } = *self;
        let (length, order) = (taps as f64, algorithm.order());
        Error::check("the number of taps", length, (1..=1 << 20).contains(&taps), "1 to 1048576")?;
        Error::check("the step size", step_size, step_size > 0.0 && step_size < 2.0, "in (0, 2)")?;
        let is_legal = (1e-12..=1e30).contains(&regulariser);
        Error::check("the regulariser", regulariser, is_legal, "1e-12 to 1e30")?;
        Error::check("the order", order as f64, (1..=MAX_WINDOW).contains(&order), "1 to 64")?;
        match algorithm {
            Algorithm::Ipnlms { proportion } | Algorithm::Ipapa { proportion, .. } => {
                let is_legal = (0.0..1.0).contains(&proportion);
                Error::check("the proportion", proportion, is_legal, "in [0, 1)")?;
            }
            Algorithm::Rls { forgetting } => {
                Error::check("the number of taps", length, taps <= 4096, "at most 4096 for RLS")?;
                let is_legal = (0.5..=1.0).contains(&forgetting);
                Error::check("the forgetting factor", forgetting, is_legal, "0.5 to 1")?;
            }
            Algorithm::FrequencyDomain { block } => {
                let is_legal = taps.is_multiple_of(block);
                Error::check(
                    "the block",
                    block as f64,
                    is_legal,
                    "a divisor of the number of taps",
                )?;
            }
            _ => {}
        }
        Ok(())
    }
}
