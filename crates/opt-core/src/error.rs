//! What can be wrong with a setting.

use numerics::check::Check;

/// A setting or a piece of data that cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// GS-OPT's `p`.
    #[error("the Bernoulli probability must lie in (0, 1), got {0}")]
    Probability(f64),
    /// GS-OPT's `ν`.
    #[error("the mixing weight must lie in [0, 1], got {0}")]
    MixingWeight(f64),
    /// Any other number outside its legal range.
    #[error("{name} must be {range}, got {value}")]
    OutOfRange {
        /// The setting, in words.
        name: &'static str,
        /// What was given.
        value: f64,
        /// What is legal, worded to follow "must be".
        range: &'static str,
    },
    /// Two settings disagree about a length.
    #[error("{name} must have length {expected}, got {found}")]
    Length {
        /// The setting, in words.
        name: &'static str,
        /// The length that the other settings imply.
        expected: usize,
        /// What was given.
        found: usize,
    },
    /// The start lies outside the set.
    #[error("the start must lie in the set: within its bounds exactly, and its sums to 1e-9")]
    Infeasible,
    /// Open-loop steps were asked of a variant that moves weight between vertices.
    #[error("open-loop steps suit only plain Frank-Wolfe; choose short or adaptive steps")]
    OpenLoop,
}

impl Check for Error {
    fn out_of_range(name: &'static str, value: f64, range: &'static str) -> Self {
        Self::OutOfRange { name, value, range }
    }
}

impl Error {
    /// Checks a length against `expected`, where `None` stands for any length.
    pub(crate) fn check_length(
        name: &'static str,
        expected: Option<usize>,
        found: usize,
    ) -> Result<(), Self> {
        let other = expected.filter(|&expected| expected != found);
        other.map_or(Ok(()), |expected| Err(Self::Length { name, expected, found }))
    }

    /// Checks that `values` are finite and make `count` rows, and returns the length of a row.
    pub(crate) fn check_rows(
        name: &'static str,
        values: &[f64],
        count: usize,
    ) -> Result<usize, Self> {
        let width = values.len().div_ceil(count).max(1);
        Self::check_length(name, Some(width * count), values.len())?;
        Self::check_all_finite(name, values).map(|()| width)
    }
}
