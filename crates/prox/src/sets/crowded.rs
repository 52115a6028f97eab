//! The simplex's threshold when much of the vector stays positive. Sweeps over all of it with
//! vectors then beat a list of candidates.

use std::ops::Range;

use crate::dense::{self, Column};

/// A list of candidates is quicker below this many, or below one in `SPARSE` coordinates.
const FEW: usize = 64;
const SPARSE: usize = 16;
/// Several sums are taken over this many coordinates while they are in the first-level cache.
const PIECE: usize = 1024;
const MAX_SWEEPS: usize = 32;
/// The relative error in the total beyond which the threshold has lost too many digits.
const ROUNDING: f64 = 1e-13;

/// Weights that the compiler knows to be 1.
#[derive(Clone, Copy)]
pub(super) struct Even;

impl Column for Even {
    type Item = f64;
    #[inline(always)]
    fn part(self, _: Range<usize>) -> Self {
        self
    }
    #[inline(always)]
    fn at(self, _: usize) -> f64 {
        1.0
    }
}

/// `max(0, size − level/weight)`, keeping a NaN.
#[inline(always)]
pub(super) fn lowered(size: f64, level: f64, weight: f64) -> f64 {
    let left = size - level / weight;
    if left <= 0.0 { 0.0 } else { left }
}

/// The level at which the [`lowered`] sizes add up to `total`, by Newton's method from `least`.
/// Gives `None` if few are positive, or no level is accurate enough.
pub(super) fn crowded_level(
    x: &[f64],
    weights: impl Column<Item = f64>,
    size: impl Fn(f64) -> f64 + Copy,
    total: f64,
    least: f64,
) -> Option<f64> {
    let count = dense::sum(x.len(), (x, weights), |(x, q)| f64::from(size(x) * q > least));
    if count < FEW.max(x.len() / SPARSE) as f64 {
        return None;
    }
    let mut level = least;
    for _ in 0..MAX_SWEEPS {
        let (mut sum, mut mobility) = (0.0, 0.0);
        for start in (0..x.len()).step_by(PIECE) {
            let len = PIECE.min(x.len() - start);
            let piece = (x, weights).part(start..start + len);
            sum += dense::sum(len, piece, |(x, q)| lowered(size(x), level, q));
            mobility +=
                dense::sum(len, piece, |(x, q)| if size(x) * q > level { 1.0 / q } else { 0.0 });
        }
        if (sum - total).abs() <= ROUNDING * total {
            return Some(level);
        }
        level = Some(level + (sum - total) / mobility).filter(|next| next.is_finite())?;
    }
    None
}
