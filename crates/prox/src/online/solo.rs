//! The winner of a race with one output, going on alone with an entry in each lane.

use fearless_simd::{f32x4, prelude::*};
use numerics::simd::Block;
use numerics::sparse::SparseRow;
use serde::{Deserialize, Serialize};

use super::Tuning;
use super::lanes::Lanes;
use super::race::{DAMPING, INTERCEPT_STEP, NEGLIGIBLE, Race};

/// One lane of a [`Race`], in an eighth of its memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Solo {
    tuning: Tuning,
    /// Feature 0 is the intercept.
    state: Vec<Cell>,
}

/// `[w, z, r]`, padded in memory to a whole vector.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(from = "[f32; 3]", into = "[f32; 3]")]
#[repr(align(16))]
struct Cell([f32; 4]);

impl From<[f32; 3]> for Cell {
    fn from([weight, dual, root]: [f32; 3]) -> Self {
        Self([weight, dual, root, 0.0])
    }
}

impl From<Cell> for [f32; 3] {
    fn from(Cell([weight, dual, root, _]): Cell) -> Self {
        [weight, dual, root]
    }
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
        Self { tuning, state: state.map(Cell::from).collect() }
    }

    /// A race of this one setting, which can take more outputs.
    pub fn to_race(&self) -> Race {
        let first_lane =
            |value| Block(std::array::from_fn(|lane| if lane == 0 { value } else { 0.0 }));
        let state = self.state.iter().map(|&Cell([_, dual, root, _])| [dual, root].map(first_lane));
        Race::new(Lanes { outputs: 1, settings: 1 }, &[self.tuning], 0.0)
            .with_state(state.collect())
    }

    pub fn widen(&mut self, columns: usize) {
        self.state.resize(columns + 1, Cell::default());
    }

    /// The weight of a scaled column, or with `None` the intercept.
    pub fn weight(&self, column: Option<usize>) -> f32 {
        self.state[column.map_or(0, |column| column + 1)].0[0]
    }

    #[inline(always)]
    pub fn score(&self, row: SparseRow<'_>) -> f32 {
        // Taking turns hides the latency of addition.
        let (mut sum, mut other, state) = (self.state[0].0[0], 0.0, &self.state[1..]);
        for (index, value) in row.iter() {
            (sum, other) = (other, sum + state[index as usize].0[0] * value);
        }
        sum + other
    }

    #[inline(always)]
    pub fn descend<S: Simd>(&mut self, simd: S, row: SparseRow<'_>, row_gain: f32, slope: f32) {
        if slope.abs() > NEGLIGIBLE {
            let (step, (intercept, state)) =
                (self.tuning.step_size as f32, self.state.split_at_mut(1));
            update(intercept, [0; 4], f32x4::splat(simd, slope), step * INTERCEPT_STEP, 0.0);
            let (step, threshold) = (step * row_gain, step * row_gain * self.tuning.l1 as f32);
            let ((indices, odd_indices), (values, odd_values)) =
                (row.indices.as_chunks(), row.values.as_chunks());
            for (&indices, values) in indices.iter().zip(values) {
                update(
                    state,
                    indices,
                    f32x4::load_array_ref(simd, values) * slope,
                    step,
                    threshold,
                );
            }
            if let Some(last) = odd_indices.len().checked_sub(1) {
                // An entry that is repeated gives the same result in each of its lanes.
                let indices = std::array::from_fn(|lane| odd_indices[lane.min(last)]);
                let values = f32x4::from_fn(simd, |lane| odd_values[lane.min(last)]);
                update(state, indices, values * slope, step, threshold);
            }
        }
    }

    pub fn is_sound(&self, lanes: Lanes, columns: usize) -> bool {
        (lanes.outputs, lanes.settings, self.state.len()) == (1, 1, columns + 1)
    }
}

#[inline(always)]
fn update<S: Simd>(
    state: &mut [Cell],
    indices: [u32; 4],
    gradient: f32x4<S>,
    step: f32,
    threshold: f32,
) {
    let (simd, [a, b, c, d]) = (gradient.simd, indices.map(|index| index as usize));
    let cells = [&state[a].0, &state[b].0, &state[c].0, &state[d].0];
    let [weight, dual, root, _] = transposed([
        f32x4::load_array_ref(simd, cells[0]),
        f32x4::load_array_ref(simd, cells[1]),
        f32x4::load_array_ref(simd, cells[2]),
        f32x4::load_array_ref(simd, cells[3]),
    ]);
    let grown = (root * root + gradient * gradient).sqrt();
    let dual = dual + (weight * (grown - root) - gradient * step);
    let weight = (dual - dual.max(-threshold).min(threshold)) / (grown + DAMPING);
    for (cell, index) in transposed([weight, dual, grown, grown]).into_iter().zip([a, b, c, d]) {
        cell.store_array(&mut state[index].0);
    }
}

#[inline(always)]
fn transposed<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
    let ((first, second), (third, fourth)) =
        (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
    [first, second, third, fourth]
}
