//! Total variation along a line.

use std::collections::VecDeque;

use crate::operator::{FEASIBILITY, check_lengths, checked_len, indicator};
use crate::per_coordinate::with_column;
use crate::shrink::clamp;
use crate::{Error, Metric, Operator, PerCoordinate, dense};

/// One-dimensional total variation `Σ λᵢ|xᵢ₊₁ − xᵢ|`, which favours flat stretches.
///
/// The operator is exact and takes `O(n)` time on any input. It is Johnson's dynamic programme
/// (2013), with weights on both the coordinates and the differences.
///
/// ```
/// use prox::{Metric, Operator, TotalVariation};
///
/// let mut x = [0.0, 1.0, 9.0, 8.0];
/// TotalVariation::new(2.0)?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [1.5, 1.5, 7.5, 7.5]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TotalVariation {
    strength: PerCoordinate,
    derivative: Derivative,
    upper_limits: Vec<f64>,
}

/// The derivative of the least cost so far, as a function of the latest coordinate. It is
/// piecewise linear, and equals `−cap` before the first knot and `cap` after the last.
#[derive(Clone, Debug, Default)]
struct Derivative {
    knots: VecDeque<Knot>,
    cap: f64,
}

#[derive(Clone, Copy, Debug)]
struct Knot {
    position: f64,
    slope_change: f64,
}

impl Derivative {
    /// Adds the line `weight · (z − target)`, then clips the sum at `±cap`. Returns the two
    /// positions at which the clipping starts.
    #[inline]
    fn add_and_clip(&mut self, target: f64, weight: f64, cap: f64) -> (f64, f64) {
        // Each end piece is held as the line `slope · z − height`, which is zero at the crossing.
        let (mut low_slope, mut height) = (weight, weight * target + (self.cap - cap));
        while let Some(knot) = self.knots.pop_front_if(|knot| low_slope * knot.position < height) {
            low_slope += knot.slope_change;
            height += knot.slope_change * knot.position;
        }
        let lower = height / low_slope;

        let (mut high_slope, mut height) = (weight, weight * target - (self.cap - cap));
        while let Some(knot) = self.knots.pop_back_if(|knot| high_slope * knot.position > height) {
            high_slope -= knot.slope_change;
            height -= knot.slope_change * knot.position;
        }
        let upper = height / high_slope;

        if cap > 0.0 {
            self.knots.push_front(Knot { position: lower, slope_change: low_slope });
            self.knots.push_back(Knot { position: upper, slope_change: -high_slope });
        } else {
            self.knots.clear();
        }
        self.cap = cap;
        (lower, upper)
    }
}

impl TotalVariation {
    /// Takes `λ`, for all differences or for each. There is one difference fewer than coordinates.
    ///
    /// # Errors
    /// If a strength is negative or not finite.
    pub fn new(strength: impl Into<PerCoordinate>) -> Result<Self, Error> {
        let strength = strength.into().non_negative("the total variation strength")?;
        Ok(Self { strength, derivative: Derivative::default(), upper_limits: Vec::new() })
    }
}

impl Operator for TotalVariation {
    fn value(&self, x: &[f64]) -> f64 {
        let Some(differences) = checked_len(self, x).checked_sub(1) else { return 0.0 };
        with_column!(strength = self.strength => {
            dense::sum(differences, ((x, &x[1..]), strength), |((a, b), edge)| edge * (b - a).abs())
        })
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        let Some(last) = x.len().checked_sub(1) else { return };
        if !dense::sum(x.len(), &*x, |x| x).is_finite() {
            return x.fill(f64::NAN);
        }
        // No difference is ever pulled harder than this. A larger cap would only cost digits.
        let spread = dense::max(x.len(), &*x, |x| x) + dense::max(x.len(), &*x, |x| -x);
        let pull =
            spread * metric.weights.map_or(x.len() as f64, |q| dense::sum(q.len(), q, |q| q));

        self.upper_limits.resize(x.len(), 0.0);
        for (i, (x, upper)) in x.iter_mut().zip(&mut self.upper_limits).enumerate() {
            let cap = if i < last { pull.min(self.strength.at(i) * metric.step) } else { 0.0 };
            let weight = metric.weights.map_or(1.0, |weights| weights[i]);
            (*x, *upper) = self.derivative.add_and_clip(*x, weight, cap);
        }
        let mut next = x[last];
        for (lower, &upper) in x.iter_mut().zip(&self.upper_limits).rev().skip(1) {
            next = clamp(next, *lower, upper);
            *lower = next;
        }
    }

    fn dimension(&self) -> Option<usize> {
        self.strength.dimension().map(|differences| differences + 1)
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        let len = checked_len(self, y);
        let slack = FEASIBILITY * dense::sum(len, y, f64::abs).max(1.0);
        let mut running = 0.0;
        Some(indicator((0..len).all(|i| {
            running += y[i];
            running.abs() <= slack + if i + 1 < len { self.strength.at(i) } else { 0.0 }
        })))
    }
}
