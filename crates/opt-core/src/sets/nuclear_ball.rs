//! Matrices of small nuclear norm.

use nalgebra::DMatrix;
use numerics::check::Check;
use numerics::dense;

use super::membership::is_at_most;
use super::{FeasibleSet, check_lengths};
use crate::{Error, Stream};

/// Lanczos vectors kept before a restart, and how often their best mixture is tested.
const BASIS: usize = 64;
const TEST_EVERY: usize = 8;
const MAX_RESTARTS: usize = 30;
/// The relative residual at which a singular vector is accepted.
const RESIDUAL: f64 = 1e-10;

/// The matrices, stored row after row, whose singular values add up to at most `r`.
///
/// A vertex has rank one. Lanczos iteration finds it without a full decomposition, which is what
/// a projection would need. Its last bits may differ between platforms.
///
/// ```
/// use opt_core::sets::{FeasibleSet, NuclearBall};
///
/// let mut vertex = [0.0; 4];
/// NuclearBall::new(2, 2, 5.0)?.minimize_linear(&[1.0, 0.0, /**/ 0.0, 2.0], &mut vertex);
/// assert!((vertex[3] + 5.0).abs() < 1e-9 && vertex[0].abs() < 1e-9);
/// # Ok::<(), opt_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct NuclearBall {
    rows: usize,
    columns: usize,
    radius: f64,
    basis: Vec<f64>,
    right: Vec<f64>,
}

impl NuclearBall {
    /// The ball of this radius among matrices of this shape.
    ///
    /// # Errors
    /// If a side is zero, or `radius` is not positive and finite.
    pub fn new(rows: usize, columns: usize, radius: f64) -> Result<Self, Error> {
        Ok(Self {
            rows: Error::check_count("the number of rows", rows)?,
            columns: Error::check_count("the number of columns", columns)?,
            radius: Error::check_positive("the radius", radius)?,
            basis: Vec::new(),
            right: Vec::new(),
        })
    }

    /// Improves `right` as the top eigenvector of `MᵀM`, and returns whether it is good enough.
    fn lanczos(&mut self, matrix: &[f64]) -> bool {
        let Self { columns, basis, right, .. } = self;
        let (width, mut length) = (*columns, dense::norm(right));
        let mut tridiagonal = [[0.0; 2]; BASIS];
        basis.clear();
        for size in 1..=BASIS {
            basis.extend(right.iter().map(|x| x / length));
            let latest = &basis[(size - 1) * width..];
            right.fill(0.0);
            for row in matrix.chunks_exact(width) {
                dense::add_scaled(right, dense::dot(row, latest), row);
            }
            let diagonal = dense::dot(right, latest);
            // The newest vectors first and then all again, or cancellation leaves them skew.
            let vectors = basis.chunks_exact(width).rev();
            for vector in vectors.clone().take(2).chain(vectors) {
                let overlap = dense::dot(right, vector);
                dense::add_scaled(right, -overlap, vector);
            }
            length = dense::norm(right);
            tridiagonal[size - 1] = [diagonal, length];
            let is_exhausted = size == width || length <= RESIDUAL * tridiagonal[0][0];
            if !is_exhausted && size % TEST_EVERY != 0 {
                continue;
            }
            let entry =
                |i: usize, j: usize| *tridiagonal[i.min(j)].get(i.abs_diff(j)).unwrap_or(&0.0);
            let eigen = DMatrix::from_fn(size, size, entry).symmetric_eigen();
            let (top, value) = eigen.eigenvalues.argmax();
            let shares = eigen.eigenvectors.column(top);
            let is_good = is_exhausted || length * shares[size - 1].abs() <= RESIDUAL * value;
            if is_good || size == BASIS {
                right.fill(0.0);
                for (vector, &share) in basis.chunks_exact(width).zip(&shares) {
                    dense::add_scaled(right, share, vector);
                }
                return is_good;
            }
        }
        false
    }
}

impl FeasibleSet for NuclearBall {
    fn minimize_linear(&mut self, direction: &[f64], vertex: &mut [f64]) {
        check_lengths(self, direction, vertex);
        let norm = dense::norm(direction);
        if !norm.is_normal() {
            return vertex.fill(0.0);
        }
        // `vertex` first holds the direction at unit size, whose squares cannot overflow.
        dense::update(vertex, direction, |_, slope| slope * (1.0 / norm));
        let mut stream = Stream::new(0);
        self.right.clear();
        self.right.resize_with(self.columns, || stream.between(-1.0, 1.0));
        (0..MAX_RESTARTS).any(|_| self.lanczos(vertex));
        for row in vertex.chunks_exact_mut(self.columns) {
            let left = dense::dot(row, &self.right);
            dense::update(row, &*self.right, |_, right| left * right);
        }
        // At rank one, the nuclear norm is the Euclidean norm.
        dense::update(vertex, -self.radius / dense::norm(vertex), |x, factor| x * factor);
    }

    fn dimension(&self) -> Option<usize> {
        Some(self.rows.saturating_mul(self.columns))
    }

    fn contains(&mut self, point: &[f64]) -> bool {
        let (norm, rank) = (dense::norm(point), self.rows.min(self.columns));
        let nuclear_norm =
            || DMatrix::from_column_slice(self.columns, self.rows, point).singular_values().sum();
        is_at_most(norm * (rank as f64).sqrt(), self.radius)
            || (is_at_most(norm, self.radius) && is_at_most(nuclear_norm(), self.radius))
    }
}
