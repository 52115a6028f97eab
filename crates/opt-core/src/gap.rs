//! Measures of how far a point is from stationary.

use numerics::dense;

use crate::FeasibleSet;

/// Returns the Frank-Wolfe gap `max_v ⟨∇f(x), x − v⟩`, and leaves the best `v` in `vertex`.
///
/// It is zero exactly at stationary points, and bounds `f(x) − f*` if `f` is convex.
///
/// # Panics
/// If the slices differ in length.
pub fn frank_wolfe_gap(
    set: &mut impl FeasibleSet,
    x: &[f64],
    gradient: &[f64],
    vertex: &mut [f64],
) -> f64 {
    assert!(x.len() == gradient.len() && x.len() == vertex.len(), "one length for all three");
    set.minimize_linear(gradient, vertex);
    dense::sum(x.len(), (gradient, (x, &*vertex)), |(slope, (x, v))| slope * (x - v))
}

/// The Frank-Wolfe gap within the hull of the vertices picked so far, or 0 if there are none.
///
/// Each item is a picked vertex `v`: its weight in `x`, then `⟨∇f(x), v⟩`. The result is the
/// weighted mean of those slopes less the smallest. It falls to zero even where the full gap
/// cannot, as when `f` is unbounded at the boundary (LDA with a prior below 1).
///
/// ```
/// assert_eq!(opt_core::picked_gap([(0.25, 4.0), (0.25, 2.0)]), 1.0);
/// ```
pub fn picked_gap(picked: impl IntoIterator<Item = (f64, f64)>) -> f64 {
    let (mut mass, mut weighted, mut least) = (0.0, 0.0, f64::INFINITY);
    for (weight, slope) in picked {
        mass += weight;
        weighted += weight * slope;
        least = least.min(slope);
    }
    if mass > 0.0 { weighted / mass - least } else { 0.0 }
}
