//! Criterion benchmarks: topics.

fn main() {}
