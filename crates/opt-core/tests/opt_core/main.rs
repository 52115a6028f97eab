//! The sets and solvers against the mathematics that defines them.

mod oracles;
mod refusals;
mod schedules;
mod variants;

use opt_core::Stream;

fn normals(stream: &mut Stream, len: usize) -> Vec<f64> {
    (0..len).map(|_| stream.normal()).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
