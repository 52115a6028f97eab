//! The geometry in which a proximity operator measures distance.

use std::ops::Range;

use numerics::check::Check;

use crate::Error;
use crate::dense::Column;

/// A step size `t` and a diagonal metric `q`, which give the distance `Σ qᵢ(zᵢ − xᵢ)² / 2t`.
///
/// Coordinate `i` in effect has its own step `t / qᵢ`: the larger its weight, the less it moves.
///
/// ```
/// use prox::{L1, Metric, Operator};
///
/// let mut x = [3.0, 3.0];
/// L1::new(1.0)?.prox(&mut x, Metric::diagonal(&[1.0, 4.0])?.with_step(2.0)?);
/// assert_eq!(x, [1.0, 2.5]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metric<'a> {
    pub(crate) step: f64,
    pub(crate) weights: Option<&'a [f64]>,
}

impl<'a> Metric<'a> {
    /// Ordinary distance, with a step of 1.
    pub const EUCLIDEAN: Self = Self { step: 1.0, weights: None };

    /// One weight per coordinate, with a step of 1.
    ///
    /// # Errors
    /// If a weight is not positive and finite.
    pub fn diagonal(weights: &'a [f64]) -> Result<Self, Error> {
        for &weight in weights {
            Error::check_positive("a metric weight", weight)?;
        }
        Ok(Self { step: 1.0, weights: Some(weights) })
    }

    /// The same weights with another step size.
    ///
    /// # Errors
    /// If `step` is not positive and finite.
    pub fn with_step(self, step: f64) -> Result<Self, Error> {
        Ok(Self { step: Error::check_positive("the step size", step)?, ..self })
    }

    /// The step size `t`.
    pub fn step(self) -> f64 {
        self.step
    }

    /// The weights `q`, or `None` for ordinary distance.
    pub fn weights(self) -> Option<&'a [f64]> {
        self.weights
    }

    /// The step `t / qᵢ` of one coordinate.
    pub fn step_at(self, index: usize) -> f64 {
        self.weights.map_or(self.step, |weights| self.step / weights[index])
    }

    pub(crate) fn part(self, range: Range<usize>) -> Self {
        Self { weights: self.weights.map(|weights| &weights[range]), ..self }
    }
}

/// The steps `t / qᵢ` of an uneven metric.
#[derive(Clone, Copy)]
pub(crate) struct Steps<'a>(pub f64, pub &'a [f64]);

impl Column for Steps<'_> {
    type Item = f64;
    #[inline(always)]
    fn part(self, range: Range<usize>) -> Self {
        Self(self.0, &self.1[range])
    }
    #[inline(always)]
    fn at(self, index: usize) -> f64 {
        self.0 / self.1[index]
    }
}

/// Evaluates `$body` with `$steps` bound to the column of a metric's steps. The body is compiled
/// twice, so that ordinary distance pays for no loads or divisions.
macro_rules! with_steps {
    ($steps:ident = $metric:expr => $body:expr) => {
        match $metric.weights {
            None => {
                let $steps = $metric.step;
                $body
            }
            Some(weights) => {
                let $steps = $crate::metric::Steps($metric.step, weights);
                $body
            }
        }
    };
}
pub(crate) use with_steps;
