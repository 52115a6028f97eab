//! The choices of direction and step.

use numerics::check::Check;

use crate::Error;

/// Which directions a step may take.
///
/// All but the first keep the iterate as a mixture of vertices. That lets them take weight off a
/// bad vertex, and so converge linearly for a strongly convex function on a polytope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// Always towards the best vertex. It needs the least memory, and suits round sets.
    Plain,
    /// Towards the best vertex or away from the worst in the mixture, whichever is steeper
    /// (Lacoste-Julien and Jaggi, 2015).
    AwayStep,
    /// Towards the best vertex, unless moving weight from the mixture's worst vertex to its best
    /// is steeper (Tsuji, Tanaka and Pokutta, 2022).
    BlendedPairwise,
    /// A blended pairwise step, then gradient steps in the mixture's weights until they promise
    /// much less than that step did. These call no oracle, and need only part of the gradient.
    #[default]
    Corrective,
}

/// How far to go along a direction `d`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum StepRule {
    /// `2/(t + 2)` at step `t = 0, 1, …`, so the first step leaves the start behind.
    /// For [`Variant::Plain`] only.
    OpenLoop,
    /// `−⟨∇f, d⟩ / L‖d‖²`, which minimises the quadratic bound on the function.
    Short {
        /// `L`, a Lipschitz constant of the gradient.
        lipschitz: f64,
    },
    /// The short step for the curvature last seen, cut back until the function falls enough.
    #[default]
    Adaptive,
}

/// How [`FrankWolfe`](crate::FrankWolfe) steps. The default needs no tuning.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Method {
    /// Which directions a step may take.
    pub variant: Variant,
    /// How far it goes.
    pub step_rule: StepRule,
}

impl Method {
    pub(super) fn check(self) -> Result<(), Error> {
        match self.step_rule {
            StepRule::OpenLoop if self.variant != Variant::Plain => Err(Error::OpenLoop),
            StepRule::Short { lipschitz } => {
                Error::check_positive("the Lipschitz constant", lipschitz).map(drop)
            }
            StepRule::OpenLoop | StepRule::Adaptive => Ok(()),
        }
    }
}
