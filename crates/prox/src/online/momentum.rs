//! Adam's update, which keeps moving a weight after its feature has gone.

use fearless_simd::{Level, dispatch};
use numerics::math::pow;
use serde::{Deserialize, Serialize};

use super::table::Table;

const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.999;
const FLOOR: f64 = 1e-8;

/// After this many idle samples, what is left of a weight's travel is below 10⁻¹⁰ of a step.
const COASTING: u64 = 256;

/// The features whose weights still move.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Momentum {
    moving: Vec<usize>,
    /// For each feature, the sample with which it stops or stopped; 0 if it was never seen.
    stops: Vec<u64>,
}

impl Momentum {
    /// Applies the pending gradients of sample number `time`, from 1, which had these features.
    pub fn step(
        &mut self,
        table: &mut Table,
        features: impl Iterator<Item = usize>,
        step_size: f64,
        time: u64,
    ) {
        let width = table.width();
        self.stops.resize(table.features(), 0);
        for feature in features {
            let stop = std::mem::replace(&mut self.stops[feature], time + COASTING);
            if stop < time {
                self.moving.push(feature);
                let decay = pow(SQUARE_DECAY, (time - 1 - stop) as f64);
                for cell in table.feature_mut(feature).chunks_exact_mut(4 * width) {
                    cell[width..2 * width].fill(0.0);
                    cell[2 * width..3 * width].iter_mut().for_each(|squares| *squares *= decay);
                }
            }
        }
        let step = step_size / (1.0 - pow(MEAN_DECAY, time as f64));
        let correction = 1.0 / (1.0 - pow(SQUARE_DECAY, time as f64));
        dispatch!(Level::new(), _simd => for &feature in &self.moving {
            match width {
                1 => advance::<1>(table.feature_mut(feature), step, correction),
                _ => advance::<{ Table::WIDE }>(table.feature_mut(feature), step, correction),
            }
        });
        self.moving.retain(|&feature| self.stops[feature] > time);
    }

    pub fn is_sound(&self, features: usize) -> bool {
        self.stops.len() <= features && self.moving.iter().all(|&at| at < self.stops.len())
    }
}

#[inline(always)]
fn advance<const W: usize>(state: &mut [f64], step: f64, correction: f64) {
    for [weights, means, squares, gradients] in state.as_chunks_mut::<W>().0.as_chunks_mut().0 {
        for lane in 0..W {
            let gradient = std::mem::take(&mut gradients[lane]);
            means[lane] = MEAN_DECAY * means[lane] + (1.0 - MEAN_DECAY) * gradient;
            squares[lane] =
                SQUARE_DECAY * squares[lane] + (1.0 - SQUARE_DECAY) * gradient * gradient;
            weights[lane] -= step * means[lane] / ((squares[lane] * correction).sqrt() + FLOOR);
        }
    }
}
