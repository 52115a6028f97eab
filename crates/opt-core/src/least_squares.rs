//! The commonest objective, in a form that profits from sparse iterates.

use std::sync::Arc;

use numerics::check::Check;
use numerics::dense;

use crate::{Error, Objective};

/// The objective `½‖Ax − b‖²`, for a dense or sparse `A`.
///
/// It keeps `A` by columns, so the work of a step within a few vertices follows their number.
/// Clones share it.
///
/// ```
/// use opt_core::{LeastSquares, Objective};
///
/// let mut objective = LeastSquares::dense(&[1.0, 2.0, /**/ 0.0, 1.0], &[1.0, 1.0])?;
/// let mut gradient = [0.0; 2];
/// assert_eq!((objective.evaluate(&[1.0, 1.0], &mut gradient), gradient), (2.0, [2.0, 4.0]));
/// # Ok::<(), opt_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LeastSquares {
    /// Column after column.
    values: Arc<Vec<f64>>,
    /// Where each column starts in `values`, and the last one ends.
    starts: Arc<Vec<usize>>,
    /// The row of each value, unless the columns are full.
    rows: Option<Arc<Vec<u32>>>,
    targets: Vec<f64>,
    residual: Vec<f64>,
}

impl LeastSquares {
    /// Takes `A` row after row, and `b`.
    ///
    /// # Errors
    /// If there is no target, the rows are not of one length, or a number is not finite.
    pub fn dense(rows: &[f64], targets: &[f64]) -> Result<Self, Error> {
        let height = Error::check_count("the number of targets", targets.len())?;
        let width = Error::check_rows("the matrix", rows, height)?;
        let values = (0..width).flat_map(|column| rows[column..].iter().step_by(width)).copied();
        let starts = (0..=width).map(|column| column * height);
        Self::new(values.collect(), starts.collect(), None, targets)
    }

    /// Takes `A` in compressed sparse columns, and `b`. Column `j` has the entries
    /// `starts[j]..starts[j + 1]` of `rows` and `values`; repeated entries add up.
    ///
    /// # Errors
    /// If `starts` does not rise to the number of entries, a row has no target, or a number is
    /// not finite.
    pub fn sparse(
        starts: &[usize],
        rows: &[u32],
        values: &[f64],
        targets: &[f64],
    ) -> Result<Self, Error> {
        Error::check_count("the number of columns", starts.len().saturating_sub(1))?;
        for pair in starts.windows(2) {
            let is_legal = pair[0] <= pair[1];
            Error::check("a column's end", pair[1] as f64, is_legal, "at least its start")?;
        }
        Error::check_length("the row indices", starts.last().copied(), rows.len())?;
        Error::check_length("the values", Some(rows.len()), values.len())?;
        Error::check_all_finite("the matrix", values)?;
        if let Some(&row) = rows.iter().max() {
            let is_legal = (row as usize) < targets.len();
            Error::check("a row index", row.into(), is_legal, "below the number of targets")?;
        }
        Self::new(values.to_vec(), starts.to_vec(), Some(rows.to_vec()), targets)
    }

    fn new(
        values: Vec<f64>,
        starts: Vec<usize>,
        rows: Option<Vec<u32>>,
        targets: &[f64],
    ) -> Result<Self, Error> {
        Error::check_all_finite("the targets", targets)?;
        let (values, starts, rows) = (values.into(), starts.into(), rows.map(Arc::new));
        Ok(Self { values, starts, rows, targets: targets.to_vec(), residual: targets.to_vec() })
    }

    fn evaluate_columns(
        &mut self,
        x: &[f64],
        columns: impl Iterator<Item = usize> + Clone,
        gradient: &mut [f64],
    ) -> f64 {
        let Self { values, starts, rows, targets, residual } = self;
        let (values, starts, rows) = (&values[..], &starts[..], rows.as_deref().map(Vec::as_slice));
        assert!(x.len() + 1 == starts.len() && x.len() == gradient.len(), "one number a column");
        let span = |column: usize| starts[column]..starts[column + 1];
        dense::update(residual, targets.as_slice(), |_, target| -target);
        let used = columns.clone().filter(|&column| x[column] != 0.0);
        if let Some(rows) = rows {
            let entries = |column| rows[span(column)].iter().zip(&values[span(column)]);
            for column in used {
                entries(column)
                    .for_each(|(&row, value)| residual[row as usize] += x[column] * value);
            }
            for column in columns {
                gradient[column] =
                    entries(column).map(|(&row, value)| residual[row as usize] * value).sum();
            }
        } else {
            for (four, count) in in_fours(used) {
                let [a, b, c, d] = four.map(|column| &values[span(column)]);
                let [p, q, r, s] =
                    std::array::from_fn(|i| if i < count { x[four[i]] } else { 0.0 });
                dense::update(residual, ((a, b), (c, d)), |sum, ((a, b), (c, d))| {
                    sum + ((p * a + q * b) + (r * c + s * d))
                });
            }
            for (four, _) in in_fours(columns) {
                let slopes = dense::four_dots(four.map(|column| &values[span(column)]), residual);
                four.into_iter().zip(slopes).for_each(|(column, slope)| gradient[column] = slope);
            }
        }
        0.5 * dense::dot(residual, residual)
    }
}

/// Groups of four and how many in each are new: the last is filled up with its first.
fn in_fours(mut columns: impl Iterator<Item = usize>) -> impl Iterator<Item = ([usize; 4], usize)> {
    std::iter::from_fn(move || {
        let (mut four, mut count) = ([columns.next()?; 4], 1);
        for column in columns.by_ref().take(3) {
            (four[count], count) = (column, count + 1);
        }
        Some((four, count))
    })
}

impl Objective for LeastSquares {
    fn evaluate(&mut self, x: &[f64], gradient: &mut [f64]) -> f64 {
        self.evaluate_columns(x, 0..x.len(), gradient)
    }

    fn evaluate_within(
        &mut self,
        x: &[f64],
        support: &[usize],
        gradient: &mut [f64],
    ) -> Option<f64> {
        Some(self.evaluate_columns(x, support.iter().copied(), gradient))
    }

    fn dimension(&self) -> Option<usize> {
        Some(self.starts.len() - 1)
    }
}
