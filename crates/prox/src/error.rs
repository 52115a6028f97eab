//! Why a setting was refused.

/// A setting or a piece of data that cannot be used.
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
    /// No number lies between two bounds.
    #[error("bounds must enclose a finite number, got lower {lower} and upper {upper}")]
    EmptyInterval {
        /// The lower bound.
        lower: f64,
        /// The upper bound.
        upper: f64,
    },
    /// No point satisfies all the equations of an affine set.
    #[error("equation {row} (counting from 0) contradicts the ones before it")]
    Inconsistent {
        /// The first equation that cannot hold.
        row: usize,
    },
    /// The conjugate of a non-convex function was asked for.
    #[error("only a convex function has a conjugate whose proximity operator is known")]
    NotConvex,
    /// Settings that are legal one by one do not go together.
    #[error("{0}")]
    Unsupported(&'static str),
    /// The smooth part of an objective gave NaN or an infinity where no shorter step avoids it.
    #[error("the objective or its gradient is not finite at iteration {iteration}")]
    NotFinite {
        /// The number of steps completed.
        iteration: usize,
    },
}

impl Error {
    /// Returns `value` if `is_legal`. Phrase the test as acceptance, so that NaN fails it.
    pub(crate) fn check(
        name: &'static str,
        value: f64,
        is_legal: bool,
        range: &'static str,
    ) -> Result<f64, Self> {
        if is_legal { Ok(value) } else { Err(Self::OutOfRange { name, value, range }) }
    }

    pub(crate) fn check_finite(name: &'static str, value: f64) -> Result<f64, Self> {
        Self::check(name, value, value.is_finite(), "finite")
    }

    pub(crate) fn check_positive(name: &'static str, value: f64) -> Result<f64, Self> {
        Self::check(name, value, value > 0.0 && value.is_finite(), "in (0, ∞)")
    }

    pub(crate) fn check_non_negative(name: &'static str, value: f64) -> Result<f64, Self> {
        Self::check(name, value, value >= 0.0 && value.is_finite(), "in [0, ∞)")
    }

    pub(crate) fn check_all_finite(name: &'static str, values: &[f64]) -> Result<(), Self> {
        values.iter().try_for_each(|&value| Self::check_finite(name, value).map(drop))
    }

    pub(crate) fn check_interval(lower: f64, upper: f64) -> Result<(), Self> {
        let encloses = lower <= upper && lower < f64::INFINITY && upper > f64::NEG_INFINITY;
        if encloses { Ok(()) } else { Err(Self::EmptyInterval { lower, upper }) }
    }

    /// Checks a length against another, where `None` stands for any length.
    pub(crate) fn check_length(
        name: &'static str,
        expected: Option<usize>,
        found: Option<usize>,
    ) -> Result<(), Self> {
        match (expected, found) {
            (Some(expected), Some(found)) if expected != found => {
                Err(Self::Length { name, expected, found })
            }
            _ => Ok(()),
        }
    }
}
