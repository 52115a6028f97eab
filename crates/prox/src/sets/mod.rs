//! Constraints: functions that are zero on a set and infinite outside it.

mod affine;
mod bounds;
mod crowded;
mod hyperslab;
mod l2_ball;
mod simplex;

pub use affine::AffineSet;
pub use bounds::Bounds;
pub use hyperslab::Hyperslab;
pub use l2_ball::L2Ball;
pub use simplex::{L1Ball, Simplex};

/// The largest `slope · x` for `x` between two bounds, which may be infinite.
fn interval_support(slope: f64, lower: f64, upper: f64) -> f64 {
    if slope == 0.0 { 0.0 } else { slope * if slope > 0.0 { upper } else { lower } }
}
