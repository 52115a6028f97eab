//! The solutions of a system of linear equations.

use numerics::check::Check;

use crate::metric::Steps;
use crate::operator::{FEASIBILITY, check_lengths, checked_len, indicator};
use crate::{Error, Metric, Operator, dense};

/// A row that keeps less than this share of its length is a combination of earlier rows.
const DEPENDENT: f64 = 1e-12;

/// The set `Ax = b`. Redundant equations are allowed.
///
/// With `m` equations in `n` unknowns a projection costs `O(mn)`, after `O(m²n)` once for the
/// set and once each time the metric's weights change. The rows are orthogonalised, which avoids
/// the squared condition number of the normal equations.
///
/// ```
/// use prox::{AffineSet, Metric, Operator};
///
/// let rows = [1.0, 0.0, 0.0, /**/ 0.0, 2.0, 0.0];
/// let mut x = [5.0, 5.0, 5.0];
/// AffineSet::new(&rows, &[1.0, 4.0])?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [1.0, 2.0, 5.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AffineSet {
    dimension: usize,
    /// With orthonormal rows.
    equations: Equations,
    /// The same set in the coordinates `√qᵢ·xᵢ`, where the latest metric is Euclidean.
    stretched: Equations,
    weights: Vec<f64>,
    stretch: Vec<f64>,
}

#[derive(Clone, Debug, Default)]
struct Equations {
    rows: Vec<f64>,
    offsets: Vec<f64>,
}

impl Equations {
    fn iter(&self, dimension: usize) -> impl Iterator<Item = (&[f64], f64)> {
        self.rows.chunks_exact(dimension).zip(self.offsets.iter().copied())
    }

    /// Removes from an equation its part along these ones, and returns the offset left.
    fn eliminate(&self, row: &mut [f64], mut offset: f64) -> f64 {
        // A second round of Gram-Schmidt restores the orthogonality that cancellation loses.
        for _ in 0..2 {
            for (unit, unit_offset) in self.iter(row.len()) {
                let overlap = dense::dot(unit, row);
                dense::add_scaled(row, -overlap, unit);
                offset -= overlap * unit_offset;
            }
        }
        offset
    }

    fn push_normalised(&mut self, row: &[f64], offset: f64) {
        let length = dense::norm(row);
        if length > 0.0 {
            self.rows.extend(row.iter().map(|a| a / length));
            self.offsets.push(offset / length);
        }
    }

    fn project(&self, x: &mut [f64]) {
        for (unit, offset) in self.iter(x.len()) {
            dense::add_scaled(x, offset - dense::dot(unit, x), unit);
        }
    }
}

impl AffineSet {
    /// Takes `A` row after row, and `b`.
    ///
    /// # Errors
    /// If there is no equation, the rows are not of one length, a number is not finite, or the
    /// equations contradict each other.
    pub fn new(rows: &[f64], offsets: &[f64]) -> Result<Self, Error> {
        let count = offsets.len();
        Error::check("the number of equations", count as f64, count > 0, "at least 1")?;
        let dimension = rows.len().div_ceil(count).max(1);
        Error::check_length("the matrix", Some(dimension * count), Some(rows.len()))?;
        Error::check_all_finite("a matrix entry", rows)?;
        Error::check_all_finite("an offset", offsets)?;

        let mut equations = Equations::default();
        for (index, (row, &offset)) in rows.chunks_exact(dimension).zip(offsets).enumerate() {
            let (length, mut rest) = (dense::norm(row), row.to_vec());
            let offset = equations.eliminate(&mut rest, offset);
            if dense::norm(&rest) > DEPENDENT * length {
                equations.push_normalised(&rest, offset);
            } else if offset.abs() > FEASIBILITY * length * dense::norm(&equations.offsets) {
                return Err(Error::Inconsistent { row: index });
            }
        }
        let stretched = Equations::default();
        Ok(Self { dimension, equations, stretched, weights: Vec::new(), stretch: Vec::new() })
    }

    fn adopt_weights(&mut self, weights: &[f64]) {
        weights.clone_into(&mut self.weights);
        self.stretched.rows.clear();
        self.stretched.offsets.clear();
        // `stretch` holds one row at a time until the rows are done.
        let row = &mut self.stretch;
        row.resize(self.dimension, 0.0);
        for (unit, offset) in self.equations.iter(self.dimension) {
            dense::update(row, (unit, weights), |_, (a, q)| a / q.sqrt());
            let offset = self.stretched.eliminate(row, offset);
            self.stretched.push_normalised(row, offset);
        }
        dense::update(&mut self.stretch, weights, |_, q| q.sqrt());
    }
}

impl Operator for AffineSet {
    fn value(&self, x: &[f64]) -> f64 {
        let slack = FEASIBILITY * dense::norm(x).max(1.0);
        let mut equations = self.equations.iter(checked_len(self, x));
        indicator(equations.all(|(unit, offset)| (dense::dot(unit, x) - offset).abs() <= slack))
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        if let Some(weights) = metric.weights {
            if weights != self.weights {
                self.adopt_weights(weights);
            }
            dense::update(x, &*self.stretch, |x, stretch| x * stretch);
            self.stretched.project(x);
            dense::update(x, Steps(1.0, &self.stretch), |x, shrink| x * shrink);
        }
        // After an uneven metric this only removes rounding, which the stretch can magnify.
        self.equations.project(x);
    }

    fn dimension(&self) -> Option<usize> {
        Some(self.dimension)
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        checked_len(self, y);
        let mut across = y.to_vec();
        let support = -self.equations.eliminate(&mut across, 0.0);
        Some(support + indicator(dense::norm(&across) <= FEASIBILITY * dense::norm(y).max(1.0)))
    }
}
