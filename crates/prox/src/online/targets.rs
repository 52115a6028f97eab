//! What an estimator knows of its targets before it looks at any feature.

use numerics::math::ln;
use numerics::simd::Block;
use serde::{Deserialize, Serialize};

use super::lanes::Lanes;
use super::{Scaling, Target, Task};

/// How many rows pass between two refreshes of the priors, once there have been that many.
const PERIOD: u64 = 64;

/// The running weighted mean and standard deviation of a regression's targets.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Moments {
    pub mean: f64,
    pub deviation: f64,
    spread: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Targets {
    /// The rows counted, and their total weight.
    pub rows: u64,
    mass: f64,
    pub moments: Moments,
    /// The weight of the rows in which each output was true.
    positives: Vec<f64>,
    /// The log-odds of each output, in every lane.
    pub priors: Vec<Block>,
}

impl Targets {
    pub fn new(lanes: Lanes) -> Self {
        let moments = Moments { mean: 0.0, deviation: 1.0, spread: 0.0 };
        Self {
            rows: 0,
            mass: 0.0,
            moments,
            positives: vec![0.0; lanes.outputs],
            priors: lanes.filled(0.0),
        }
    }

    /// Counts a new row. The priors never include it, so that its loss is fair.
    #[inline(always)]
    pub fn count(
        &mut self,
        task: Task,
        lanes: Lanes,
        scaling: Scaling,
        target: Target<'_>,
        weight: f64,
    ) {
        if self.rows < PERIOD || self.rows.is_multiple_of(PERIOD) {
            self.refresh_priors(task, lanes);
        }
        self.rows += 1;
        self.mass += weight;
        match target {
            Target::Value(_) if scaling == Scaling::Off => {}
            Target::Value(value) => {
                let Moments { mean, deviation, spread } = &mut self.moments;
                let gap = value - *mean;
                *mean += gap * (weight / self.mass);
                *spread += weight * gap * (value - *mean);
                *deviation = (*spread / self.mass).max(0.0).sqrt();
            }
            Target::Class(class) if lanes.outputs == 1 => {
                self.positives[0] += weight * class as f64
            }
            Target::Class(class) => self.positives[class] += weight,
            Target::Labels(labels) => {
                labels.iter().for_each(|&label| self.positives[label] += weight)
            }
        }
    }

    /// A weight as a multiple of the mean one.
    #[inline(always)]
    pub fn relative(&self, weight: f64) -> f64 {
        let rows = self.rows as f64;
        if self.mass == rows { weight } else { weight * (rows / self.mass) }
    }

    /// Overwrites every lane with 0 or 1, or with the standardised value.
    #[inline(always)]
    pub fn spell_out(&self, lanes: Lanes, target: Target<'_>, truths: &mut [Block]) {
        let Moments { mean, deviation, .. } = self.moments;
        let everywhere = match target {
            Target::Value(value) if deviation > 0.0 => {
                ((value - mean) / deviation).clamp(-1e15, 1e15) as f32
            }
            Target::Class(class) if lanes.outputs == 1 => [0.0, 1.0][class],
            _ => 0.0,
        };
        truths.iter_mut().for_each(|block| block.0 = [everywhere; _]);
        match target {
            Target::Class(class) if lanes.outputs > 1 => lanes.set(truths, class, 1.0),
            Target::Labels(labels) => {
                labels.iter().for_each(|&label| lanes.set(truths, label, 1.0))
            }
            _ => {}
        }
    }

    /// Moves to other lanes, among whose outputs the present ones start at `first`.
    pub fn regroup(&mut self, task: Task, lanes: Lanes, first: usize) {
        self.positives.splice(..0, vec![self.mass - self.positives[0]; first]);
        self.positives.resize(lanes.outputs, 0.0);
        self.priors = lanes.filled(0.0);
        self.refresh_priors(task, lanes);
    }

    fn refresh_priors(&mut self, task: Task, lanes: Lanes) {
        if task == Task::Regression || self.rows == 0 {
            return;
        }
        let one_row = self.mass / self.rows as f64;
        let is_softmax = task == Task::Classification && lanes.outputs > 1;
        for (output, positive) in self.positives.iter().enumerate() {
            let others = if is_softmax { self.mass } else { self.mass - positive };
            let odds = (positive.max(0.0) + one_row) / (others.max(0.0) + one_row);
            lanes.set(&mut self.priors, output, ln(odds) as f32);
        }
    }

    pub fn is_sound(&self, lanes: Lanes) -> bool {
        (self.positives.len(), self.priors.len()) == (lanes.outputs, lanes.blocks())
    }
}
