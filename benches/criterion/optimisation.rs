//! Criterion benchmarks: optimisation.

fn main() {}
