//! The Euclidean ball.

use numerics::check::Check;

use crate::operator::{at_most, check_lengths};
use crate::secular::secular_root;
use crate::{Error, Metric, Operator, dense};

/// The ball `‖x‖₂ ≤ r`. [`Translated`](crate::Translated) gives it another centre.
///
/// Under an uneven metric a few Newton steps find the constraint's multiplier.
///
/// ```
/// use prox::{L2Ball, Metric, Operator};
///
/// let mut x = [6.0, -8.0];
/// L2Ball::new(5.0)?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [3.0, -4.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct L2Ball {
    radius: f64,
}

impl L2Ball {
    /// The ball of this radius around the origin.
    ///
    /// # Errors
    /// If `radius` is not positive and finite.
    pub fn new(radius: f64) -> Result<Self, Error> {
        Ok(Self { radius: Error::check_positive("the radius", radius)? })
    }
}

impl Operator for L2Ball {
    fn value(&self, x: &[f64]) -> f64 {
        at_most(dense::norm(x), self.radius)
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        let norm = dense::norm(x);
        if norm <= self.radius {
            return;
        }
        let Some(weights) = metric.weights else {
            return dense::update(x, self.radius / norm, |x, factor| x * factor);
        };
        let per_radius = 1.0 / self.radius;
        let multiplier = secular_root(x.len(), (&*x, weights), |(x, q)| (q * x * per_radius, q));
        dense::update(x, weights, |x, q| x * (q / (q + multiplier)));
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        Some(self.radius * dense::norm(y))
    }
}
