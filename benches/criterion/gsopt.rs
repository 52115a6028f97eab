//! Criterion benchmarks: gsopt.

fn main() {}
