//! What can go wrong in a topic-modelling job.

/// The result of a topic-modelling job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a topic-modelling job failed. Each message says what to change.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written, or its content is wrong.
    #[error(transparent)]
    File(#[from] formats::Error),
    /// No vocabulary could be learned.
    #[error(transparent)]
    Text(#[from] text::Error),
    /// A setting of the learner is wrong.
    #[error(transparent)]
    Learner(#[from] lda::Error),
    /// A setting does not suit the documents, or the documents do not suit the model.
    #[error("{0}")]
    Unsuitable(String),
    /// The model would not fit in memory.
    #[error(
        "{topics} topics of {terms} terms need about {} MB, more than this machine can give; use \
         fewer topics, or fewer terms (--max-terms, --min-documents)", bytes / 1_000_000
    )]
    TooLarge {
        /// The number of topics asked for.
        topics: usize,
        /// The size of the vocabulary.
        terms: usize,
        /// The memory that training would take.
        bytes: u64,
    },
    /// The observer stopped the job before there was anything to keep.
    #[error("interrupted before anything was learned")]
    Interrupted,
}

pub(super) fn unsuitable<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::Unsuitable(message.into()))
}
