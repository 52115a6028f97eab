//! How close and how sparse a vector of weights is.

use super::pairs;
use crate::echo::ratio_db;

fn error_and_energy(weights: &[f64], truth: &[f64]) -> (f64, f64) {
    let add = |(error, energy), (w, t): (&f64, &f64)| (error + (w - t) * (w - t), energy + t * t);
    pairs(weights, truth).fold((0.0, 0.0), add)
}

/// The system mismatch `‖w − w*‖² / ‖w*‖²`.
pub fn system_mismatch(weights: &[f64], truth: &[f64]) -> f64 {
    let (error, energy) = error_and_energy(weights, truth);
    error / energy
}

/// The [`system_mismatch`] in decibels.
pub fn system_mismatch_db(weights: &[f64], truth: &[f64]) -> f64 {
    let (error, energy) = error_and_energy(weights, truth);
    ratio_db(error, energy)
}

/// The share of weights that are exactly zero.
pub fn zero_share(weights: &[f64]) -> f64 {
    weights.iter().filter(|&&weight| weight == 0.0).count() as f64 / weights.len() as f64
}

/// The share of zeros among the weights whose feature was `seen` in training.
///
/// A feature that never occurs has a zero weight under any method, and flatters [`zero_share`].
pub fn seen_zero_share(weights: &[f64], seen: &[bool]) -> f64 {
    let zeros = pairs(weights, seen).filter(|&(&weight, &seen)| seen && weight == 0.0).count();
    zeros as f64 / seen.iter().filter(|&&seen| seen).count() as f64
}

/// The two ways to get a pattern of zeros wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SupportErrors {
    /// Weights that should be zero and are not.
    pub false_non_zeros: usize,
    /// Weights that are zero and should not be.
    pub false_zeros: usize,
}

/// Compares the zeros of `weights` with those of `truth`.
pub fn support_errors(weights: &[f64], truth: &[f64]) -> SupportErrors {
    let only_first =
        |a, b| pairs::<f64, f64>(a, b).filter(|&(&a, &b)| a != 0.0 && b == 0.0).count();
    SupportErrors {
        false_non_zeros: only_first(weights, truth),
        false_zeros: only_first(truth, weights),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_zero_is_counted_apart() {
        let (weights, truth) = ([0.0, 0.0, 1.0, 2.0, 0.0], [3.0, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(zero_share(&weights), 0.6);
        assert_eq!(seen_zero_share(&weights, &[true, false, true, true, true]), 0.5);
        let expected = SupportErrors { false_non_zeros: 2, false_zeros: 1 };
        assert_eq!(support_errors(&weights, &truth), expected);
        assert_eq!(system_mismatch(&weights, &truth), 14.0 / 9.0);
    }
}
