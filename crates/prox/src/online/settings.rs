//! What defines a [`Learner`](super::Learner).

use numerics::check::Check;
use serde::{Deserialize, Serialize};

use super::{Cost, MAX_WINDOW, Method};
use crate::Error;

/// A method, its cost and its constants. Start from [`Settings::new`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// How gradients become weights.
    pub method: Method,
    /// Where gradients come from.
    pub cost: Cost,
    /// The step `η`. For Passive-Aggressive it is the aggressiveness `C`.
    pub step_size: f64,
    /// The strength `λ` of the l1 penalty. PDA thresholds at `ηλq`, as its slides do.
    pub l1: f64,
    /// The strength of the squared l2 penalty of FTRL-Proximal.
    pub l2: f64,
    /// The share `α` of the metric that is Euclidean; the rest follows the weights' sizes.
    pub euclidean_share: f64,
    /// The `ε` in the metric's `1 / (|wᵢ| + ε)`.
    pub weight_floor: f64,
    /// The `δ` added to a projection's squared norm, and to AdaGrad's root.
    pub regulariser: f64,
    /// How many of the latest samples a projection satisfies at once, `r`.
    pub window: usize,
    /// The value of a constant extra feature, penalised like any other; 0 for none.
    pub intercept: f64,
}

impl Settings {
    /// No penalty, no intercept, the Euclidean metric, a window of 1, `η = 0.5` and the published
    /// `ε = δ = 10⁻⁵`.
    pub fn new(method: Method, cost: Cost) -> Self {
        Self {
            method,
            cost,
            step_size: 0.5,
            l1: 0.0,
            l2: 0.0,
            euclidean_share: 1.0,
            weight_floor: 1e-5,
            regulariser: 1e-5,
            window: 1,
            intercept: 0.0,
        }
    }

    /// Checks every range, and that the method has a use for every setting given.
    ///
    /// # Errors
    /// Naming the setting and its legal range.
    pub fn check(&self) -> Result<(), Error> {
        let Self { method, cost, step_size, l1, l2, euclidean_share: share, window, .. } = *self;
        if method.projects() && !cost.is_projection() {
            return Err(Error::Unsupported("this method needs a projection cost"));
        }
        Error::check_positive("the step size", step_size)?;
        if method.has_window() {
            Error::check("the step size", step_size, step_size < 2.0, "in (0, 2)")?;
        }
        Error::check_non_negative("l1", l1)?;
        Error::check("l1", l1, l1 == 0.0 || method.has_l1(), "0 for this method")?;
        Error::check_non_negative("l2", l2)?;
        Error::check("l2", l2, l2 == 0.0 || method == Method::Ftrl, "0 for this method")?;
        // At 0 a zero weight's threshold is so high that it never enters.
        Error::check("the Euclidean share", share, share > 0.0 && share <= 1.0, "in (0, 1]")?;
        let has_metric = method.has_window() && method != Method::AveragedPda;
        Error::check(
            "the Euclidean share",
            share,
            share == 1.0 || has_metric,
            "1 for this method",
        )?;
        Error::check_positive("the weight floor", self.weight_floor)?;
        Error::check_non_negative("the regulariser", self.regulariser)?;
        Error::check_non_negative("the intercept", self.intercept)?;
        let length = window as f64;
        Error::check("the window", length, (1..=MAX_WINDOW).contains(&window), "from 1 to 64")?;
        let is_legal = window == 1 || method.has_window() && cost == Cost::Hyperplane;
        Error::check("the window", length, is_legal, "1 except in regression by PDA or APFBS")?;
        Ok(())
    }
}
