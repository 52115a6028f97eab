//! Non-negative points with a given sum.

use numerics::check::Check;
use numerics::dense;

use super::membership::is_at_most;
use super::select::{Leaders, highest};
use super::{FeasibleSet, check_lengths};
use crate::Error;

/// The simplex `x ≥ 0, Σx = r`.
///
/// ```
/// use opt_core::sets::{FeasibleSet, Simplex};
///
/// let mut vertex = [0.0; 3];
/// Simplex::new(2.0)?.minimize_linear(&[5.0, 1.0, 1.0], &mut vertex);
/// assert_eq!(vertex, [0.0, 2.0, 0.0]);
/// # Ok::<(), opt_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Simplex {
    total: f64,
}

impl Simplex {
    /// The probability vectors.
    pub const UNIT: Self = Self { total: 1.0 };

    /// The simplex whose coordinates add up to `total`.
    ///
    /// # Errors
    /// If `total` is not positive and finite.
    pub fn new(total: f64) -> Result<Self, Error> {
        Ok(Self { total: Error::check_positive("the total", total)? })
    }
}

impl FeasibleSet for Simplex {
    fn minimize_linear(&mut self, direction: &[f64], vertex: &mut [f64]) {
        check_lengths(self, direction, vertex);
        vertex.fill(0.0);
        vertex[highest(direction, |slope| -slope)] = self.total;
    }

    fn contains(&mut self, point: &[f64]) -> bool {
        let sum = dense::sum(point.len(), point, |x| x);
        is_at_most(sum, self.total)
            && is_at_most(self.total, sum)
            && point.iter().all(|&x| x >= 0.0)
    }
}

/// The capped simplex `0 ≤ x ≤ c, Σx = r`, such as portfolios with a limit on each holding.
///
/// ```
/// use opt_core::sets::{CappedSimplex, FeasibleSet};
///
/// let mut vertex = [0.0; 3];
/// CappedSimplex::new(3, 1.0, 0.75)?.minimize_linear(&[2.0, 3.0, 1.0], &mut vertex);
/// assert_eq!(vertex, [0.25, 0.0, 0.75]);
/// # Ok::<(), opt_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CappedSimplex {
    dimension: usize,
    simplex: Simplex,
    cap: f64,
    leaders: Leaders,
}

impl CappedSimplex {
    /// Points with `dimension` coordinates of at most `cap`, which add up to `total`.
    ///
    /// # Errors
    /// If `total` or `cap` is not positive and finite, or the caps cannot reach the total.
    pub fn new(dimension: usize, total: f64, cap: f64) -> Result<Self, Error> {
        let (simplex, cap) = (Simplex::new(total)?, Error::check_positive("the cap", cap)?);
        let is_legal = is_at_most(total, dimension as f64 * cap);
        Error::check("the cap", cap, is_legal, "at least the total over the dimension")?;
        Ok(Self { dimension, simplex, cap, leaders: Leaders::default() })
    }
}

impl FeasibleSet for CappedSimplex {
    fn minimize_linear(&mut self, direction: &[f64], vertex: &mut [f64]) {
        check_lengths(self, direction, vertex);
        let (total, cap) = (self.simplex.total, self.cap);
        vertex.fill(0.0);
        let count = ((total / cap).ceil() as usize).max(1);
        for (filled, index) in self.leaders.find(direction, count, |slope| -slope).enumerate() {
            vertex[index] = if filled + 1 < count {
                cap
            } else {
                (total - filled as f64 * cap).clamp(0.0, cap)
            };
        }
    }

    fn dimension(&self) -> Option<usize> {
        Some(self.dimension)
    }

    fn contains(&mut self, point: &[f64]) -> bool {
        self.simplex.contains(point) && point.iter().all(|&x| x <= self.cap)
    }
}
