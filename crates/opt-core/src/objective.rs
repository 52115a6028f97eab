//! Functions to minimise.

/// A differentiable function. Any closure `|x, gradient| value` is one.
pub trait Objective {
    /// Returns the value at `x`, and overwrites `gradient` with the gradient there.
    fn evaluate(&mut self, x: &[f64], gradient: &mut [f64]) -> f64;
}

impl<F: FnMut(&[f64], &mut [f64]) -> f64> Objective for F {
    fn evaluate(&mut self, x: &[f64], gradient: &mut [f64]) -> f64 {
        self(x, gradient)
    }
}
