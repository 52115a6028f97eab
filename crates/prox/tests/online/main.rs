//! Tests of the online learners.

mod estimator;
mod multikernel;
mod published;
mod textbook;

use numerics::random::Stream;
use prox::online::{Cost, SparseRows};

/// Rows that are half zeros, each with noisy targets from a sparse model.
struct Problem {
    rows: Vec<Vec<f32>>,
    targets: Vec<Vec<f64>>,
}

impl Problem {
    fn new(seed: u64, cost: Cost, rows: usize, columns: usize, outputs: usize) -> Self {
        let mut draws = Stream::new(seed);
        let mut sparse = |len: usize| -> Vec<f32> {
            (0..len)
                .map(|_| if draws.bernoulli(0.5) { draws.normal() as f32 } else { 0.0 })
                .collect()
        };
        let truths: Vec<_> = (0..outputs).map(|_| wide(&sparse(columns))).collect();
        let rows: Vec<_> = (0..rows).map(|_| sparse(columns)).collect();
        let mut target = |row: &[f32], truth: &[f64]| {
            let value = numerics::dense::dot(&wide(row), truth) + 0.1 * draws.normal();
            if cost.classifies() { value.signum() } else { value }
        };
        let targets = rows
            .iter()
            .map(|row| truths.iter().map(|truth| target(row, truth)).collect())
            .collect();
        Self { rows, targets }
    }

    fn sparse(&self) -> SparseRows {
        let mut rows = SparseRows::new();
        for row in &self.rows {
            rows.push_row((0..).zip(row.iter().copied()).filter(|entry| entry.1 != 0.0));
        }
        rows
    }
}

fn wide(row: &[f32]) -> Vec<f64> {
    row.iter().copied().map(f64::from).collect()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64, what: impl std::fmt::Debug) {
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * (1.0 + b.abs());
    let agree = found.len() == expected.len() && found.iter().zip(expected).all(is_close);
    assert!(agree, "{what:?}: {found:?} against {expected:?}");
}

/// The same cases on every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
