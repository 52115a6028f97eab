//! Measures of topic models, classifiers and filters, on plain arrays.

pub mod echo;
pub mod prediction;
pub mod topics;
