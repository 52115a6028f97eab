//! Batch proximal gradient: minimises a smooth function plus an [`Operator`](crate::Operator).

mod settings;
mod solver;

pub use settings::{Acceleration, Settings, Solution, Status, StepSize};
pub use solver::ProximalGradient;
