//! Proximity operators under a metric, and the online learners built on them.

mod dense;
mod error;
mod metric;
pub mod online;
mod operator;
mod penalties;
mod per_coordinate;
mod secular;
mod sets;
mod shrink;

pub use error::Error;
pub use metric::Metric;
pub use operator::Operator;
pub use penalties::{ElasticNet, GroupL2, Groups, L1, SparseGroupLasso, SquaredL2};
pub use per_coordinate::PerCoordinate;
pub use sets::{AffineSet, Hyperslab};
pub use shrink::{group_shrinkage, soft_threshold};
