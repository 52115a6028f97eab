//! The winner of a race with one output, going on alone without vectors.

use numerics::simd::Block;
use numerics::sparse::SparseRow;
use serde::{Deserialize, Serialize};

use super::Tuning;
use super::lanes::Lanes;
use super::race::{DAMPING, INTERCEPT_STEP, NEGLIGIBLE, Race};
use crate::soft_threshold;

/// One lane of a [`Race`], in a tenth of its memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Solo {
    tuning: Tuning,
    /// `[w, z, r]` by feature. Feature 0 is the intercept.
    state: Vec<[f32; 3]>,
}

impl Solo {
    /// Takes one setting out of a race.
    pub fn new(race: &Race, setting: usize, tuning: Tuning, row_gain: f32) -> Self {
        let state = race.state().iter().enumerate().map(|(feature, [duals, roots])| {
            [
                race.weight(feature.checked_sub(1), setting, row_gain),
                duals.0[setting],
                roots.0[setting],
            ]
        });
        Self { tuning, state: state.collect() }
    }

    /// A race of this one setting, which can take more outputs.
    pub fn to_race(&self) -> Race {
        let first_lane =
            |value| Block(std::array::from_fn(|lane| if lane == 0 { value } else { 0.0 }));
        let state = self.state.iter().map(|&[_, dual, root]| [dual, root].map(first_lane));
        Race::new(Lanes { outputs: 1, settings: 1 }, &[self.tuning], 0.0)
            .with_state(state.collect())
    }

    pub fn widen(&mut self, columns: usize) {
        self.state.resize(columns + 1, [0.0; 3]);
    }

    /// The weight of a scaled column, or with `None` the intercept.
    pub fn weight(&self, column: Option<usize>) -> f32 {
        self.state[column.map_or(0, |column| column + 1)][0]
    }

    #[inline(always)]
    pub fn score(&self, row: SparseRow<'_>) -> f32 {
        // Taking turns hides the latency of addition.
        let (mut sum, mut other, state) = (self.state[0][0], 0.0, &self.state[1..]);
        for (index, value) in row.iter() {
            (sum, other) = (other, sum + state[index as usize][0] * value);
        }
        sum + other
    }

    #[inline(always)]
    pub fn descend(&mut self, row: SparseRow<'_>, row_gain: f32, slope: f32) {
        if slope.abs() > NEGLIGIBLE {
            let (step, (intercept, state)) =
                (self.tuning.step_size as f32, self.state.split_at_mut(1));
            update(&mut intercept[0], slope, step * INTERCEPT_STEP, 0.0);
            let (step, threshold) = (step * row_gain, step * row_gain * self.tuning.l1 as f32);
            row.iter().for_each(|(index, value)| {
                update(&mut state[index as usize], slope * value, step, threshold)
            });
        }
    }

    pub fn is_sound(&self, lanes: Lanes, columns: usize) -> bool {
        (lanes.outputs, lanes.settings, self.state.len()) == (1, 1, columns + 1)
    }
}

#[inline(always)]
fn update([weight, dual, root]: &mut [f32; 3], gradient: f32, step: f32, threshold: f32) {
    let grown = (*root * *root + gradient * gradient).sqrt();
    *dual += *weight * (grown - *root) - step * gradient;
    (*weight, *root) = (soft_threshold(*dual, threshold) / (DAMPING + grown), grown);
}
