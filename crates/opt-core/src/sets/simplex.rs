//! The probability simplex.

use super::FeasibleSet;

/// `{x : x ≥ 0, Σ x = 1}`. Ties go to the lowest index.
#[derive(Clone, Copy, Debug, Default)]
pub struct Simplex;

impl FeasibleSet for Simplex {
    fn minimize_linear(&self, direction: &[f64], vertex: &mut [f64]) {
        let lower =
            |best: usize, next: usize| if direction[next] < direction[best] { next } else { best };
        vertex.fill(0.0);
        vertex[(1..direction.len()).fold(0, lower)] = 1.0;
    }
}
