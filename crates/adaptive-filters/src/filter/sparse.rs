//! PAPA, APFBS and PDA: the learner of `prox`, on windows of a delay line.

use numerics::dense::dot;
use prox::online::{Cost, Method, Proportionate, Settings};
use serde::{Deserialize, Serialize};

use super::delay_line::DelayLine;
use super::{FilterSettings, Learning};
use crate::Error;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Sparse {
    learner: Proportionate,
    inputs: DelayLine<f64>,
    targets: DelayLine<f64>,
}

impl Sparse {
    pub fn new(
        &FilterSettings { algorithm, taps, step_size, regulariser }: &FilterSettings,
        method: Method,
        euclidean_share: f64,
        l1: f64,
    ) -> Result<Self, Error> {
        let (window, published) = (algorithm.order(), Settings::new(method, Cost::Hyperplane));
        let settings =
            Settings { step_size, regulariser, euclidean_share, l1, window, ..published };
        let (inputs, targets) = (DelayLine::new(taps + window - 1), DelayLine::new(window));
        let mut filter = Self { learner: Proportionate::new(settings, taps)?, inputs, targets };
        // The first step allocates the matrix of its solve, and silence teaches nothing.
        filter.step(0.0, 0.0, Learning::Active);
        Ok(filter)
    }

    pub fn step(&mut self, input: f64, desired: f64, learning: Learning) -> f64 {
        self.inputs.push(input);
        self.targets.push(desired);
        let (taps, inputs) = (self.weights().len(), self.inputs.latest());
        let vector = |age: usize| &inputs[age..][..taps];
        let predicted = match learning {
            Learning::Active => self.learner.step(vector, self.targets.latest()),
            Learning::Frozen => dot(self.weights(), vector(0)),
        };
        desired - predicted
    }

    pub fn weights(&self) -> &[f64] {
        self.learner.weights()
    }
}
