//! The k-sparse polytope.

use numerics::check::Check;
use numerics::dense;

use super::membership::is_at_most;
use super::select::{Leaders, against};
use super::{FeasibleSet, check_lengths};
use crate::Error;

/// The hull of the points with `k` coordinates at `±r`: `‖x‖∞ ≤ r` and `‖x‖₁ ≤ kr`.
///
/// ```
/// use opt_core::sets::{FeasibleSet, KSparse};
///
/// let mut vertex = [0.0; 3];
/// KSparse::new(2, 1.0)?.minimize_linear(&[3.0, 1.0, -2.0], &mut vertex);
/// assert_eq!(vertex, [-1.0, 0.0, 1.0]);
/// # Ok::<(), opt_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct KSparse {
    count: usize,
    radius: f64,
    leaders: Leaders,
}

impl KSparse {
    /// Takes `k` and `r`.
    ///
    /// # Errors
    /// If `count` is zero, or `radius` is not positive and finite.
    pub fn new(count: usize, radius: f64) -> Result<Self, Error> {
        let count = Error::check_count("the number of non-zeros", count)?;
        let radius = Error::check_positive("the radius", radius)?;
        Ok(Self { count, radius, leaders: Leaders::default() })
    }
}

impl FeasibleSet for KSparse {
    fn minimize_linear(&mut self, direction: &[f64], vertex: &mut [f64]) {
        check_lengths(self, direction, vertex);
        vertex.fill(0.0);
        for index in self.leaders.find(direction, self.count, f64::abs) {
            vertex[index] = against(direction[index], self.radius);
        }
    }

    fn contains(&mut self, point: &[f64]) -> bool {
        is_at_most(dense::sum(point.len(), point, f64::abs), self.count as f64 * self.radius)
            && point.iter().all(|x| x.abs() <= self.radius)
    }
}
