//! The Huber function.

use numerics::check::Check;

use crate::metric::with_steps;
use crate::operator::{at_most, check_lengths, checked_len};
use crate::per_coordinate::with_column;
use crate::shrink::clamp;
use crate::{Error, Metric, Operator, PerCoordinate, dense};

/// The Huber function `Σ λᵢ h(xᵢ)`, where `h(x)` is `x²/2` up to `|x| = δ` and `δ(|x| − δ/2)`
/// beyond.
///
/// ```
/// use prox::{Huber, Metric, Operator};
///
/// let mut x = [1.0, 10.0];
/// Huber::new(1.0, 2.0)?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [0.5, 8.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Huber {
    strength: PerCoordinate,
    width: f64,
}

impl Huber {
    /// Takes `λ`, for all coordinates or for each, and the width `δ` of the quadratic part.
    ///
    /// # Errors
    /// If a strength is negative, the width is not positive, or either is not finite.
    pub fn new(strength: impl Into<PerCoordinate>, width: f64) -> Result<Self, Error> {
        let strength = strength.into().non_negative("the Huber strength")?;
        Ok(Self { strength, width: Error::check_positive("the Huber width", width)? })
    }
}

impl Operator for Huber {
    fn value(&self, x: &[f64]) -> f64 {
        let (len, width) = (checked_len(self, x), self.width);
        with_column!(strength = self.strength => dense::sum(len, (x, strength), |(x, strength)| {
            let inner = clamp(x, -width, width);
            strength * inner * (x - 0.5 * inner)
        }))
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        let width = self.width;
        with_steps!(steps = metric => with_column!(strength = self.strength => {
            dense::update(x, (strength, steps), |x, (strength, step)| {
                let pull = strength * step;
                let inner = x * (1.0 / (1.0 + pull));
                if inner.abs() <= width { inner } else { x - (pull * width).copysign(x) }
            });
        }));
    }

    fn dimension(&self) -> Option<usize> {
        self.strength.dimension()
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        let term = |y: f64, strength: f64| {
            let inner = if strength > 0.0 { 0.5 * y * y / strength } else { 0.0 };
            inner + at_most(y.abs(), strength * self.width)
        };
        Some((0..checked_len(self, y)).map(|i| term(y[i], self.strength.at(i))).sum())
    }
}
