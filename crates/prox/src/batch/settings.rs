//! What goes into a run of proximal gradient, and what comes out.

use numerics::check::Check;

use crate::{Error, Metric};

/// Whether steps carry momentum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Acceleration {
    /// Plain forward-backward steps (ISTA). The error of a convex problem falls as `1/k`.
    Plain,
    /// Beck and Teboulle's FISTA (2009). The error of a convex problem falls as `1/k²`.
    Momentum,
    /// FISTA that drops its momentum when that points uphill (O'Donoghue and Candès, 2015), and
    /// so converges linearly on strongly convex problems. With a non-convex operator it also
    /// undoes any step that momentum made worse.
    #[default]
    Restarted,
}

/// How long each step is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum StepSize {
    /// Shrinks until the function stays under its quadratic model, and grows again later.
    #[default]
    Backtracking,
    /// Always this. It should be at most `1/L`, for a gradient with Lipschitz constant `L`.
    Fixed(f64),
}

/// Settings of [`ProximalGradient`](super::ProximalGradient). The defaults need no tuning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings<'a> {
    /// Whether steps carry momentum.
    pub acceleration: Acceleration,
    /// How long each step is.
    pub step_size: StepSize,
    /// The weights of a diagonal metric. The Hessian's diagonal undoes badly scaled columns.
    pub metric: Option<&'a [f64]>,
    /// Stop once the residual is this share of its size at the start. The default is 10⁻⁹.
    pub tolerance: f64,
    /// Stop after this many steps. The default is 10,000.
    pub max_iterations: usize,
}

impl Default for Settings<'_> {
    fn default() -> Self {
        Self {
            acceleration: Acceleration::default(),
            step_size: StepSize::default(),
            metric: None,
            tolerance: 1e-9,
            max_iterations: 10_000,
        }
    }
}

impl<'a> Settings<'a> {
    /// Checks the settings for vectors of length `len`, and returns their metric.
    pub(super) fn checked_metric(&self, len: usize) -> Result<Metric<'a>, Error> {
        Error::check_non_negative("the tolerance", self.tolerance)?;
        Error::check_length("the metric", Some(len), self.metric.map(<[f64]>::len))?;
        let metric = self.metric.map_or(Ok(Metric::EUCLIDEAN), Metric::diagonal)?;
        match self.step_size {
            StepSize::Backtracking => Ok(metric),
            StepSize::Fixed(step) => metric.with_step(step),
        }
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The residual met the tolerance.
    Converged,
    /// The steps ran out first.
    IterationLimit,
    /// The observer asked to stop.
    Interrupted,
}

/// The end of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// The last iterate.
    pub point: Vec<f64>,
    /// The whole objective there.
    pub value: f64,
    /// The norm of a subgradient of the whole objective there, which is zero at a minimum.
    pub residual: f64,
    /// The number of steps taken.
    pub iterations: usize,
    /// Why the run ended.
    pub status: Status,
}
