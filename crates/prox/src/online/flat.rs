//! Flat-threshold PDA under the variable metric, at the cost of a row's non-zeros.

use numerics::sparse::SparseRow;
use serde::{Deserialize, Serialize};

use super::Settings;
use super::cost::projection_share;
use crate::soft_threshold;

/// One output. A weight depends on its own dual alone, so the metric's sum `Σ 1/(|wᵢ| + ε)` can
/// be kept up to date from the weights that a row touches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Flat {
    /// `−ηs`.
    dual: Vec<f64>,
    /// The zeros' part of the sum dwarfs the rest, so the two are kept apart.
    zeros: f64,
    live_sum: f64,
}

impl Flat {
    pub fn new(len: usize) -> Self {
        Self { dual: vec![0.0; len], zeros: len as f64, live_sum: 0.0 }
    }

    pub fn len(&self) -> usize {
        self.dual.len()
    }

    pub fn weight(&self, settings: &Settings, position: usize) -> f64 {
        soft_threshold(self.dual[position], settings.step_size * settings.l1)
    }

    /// Returns the score before the step. The intercept's weight, if there is one, comes last.
    pub fn step(
        &mut self,
        settings: &Settings,
        row: SparseRow<'_>,
        target: f64,
        weight: f64,
    ) -> f64 {
        let Settings { euclidean_share: share, weight_floor: floor, step_size, .. } = *settings;
        let constant = (settings.intercept != 0.0).then(|| (self.len() - 1, settings.intercept));
        let entries =
            row.iter().map(|(index, value)| (index as usize, value.into())).chain(constant);
        let scale = (1.0 - share) * self.len() as f64 / (self.zeros / floor + self.live_sum);
        let metric = |weight: f64| share + scale / (weight.abs() + floor);
        let (mut score, mut norm) = (0.0, settings.regulariser);
        for (position, value) in entries.clone() {
            let weight = self.weight(settings, position);
            score += weight * value;
            norm += value * value / metric(weight);
        }
        let stride = step_size * projection_share(weight, step_size);
        let factor = stride * settings.cost.slope(score, target) / norm;
        if factor == 0.0 || !factor.is_finite() {
            return score;
        }
        for (position, value) in entries {
            let before = self.weight(settings, position);
            self.dual[position] -= factor * value / metric(before);
            for (weight, sign) in [(before, -1.0), (self.weight(settings, position), 1.0)] {
                if weight == 0.0 {
                    self.zeros += sign;
                } else {
                    self.live_sum += sign / (weight.abs() + floor);
                }
            }
        }
        score
    }
}
