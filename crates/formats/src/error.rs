//! The one error of every reader and writer.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in which file, and on which line if there is one.
///
/// ```
/// let error = formats::Error::invalid("a.txt", "expected a number").at_line(3);
/// assert_eq!(error.to_string(), "a.txt, line 3: expected a number");
/// ```
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    file: PathBuf,
    line: Option<u64>,
    cause: Cause,
}

#[derive(Debug)]
enum Cause {
    Io(io::Error),
    Invalid(String),
}

impl Error {
    /// The content of `file` is not what it should be.
    #[cold]
    pub fn invalid(file: impl AsRef<Path>, message: impl Display) -> Self {
        Self::new(file.as_ref(), Cause::Invalid(message.to_string()))
    }

    /// The system could not read or write `file`.
    #[cold]
    pub fn io(file: impl AsRef<Path>, failure: io::Error) -> Self {
        // One of ours that crossed a `Read` or `Write` boundary knows its file already.
        failure.downcast().unwrap_or_else(|failure| Self::new(file.as_ref(), Cause::Io(failure)))
    }

    fn new(file: &Path, cause: Cause) -> Self {
        Self(Box::new(Details { file: file.into(), line: None, cause }))
    }

    /// Names the line, counted from 1.
    #[must_use]
    pub fn at_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    /// The file at fault.
    pub fn file(&self) -> &Path {
        &self.0.file
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The system's reason, unless the content was at fault.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        match &self.0.cause {
            Cause::Io(failure) => Some(failure.kind()),
            Cause::Invalid(_) => None,
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.file.display())?;
        if let Some(line) = self.0.line {
            write!(f, ", line {line}")?;
        }
        match &self.0.cause {
            Cause::Io(failure) => write!(f, ": {failure}"),
            Cause::Invalid(message) => write!(f, ": {message}"),
        }
    }
}

impl std::error::Error for Error {
    /// The message already holds its cause. Only a closed pipe, which callers treat as
    /// success and never print, is passed on.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match &self.0.cause {
            Cause::Io(failure) if failure.kind() == io::ErrorKind::BrokenPipe => Some(failure),
            _ => None,
        }
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::new(error.io_kind().unwrap_or(io::ErrorKind::InvalidData), error)
    }
}

/// Quotes a piece of a user's file for a message: short, and with control characters escaped.
pub fn quoted(bytes: impl AsRef<[u8]>) -> String {
    const MAX_SHOWN: usize = 60;
    let bytes = bytes.as_ref();
    let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_SHOWN)]);
    format!("{shown:?}{}", if bytes.len() > MAX_SHOWN { "…" } else { "" })
}
