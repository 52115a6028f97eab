//! The simplex, and the l1 ball, whose projection is the simplex's on absolute values.

use numerics::check::Check;

use super::crowded::{Even, crowded_level, lowered};
use crate::dense::{self, Column};
use crate::operator::{FEASIBILITY, at_most, check_lengths, indicator};
use crate::{Error, Metric, Operator};

/// The simplex `xᵢ ≥ 0, Σ xᵢ = r`.
///
/// The projection is `max(0, xᵢ − τ/qᵢ)`. Michelot's method (1986) finds `τ` exactly and without
/// sorting, among the few coordinates that a bound from the largest one leaves in question.
///
/// ```
/// use prox::{Metric, Operator, Simplex};
///
/// let mut x = [1.0, 0.5, -3.0];
/// Simplex::new(1.0)?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [0.75, 0.25, 0.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Simplex {
    total: f64,
    candidates: Vec<Candidate>,
}

/// A coordinate that may end up positive.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    index: usize,
    size: f64,
    mobility: f64,
}

impl Simplex {
    /// The simplex whose coordinates add up to `total`; 1 gives probabilities.
    ///
    /// # Errors
    /// If `total` is not positive and finite.
    pub fn new(total: f64) -> Result<Self, Error> {
        Ok(Self { total: Error::check_positive("the total", total)?, candidates: Vec::new() })
    }

    /// Projects the `size(xᵢ)`, and replaces each `xᵢ` with `restore(its new size, xᵢ)`.
    fn project(
        &mut self,
        x: &mut [f64],
        weights: impl Column<Item = f64>,
        size: impl Fn(f64) -> f64 + Copy,
        restore: impl Fn(f64, f64) -> f64,
    ) {
        // No coordinate ends above the total, which bounds τ from below.
        let total = self.total;
        let least = dense::max(x.len(), (&*x, weights), |(x, q)| (size(x) - total) * q);
        if let Some(level) = crowded_level(x, weights, size, total, least) {
            return dense::update(x, weights, |x, q| restore(lowered(size(x), level, q), x));
        }
        self.collect_candidates(x, weights, size, least);
        if !self.lower_candidates() {
            return x.fill(f64::NAN);
        }
        for candidate in &mut self.candidates {
            candidate.size = restore(candidate.size, x[candidate.index]);
        }
        x.fill(0.0);
        for candidate in &self.candidates {
            x[candidate.index] = candidate.size;
        }
    }

    fn collect_candidates(
        &mut self,
        x: &[f64],
        weights: impl Column<Item = f64>,
        size: impl Fn(f64) -> f64,
        least: f64,
    ) {
        self.candidates.clear();
        for (index, &x) in x.iter().enumerate() {
            let (size, weight) = (size(x), weights.at(index));
            if size * weight < least {
                continue;
            }
            self.candidates.push(Candidate { index, size, mobility: 1.0 / weight });
        }
    }

    /// Shifts the candidates onto the plane of the total and drops the negative ones, until
    /// none is left to drop. Shifting in place makes each round mend the rounding of the last.
    fn lower_candidates(&mut self) -> bool {
        let add = |[sum, size, mobility]: [f64; 3], next: &Candidate| {
            [sum + next.size, size + next.size.abs(), mobility + next.mobility]
        };
        loop {
            let [sum, size, mobility] = self.candidates.iter().fold([0.0; 3], add);
            let shift = (sum - self.total) / mobility;
            if !shift.is_finite() {
                return false;
            }
            let (mut kept, mut is_settled) = (0, size <= 2.0 * self.total);
            for next in 0..self.candidates.len() {
                let old = self.candidates[next];
                let size = old.size - shift * old.mobility;
                self.candidates[kept] = Candidate { size, ..old };
                // One that only rounding made negative gets another round.
                kept += usize::from(size >= -FEASIBILITY * old.size.abs());
                is_settled &= size >= 0.0;
            }
            self.candidates.truncate(kept);
            if is_settled {
                return true;
            }
        }
    }
}

impl Operator for Simplex {
    fn value(&self, x: &[f64]) -> f64 {
        let slack = FEASIBILITY * self.total;
        let is_on_plane = (dense::sum(x.len(), x, |x| x) - self.total).abs() <= slack;
        indicator(is_on_plane && dense::max(x.len(), x, |x| -x) <= slack)
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        match metric.weights {
            None => self.project(x, Even, |x| x, |size, _| size),
            Some(weights) => self.project(x, weights, |x| x, |size, _| size),
        }
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        Some(self.total * dense::max(y.len(), y, |y| y))
    }
}

/// The ball `‖x‖₁ ≤ r`. Its projection is a soft threshold, found as for the [`Simplex`].
///
/// ```
/// use prox::{L1Ball, Metric, Operator};
///
/// let mut x = [-1.0, 0.5, 0.1];
/// L1Ball::new(1.0)?.prox(&mut x, Metric::EUCLIDEAN);
/// assert!((x[0] + 0.75).abs() < 1e-15 && (x[1] - 0.25).abs() < 1e-15 && x[2] == 0.0);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct L1Ball {
    face: Simplex,
}

impl L1Ball {
    /// The ball of this radius around the origin.
    ///
    /// # Errors
    /// If `radius` is not positive and finite.
    pub fn new(radius: f64) -> Result<Self, Error> {
        Ok(Self { face: Simplex::new(Error::check_positive("the radius", radius)?)? })
    }
}

impl Operator for L1Ball {
    fn value(&self, x: &[f64]) -> f64 {
        at_most(dense::sum(x.len(), x, f64::abs), self.face.total)
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        if dense::sum(x.len(), &*x, f64::abs) <= self.face.total {
            return;
        }
        // Adding zero turns −0 into +0.
        let restore = |size: f64, x| size.copysign(x) + 0.0;
        match metric.weights {
            None => self.face.project(x, Even, f64::abs, restore),
            Some(weights) => self.face.project(x, weights, f64::abs, restore),
        }
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        Some(self.face.total * dense::max(y.len(), y, f64::abs).max(0.0))
    }
}
