//! The experiments, and the machinery around them.

mod claims;
mod fetch;
mod layers;
mod snapshots;
