//! Adaptive filters on a delay line, and an echo canceller.
