//! Settings that may differ from one coordinate to the next.

use numerics::check::Check;

use crate::Error;

/// One number for all coordinates, or one for each. Made from an `f64`, array, slice or `Vec`.
#[derive(Clone, Debug, PartialEq)]
pub enum PerCoordinate {
    /// The same number everywhere, for vectors of any length.
    All(f64),
    /// A number for each coordinate.
    Each(Vec<f64>),
}

impl PerCoordinate {
    pub(crate) fn dimension(&self) -> Option<usize> {
        match self {
            Self::All(_) => None,
            Self::Each(values) => Some(values.len()),
        }
    }

    pub(crate) fn at(&self, index: usize) -> f64 {
        match self {
            Self::All(value) => *value,
            Self::Each(values) => values[index],
        }
    }

    pub(crate) fn as_slice(&self) -> &[f64] {
        match self {
            Self::All(value) => std::slice::from_ref(value),
            Self::Each(values) => values,
        }
    }

    pub(crate) fn non_negative(self, name: &'static str) -> Result<Self, Error> {
        for &value in self.as_slice() {
            Error::check_non_negative(name, value)?;
        }
        Ok(self)
    }
}

impl From<f64> for PerCoordinate {
    fn from(value: f64) -> Self {
        Self::All(value)
    }
}

impl From<Vec<f64>> for PerCoordinate {
    fn from(values: Vec<f64>) -> Self {
        Self::Each(values)
    }
}

impl From<&[f64]> for PerCoordinate {
    fn from(values: &[f64]) -> Self {
        Self::Each(values.to_vec())
    }
}

impl<const N: usize> From<[f64; N]> for PerCoordinate {
    fn from(values: [f64; N]) -> Self {
        Self::Each(values.to_vec())
    }
}

/// Evaluates `$body` with `$column` bound to a [`PerCoordinate`] as a constant or a slice.
macro_rules! with_column {
    ($column:ident = $setting:expr => $body:expr) => {
        match &$setting {
            &$crate::PerCoordinate::All($column) => $body,
            $crate::PerCoordinate::Each(values) => {
                let $column = values.as_slice();
                $body
            }
        }
    };
}
pub(crate) use with_column;
