//! Scalar functions that give the same bits on every platform, unlike those of `std`.

pub use libm::{
    cos, exp, expf, expm1 as exp_m1, lgamma as ln_gamma, log as ln, log1p as ln_1p, log2, log10,
    logf as lnf, pow, powf, sin, tanh,
};

/// From here on, the asymptotic series of [`digamma`] is exact to rounding.
const SERIES_START: f64 = 12.0;

/// The digamma function `ψ(x) = d/dx ln Γ(x)`, for `x > 0`.
///
/// ```
/// let euler_gamma = 0.577_215_664_901_532_9;
/// assert!((numerics::math::digamma(1.0) + euler_gamma).abs() < 1e-14);
/// ```
pub fn digamma(mut x: f64) -> f64 {
    let mut shift = 0.0;
    while 0.0 < x && x < SERIES_START {
        shift += 1.0 / x;
        x += 1.0;
    }
    let inverse_square = 1.0 / (x * x);
    let series = [1.0 / 132.0, -1.0 / 240.0, 1.0 / 252.0, -1.0 / 120.0, 1.0 / 12.0]
        .iter()
        .fold(0.0, |sum, coefficient| (sum + coefficient) * inverse_square);
    ln(x) - 0.5 / x - series - shift
}

/// The mean of `values` and their sample standard deviation, which is 0 for a single value.
pub fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    (mean, (squares / (count - 1.0).max(1.0)).sqrt())
}
