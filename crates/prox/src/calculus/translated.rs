//! Moving a function's origin.

use numerics::check::Check;

use crate::operator::{check_lengths, checked_len};
use crate::per_coordinate::with_column;
use crate::{Error, Metric, Operator, PerCoordinate, dense};

/// The function `f(x − c)`: a penalty that pulls towards `c`, or a set moved by `c`.
///
/// ```
/// use prox::{L1, Metric, Operator, Translated};
///
/// let mut x = [5.5, 0.0];
/// Translated::new(L1::new(1.0)?, [5.0, 5.0])?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [5.0, 1.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Translated<T> {
    inner: T,
    centre: PerCoordinate,
}

impl<T: Operator> Translated<T> {
    /// Takes `f`, and `c` for all coordinates or for each.
    ///
    /// # Errors
    /// If `centre` is not finite or not of the operator's dimension.
    pub fn new(inner: T, centre: impl Into<PerCoordinate>) -> Result<Self, Error> {
        let centre = centre.into();
        Error::check_all_finite("the centre", centre.as_slice())?;
        Error::check_length("the centre", inner.dimension(), centre.dimension())?;
        Ok(Self { inner, centre })
    }

    fn shift(&self, x: &mut [f64], sign: f64) {
        with_column!(centre = self.centre => dense::update(x, centre, |x, c| x + sign * c));
    }
}

impl<T: Operator> Operator for Translated<T> {
    fn value(&self, x: &[f64]) -> f64 {
        checked_len(self, x);
        let mut argument = x.to_vec();
        self.shift(&mut argument, -1.0);
        self.inner.value(&argument)
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        self.shift(x, -1.0);
        self.inner.prox(x, metric);
        self.shift(x, 1.0);
    }

    fn dimension(&self) -> Option<usize> {
        self.inner.dimension().or(self.centre.dimension())
    }

    fn is_convex(&self) -> bool {
        self.inner.is_convex()
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        let len = checked_len(self, y);
        let tilt =
            with_column!(centre = self.centre => dense::sum(len, (y, centre), |(y, c)| y * c));
        Some(self.inner.conjugate_value(y)? + tilt)
    }
}
