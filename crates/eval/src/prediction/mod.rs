//! Measures of classifiers, regressors and their weights, on plain arrays.
//!
//! A measure of nothing is NaN, and slices of different lengths panic.
//!
//! ```
//! use eval::prediction::{Ranking, error_rate, system_mismatch_db, zero_share};
//!
//! assert_eq!(error_rate(&["cat", "dog"], &["cat", "cat"]), 0.5);
//! assert_eq!(Ranking::new([(0.9, true), (0.2, false), (0.4, true)]).auc(), 1.0);
//! assert!((system_mismatch_db(&[0.9, 0.0], &[1.0, 0.0]) + 20.0).abs() < 1e-9);
//! assert_eq!(zero_share(&[0.9, 0.0]), 0.5);
//! ```

mod ranking;
mod weights;

use numerics::math::ln;
pub use ranking::Ranking;
pub use weights::{
    SupportErrors, seen_zero_share, support_errors, system_mismatch, system_mismatch_db, zero_share,
};

/// The least probability that [`surprise`] believes, so that one wrong certainty is not infinite.
const LEAST_PROBABILITY: f64 = 1e-15;

fn pairs<'a, A, B>(a: &'a [A], b: &'a [B]) -> impl Iterator<Item = (&'a A, &'a B)> {
    assert_eq!(a.len(), b.len(), "the two slices have one length");
    a.iter().zip(b)
}

/// The share of predictions that differ from the truth.
///
/// Given sets of labels, it counts a row as wrong if any of its labels is.
pub fn error_rate<T: PartialEq>(predicted: &[T], truth: &[T]) -> f64 {
    pairs(predicted, truth).filter(|(a, b)| a != b).count() as f64 / truth.len() as f64
}

/// The mean of `(predicted − truth)²`.
pub fn mean_squared_error(predicted: &[f64], truth: &[f64]) -> f64 {
    pairs(predicted, truth).map(|(a, b)| (a - b) * (a - b)).sum::<f64>() / truth.len() as f64
}

/// `−ln p`: the log loss of one outcome that was given the probability `p`, taken as at least 10⁻¹⁵.
pub fn surprise(probability: f64) -> f64 {
    0.0 - ln(probability.max(LEAST_PROBABILITY))
}

/// The mean [`surprise`] of two-class outcomes, given the probability of `true` for each.
pub fn log_loss(probabilities: &[f64], truth: &[bool]) -> f64 {
    let loss = |(&p, &is_positive): (&f64, &bool)| surprise(if is_positive { p } else { 1.0 - p });
    pairs(probabilities, truth).map(loss).sum::<f64>() / truth.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coin_loses_ln_two_and_a_wrong_certainty_stays_finite() {
        assert_eq!(log_loss(&[0.5, 0.5], &[true, false]), std::f64::consts::LN_2);
        assert!((log_loss(&[1.0], &[false]) - 15.0 * std::f64::consts::LN_10).abs() < 1e-12);
    }

    #[test]
    fn errors_are_averaged_over_rows() {
        assert_eq!(mean_squared_error(&[1.0, 5.0], &[2.0, 2.0]), 5.0);
        assert_eq!(error_rate(&[vec![1, 2], vec![3]], &[vec![1], vec![3]]), 0.5);
    }
}
