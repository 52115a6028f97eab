//! The l1 norm, the squared l2 norm, and their sum.

use crate::metric::with_steps;
use crate::operator::{at_most, check_lengths, checked_len};
use crate::per_coordinate::with_column;
use crate::{Error, Metric, Operator, PerCoordinate, dense, soft_threshold};

/// The lasso penalty `Σ λᵢ|xᵢ|`. Its operator is the soft threshold.
///
/// ```
/// use prox::{L1, Metric, Operator};
///
/// let mut x = [2.0, 2.0, -0.5];
/// L1::new([0.0, 1.5, 1.0])?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [2.0, 0.5, 0.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct L1 {
    strength: PerCoordinate,
}

impl L1 {
    /// Takes `λ`, for all coordinates or for each.
    ///
    /// # Errors
    /// If a strength is negative or not finite.
    pub fn new(strength: impl Into<PerCoordinate>) -> Result<Self, Error> {
        Ok(Self { strength: strength.into().non_negative("the l1 strength")? })
    }
}

impl Operator for L1 {
    fn value(&self, x: &[f64]) -> f64 {
        let len = checked_len(self, x);
        with_column!(l1 = self.strength => dense::sum(len, (x, l1), |(x, l1)| l1 * x.abs()))
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        with_steps!(steps = metric => with_column!(l1 = self.strength => {
            dense::update(x, (l1, steps), |x, (l1, step)| soft_threshold(x, l1 * step));
        }));
    }

    fn dimension(&self) -> Option<usize> {
        self.strength.dimension()
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        Some((0..checked_len(self, y)).map(|i| conjugate(y[i], self.strength.at(i), 0.0)).sum())
    }
}

/// The ridge penalty `½ Σ λᵢxᵢ²`. Its operator scales each coordinate down.
///
/// ```
/// use prox::{Metric, Operator, SquaredL2};
///
/// let mut x = [2.0, -4.0];
/// SquaredL2::new(3.0)?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [0.5, -1.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SquaredL2 {
    strength: PerCoordinate,
}

impl SquaredL2 {
    /// Takes `λ`, for all coordinates or for each.
    ///
    /// # Errors
    /// If a strength is negative or not finite.
    pub fn new(strength: impl Into<PerCoordinate>) -> Result<Self, Error> {
        Ok(Self { strength: strength.into().non_negative("the l2 strength")? })
    }
}

impl Operator for SquaredL2 {
    fn value(&self, x: &[f64]) -> f64 {
        let len = checked_len(self, x);
        with_column!(l2 = self.strength => 0.5 * dense::sum(len, (x, l2), |(x, l2)| l2 * x * x))
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        with_steps!(steps = metric => with_column!(l2 = self.strength => {
            dense::update(x, (l2, steps), |x, (l2, step)| x * ridge_factor(l2, step));
        }));
    }

    fn dimension(&self) -> Option<usize> {
        self.strength.dimension()
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        Some((0..checked_len(self, y)).map(|i| conjugate(y[i], 0.0, self.strength.at(i))).sum())
    }
}

/// The elastic net `Σ λᵢ|xᵢ| + ½ μᵢxᵢ²`. Its operator thresholds, then scales.
///
/// ```
/// use prox::{ElasticNet, Metric, Operator};
///
/// let mut x = [3.0, -0.5];
/// ElasticNet::new(1.0, 3.0)?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [0.5, 0.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ElasticNet {
    l1: L1,
    l2: SquaredL2,
}

impl ElasticNet {
    /// Takes `λ` and `μ`, each for all coordinates or for each.
    ///
    /// # Errors
    /// If a strength is negative or not finite, or the two differ in length.
    pub fn new(l1: impl Into<PerCoordinate>, l2: impl Into<PerCoordinate>) -> Result<Self, Error> {
        let (l1, l2) = (L1::new(l1)?, SquaredL2::new(l2)?);
        Error::check_length("the l2 strength", l1.dimension(), l2.dimension())?;
        Ok(Self { l1, l2 })
    }
}

impl Operator for ElasticNet {
    fn value(&self, x: &[f64]) -> f64 {
        self.l1.value(x) + self.l2.value(x)
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        self.l1.prox(x, metric);
        self.l2.prox(x, metric);
    }

    fn dimension(&self) -> Option<usize> {
        self.l1.dimension().or(self.l2.dimension())
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        let (l1, l2) = (&self.l1.strength, &self.l2.strength);
        Some((0..checked_len(self, y)).map(|i| conjugate(y[i], l1.at(i), l2.at(i))).sum())
    }
}

/// A factor, so that with constant settings the division leaves the loop.
#[inline(always)]
fn ridge_factor(l2: f64, step: f64) -> f64 {
    1.0 / (1.0 + l2 * step)
}

/// The conjugate of `l1·|x| + ½ l2·x²`.
fn conjugate(y: f64, l1: f64, l2: f64) -> f64 {
    let excess = soft_threshold(y, l1);
    if l2 > 0.0 { 0.5 * excess * excess / l2 } else { at_most(y.abs(), l1) }
}
