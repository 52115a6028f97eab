//! Python's documents as a `Source`.
//!
//! The calling thread reads them, since an iterator may be tied to its thread, as a database
//! cursor is. It sends them to the job in chunks, so that they are never all copied at once.

use std::path::PathBuf;

use crossbeam::channel::{IntoIter, bounded};
use numerics::sparse::SparseRows;
use parsimon::text::TOKEN_END;
use parsimon::topics::{ReadOptions, Source};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyString};

use crate::arrays::field;
use crate::error::{Result, invalid};
use crate::matrix::Matrix;
use crate::threads;
use crate::watch::Watch;

const CHUNK_DOCUMENTS: usize = 512;
/// Chunks that wait for the job.
const READ_AHEAD: usize = 4;

/// Runs `job` on the documents that a `parsimon._documents.Documents` describes.
pub fn with_source<T: Send>(
    documents: &Bound<'_, PyAny>,
    threads: usize,
    job: impl FnOnce(&mut Source, &Watch) -> Result<T> + Send,
) -> Result<T> {
    let (py, watch) = (documents.py(), Watch::new());
    let (kind, content) = (field::<String>(documents, "kind")?, documents.getattr("content")?);
    let names: Option<Vec<String>> = field(documents, "names")?;
    let run = |source: Source| {
        let source = if let Some(names) = names { source.with_term_names(names) } else { source };
        let stop = watch.clone();
        job(&mut source.stopped_by(move || stop.flow()), &watch)
    };
    match kind.as_str() {
        "matrix" => {
            let matrix: Matrix = content.extract()?;
            let (rows, width) = (matrix.rows(), matrix.width);
            let chunks = rows.chunks(CHUNK_DOCUMENTS);
            let chunks =
                chunks.map_while(|chunk| chunk.map_err(|error| watch.fail(error.into())).ok());
            stream(py, threads, &watch, chunks, |chunks| {
                run(Source::from_count_chunks(chunks, width))
            })
        }
        "pairs" => {
            let chunks = chunks_of(&content, &watch, push_pairs)?;
            stream(py, threads, &watch, chunks, |chunks| run(Source::from_count_chunks(chunks, 0)))
        }
        "texts" => {
            let chunks = chunks_of(&content, &watch, push_text)?;
            stream(py, threads, &watch, chunks, |chunks| run(Source::from_texts(chunks.flatten())))
        }
        "tokens" => {
            let chunks = chunks_of(&content, &watch, push_tokens)?;
            stream(py, threads, &watch, chunks, |chunks| {
                run(Source::from_ended_tokens(chunks.flatten()))
            })
        }
        _ => {
            let (path, mut options) = (content.extract::<PathBuf>()?, ReadOptions::default());
            options.vocabulary = field(documents, "vocabulary_file")?;
            options.documents.text_columns = field(documents, "text_columns")?;
            options.documents.usual_text_columns = field(documents, "usual_text_columns")?;
            threads::run_fed(py, threads, &watch, || (), || run(Source::open(path, &options)?))?
        }
    }
}

fn stream<C: Send, T: Send>(
    py: Python<'_>,
    threads: usize,
    watch: &Watch,
    mut chunks: impl Iterator<Item = C> + Send,
    job: impl FnOnce(IntoIter<C>) -> Result<T> + Send,
) -> Result<T> {
    let (sender, receiver) = bounded(READ_AHEAD);
    let feed =
        move || _ = chunks.all(|chunk| sender.send(chunk).is_ok() && watch.poll().is_continue());
    threads::run_fed(py, threads, watch, feed, || job(receiver.into_iter()))?
}

fn chunks_of<C: Default>(
    documents: &Bound<'_, PyAny>,
    watch: &Watch,
    push: fn(&Bound<'_, PyAny>, &mut C) -> PyResult<()>,
) -> PyResult<impl Iterator<Item = C> + Send + use<C>> {
    let (documents, watch): (Py<PyIterator>, _) = (documents.try_iter()?.unbind(), watch.clone());
    let next = move |py: Python<'_>| {
        let mut chunk = None;
        for document in documents.bind(py).clone().take(CHUNK_DOCUMENTS) {
            push(&document?, chunk.get_or_insert_default())?;
        }
        Ok(chunk)
    };
    Ok(std::iter::from_fn(move || watch.call(&next).flatten()))
}

/// None, NaN and pandas' NA, which stand for an empty document.
fn is_missing(document: &Bound<'_, PyAny>) -> bool {
    document.is_none()
        || document.get_type().name().is_ok_and(|name| name == "NAType")
        || document.extract::<f64>().is_ok_and(f64::is_nan)
}

fn unexpected(wanted: &str, found: &Bound<'_, PyAny>) -> PyErr {
    PyTypeError::new_err(format!(
        "expected {wanted}, like the first document; got {}",
        found.get_type()
    ))
}

/// A document's tokens or pairs.
fn items<'py>(
    document: &Bound<'py, PyAny>,
) -> PyResult<impl Iterator<Item = PyResult<Bound<'py, PyAny>>>> {
    match document.try_iter() {
        Ok(items) if !document.is_instance_of::<PyString>() => {
            Ok(Some(items).into_iter().flatten())
        }
        _ if is_missing(document) => Ok(None.into_iter().flatten()),
        _ => Err(unexpected("a list", document)),
    }
}

fn push_text(document: &Bound<'_, PyAny>, texts: &mut Vec<String>) -> PyResult<()> {
    texts.push(match document.cast::<PyString>() {
        Ok(text) => text.to_string_lossy().into_owned(),
        Err(_) if is_missing(document) => String::new(),
        Err(_) => return Err(unexpected("a string", document)),
    });
    Ok(())
}

fn push_tokens(document: &Bound<'_, PyAny>, texts: &mut Vec<String>) -> PyResult<()> {
    let mut text = String::new();
    for token in items(document)? {
        let token = token?;
        text += &token
            .cast::<PyString>()
            .map_err(|_| unexpected("strings as tokens", &token))?
            .to_string_lossy();
        text.push(TOKEN_END);
    }
    texts.push(text);
    Ok(())
}

fn push_pairs(document: &Bound<'_, PyAny>, rows: &mut SparseRows) -> PyResult<()> {
    for pair in items(document)? {
        let pair = pair?;
        let as_list = |_| {
            pair.extract::<[Bound<'_, PyAny>; 2]>()
                .and_then(|[term, count]| Ok((term.extract()?, count.extract()?)))
        };
        let entry = pair.extract::<(u32, f32)>().or_else(as_list);
        let (term, count) =
            entry.map_err(|_| invalid(format!("expected (term number, count), got {pair:?}")))?;
        rows.push_entry(term, count);
    }
    rows.end_row();
    Ok(())
}
