//! The crates' errors as ordinary Python exceptions.

use std::fmt::Display;
use std::io;

use parsimon::{adaptive_filters, lda, linear, opt_core, prox, text, topics};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An exception. The wrapper lets `?` convert errors from other crates.
pub struct Error(PyErr);

/// A `ValueError`.
pub fn invalid(message: impl Display) -> Error {
    Error(PyValueError::new_err(in_python_terms(&message)))
}

/// `message`, with the command line's options under the names of their parameters.
pub fn in_python_terms(message: &dyn Display) -> String {
    const NAMES: [(&str, &str); 7] = [
        ("--language none", "language=[]"),
        ("--language", "language"),
        ("--max-share", "max_df"),
        ("--max-terms", "max_features"),
        ("--min-documents", "min_df"),
        ("--text-column", "text_column"),
        ("--vocab", "vocabulary"),
    ];
    NAMES.iter().fold(message.to_string(), |text, (option, name)| text.replace(option, name))
}

/// Refuses a length other than `expected`, where `None` stands for any.
pub fn check_length(name: &str, expected: Option<usize>, found: usize) -> Result<()> {
    let other = expected.filter(|&expected| expected != found);
    other.map_or(Ok(()), |len| Err(invalid(format!("{name} must have length {len}, got {found}"))))
}

/// The value that `choices` gives to `name`, the argument for `setting`.
pub fn choose<T: Copy>(setting: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    let letters = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    let found = choices.iter().find(|(known, _)| letters(known) == letters(name));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(known, _)| known).collect();
        invalid(format!("{setting} must be one of {names:?}, got {name:?}"))
    })
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<formats::Error> for Error {
    fn from(error: formats::Error) -> Self {
        if error.io_kind().is_some() { Self(io::Error::from(error).into()) } else { invalid(error) }
    }
}

impl From<topics::Error> for Error {
    fn from(error: topics::Error) -> Self {
        match error {
            topics::Error::File(error) => error.into(),
            topics::Error::TooLarge { .. } => Self(PyMemoryError::new_err(in_python_terms(&error))),
            _ => invalid(error),
        }
    }
}

impl From<linear::Error> for Error {
    fn from(error: linear::Error) -> Self {
        match error {
            linear::Error::File(error) => error.into(),
            linear::Error::Options(prox::Error::TooLarge { .. }) => {
                Self(PyMemoryError::new_err(error.to_string()))
            }
            _ => invalid(error),
        }
    }
}

macro_rules! value_errors {
    ($($error:ty),*) => {$(
        impl From<$error> for Error {
            fn from(error: $error) -> Self {
                invalid(error)
            }
        }
    )*};
}

value_errors!(adaptive_filters::Error, lda::Error, opt_core::Error, prox::Error, text::Error);
