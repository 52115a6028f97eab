//! The hull of listed points.

use numerics::check::Check;
use numerics::dense;

use super::{FeasibleSet, check_lengths};
use crate::Error;

/// All mixtures of some given points.
///
/// ```
/// use opt_core::sets::{ConvexHull, FeasibleSet};
///
/// let mut triangle = ConvexHull::new(&[0.0, 0.0, /**/ 2.0, 0.0, /**/ 1.0, 3.0], 3)?;
/// let mut vertex = [0.0; 2];
/// triangle.minimize_linear(&[0.0, -1.0], &mut vertex);
/// assert_eq!(vertex, [1.0, 3.0]);
/// # Ok::<(), opt_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ConvexHull {
    points: Vec<f64>,
    dimension: usize,
}

impl ConvexHull {
    /// Takes `count` points, one after another.
    ///
    /// # Errors
    /// If there is no point, they are not of one length, or a number is not finite.
    pub fn new(points: &[f64], count: usize) -> Result<Self, Error> {
        Error::check_count("the number of points", count)?;
        let dimension = Error::check_rows("the points", points, count)?;
        Ok(Self { points: points.to_vec(), dimension })
    }
}

impl FeasibleSet for ConvexHull {
    fn minimize_linear(&mut self, direction: &[f64], vertex: &mut [f64]) {
        check_lengths(self, direction, vertex);
        let points = self.points.chunks_exact(self.dimension);
        let costs = points.map(|point| (dense::dot(direction, point), point));
        let best = costs.reduce(|best, next| if next.0 < best.0 { next } else { best });
        vertex.copy_from_slice(best.expect("a hull has a point").1);
    }

    fn dimension(&self) -> Option<usize> {
        Some(self.dimension)
    }
}
