//! The scalar equation that a Euclidean norm leads to under an uneven metric.

use crate::dense::{self, Column};

/// Newton's method converges quadratically here; the cap only ends a run on NaN or noise.
const MAX_STEPS: usize = 100;

/// Returns the least `t ≥ 0` with `Σ (aᵢ / (t + dᵢ))² ≤ 1`, where `terms` gives `(aᵢ, dᵢ > 0)`.
///
/// The reciprocal of that norm is concave and nearly linear in `t`, so Newton's method on it
/// climbs to the root from below without overshooting.
pub(crate) fn secular_root<C: Column>(
    len: usize,
    column: C,
    terms: impl Fn(C::Item) -> (f64, f64),
) -> f64 {
    // No single ratio exceeds 1 at the root. Starting there also rules out overflow.
    let mut root = dense::max(len, column, |item| {
        let (a, d) = terms(item);
        a.abs() - d
    })
    .max(0.0);
    for _ in 0..MAX_STEPS {
        let square_and_pole = |item| {
            let (a, d) = terms(item);
            let pole = 1.0 / (root + d);
            (a * pole * (a * pole), pole)
        };
        let squares = dense::sum(len, column, |item| square_and_pole(item).0);
        if squares.is_nan() {
            return squares;
        }
        if squares <= 1.0 + 8.0 * f64::EPSILON {
            break;
        }
        let slope = dense::sum(len, column, |item| {
            let (square, pole) = square_and_pole(item);
            square * pole
        });
        let excess = squares.sqrt() - 1.0;
        root += excess * squares / slope;
        // The next excess would be about the square of this one.
        if excess < f64::EPSILON * 1e4 {
            break;
        }
    }
    root
}
