//! Recursive least squares.

use fearless_simd::{Level, dispatch};
use numerics::dense;
use serde::{Deserialize, Serialize};

use super::delay_line::DelayLine;
use super::{FilterSettings, Learning};

/// Forgetting stops when the trace of the inverse correlation is this many times its first value.
const MAX_GROWTH: f64 = 2.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Rls {
    forgetting: f64,
    regulariser: f64,
    pub weights: Vec<f64>,
    /// The inverse correlation `S`, row by row.
    inverse: Vec<f64>,
    direction: Vec<f64>,
    inputs: DelayLine<f64>,
}

impl Rls {
    pub fn new(
        &FilterSettings { taps, regulariser, .. }: &FilterSettings,
        forgetting: f64,
    ) -> Self {
        let (weights, inverse) = (vec![0.0; taps], vec![0.0; taps * taps]);
        let (direction, inputs) = (weights.clone(), DelayLine::new(taps));
        let mut filter = Self { forgetting, regulariser, weights, inverse, direction, inputs };
        filter.restart();
        filter
    }

    fn restart(&mut self) {
        self.inverse.fill(0.0);
        let diagonal = self.inverse.iter_mut().step_by(self.weights.len() + 1);
        diagonal.for_each(|entry| *entry = 1.0 / self.regulariser);
    }

    pub fn step(&mut self, input: f64, desired: f64, learning: Learning) -> f64 {
        self.inputs.push(input);
        let (taps, inputs) = (self.weights.len(), self.inputs.latest());
        let error = desired - dense::dot(&self.weights, inputs);
        if learning == Learning::Frozen {
            return error;
        }
        dispatch!(Level::new(), _simd => multiply(&self.inverse, inputs, &mut self.direction));
        let novelty = dense::dot(&self.direction, inputs);
        if novelty <= 0.0 {
            // Silence teaches nothing. Otherwise rounding has cost the matrix its definiteness.
            if inputs.iter().any(|&input| input != 0.0) {
                self.restart();
            }
            return error;
        }
        let trace: f64 = self.inverse.iter().step_by(taps + 1).sum();
        let may_forget = trace * self.regulariser < MAX_GROWTH * taps as f64;
        let forgetting = if may_forget { self.forgetting } else { 1.0 };
        let (gain, growth) = (1.0 / (forgetting + novelty), 1.0 / forgetting);
        dense::add_scaled(&mut self.weights, gain * error, &self.direction);
        let (rows, direction) = (self.inverse.chunks_exact_mut(taps), &self.direction[..]);
        dispatch!(Level::new(), _simd => for (row, own) in rows.zip(direction) {
            // Multiplying the two entries first keeps the matrix symmetric to the bit.
            for (entry, other) in row.iter_mut().zip(direction) {
                *entry = (*entry - gain * (own * other)) * growth;
            }
        });
        error
    }
}

/// Overwrites `product` with the symmetric `matrix` times `vector`. As a sum of rows, it needs no
/// sum across a vector's lanes.
#[inline(always)]
fn multiply(matrix: &[f64], vector: &[f64], product: &mut [f64]) {
    let (len, (fours, rest)) = (product.len(), vector.as_chunks::<4>());
    let (whole, last) = matrix.split_at(4 * fours.len() * len);
    product.fill(0.0);
    for (rows, [a, b, c, d]) in whole.chunks_exact(4 * len).zip(fours) {
        let row = |number: usize| &rows[number * len..][..len];
        let (first, second, third, fourth) = (row(0), row(1), row(2), row(3));
        for at in 0..len {
            product[at] += (a * first[at] + b * second[at]) + (c * third[at] + d * fourth[at]);
        }
    }
    for (row, &factor) in last.chunks_exact(len).zip(rest) {
        dense::add_scaled(product, factor, row);
    }
}
