//! Why a job failed.

/// The result of a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a linear model could not be made or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written, or its content is at fault.
    #[error(transparent)]
    File(#[from] formats::Error),
    /// An option is out of range, or the model would be too large.
    #[error(transparent)]
    Options(#[from] prox::Error),
    /// A row given in memory cannot be learnt, or two choices do not go together.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    pub(super) fn invalid(message: impl std::fmt::Display) -> Self {
        Self::Invalid(message.to_string())
    }
}
