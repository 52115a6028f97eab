//! The measures of `eval`.

use numerics::sparse::SparseRows;
use numpy::PyArray1;
use parsimon::eval::{echo, prediction, topics};
use pyo3::prelude::*;

use crate::arrays::Reals;
use crate::error::{Result, check_length, invalid};
use crate::matrix::Matrix;

/// The rows that are converted at a time.
const CHUNK: usize = 1024;

/// A CSR matrix's values, columns and row starts.
pub type CsrParts<'py> =
    (Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<u32>>, Bound<'py, PyArray1<usize>>);

pub fn csr_parts<'py>(py: Python<'py>, rows: &SparseRows) -> CsrParts<'py> {
    let (entries, starts) = (rows.entries(), (0..=rows.len()).map(|row| rows.start(row)));
    (
        PyArray1::from_slice(py, entries.values),
        PyArray1::from_slice(py, entries.indices),
        PyArray1::from_iter(py, starts),
    )
}

/// Applies `measure` to two arrays of one shape.
fn compare<T: Send>(
    py: Python<'_>,
    [first, second]: [Reals<'_>; 2],
    measure: impl FnOnce(&[f64], &[f64]) -> T + Send,
) -> Result<T> {
    if first.shape() != second.shape() {
        return Err(invalid(format!(
            "the shapes {:?} and {:?} differ",
            first.shape(),
            second.shape()
        )));
    }
    let (first, second) = (&*first, &*second);
    Ok(py.detach(|| measure(first, second)))
}

#[pyfunction]
pub fn erle(py: Python<'_>, signals: [Reals<'_>; 2]) -> Result<f64> {
    compare(py, signals, echo::erle_db)
}

#[pyfunction]
pub fn erle_curve(py: Python<'_>, signals: [Reals<'_>; 2], window: i64) -> Result<Vec<f64>> {
    if window < 1 {
        return Err(invalid(format!("window must be at least 1, got {window}")));
    }
    let samples =
        (window as usize).saturating_mul(signals[0].shape().iter().skip(1).product()).max(1);
    compare(py, signals, |before, after| echo::erle_curve_db(before, after, samples))
}

#[pyfunction]
pub fn si_sdr(py: Python<'_>, signals: [Reals<'_>; 2]) -> Result<f64> {
    compare(py, signals, echo::si_sdr_db)
}

#[pyfunction]
pub fn system_mismatch(py: Python<'_>, weights: [Reals<'_>; 2]) -> Result<f64> {
    compare(py, weights, prediction::system_mismatch_db)
}

#[pyfunction]
pub fn sparsity(py: Python<'_>, weights: Reals<'_>) -> f64 {
    let weights = &*weights;
    py.detach(|| prediction::zero_share(weights))
}

fn topic_matrix(py: Python<'_>, weights: &Reals<'_, f32>) -> Result<topics::TopicMatrix> {
    let ([count, _], weights) = (weights.matrix_shape("topics")?, &**weights);
    check_weights("topics", weights)?;
    Ok(py.detach(|| topics::TopicMatrix::from_topic_major(weights, count)))
}

fn check_weights(name: &str, weights: &[f32]) -> Result<()> {
    let is_legal =
        weights.iter().fold(!weights.is_empty(), |all, w| all & (0.0..=f32::MAX).contains(w));
    is_legal
        .then_some(())
        .ok_or_else(|| invalid(format!("{name} must hold finite weights, none negative")))
}

#[pyfunction]
pub fn npmi(
    py: Python<'_>,
    weights: Reals<'_, f32>,
    counts: Matrix<'_>,
    words: usize,
) -> Result<Vec<f64>> {
    let (topics, rows) = (topic_matrix(py, &weights)?, counts.rows());
    check_length("a row of counts", Some(topics.terms()), counts.width)?;
    let mut coherence = py.detach(|| topics::Coherence::new(&topics.top_terms(words)));
    let mut chunks = rows.chunks(CHUNK);
    while py
        .detach(|| chunks.next().map(|chunk| chunk.map(|chunk| coherence.add(&chunk))))
        .transpose()?
        .is_some()
    {
        py.check_signals()?;
    }
    Ok(coherence.per_topic())
}

#[pyfunction]
pub fn diversity(py: Python<'_>, weights: Reals<'_, f32>, words: usize) -> Result<f64> {
    let topics = topic_matrix(py, &weights)?;
    Ok(py.detach(|| topics::diversity(&topics.top_terms(words))))
}

#[pyfunction]
pub fn log_predictive(
    py: Python<'_>,
    weights: Reals<'_, f32>,
    mixtures: Reals<'_, f32>,
    held_out: Matrix<'_>,
) -> Result<f64> {
    let (topics, rows) = (topic_matrix(py, &weights)?, held_out.rows());
    let [documents, shares] = mixtures.matrix_shape("mixtures")?;
    check_length("a mixture", Some(topics.topics()), shares)?;
    check_length("a row of held_out", Some(topics.terms()), held_out.width)?;
    check_length("held_out", Some(documents), held_out.height)?;
    check_weights("mixtures", &mixtures)?;
    let (mut predictive, mut chunks) = (topics::LogPredictive::default(), rows.chunks(CHUNK));
    for mixtures in mixtures.chunks(CHUNK * shares) {
        py.detach(|| -> Result<()> {
            let chunk = chunks.next().transpose()?.unwrap_or_default();
            mixtures
                .chunks(shares)
                .zip(chunk.iter())
                .for_each(|(mixture, row)| predictive.add(&topics, mixture, row));
            Ok(())
        })?;
        py.check_signals()?;
    }
    Ok(predictive.per_token())
}

#[pyfunction]
pub fn split_tokens<'py>(
    py: Python<'py>,
    counts: Matrix<'py>,
    share: f64,
    seed: u64,
) -> Result<[CsrParts<'py>; 2]> {
    if !(0.0..=1.0).contains(&share) {
        return Err(invalid(format!("the held-out share must lie in [0, 1], got {share}")));
    }
    let rows = counts.rows();
    let (observed, held_out) =
        py.detach(|| rows.all().map(|all| topics::split_tokens(&all, share, seed)))?;
    Ok([csr_parts(py, &observed), csr_parts(py, &held_out)])
}
