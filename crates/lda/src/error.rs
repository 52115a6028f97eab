//! What can go wrong.

/// A bad setting, or data that is not counts.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting outside its range.
    #[error("{name} must lie in {range}, got {value}")]
    Range {
        /// The setting.
        name: &'static str,
        /// Its legal range.
        range: String,
        /// The value given.
        value: f64,
    },
    /// A setting that the method would ignore.
    #[error("{name} does not apply to the method {method}")]
    DoesNotApply {
        /// The setting.
        name: &'static str,
        /// The method's name.
        method: String,
    },
    /// A name that is not a method's.
    #[error("there is no method {0:?}; the methods are {names}", names = crate::Method::names().join(", "))]
    UnknownMethod(String),
    /// GS-OPT's own settings.
    #[error(transparent)]
    Schedule(#[from] opt_core::Error),
    /// A count that is negative, too large or not a number.
    #[error("a count must lie in [0, {max}], got {count} in document {document} (from 0) of the batch", max = crate::MAX_COUNT)]
    Count {
        /// The document's place in its batch.
        document: usize,
        /// The value given.
        count: f32,
    },
    /// Parts that do not fit together, as in a damaged model.
    #[error("{0}")]
    Inconsistent(&'static str),
}

/// Accepts a `value` within `range`, which a NaN never is.
pub(crate) fn check_range(
    name: &'static str,
    value: f64,
    range: std::ops::RangeInclusive<f64>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::Range { name, range: format!("[{}, {}]", range.start(), range.end()), value })
}

pub(crate) fn ensure(condition: bool, problem: &'static str) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(Error::Inconsistent(problem)) }
}
