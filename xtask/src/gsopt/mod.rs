//! The experiments of the GS-OPT paper, and those that it lacks.

mod comparison;
mod contender;
mod corpus;
mod gap;
mod probability;
mod trial;
mod variants;

pub use comparison::{compare, contenders};
pub use contender::Contender;

use crate::Experiment;

pub(crate) const EXPERIMENTS: [Experiment; 6] = [
    probability::FIGURE_2,
    probability::FIGURE_3,
    comparison::FIGURE_4,
    variants::UNSCALED,
    variants::MIXING_WEIGHT,
    gap::GAP,
];
