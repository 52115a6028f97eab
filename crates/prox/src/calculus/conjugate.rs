//! Moreau's identity.

use crate::metric::with_steps;
use crate::operator::check_lengths;
use crate::{Error, Metric, Operator, dense};

/// The conjugate `f*(y) = sup_x ⟨y, x⟩ − f(x)` of a convex function.
///
/// Its operator follows from that of `f` under the inverse metric, by Moreau's identity. Its
/// value is NaN if `f` does not know its [`conjugate_value`](Operator::conjugate_value).
///
/// ```
/// use prox::{Conjugate, L1Ball, Metric, Operator};
///
/// let mut max_norm = Conjugate::new(L1Ball::new(1.0)?)?;
/// let mut x = [3.0, -1.0];
/// max_norm.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!((x, max_norm.value(&x)), ([2.0, -1.0], 2.0));
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Conjugate<T> {
    inner: T,
    dual: Vec<f64>,
    inverse_weights: Vec<f64>,
}

impl<T: Operator> Conjugate<T> {
    /// The conjugate of `inner`.
    ///
    /// # Errors
    /// If `inner` is not [convex](Operator::is_convex).
    pub fn new(inner: T) -> Result<Self, Error> {
        if !inner.is_convex() {
            return Err(Error::NotConvex);
        }
        Ok(Self { inner, dual: Vec::new(), inverse_weights: Vec::new() })
    }
}

impl<T: Operator> Operator for Conjugate<T> {
    fn value(&self, x: &[f64]) -> f64 {
        self.inner.conjugate_value(x).unwrap_or(f64::NAN)
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        let weights = metric.weights.map(|weights| {
            self.inverse_weights.resize(weights.len(), 0.0);
            dense::update(&mut self.inverse_weights, weights, |_, q| 1.0 / q);
            self.inverse_weights.as_slice()
        });
        let inverse = Metric { step: 1.0 / metric.step, weights };
        with_steps!(steps = inverse => dense::update(x, steps, |x, step| x * step));
        x.clone_into(&mut self.dual);
        self.inner.prox(&mut self.dual, inverse);
        // Subtracting before scaling back leaves an exact zero where the operator moved nothing.
        with_steps!(steps = metric => {
            dense::update(x, (&*self.dual, steps), |x, (dual, step)| (x - dual) * step);
        });
    }

    fn dimension(&self) -> Option<usize> {
        self.inner.dimension()
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        Some(self.inner.value(y))
    }
}
