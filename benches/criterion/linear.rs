//! Criterion benchmarks: linear.

fn main() {}
