//! Proximity operators under a diagonal metric, and the solvers and online learners built on them.
//!
//! An [`Operator`] is a function `g` that can replace `x` with `argmin_z g(z) + Σ qᵢ(zᵢ − xᵢ)²/2t`,
//! in place. The [`Metric`] holds the step `t` and the weights `q`. For a set, that is projection.
//!
//! ```
//! use prox::batch::{ProximalGradient, Settings};
//! use prox::{L1, Metric, Operator};
//!
//! // One operator. The heavier coordinate shrinks less.
//! let mut x = [3.0, 3.0];
//! L1::new(1.0)?.prox(&mut x, Metric::diagonal(&[1.0, 4.0])?);
//! assert_eq!(x, [2.0, 2.75]);
//!
//! // A whole problem: the lasso ½(2x₀ + x₁ − 4)² + ‖x‖₁.
//! let loss = |x: &[f64], gradient: &mut [f64]| {
//!     let error = 2.0 * x[0] + x[1] - 4.0;
//!     gradient.copy_from_slice(&[2.0 * error, error]);
//!     0.5 * error * error
//! };
//! let lasso = ProximalGradient::new(loss, L1::new(1.0)?, &[0.0; 2], Settings::default())?.run()?;
//! assert!((lasso.point[0] - 1.75).abs() < 1e-6 && lasso.point[1] == 0.0);
//! # Ok::<(), prox::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Penalise | [`L1`], [`SquaredL2`], [`ElasticNet`], [`Huber`], [`GroupL2`], [`SparseGroupLasso`], [`TotalVariation`] |
//! | Penalise without shrinking large values | [`L0`], [`Mcp`], [`Scad`] |
//! | Constrain | [`Bounds`], [`Simplex`], [`L1Ball`], [`L2Ball`], [`Hyperslab`], [`AffineSet`] |
//! | Combine | [`SeparableSum`], [`Translated`], [`Scaled`], [`Conjugate`] |
//! | Solve with all the data at hand | [`batch`] |
//! | Learn from a stream: PDA, RDA, FOBOS and others | [`online`] |
//!
//! Bad settings give an [`Error`] that names the legal range; slices of the wrong length panic.

pub mod batch;
mod calculus;
mod error;
mod metric;
pub mod online;
mod operator;
mod penalties;
mod per_coordinate;
mod secular;
mod sets;
mod shrink;

use numerics::dense;

pub use calculus::{Conjugate, Scaled, SeparableSum, Translated};
pub use error::Error;
pub use metric::Metric;
pub use numerics::random::Stream;
pub use operator::Operator;
pub use penalties::{
    ElasticNet, GroupL2, Groups, Huber, L0, L1, Mcp, Scad, SparseGroupLasso, SquaredL2,
    TotalVariation,
};
pub use per_coordinate::PerCoordinate;
pub use sets::{AffineSet, Bounds, Hyperslab, L1Ball, L2Ball, Simplex};
pub use shrink::{group_shrinkage, soft_threshold};
