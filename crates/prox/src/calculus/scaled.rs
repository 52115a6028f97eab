//! Scaling a function's value or its argument.

use numerics::check::Check;

use crate::{Error, Metric, Operator, dense};

/// The function `a·f(b·x)`.
///
/// ```
/// use prox::{Bounds, L1, Metric, Operator, Scaled};
///
/// let mut x = [3.0, -3.0];
/// Scaled::new(L1::new(1.0)?, 2.0)?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [1.0, -1.0]);
///
/// let mut non_positive = Scaled::with_argument(Bounds::non_negative(), 1.0, -1.0)?;
/// non_positive.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [0.0, -1.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Scaled<T> {
    inner: T,
    factor: f64,
    argument_factor: f64,
}

impl<T: Operator> Scaled<T> {
    /// The function `factor · inner(x)`.
    ///
    /// # Errors
    /// If `factor` is not positive and finite.
    pub fn new(inner: T, factor: f64) -> Result<Self, Error> {
        Self::with_argument(inner, factor, 1.0)
    }

    /// The function `factor · inner(argument_factor · x)`.
    ///
    /// # Errors
    /// If `factor` is not positive, `argument_factor` is zero, or either is not finite.
    pub fn with_argument(inner: T, factor: f64, argument_factor: f64) -> Result<Self, Error> {
        Error::check_positive("the factor", factor)?;
        let is_legal = argument_factor.is_normal();
        Error::check("the argument's factor", argument_factor, is_legal, "finite and not 0")?;
        Ok(Self { inner, factor, argument_factor })
    }
}

impl<T: Operator> Operator for Scaled<T> {
    fn value(&self, x: &[f64]) -> f64 {
        if self.argument_factor == 1.0 {
            return self.factor * self.inner.value(x);
        }
        let argument: Vec<f64> = x.iter().map(|x| x * self.argument_factor).collect();
        self.factor * self.inner.value(&argument)
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        let stretch = self.argument_factor;
        let metric = Metric { step: metric.step * self.factor * stretch * stretch, ..metric };
        if stretch == 1.0 {
            return self.inner.prox(x, metric);
        }
        dense::update(x, stretch, |x, stretch| x * stretch);
        self.inner.prox(x, metric);
        dense::update(x, stretch, |x, stretch| x / stretch);
    }

    fn dimension(&self) -> Option<usize> {
        self.inner.dimension()
    }

    fn is_convex(&self) -> bool {
        self.inner.is_convex()
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        let slope: Vec<f64> = y.iter().map(|y| y / (self.factor * self.argument_factor)).collect();
        Some(self.factor * self.inner.conjugate_value(&slope)?)
    }
}
