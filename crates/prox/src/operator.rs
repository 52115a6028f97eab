//! The one trait that penalties, constraints and their combinations share.

use crate::Metric;

/// How far, relative to the numbers involved, a point may lie outside a set and still count as
/// inside. It is well above the rounding of a projection in millions of dimensions.
pub(crate) const FEASIBILITY: f64 = 1e-9;

/// A function `f` with a cheap proximity operator. A set is the function that is 0 inside and
/// `∞` outside, and its operator is the projection.
///
/// Your own function needs only [`value`](Self::value) and [`prox`](Self::prox):
///
/// ```
/// use prox::{Metric, Operator};
///
/// /// The barrier `−Σ ln xᵢ`.
/// struct Barrier;
///
/// impl Operator for Barrier {
///     fn value(&self, x: &[f64]) -> f64 {
///         x.iter().map(|x| -x.max(0.0).ln()).sum()
///     }
///
///     fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
///         for (i, x) in x.iter_mut().enumerate() {
///             *x = (*x + (*x * *x + 4.0 * metric.step_at(i)).sqrt()) / 2.0;
///         }
///     }
/// }
///
/// let mut x = [0.0];
/// Barrier.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [1.0]);
/// ```
pub trait Operator {
    /// Returns `f(x)`. Sets forgive a relative violation of 10⁻⁹, which rounding can cause.
    ///
    /// # Panics
    /// If the length of `x` is not the operator's [`dimension`](Self::dimension).
    fn value(&self, x: &[f64]) -> f64;

    /// Replaces `x` with `argmin_z f(z) + Σ qᵢ(zᵢ − xᵢ)² / 2t`, for the metric's `q` and `t`.
    ///
    /// Operators keep their scratch space, hence `&mut self`: repeated calls do not allocate.
    /// A NaN in `x` leaves a NaN in the result.
    ///
    /// # Panics
    /// If `x`, the metric and the operator's [`dimension`](Self::dimension) differ in length.
    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>);

    /// The length that vectors must have, or `None` if any length will do.
    fn dimension(&self) -> Option<usize> {
        None
    }

    /// Whether `f` is known to be convex.
    fn is_convex(&self) -> bool {
        false
    }

    /// Returns the conjugate `f*(y) = sup_x ⟨y, x⟩ − f(x)`, or `None` if it is not known.
    /// Every convex operator of this crate knows it.
    fn conjugate_value(&self, _y: &[f64]) -> Option<f64> {
        None
    }
}

impl<T: Operator + ?Sized> Operator for Box<T> {
    fn value(&self, x: &[f64]) -> f64 {
        (**self).value(x)
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        (**self).prox(x, metric);
    }

    fn dimension(&self) -> Option<usize> {
        (**self).dimension()
    }

    fn is_convex(&self) -> bool {
        (**self).is_convex()
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        (**self).conjugate_value(y)
    }
}

/// Returns the length of `x`, having checked it against the operator's.
#[track_caller]
pub(crate) fn checked_len(operator: &impl Operator, x: &[f64]) -> usize {
    let expected = operator.dimension().unwrap_or(x.len());
    assert_eq!(x.len(), expected, "the vector must have the operator's dimension");
    expected
}

/// Checks that the operator, the vector and the metric agree in length.
#[track_caller]
pub(crate) fn check_lengths(operator: &impl Operator, x: &[f64], metric: Metric<'_>) {
    let len = checked_len(operator, x);
    let weights = metric.weights.map_or(len, <[f64]>::len);
    assert_eq!(weights, len, "the metric must have one weight per coordinate");
}

/// The value of a set's function.
pub(crate) fn indicator(is_inside: bool) -> f64 {
    if is_inside { 0.0 } else { f64::INFINITY }
}

/// The value of the constraint `size ≤ limit`, for a non-negative limit.
pub(crate) fn at_most(size: f64, limit: f64) -> f64 {
    indicator(size <= limit * (1.0 + FEASIBILITY))
}
