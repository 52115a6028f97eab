//! The Frank-Wolfe methods that choose their steps from the objective.

mod active_set;
mod line_search;
mod method;
mod solver;

pub use method::{Method, StepRule, Variant};
pub use solver::FrankWolfe;
