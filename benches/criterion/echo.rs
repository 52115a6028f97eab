//! Criterion benchmarks: echo.

fn main() {}
