//! Why a setting was refused.

use numerics::check::Check;

/// A setting that cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number lies outside its legal range.
    #[error("{name} must be {range}, got {value}")]
    OutOfRange {
        /// The setting, in words.
        name: &'static str,
        /// What was given.
        value: f64,
        /// What is legal, worded to follow "must be".
        range: &'static str,
    },
    /// The metric or the penalty of PAPA, APFBS or PDA is not legal.
    #[error(transparent)]
    Learner(#[from] prox::Error),
}

impl Check for Error {
    fn out_of_range(name: &'static str, value: f64, range: &'static str) -> Self {
        Self::OutOfRange { name, value, range }
    }
}
