//! Sets bounded by parallel hyperplanes.

use numerics::check::Check;

use super::interval_support;
use crate::metric::Steps;
use crate::operator::{FEASIBILITY, check_lengths, checked_len, indicator};
use crate::shrink::clamp;
use crate::{Error, Metric, Operator, dense};

/// The set `lower ≤ ⟨a, x⟩ ≤ upper`, of which hyperplanes and half-spaces are special cases.
///
/// The projection moves along `Q⁻¹a` to the nearer face.
///
/// ```
/// use prox::{Hyperslab, Metric, Operator};
///
/// let mut x = [0.0, 0.0];
/// Hyperslab::hyperplane(&[1.0, 1.0], 4.0)?.prox(&mut x, Metric::diagonal(&[1.0, 3.0])?);
/// assert!((x[0] - 3.0).abs() < 1e-12 && (x[1] - 1.0).abs() < 1e-12);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Hyperslab {
    /// Of unit length, with the bounds scaled to match.
    normal: Vec<f64>,
    lower: f64,
    upper: f64,
}

impl Hyperslab {
    /// The set `lower ≤ ⟨normal, x⟩ ≤ upper`. Either bound may be infinite.
    ///
    /// # Errors
    /// If `normal` is zero or not finite, or no number lies between the bounds.
    pub fn new(normal: &[f64], lower: f64, upper: f64) -> Result<Self, Error> {
        let length = Error::check_positive("the normal's length", dense::norm(normal))?;
        Error::check_interval(lower, upper)?;
        let normal = normal.iter().map(|a| a / length).collect();
        Ok(Self { normal, lower: lower / length, upper: upper / length })
    }

    /// The hyperplane `⟨normal, x⟩ = offset`.
    ///
    /// # Errors
    /// If `normal` is zero, or anything is not finite.
    pub fn hyperplane(normal: &[f64], offset: f64) -> Result<Self, Error> {
        Self::new(normal, Error::check_finite("the offset", offset)?, offset)
    }

    /// The half-space `⟨normal, x⟩ ≤ offset`.
    ///
    /// # Errors
    /// If `normal` is zero, or anything is not finite.
    pub fn half_space(normal: &[f64], offset: f64) -> Result<Self, Error> {
        Self::new(normal, f64::NEG_INFINITY, Error::check_finite("the offset", offset)?)
    }

    /// The signed distance from the set.
    fn excess(&self, x: &[f64]) -> f64 {
        let height = dense::dot(&self.normal, x);
        height - clamp(height, self.lower, self.upper)
    }
}

impl Operator for Hyperslab {
    fn value(&self, x: &[f64]) -> f64 {
        checked_len(self, x);
        indicator(self.excess(x).abs() <= FEASIBILITY * dense::norm(x).max(1.0))
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        let (normal, excess) = (self.normal.as_slice(), self.excess(x));
        if excess == 0.0 {
            return;
        }
        let Some(weights) = metric.weights else { return dense::add_scaled(x, -excess, normal) };
        let direction = (normal, Steps(1.0, weights));
        let length = excess / dense::sum(x.len(), direction, |(a, step)| a * a * step);
        dense::update(x, direction, |x, (a, step)| x - length * a * step);
    }

    fn dimension(&self) -> Option<usize> {
        Some(self.normal.len())
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        let along = dense::dot(&self.normal, y);
        let across = dense::norm_of(y.len(), (y, &*self.normal), |(y, a)| y - along * a);
        let slack = FEASIBILITY * along.abs().max(1.0);
        let support = interval_support(along, self.lower, self.upper);
        let is_rounding = support.is_infinite() && along.abs() <= slack;
        Some(indicator(across <= slack) + if is_rounding { 0.0 } else { support })
    }
}
