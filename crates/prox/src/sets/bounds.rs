//! Boxes and orthants.

use super::interval_support;
use crate::operator::{FEASIBILITY, check_lengths, checked_len, indicator};
use crate::per_coordinate::with_column;
use crate::shrink::clamp;
use crate::{Error, Metric, Operator, PerCoordinate, dense};

/// The box `lowerᵢ ≤ xᵢ ≤ upperᵢ`. Its projection is the same under every diagonal metric.
///
/// ```
/// use prox::{Bounds, Metric, Operator};
///
/// let mut x = [-2.0, 0.5, 2.0];
/// Bounds::new(0.0, [1.0, 1.0, f64::INFINITY])?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [0.0, 0.5, 2.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    lower: PerCoordinate,
    upper: PerCoordinate,
}

impl Bounds {
    /// Takes the bounds, each for all coordinates or for each. They may be infinite.
    ///
    /// # Errors
    /// If the two differ in length, or no number lies between a pair of them.
    pub fn new(
        lower: impl Into<PerCoordinate>,
        upper: impl Into<PerCoordinate>,
    ) -> Result<Self, Error> {
        let bounds = Self { lower: lower.into(), upper: upper.into() };
        let Self { lower, upper } = &bounds;
        Error::check_length("the upper bound", lower.dimension(), upper.dimension())?;
        (0..bounds.dimension().unwrap_or(1))
            .try_for_each(|i| Error::check_interval(lower.at(i), upper.at(i)))?;
        Ok(bounds)
    }

    /// The non-negative orthant.
    pub fn non_negative() -> Self {
        Self { lower: 0.0.into(), upper: f64::INFINITY.into() }
    }
}

impl Operator for Bounds {
    fn value(&self, x: &[f64]) -> f64 {
        let len = checked_len(self, x);
        with_column!(lower = self.lower => with_column!(upper = self.upper => {
            dense::sum(len, (x, (lower, upper)), |(x, (lower, upper))| {
                let nearest = clamp(x, lower, upper);
                indicator((x - nearest).abs() <= FEASIBILITY * nearest.abs())
            })
        }))
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        with_column!(lower = self.lower => with_column!(upper = self.upper => {
            dense::update(x, (lower, upper), |x, (lower, upper)| clamp(x, lower, upper));
        }));
    }

    fn dimension(&self) -> Option<usize> {
        self.lower.dimension().or(self.upper.dimension())
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        let support = |i: usize| interval_support(y[i], self.lower.at(i), self.upper.at(i));
        Some((0..checked_len(self, y)).map(support).sum())
    }
}
