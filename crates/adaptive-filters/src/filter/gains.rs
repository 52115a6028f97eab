//! PNLMS, IPNLMS and IPAPA: projections in which large weights take larger steps.

use numerics::dense;
use serde::{Deserialize, Serialize};

use super::delay_line::DelayLine;
use super::projection::Projection;
use super::{FilterSettings, Learning};

/// Duttweiler's `ρ` times the number of taps, and his `δₚ`.
const LEAST_GAIN: f64 = 5.0;
const LEAST_PEAK: f64 = 0.01;
/// Added to `‖w‖₁`, which starts at zero.
const LEAST_NORM: f64 = 1e-12;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Rule {
    Duttweiler,
    /// This share follows the weights, and the rest is even.
    Mixed(f64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Gains {
    rule: Rule,
    pub weights: Vec<f64>,
    gains: Vec<f64>,
    inputs: DelayLine<f64>,
    projection: Projection,
}

impl Gains {
    pub fn new(settings: &FilterSettings, rule: Rule) -> Self {
        let zeros = vec![0.0; settings.taps];
        let inputs = DelayLine::new(settings.taps + settings.algorithm.order() - 1);
        let projection = Projection::new(settings);
        Self { rule, weights: zeros.clone(), gains: zeros, inputs, projection }
    }

    pub fn step(&mut self, input: f64, desired: f64, learning: Learning) -> f64 {
        self.inputs.push(input);
        self.share_out();
        let (taps, gains) = (self.weights.len(), &self.gains[..]);
        let vector = |age: usize| &self.inputs.latest()[age..][..taps];
        let error = desired - dense::dot(&self.weights, vector(0));
        let gram =
            |i, j| dense::sum(taps, ((vector(i), vector(j)), gains), |((a, b), g)| a * b * g);
        let energy = gram(0, 0);
        let entry = |i, j| if i == 0 { energy } else { gram(i, j) };
        for (age, &multiplier) in
            self.projection.solve(learning, error, energy, entry).iter().enumerate()
        {
            dense::update(&mut self.weights, (vector(age), gains), |w, (x, g)| {
                w + multiplier * g * x
            });
        }
        error
    }

    fn share_out(&mut self) {
        let (taps, weights) = (self.weights.len(), &self.weights[..]);
        let count = taps as f64;
        match self.rule {
            Rule::Duttweiler => {
                let least =
                    LEAST_GAIN / count * dense::max(taps, weights, f64::abs).max(LEAST_PEAK);
                let size = |w: f64| if w.abs() > least { w.abs() } else { least };
                let scale = count / dense::sum(taps, weights, size);
                dense::update(&mut self.gains, weights, |_, w| scale * size(w));
            }
            Rule::Mixed(share) => {
                let scale = share * count / (dense::sum(taps, weights, f64::abs) + LEAST_NORM);
                dense::update(&mut self.gains, weights, |_, w| 1.0 - share + scale * w.abs());
            }
        }
    }
}
