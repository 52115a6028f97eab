//! Cartesian products.

use std::ops::Range;

use numerics::check::Check;

use super::{FeasibleSet, check_lengths};
use crate::Error;

/// A set for each run of consecutive coordinates.
///
/// ```
/// use opt_core::sets::{Ball, FeasibleSet, Product, Simplex};
///
/// let blocks: [(usize, Box<dyn FeasibleSet>); 2] =
///     [(2, Box::new(Simplex::UNIT)), (1, Box::new(Ball::l1(3.0)?))];
/// let mut vertex = [0.0; 3];
/// Product::new(blocks)?.minimize_linear(&[2.0, 1.0, 1.0], &mut vertex);
/// assert_eq!(vertex, [0.0, 1.0, -3.0]);
/// # Ok::<(), opt_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Product<S = Box<dyn FeasibleSet>> {
    blocks: Vec<(Range<usize>, S)>,
    dimension: usize,
}

impl<S: FeasibleSet> Product<S> {
    /// Takes each block's length and set, in order.
    ///
    /// # Errors
    /// If a length is zero or is not the dimension of its set.
    pub fn new(blocks: impl IntoIterator<Item = (usize, S)>) -> Result<Self, Error> {
        let mut product = Self { blocks: Vec::new(), dimension: 0 };
        for (len, set) in blocks {
            Error::check_count("a block's length", len)?;
            Error::check_length("a block", set.dimension(), len)?;
            let start = product.dimension;
            product.dimension = start.saturating_add(len);
            product.blocks.push((start..product.dimension, set));
        }
        Ok(product)
    }
}

impl<S: FeasibleSet> FeasibleSet for Product<S> {
    fn minimize_linear(&mut self, direction: &[f64], vertex: &mut [f64]) {
        check_lengths(self, direction, vertex);
        for (range, set) in &mut self.blocks {
            set.minimize_linear(&direction[range.clone()], &mut vertex[range.clone()]);
        }
    }

    fn dimension(&self) -> Option<usize> {
        Some(self.dimension)
    }

    fn contains(&mut self, point: &[f64]) -> bool {
        self.blocks.iter_mut().all(|(range, set)| set.contains(&point[range.clone()]))
    }
}
