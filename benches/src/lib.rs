//! Criterion benchmarks, and Parsimon's side of the peer comparisons.

pub mod optimisation;
