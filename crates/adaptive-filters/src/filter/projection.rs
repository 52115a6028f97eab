//! The multipliers of an affine projection on a delay line.
//!
//! After the step `(R + δI)a = μe` the window's errors are `e − Ra = (1 − μ)e + δa`. The window
//! then moves by one sample, so only its newest error needs an inner product.

use prox::online::WindowSystem;
use serde::{Deserialize, Serialize};

use super::{FilterSettings, Learning};

/// The least regulariser, relative to the input's energy, that keeps a pure tone solvable.
const CONDITION_FLOOR: f64 = 1e-7;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Projection {
    step_size: f64,
    regulariser: f64,
    /// Newest first.
    errors: Vec<f64>,
    multipliers: Vec<f64>,
    #[serde(skip)]
    system: WindowSystem,
}

impl Projection {
    pub fn new(&FilterSettings { algorithm, step_size, regulariser, .. }: &FilterSettings) -> Self {
        let zeros = vec![0.0; algorithm.order()];
        let system = WindowSystem::default();
        let mut projection =
            Self { step_size, regulariser, errors: zeros.clone(), multipliers: zeros, system };
        // The first solve allocates its matrix.
        projection.solve(Learning::Frozen, 0.0, 0.0, |_, _| 0.0);
        projection
    }

    /// Drops the window's errors, which belong to weights that are gone.
    pub fn forget(&mut self) {
        self.errors.fill(0.0);
    }

    /// The multipliers `a`, given the newest error, the Gram matrix and a bound on its entries.
    #[inline(always)]
    pub fn solve(
        &mut self,
        learning: Learning,
        error: f64,
        energy: f64,
        gram: impl FnMut(usize, usize) -> f64,
    ) -> &[f64] {
        let regulariser = self.regulariser.max(CONDITION_FLOOR * energy);
        let step_size = if learning == Learning::Active { self.step_size } else { 0.0 };
        let mut newer = error;
        for (error, multiplier) in self.errors.iter_mut().zip(&mut self.multipliers) {
            std::mem::swap(error, &mut newer);
            *multiplier = step_size * *error;
        }
        self.system.solve(gram, regulariser, &mut self.multipliers);
        for (error, multiplier) in self.errors.iter_mut().zip(&self.multipliers) {
            *error = (1.0 - step_size) * *error + regulariser * multiplier;
        }
        &self.multipliers
    }
}
