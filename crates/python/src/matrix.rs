//! A dense or compressed-sparse-row matrix of any common type, read a row at a time in place.

use std::array::from_fn;
use std::ops::Range;

use num_traits::AsPrimitive;
use numerics::sparse::{SparseRow, SparseRows};
use numpy::ndarray::ArrayView2;
use numpy::prelude::*;
use numpy::{Element, PyArray2, PyArrayDyn, PyReadonlyArray2, PyUntypedArray};
use parsimon::linear::Predictor;
use pyo3::intern;
use pyo3::prelude::*;

use crate::arrays::Reals;
use crate::error::{Result, invalid};

/// A 2-D NumPy array in any order, or a SciPy matrix in CSR form.
pub struct Matrix<'py> {
    held: Box<dyn Held + 'py>,
    pub height: usize,
    pub width: usize,
}

/// A matrix's rows, which any thread may read.
pub struct Rows<'a> {
    entries: Box<dyn Entries + 'a>,
    pub height: usize,
    width: usize,
}

/// Arrays borrowed from Python.
trait Held {
    fn entries(&self) -> Box<dyn Entries + '_>;
}

trait Entries: Send + Sync {
    /// Pushes `row` in canonical form, so that every layout of a matrix gives the same answers.
    /// Gives `None` if the matrix's structure is broken.
    fn push(&self, row: usize, width: usize, into: &mut SparseRows) -> Option<()>;

    /// Like `push`, but it may keep zeros where that is quicker.
    fn push_with_zeros(&self, row: usize, width: usize, into: &mut SparseRows) -> Option<()> {
        self.push(row, width, into)
    }

    /// Scores `rows` where they lie, which costs far less than a copy. Returns how many it scored
    /// before one that is unsorted, broken or awkwardly laid out.
    fn score(&self, rows: Range<usize>, width: usize, by: &Predictor<'_>, _: &mut [f64]) -> usize;

    /// The number of values stored.
    fn len(&self) -> usize;
}

trait Value: Element + AsPrimitive<f32> {}
impl<T: Element + AsPrimitive<f32>> Value for T {}

trait Index: Element + Ord + AsPrimitive<usize> {}
impl<T: Element + Ord + AsPrimitive<usize>> Index for T {}

impl<T: Value> Held for PyReadonlyArray2<'_, T> {
    fn entries(&self) -> Box<dyn Entries + '_> {
        Box::new(self.as_array())
    }
}

impl<T: Value> Entries for ArrayView2<'_, T> {
    fn push(&self, row: usize, _: usize, into: &mut SparseRows) -> Option<()> {
        self.row(row).iter().fold(0, |column, value| {
            if value.as_() != 0.0 {
                into.push_entry(column, value.as_());
            }
            column + 1
        });
        into.end_row();
        Some(())
    }

    fn push_with_zeros(&self, row: usize, width: usize, into: &mut SparseRows) -> Option<()> {
        let (row, columns) = (self.row(row), 0..width as u32);
        match row.as_slice() {
            Some(values) => into.extend_row(columns, values.iter().map(|value| value.as_())),
            None => into.extend_row(columns, (0..width).map(|column| row[column].as_())),
        }
        into.end_row();
        Some(())
    }

    fn score(
        &self,
        rows: Range<usize>,
        width: usize,
        by: &Predictor<'_>,
        out: &mut [f64],
    ) -> usize {
        const ROWS: usize = Predictor::DENSE_ROWS;
        let tiles =
            rows.clone().step_by(ROWS).zip(out.chunks_exact_mut(out.len() / rows.len() * ROWS));
        if let Some(values) = self.as_slice() {
            for (first, out) in tiles {
                let rows: [_; ROWS] = from_fn(|row| &values[(first + row) * width..][..width]);
                let [a, b, c, d, e, f, g, h] = rows;
                let columns = a.iter().zip(b).zip(c).zip(d).zip(e).zip(f).zip(g).zip(h);
                let values = columns.map(|(((((((a, b), c), d), e), f), g), h)| {
                    [a.as_(), b.as_(), c.as_(), d.as_(), e.as_(), f.as_(), g.as_(), h.as_()]
                });
                by.dense_scores(values, out);
            }
        } else if let Some(values) = self.reversed_axes().to_slice() {
            for (first, out) in tiles {
                let columns = values.chunks_exact(self.nrows());
                let parts = columns.map(|column| &column[first..][..ROWS]);
                by.dense_scores(parts.map(|part| from_fn(|row| part[row].as_())), out);
            }
        } else {
            return 0;
        }
        rows.len() / ROWS * ROWS
    }

    fn len(&self) -> usize {
        self.nrows() * self.ncols()
    }
}

/// The starts of the rows, their columns and their values.
struct Csr<I, V>(I, I, V);

impl<I: Index, T: Value> Held for Csr<Reals<'_, I>, Reals<'_, T>> {
    fn entries(&self) -> Box<dyn Entries + '_> {
        Box::new(Csr(&*self.0, &*self.1, &*self.2))
    }
}

impl<I: Index, T> Csr<&[I], &[T]> {
    fn row(&self, row: usize) -> Option<(&[I], &[T])> {
        let span = self.0.get(row)?.as_()..self.0.get(row + 1)?.as_();
        Some((self.1.get(span.clone())?, self.2.get(span)?))
    }
}

#[inline]
fn ascend_within<I: Index>(columns: &[I], width: usize) -> bool {
    // A fold without an early exit uses vectors.
    let pairs = columns.iter().zip(columns.get(1..).unwrap_or_default());
    pairs.fold(true, |all, (first, second)| all & (first < second))
        && columns.first().into_iter().chain(columns.last()).all(|end| end.as_() < width)
}

#[inline]
fn extend_row<I: Index, T: Value>(into: &mut SparseRows, columns: &[I], values: &[T]) {
    let values = values.iter().map(|value| value.as_());
    into.extend_row(columns.iter().map(|column| column.as_() as u32), values);
}

impl<I: Index, T: Value> Entries for Csr<&[I], &[T]> {
    fn score(
        &self,
        rows: Range<usize>,
        width: usize,
        by: &Predictor<'_>,
        out: &mut [f64],
    ) -> usize {
        let scores = out.chunks_exact_mut(out.len() / rows.len());
        let stands = |(row, scores): (usize, &mut [f64])| {
            let (columns, values) = self.row(row)?;
            let entries = columns.iter().zip(values);
            by.scores(entries.map(|(column, value)| (column.as_() as u32, value.as_())), scores);
            ascend_within(columns, width).then_some(())
        };
        rows.zip(scores).map_while(stands).count()
    }

    fn len(&self) -> usize {
        self.2.len()
    }

    fn push(&self, row: usize, width: usize, into: &mut SparseRows) -> Option<()> {
        let (columns, values) = self.row(row)?;
        let is_inside = columns.iter().fold(true, |all, column| all & (column.as_() < width));
        is_inside.then(|| {
            extend_row(into, columns, values);
            into.end_row_sorted();
        })
    }

    fn push_with_zeros(&self, row: usize, width: usize, into: &mut SparseRows) -> Option<()> {
        let (columns, values) = self.row(row)?;
        if !ascend_within(columns, width) {
            return self.push(row, width, into);
        }
        extend_row(into, columns, values);
        into.end_row();
        Some(())
    }
}

/// Evaluates `$body` with `$T` as the type of `$array`'s numbers, or `f32` if that is a rare one.
macro_rules! with_type {
    ($T:ident of $array:expr => $body:expr) => {
        with_type!($T of $array => $body; f64, i64, i32, u8)
    };
    ($T:ident of $array:expr => $body:expr; $($common:ty),*) => {
        $(if $array.is_instance_of::<PyArrayDyn<$common>>() {
            type $T = $common;
            $body
        } else)* {
            type $T = f32;
            $body
        }
    };
}

fn dense<'py, T: Value>(array: &Bound<'py, PyAny>) -> PyResult<Box<dyn Held + 'py>> {
    let array = match array.cast::<PyArray2<T>>() {
        Ok(array) if array.is_aligned() => array.clone(),
        _ => array.extract::<Reals<T>>()?.into_any().cast_into::<PyArray2<T>>()?,
    };
    Ok(Box::new(array.try_readonly()?))
}

fn sparse<'py, T: Value>(
    matrix: &Bound<'py, PyAny>,
    data: &Bound<'py, PyAny>,
) -> PyResult<Box<dyn Held + 'py>> {
    let (py, values) = (matrix.py(), data.extract::<Reals<T>>()?);
    let (starts, columns) =
        (matrix.getattr(intern!(py, "indptr"))?, matrix.getattr(intern!(py, "indices"))?);
    Ok(if columns.is_instance_of::<PyArrayDyn<i32>>() {
        Box::new(Csr::<Reals<i32>, _>(starts.extract()?, columns.extract()?, values))
    } else {
        Box::new(Csr::<Reals<i64>, _>(starts.extract()?, columns.extract()?, values))
    })
}

impl<'py> FromPyObject<'_, 'py> for Matrix<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let py = object.py();
        let (height, width): (usize, usize) = object.getattr(intern!(py, "shape"))?.extract()?;
        if u32::try_from(width).is_err() {
            return Err(invalid(format!("a matrix may have at most {} columns", u32::MAX)).into());
        }
        let held = if object.is_instance_of::<PyUntypedArray>() {
            with_type!(T of object => dense::<T>(&object)?)
        } else {
            let data = object.getattr(intern!(py, "data"))?;
            with_type!(T of data => sparse::<T>(&object, &data)?)
        };
        Ok(Self { held, height, width })
    }
}

impl Matrix<'_> {
    pub fn rows(&self) -> Rows<'_> {
        Rows { entries: self.held.entries(), height: self.height, width: self.width }
    }
}

impl Rows<'_> {
    fn append(&self, rows: Range<usize>, into: &mut SparseRows) -> Result<()> {
        for row in rows {
            let pushed = self.entries.push(row, self.width, into);
            check(row, pushed.map(|()| into.row(into.len() - 1)))?;
        }
        Ok(())
    }

    /// The entries of `row`, among which there may be zeros.
    pub fn read<'s>(&self, row: usize, scratch: &'s mut SparseRows) -> Result<SparseRow<'s>> {
        scratch.clear();
        let pushed = self.entries.push_with_zeros(row, self.width, scratch);
        check(row, pushed.map(|()| scratch.entries()))
    }

    /// The number of values stored.
    pub fn stored(&self) -> usize {
        self.entries.len()
    }

    /// Overwrites `scores` with those of `rows`, of which there is at least one.
    pub fn score(&self, rows: Range<usize>, by: &Predictor<'_>, scores: &mut [f64]) -> Result<()> {
        let done = self.entries.score(rows.clone(), self.width, by, scores);
        let (outputs, mut scratch) = (scores.len() / rows.len(), SparseRows::new());
        for (at, (row, scores)) in rows.zip(scores.chunks_exact_mut(outputs)).enumerate() {
            // A value that is not finite shows in the scores, and reading the row reports it.
            if at >= done || !scores[0].is_finite() {
                by.scores(self.read(row, &mut scratch)?.iter(), scores);
            }
        }
        Ok(())
    }

    /// The rows in order, `size` at a time.
    pub fn chunks(&self, size: usize) -> impl Iterator<Item = Result<SparseRows>> + Send {
        (0..self.height).step_by(size).map(move |start| {
            let mut chunk = SparseRows::new();
            self.append(start..self.height.min(start + size), &mut chunk).map(|()| chunk)
        })
    }

    pub fn all(&self) -> Result<SparseRows> {
        let mut all = SparseRows::new();
        self.append(0..self.height, &mut all).map(|()| all)
    }
}

#[inline]
fn check(number: usize, row: Option<SparseRow<'_>>) -> Result<SparseRow<'_>> {
    let row =
        row.ok_or_else(|| invalid(format!("row {number} has an index outside the matrix")))?;
    if row.values.iter().fold(true, |all, value| all & value.is_finite()) {
        return Ok(row);
    }
    Err(invalid(format!("row {number} contains NaN, infinity or a value too large for float32")))
}
