//! The balls of the lp norms.

use numerics::check::Check;
use numerics::dense;
use numerics::math::pow;

use super::membership::is_at_most;
use super::select::{against, highest};
use super::{FeasibleSet, check_lengths};
use crate::Error;

/// The ball `‖x‖ₚ ≤ r` around the origin.
///
/// ```
/// use opt_core::sets::{Ball, FeasibleSet};
///
/// let mut vertex = [0.0; 2];
/// Ball::l1(5.0)?.minimize_linear(&[3.0, -4.0], &mut vertex);
/// assert_eq!(vertex, [0.0, 5.0]);
/// Ball::l2(5.0)?.minimize_linear(&[3.0, -4.0], &mut vertex);
/// assert_eq!(vertex, [-3.0, 4.0]);
/// # Ok::<(), opt_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    exponent: f64,
    radius: f64,
}

impl Ball {
    /// The l1 ball, whose vertices have one non-zero coordinate.
    ///
    /// # Errors
    /// If `radius` is not positive and finite.
    pub fn l1(radius: f64) -> Result<Self, Error> {
        Self::lp(1.0, radius)
    }

    /// The Euclidean ball.
    ///
    /// # Errors
    /// If `radius` is not positive and finite.
    pub fn l2(radius: f64) -> Result<Self, Error> {
        Self::lp(2.0, radius)
    }

    /// The ball of the norm with this `exponent`; `∞` gives a cube.
    ///
    /// # Errors
    /// If `exponent` is below 1, or `radius` is not positive and finite.
    pub fn lp(exponent: f64, radius: f64) -> Result<Self, Error> {
        Error::check("the exponent", exponent, exponent >= 1.0, "in [1, ∞]")?;
        Ok(Self { exponent, radius: Error::check_positive("the radius", radius)? })
    }

    /// Hölder's inequality is tight where `|vᵢ|ᵖ` is in proportion to `|dᵢ|` to the dual exponent.
    fn touch_curved_boundary(self, direction: &[f64], vertex: &mut [f64]) {
        let largest = dense::max(direction.len(), direction, f64::abs);
        if largest == 0.0 {
            return vertex.fill(0.0);
        }
        // Sizes relative to the largest can neither overflow nor all vanish.
        let power = 1.0 / (self.exponent - 1.0);
        if power == 1.0 {
            dense::update(vertex, direction, |_, slope| slope.abs() / largest);
        } else {
            dense::update(vertex, direction, |_, slope| pow(slope.abs() / largest, power));
        }
        let powers =
            dense::sum(vertex.len(), (&*vertex, direction), |(v, d)| v * (d.abs() / largest));
        let factor = self.radius / pow(powers, 1.0 / self.exponent);
        dense::update(vertex, direction, |size, slope| against(slope, size * factor));
    }
}

impl FeasibleSet for Ball {
    fn minimize_linear(&mut self, direction: &[f64], vertex: &mut [f64]) {
        check_lengths(self, direction, vertex);
        let radius = self.radius;
        match self.exponent {
            1.0 => {
                let steepest = highest(direction, f64::abs);
                vertex.fill(0.0);
                vertex[steepest] = against(direction[steepest], radius);
            }
            f64::INFINITY => dense::update(vertex, direction, |_, slope| against(slope, radius)),
            _ => self.touch_curved_boundary(direction, vertex),
        }
    }

    fn contains(&mut self, point: &[f64]) -> bool {
        let Self { exponent, radius } = *self;
        match exponent {
            1.0 => is_at_most(dense::sum(point.len(), point, f64::abs), radius),
            2.0 => is_at_most(dense::norm(point), radius),
            f64::INFINITY => point.iter().all(|x| x.abs() <= radius),
            _ => {
                let powers = dense::sum(point.len(), point, |x| pow(x.abs() / radius, exponent));
                is_at_most(pow(powers, 1.0 / exponent), 1.0)
            }
        }
    }
}
