//! The default learner: FTRL-Proximal at up to sixteen settings at once, one in each vector lane.

use fearless_simd::{f32x16, prelude::*};
use numerics::math::exp;
use numerics::simd::{Block, LANES, flat};
use numerics::sparse::SparseRow;
use serde::{Deserialize, Serialize};

use super::lanes::{Lanes, Regrouping};
use crate::Error;

/// A step size and an l1 penalty, for rows of standardised features.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    /// The step size.
    pub step_size: f64,
    /// The strength of the l1 penalty.
    pub l1: f64,
}

/// The `β` that keeps a feature's first few steps short, in units of one gradient.
pub(super) const DAMPING: f32 = 1.0;

/// The intercept's step, as a share of a setting's step size.
pub(super) const INTERCEPT_STEP: f32 = 0.25;

/// Outputs whose gradients are all below this are left as they are, which spares most classes.
pub(super) const NEGLIGIBLE: f32 = 1e-5;

/// For each weight, `w = soft(z, ηλ) / (β + r)`, where `r = √Σg²` and `z` sums `w·Δr − ηg`. The
/// step `η` is the setting's, divided by the usual length of a row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Race {
    lanes: Lanes,
    steps: Block,
    penalties: Block,
    /// `[z, r]` by feature and block of lanes. Feature 0 is the intercept.
    state: Vec<[Block; 2]>,
    /// The rate at which `Σg²` is forgotten, per row.
    forgetting: f64,
    /// When each feature was last seen, if there is forgetting.
    last_seen: Vec<u64>,
    /// The weights of the row in hand, by block and entry.
    #[serde(skip)]
    weights: Vec<Block>,
    /// How much of `Σg²` each of its entries keeps.
    #[serde(skip)]
    kept: Vec<f32>,
}

impl Race {
    pub fn new(lanes: Lanes, grid: &[Tuning], forgetting: f64) -> Self {
        let spread = |of: fn(Tuning) -> f64| {
            Block(std::array::from_fn(|lane| of(grid[lane % lanes.settings]) as f32))
        };
        Self {
            lanes,
            steps: spread(|tuning| tuning.step_size),
            penalties: spread(|tuning| tuning.l1),
            state: vec![[Block::ZERO; 2]; lanes.blocks()],
            forgetting,
            last_seen: vec![0; usize::from(forgetting > 0.0)],
            weights: Vec::new(),
            kept: Vec::new(),
        }
    }

    pub fn state(&self) -> &[[Block; 2]] {
        &self.state
    }

    pub fn with_state(self, state: Vec<[Block; 2]>) -> Self {
        Self { state, ..self }
    }

    pub fn widen(&mut self, columns: usize) -> Result<(), Error> {
        let cells = (columns + 1) * self.lanes.blocks();
        Error::check_room(&mut self.state, cells)?;
        self.state.resize(cells, [Block::ZERO; 2]);
        if self.forgetting > 0.0 {
            self.last_seen.resize(columns + 1, 0);
        }
        Ok(())
    }

    /// If it fails, nothing has changed.
    pub fn regroup(&mut self, change: Regrouping) -> Result<(), Error> {
        let Regrouping { old, new: lanes, first_output, first_setting } = change;
        if (first_output, old.settings, old.blocks()) == (0, lanes.settings, lanes.blocks()) {
            self.lanes = lanes;
            return Ok(());
        }
        let mut state = Vec::new();
        Error::check_room(&mut state, self.state.len() / old.blocks() * lanes.blocks())?;
        for constants in [&mut self.steps, &mut self.penalties] {
            constants.0 =
                std::array::from_fn(|lane| constants.0[first_setting + lane % lanes.settings]);
        }
        for feature in self.state.chunks(old.blocks()) {
            let [duals, roots] = [0, 1].map(|part| {
                let from: Vec<Block> = feature.iter().map(|cell| cell[part]).collect();
                let mut to = lanes.filled(0.0);
                change.carry(&from, &mut to);
                to
            });
            state.extend(duals.into_iter().zip(roots).map(<[Block; 2]>::from));
        }
        (self.lanes, self.state) = (lanes, state);
        Ok(())
    }

    /// The weight of a scaled column, or with `None` the intercept.
    #[inline]
    pub fn weight(&self, column: Option<usize>, lane: usize, row_gain: f32) -> f32 {
        let feature = column.map_or(0, |column| column + 1);
        let cell = flat(&self.state[feature * self.lanes.blocks() + lane / LANES]);
        let lane = lane % LANES;
        let threshold =
            column.map_or(0.0, |_| self.steps.0[lane] * row_gain * self.penalties.0[lane]);
        crate::soft_threshold(cell[lane], threshold) / (DAMPING + cell[LANES + lane])
    }

    /// Overwrites `scores` with the row's score in every lane.
    #[inline(always)]
    pub fn score<S: Simd>(
        &mut self,
        simd: S,
        row: SparseRow<'_>,
        row_gain: f32,
        scores: &mut [Block],
    ) {
        let (blocks, len) = (scores.len(), row.len() + 1);
        if self.weights.len() < blocks * len {
            self.weights.resize(blocks * len, Block::ZERO);
        }
        let upper = self.steps.load(simd) * row_gain * self.penalties.load(simd);
        let (lower, damping) = (-upper, f32x16::splat(simd, DAMPING));
        for (block, score) in scores.iter_mut().enumerate() {
            let (state, weights) = (&self.state[block..], &mut self.weights[block * len..][..len]);
            let mut sum = state[0][0].load(simd) / (state[0][1].load(simd) + damping);
            weights[0].store(sum);
            for ((index, value), kept) in row.iter().zip(&mut weights[1..]) {
                let [dual, root] = &state[(index as usize + 1) * blocks];
                let dual = dual.load(simd);
                let weight = (dual - dual.max(lower).min(upper)) / (root.load(simd) + damping);
                kept.store(weight);
                sum += weight * value;
            }
            score.store(sum);
        }
    }

    /// Learns from the row last scored, number `time`, given its cost's slope in every lane.
    #[inline(always)]
    pub fn descend<S: Simd>(
        &mut self,
        simd: S,
        row: SparseRow<'_>,
        row_gain: f32,
        slopes: &[Block],
        sample_weight: f32,
        time: u64,
    ) {
        let (blocks, len) = (slopes.len(), row.len() + 1);
        if self.forgetting > 0.0 {
            self.forget(row, time);
        } else if self.kept.len() < len {
            self.kept.resize(len, 1.0);
        }
        let steps = self.steps.load(simd);
        for (block, slope) in slopes.iter().enumerate() {
            let slope = slope.load(simd) * sample_weight;
            let is_felt = slope.abs().simd_gt(NEGLIGIBLE);
            if !is_felt.any_true() {
                continue;
            }
            let slope = is_felt.select(slope, f32x16::splat(simd, 0.0));
            let (state, weights) = (&mut self.state[block..], &self.weights[block * len..][..len]);
            update(&mut state[0], &weights[0], slope, steps * INTERCEPT_STEP, self.kept[0]);
            let steps = steps * row_gain;
            for (((index, value), weight), &kept) in
                row.iter().zip(&weights[1..]).zip(&self.kept[1..])
            {
                update(
                    &mut state[(index as usize + 1) * blocks],
                    weight,
                    slope * value,
                    steps,
                    kept,
                );
            }
        }
    }

    fn forget(&mut self, row: SparseRow<'_>, time: u64) {
        let usual = exp(-self.forgetting) as f32;
        self.kept.clear();
        for feature in std::iter::once(0).chain(row.indices.iter().map(|&index| index as usize + 1))
        {
            let gap = time.saturating_sub(std::mem::replace(&mut self.last_seen[feature], time));
            self.kept.push(if gap == 1 {
                usual
            } else {
                exp(-self.forgetting * gap as f64) as f32
            });
        }
    }

    pub fn is_sound(&self, lanes: Lanes, columns: usize) -> bool {
        self.lanes == lanes
            && columns.checked_add(1).and_then(|n| n.checked_mul(lanes.blocks()))
                == Some(self.state.len())
            && (self.forgetting <= 0.0 || self.last_seen.len() == columns + 1)
    }
}

#[inline(always)]
fn update<S: Simd>(
    [dual, root]: &mut [Block; 2],
    weight: &Block,
    gradient: f32x16<S>,
    step: f32x16<S>,
    kept: f32,
) {
    let simd = gradient.simd;
    let before = root.load(simd);
    let after = (before * before * kept + gradient * gradient).sqrt();
    root.store(after);
    dual.store(dual.load(simd) + (weight.load(simd) * (after - before) - step * gradient));
}
