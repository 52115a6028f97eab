//! Criterion benchmarks, and Parsimon's side of the peer comparisons.

pub mod exchange;
pub mod optimisation;
