//! Penalties: functions that are finite everywhere.

mod elastic_net;
mod group_lasso;
mod groups;
mod huber;
mod nonconvex;
mod total_variation;

pub use elastic_net::{ElasticNet, L1, SquaredL2};
pub use group_lasso::{GroupL2, SparseGroupLasso};
pub use groups::Groups;
pub use huber::Huber;
pub use nonconvex::{L0, Mcp, Scad};
pub use total_variation::TotalVariation;
