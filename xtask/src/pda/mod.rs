//! The experiments of the PDA slides, other than echo cancellation.

mod classification;
mod datasets;
mod identification;
mod multikernel;
mod protocol;
mod stand_ins;

use crate::Experiment;

pub(crate) const EXPERIMENTS: [Experiment; 4] = [
    classification::MNIST,
    classification::RCV1,
    identification::EXPERIMENT,
    multikernel::EXPERIMENT,
];
