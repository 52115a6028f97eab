//! Penalties: functions that are finite everywhere.

mod elastic_net;
mod group_lasso;
mod groups;

pub use elastic_net::{ElasticNet, L1, SquaredL2};
pub use group_lasso::{GroupL2, SparseGroupLasso};
pub use groups::Groups;
