//! Proximity operators under a metric, and the online learners built on them.

pub mod online;
