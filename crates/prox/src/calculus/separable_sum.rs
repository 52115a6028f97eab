//! A different function on each run of coordinates.

use std::ops::Range;

use numerics::check::Check;

use crate::operator::{check_lengths, checked_len};
use crate::{Error, Metric, Operator};

/// The sum `f₁(x₁) + f₂(x₂) + …` over consecutive blocks of the vector.
///
/// ```
/// use prox::{Bounds, L1, Metric, Operator, SeparableSum};
///
/// let blocks: [(usize, Box<dyn Operator>); 2] =
///     [(2, Box::new(L1::new(1.0)?)), (1, Box::new(Bounds::non_negative()))];
/// let mut x = [3.0, -3.0, -3.0];
/// SeparableSum::new(blocks)?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [2.0, -2.0, 0.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SeparableSum<T = Box<dyn Operator>> {
    blocks: Vec<(Range<usize>, T)>,
}

impl<T: Operator> SeparableSum<T> {
    /// Takes each block's length and function, in order.
    ///
    /// # Errors
    /// If a length is zero or is not the dimension of its function.
    pub fn new(blocks: impl IntoIterator<Item = (usize, T)>) -> Result<Self, Error> {
        let mut end = 0_usize;
        let place = |(len, operator): (usize, T)| {
            Error::check("a block's length", len as f64, len > 0, "at least 1")?;
            Error::check_length("a block", operator.dimension(), Some(len))?;
            let start = end;
            end = start.saturating_add(len);
            Ok((start..end, operator))
        };
        Ok(Self { blocks: blocks.into_iter().map(place).collect::<Result<_, Error>>()? })
    }
}

impl<T: Operator> Operator for SeparableSum<T> {
    fn value(&self, x: &[f64]) -> f64 {
        checked_len(self, x);
        self.blocks.iter().map(|(range, block)| block.value(&x[range.clone()])).sum()
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        for (range, block) in &mut self.blocks {
            block.prox(&mut x[range.clone()], metric.part(range.clone()));
        }
    }

    fn dimension(&self) -> Option<usize> {
        Some(self.blocks.last().map_or(0, |(range, _)| range.end))
    }

    fn is_convex(&self) -> bool {
        self.blocks.iter().all(|(_, block)| block.is_convex())
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        checked_len(self, y);
        self.blocks.iter().map(|(range, block)| block.conjugate_value(&y[range.clone()])).sum()
    }
}
