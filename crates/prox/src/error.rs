//! Why a setting was refused.

use numerics::check::Check;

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
    /// The system refused the memory for a model.
    #[error(
        "the model needs about {} MB, more than this machine can give; use fewer features or classes",
        bytes / 1_000_000
    )]
    TooLarge {
        /// The memory that was asked for.
        bytes: usize,
    },
}

impl Check for Error {
    fn out_of_range(name: &'static str, value: f64, range: &'static str) -> Self {
        Self::OutOfRange { name, value, range }
    }
}

impl Error {
    /// Makes room for `items` to reach the length `len`.
    pub(crate) fn check_room<T>(items: &mut Vec<T>, len: usize) -> Result<(), Self> {
        let reserved = items.try_reserve(len.saturating_sub(items.len()));
        reserved.map_err(|_| Self::TooLarge { bytes: len.saturating_mul(size_of::<T>()) })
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
