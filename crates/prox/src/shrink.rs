//! The scalar rules behind the sparsity penalties, for `f32` and `f64`.

use std::ops::{Div, Neg, Sub};

/// Moves `x` towards zero by a non-negative `threshold`, stopping at exactly `+0`.
///
/// This is the proximity operator of `threshold · |x|`. It has no branches, so loops over it
/// vectorise, and it keeps a NaN.
///
/// ```
/// assert_eq!([-3.0, 0.5, 2.0].map(|x| prox::soft_threshold(x, 1.0)), [-2.0, 0.0, 1.0]);
/// ```
#[inline(always)]
pub fn soft_threshold<T>(x: T, threshold: T) -> T
where
    T: Copy + PartialOrd + Neg<Output = T> + Sub<Output = T>,
{
    x - clamp(x, -threshold, threshold)
}

/// The factor `max(0, 1 − threshold / norm)` that shrinks a group of coordinates with that norm.
///
/// Multiplying by it is the proximity operator of `threshold · ‖x‖₂` when the metric is even
/// within the group. [`GroupL2`](crate::GroupL2) handles uneven metrics too.
///
/// ```
/// assert_eq!([4.0, 1.0, 0.0].map(|norm| prox::group_shrinkage(norm, 1.0)), [0.75, 0.0, 0.0]);
/// ```
#[inline(always)]
pub fn group_shrinkage<T>(norm: T, threshold: T) -> T
where
    T: Copy + PartialOrd + From<f32> + Sub<Output = T> + Div<Output = T>,
{
    if norm <= threshold { T::from(0.0) } else { T::from(1.0) - threshold / norm }
}

/// Like `f64::clamp`, without the check of the bounds that would stop vectorisation.
#[inline(always)]
pub(crate) fn clamp<T: PartialOrd>(x: T, lower: T, upper: T) -> T {
    let raised = if x < lower { lower } else { x };
    if raised > upper { upper } else { raised }
}
