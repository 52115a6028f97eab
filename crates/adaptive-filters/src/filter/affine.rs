//! NLMS and affine projection, in one pass over the taps whatever the order.
//!
//! The Gram matrix slides with the input. Each input vector's multipliers are summed while it is in
//! the window, and it is added to the weights once, as it leaves. Neither changes the result.
//!
//! Lane `l` of row `i` holds tap `l·rows + i`. A delay of one sample is then a delay of one row,
//! so that every load is aligned.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use numerics::simd::{Block, LANES, blocks_for};
use serde::{Deserialize, Serialize};

use super::delay_line::DelayLine;
use super::projection::Projection;
use super::{FilterSettings, Learning};

/// Running sums, enough to hide the latency of addition.
const SUMS: usize = 4;
/// An error far above any input. Rounding can lead there when the step is close to 2.
const DIVERGED: f64 = 1e18;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Affine {
    taps: usize,
    /// The weights, without the `owed` multiples of the latest input vectors.
    rows: Vec<Block>,
    owed: Vec<f64>,
    inputs: DelayLine<Block>,
    gram: Gram,
    projection: Projection,
}

impl Affine {
    pub fn new(settings: &FilterSettings) -> Self {
        let (taps, order) = (settings.taps, settings.algorithm.order());
        Self {
            taps,
            rows: vec![Block::ZERO; blocks_for(taps)],
            owed: vec![0.0; order],
            inputs: DelayLine::new(blocks_for(taps) + order),
            gram: Gram::new(taps, order),
            projection: Projection::new(settings),
        }
    }

    #[simd]
    pub fn step<S: Simd>(&mut self, simd: S, input: f32, desired: f64, learning: Learning) -> f64 {
        let (count, order) = (self.rows.len(), self.owed.len());
        let older = self.inputs.latest()[count - 1].load(simd);
        let newest = f32x16::splat(simd, input).slide::<{ LANES - 1 }>(older);
        self.inputs.push(Block(newest.into()));
        self.gram.push(input.into());

        // The lanes past the last tap must stay zero. The first rows have one fewer of them.
        let (lanes, longer) = (self.taps / count, self.taps % count);
        let (due, indices) =
            (self.owed[order - 1] as f32, f32x16::from_fn(simd, |lane| lane as f32));
        let mut sums = [f32x16::splat(simd, 0.0); SUMS];
        for (span, lanes) in [(0..longer, lanes + 1), (longer..count, lanes)] {
            let is_tap = indices.simd_lt(lanes as f32);
            let due = is_tap.select(f32x16::splat(simd, due), f32x16::splat(simd, 0.0));
            let inputs = &self.inputs.latest()[span.start..span.end + order];
            update_and_filter(&mut self.rows[span], inputs, due, &mut sums);
        }
        let mut error = desired - f64::from((sums[0] + sums[1] + (sums[2] + sums[3])).reduce_sum());
        error -= (1..order).map(|age| self.gram.at(age, 0) * self.owed[age - 1]).sum::<f64>();

        if error.abs() > DIVERGED {
            self.rows.fill(Block::ZERO);
            self.owed.fill(0.0);
            self.projection.forget();
            error = desired;
        }

        let gram = &self.gram;
        let multipliers =
            self.projection.solve(learning, error, gram.loudest, |i, j| gram.at(i, j));
        let mut newer = 0.0;
        for (owed, multiplier) in self.owed.iter_mut().zip(multipliers) {
            newer = std::mem::replace(owed, newer + multiplier);
        }
        error
    }

    pub fn weights(&self) -> Vec<f64> {
        let (count, samples) = (self.rows.len(), self.gram.samples.latest());
        let weight = |tap: usize| {
            let owed = self.owed.iter().zip(&samples[tap..]).map(|(owed, sample)| owed * sample);
            f64::from(self.rows[tap % count].0[tap / count]) + owed.sum::<f64>()
        };
        (0..self.taps).map(weight).collect()
    }
}

/// Adds `due` times the end of `inputs` to `rows`, and their products with its start to `sums`.
#[inline(always)]
fn update_and_filter<S: Simd>(
    rows: &mut [Block],
    inputs: &[Block],
    due: f32x16<S>,
    sums: &mut [f32x16<S>; SUMS],
) {
    #[inline(always)]
    fn product<S: Simd>(row: &mut Block, new: &Block, old: &Block, due: f32x16<S>) -> f32x16<S> {
        let weights = row.load(due.simd) + due * old.load(due.simd);
        row.store(weights);
        weights * new.load(due.simd)
    }
    let (new, old) = (
        inputs[..rows.len()].as_chunks::<SUMS>(),
        inputs[inputs.len() - rows.len()..].as_chunks::<SUMS>(),
    );
    let rows = rows.as_chunks_mut::<SUMS>();
    for ((rows, new), old) in rows.0.iter_mut().zip(new.0).zip(old.0) {
        for part in 0..SUMS {
            sums[part] += product(&mut rows[part], &new[part], &old[part], due);
        }
    }
    for ((row, new), old) in rows.1.iter_mut().zip(new.1).zip(old.1) {
        sums[0] += product(row, new, old, due);
    }
}

/// The inner products of the latest input vectors.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Gram {
    samples: DelayLine<f64>,
    /// For each of the latest vectors, its products with itself and the ones before it.
    products: DelayLine<f64>,
    /// The newest products, summed afresh over `summed` samples. They replace the sliding ones once
    /// they span the filter, so that rounding cannot build up.
    fresh: Vec<f64>,
    summed: usize,
    /// The largest energy since about then.
    loudest: f64,
}

impl Gram {
    fn new(taps: usize, order: usize) -> Self {
        let (samples, products) = (DelayLine::new(taps + order), DelayLine::new(order * order));
        Self { samples, products, fresh: vec![0.0; order], summed: 0, loudest: 0.0 }
    }

    #[inline(always)]
    fn push(&mut self, sample: f64) {
        self.samples.push(sample);
        let (samples, order) = (self.samples.latest(), self.fresh.len());
        let gone = &samples[samples.len() - order..];
        self.summed = if self.summed + 1 + order < samples.len() { self.summed + 1 } else { 0 };
        for (lag, fresh) in self.fresh.iter_mut().enumerate().rev() {
            let entering = sample * samples[lag];
            *fresh += entering;
            let slid = self.products.latest()[order - 1] + (entering - gone[0] * gone[lag]);
            self.products.push(if self.summed == 0 { std::mem::take(fresh) } else { slid });
        }
        self.loudest = if self.summed == 0 {
            (0..order).map(|age| self.at(age, age)).fold(0.0, f64::max)
        } else {
            self.loudest.max(self.at(0, 0))
        };
    }

    /// The product of the vectors of these two ages.
    #[inline(always)]
    fn at(&self, older: usize, newer: usize) -> f64 {
        self.products.latest()[newer * self.fresh.len() + older - newer]
    }
}
