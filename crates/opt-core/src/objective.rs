//! Functions to minimise.

/// A differentiable function. Any closure `|x: &[f64], gradient: &mut [f64]| value` is one.
pub trait Objective {
    /// Returns the value at `x`, and overwrites `gradient` with the gradient there.
    ///
    /// Outside its domain a function may return `∞` or NaN; adaptive steps then step back.
    fn evaluate(&mut self, x: &[f64], gradient: &mut [f64]) -> f64;

    /// A short cut for an `x` that is zero outside `support`: returns the value, and overwrites
    /// only the gradient's entries in `support`. The default, `None`, says that there is none.
    ///
    /// Most steps of [`Variant::Corrective`](crate::Variant::Corrective) need no more than this.
    fn evaluate_within(
        &mut self,
        _x: &[f64],
        _support: &[usize],
        _gradient: &mut [f64],
    ) -> Option<f64> {
        None
    }

    /// The length that points must have, or `None` if any length will do.
    fn dimension(&self) -> Option<usize> {
        None
    }
}

impl<F: FnMut(&[f64], &mut [f64]) -> f64> Objective for F {
    fn evaluate(&mut self, x: &[f64], gradient: &mut [f64]) -> f64 {
        self(x, gradient)
    }
}
