//! Why a setting was refused.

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

impl Error {
    /// Phrase `is_legal` as acceptance, so that NaN fails it.
    pub(crate) fn check(
        name: &'static str,
        value: f64,
        is_legal: bool,
        range: &'static str,
    ) -> Result<(), Self> {
        if is_legal { Ok(()) } else { Err(Self::OutOfRange { name, value, range }) }
    }
}
