//! Boxes.

use numerics::check::Check;
use numerics::dense;

use super::{FeasibleSet, check_lengths};
use crate::Error;

/// The box `lowerᵢ ≤ xᵢ ≤ upperᵢ`.
///
/// ```
/// use opt_core::sets::{Bounds, FeasibleSet};
///
/// let mut vertex = [0.0; 2];
/// Bounds::new(&[-1.0, 2.0], &[1.0, 3.0])?.minimize_linear(&[1.0, -1.0], &mut vertex);
/// assert_eq!(vertex, [-1.0, 3.0]);
/// # Ok::<(), opt_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    lower: Vec<f64>,
    upper: Vec<f64>,
}

impl Bounds {
    /// Takes both bounds of each coordinate.
    ///
    /// # Errors
    /// If the two differ in length, a bound is not finite, or a pair is in the wrong order.
    pub fn new(lower: &[f64], upper: &[f64]) -> Result<Self, Error> {
        Error::check_length("the upper bounds", Some(lower.len()), upper.len())?;
        Error::check_all_finite("a lower bound", lower)?;
        Error::check_all_finite("an upper bound", upper)?;
        for (&lower, &upper) in lower.iter().zip(upper) {
            Error::check("an upper bound", upper, lower <= upper, "at least its lower bound")?;
        }
        Ok(Self { lower: lower.to_vec(), upper: upper.to_vec() })
    }
}

impl FeasibleSet for Bounds {
    fn minimize_linear(&mut self, direction: &[f64], vertex: &mut [f64]) {
        check_lengths(self, direction, vertex);
        let columns = (direction, (&*self.lower, &*self.upper));
        dense::update(
            vertex,
            columns,
            |_, (slope, (low, high))| if slope < 0.0 { high } else { low },
        );
    }

    fn dimension(&self) -> Option<usize> {
        Some(self.lower.len())
    }

    fn contains(&mut self, point: &[f64]) -> bool {
        let bounds = self.lower.iter().zip(&self.upper);
        point.iter().zip(bounds).all(|(x, (lower, upper))| (lower..=upper).contains(&x))
    }
}
