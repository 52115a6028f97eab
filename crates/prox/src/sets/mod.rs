//! Constraints: functions that are zero on a set and infinite outside it.

mod affine;
mod hyperslab;

pub use affine::AffineSet;
pub use hyperslab::Hyperslab;

/// The largest `slope · x` for `x` between two bounds, which may be infinite.
fn interval_support(slope: f64, lower: f64, upper: f64) -> f64 {
    if slope == 0.0 { 0.0 } else { slope * if slope > 0.0 { upper } else { lower } }
}
