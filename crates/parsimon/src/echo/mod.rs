//! Echo cancellation, from files.
