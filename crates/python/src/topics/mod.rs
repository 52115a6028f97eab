//! The topic model behind `parsimon.LDA`.

mod documents;
mod settings;
mod statistics;

use std::path::PathBuf;

use parsimon::lda::Census;
use parsimon::topics::{Corpus, Detail, Model};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use self::documents::with_source;
use self::statistics::CENSUS;
pub use self::statistics::NativeStatistics;
use crate::arrays::{Array, shaped};
use crate::error::{Result, in_python_terms, invalid};
use crate::matrix::Matrix;
use crate::metrics::{CsrParts, csr_parts};
use crate::pickle::{Reduced, reduce};
use crate::threads::run;

type Object<'a, 'py> = &'a Bound<'py, PyAny>;

/// Each method that takes `threads` runs on that many, or on every core if it is 0.
#[pyclass(module = "parsimon._native")]
pub struct TopicModel(Model);

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the value is plain data")
}

#[pymethods]
impl TopicModel {
    #[new]
    fn restore(py: Python<'_>, state: &[u8]) -> Result<Self> {
        Ok(Self(run(py, 1, || Model::from_bytes(state))??))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, || self.0.to_bytes())
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Self> {
        Ok(Self(run(py, 1, || Model::load(path))??))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| self.0.save(path))?)
    }

    /// Learns the vocabulary, and then by `effort`: "none", "once" in order, or in "full".
    #[staticmethod]
    fn create(
        estimator: Object,
        seed: u64,
        effort: &str,
        documents: Object,
        threads: usize,
    ) -> Result<Self> {
        let (learning, words) = (settings::learning(estimator, seed)?, settings::words(estimator)?);
        with_source(documents, threads, |source, watch| {
            let observer = &mut |_| watch.flow();
            let corpus = Corpus::read(source, &words, Detail::Counts, observer)?;
            let mut model = Model::untrained(&corpus, learning)?;
            match effort {
                "full" => model.resume(&corpus, observer)?,
                "once" => model.learn_observed(&corpus, observer)?,
                _ => {}
            }
            Ok(Self(model))
        })
    }

    fn partial_fit(&mut self, estimator: Object, documents: Object, threads: usize) -> Result<()> {
        let learning = settings::learning(estimator, self.0.settings().seed)?;
        with_source(documents, threads, |source, watch| {
            let observer = &mut |_| watch.flow();
            let corpus = Corpus::extending(&self.0, source, Detail::Counts, observer)?;
            // Documents that ended in an exception must teach nothing.
            if watch.flow().is_continue() {
                self.0.learner_mut().configure(learning)?;
                self.0.learn_observed(&corpus, observer)?;
            }
            Ok(())
        })
    }

    fn transform<'py>(
        &self,
        documents: Object<'_, 'py>,
        threads: usize,
    ) -> Result<Array<'py, f32>> {
        let all = with_source(documents, threads, |source, _| Ok(self.0.transform(source)?))?;
        Ok(shaped(documents.py(), all.shares, &[all.words.len(), all.topics])?)
    }

    fn count<'py>(&self, documents: Object<'_, 'py>, threads: usize) -> Result<CsrParts<'py>> {
        let counts = with_source(documents, threads, |source, _| Ok(self.0.count(source)?))?;
        Ok(csr_parts(documents.py(), &counts.rows))
    }

    /// As JSON.
    fn evaluate(&self, documents: Object, threads: usize) -> Result<String> {
        with_source(documents, threads, |source, _| Ok(json(&self.0.evaluate(source)?)))
    }

    fn coherence(&self, documents: Object, words: usize, threads: usize) -> Result<Vec<f64>> {
        with_source(documents, threads, |source, _| Ok(self.0.coherence(source, words)?))
    }

    fn report(&self, py: Python<'_>, documents: Option<Object>, threads: usize) -> Result<String> {
        let Some(documents) = documents else { return Ok(run(py, threads, || self.0.report())?) };
        with_source(documents, threads, |source, _| Ok(self.0.report_on(source, None)?))
    }

    /// As JSON.
    fn summary(&self, py: Python<'_>, words: usize, threads: usize) -> PyResult<String> {
        run(py, threads, || json(&self.0.summary(words)))
    }

    fn components<'py>(&self, py: Python<'py>, threads: usize) -> PyResult<Array<'py, f32>> {
        let weights = run(py, threads, || self.0.topic_word_weights())?;
        shaped(py, weights, &self.shape())
    }

    fn shape(&self) -> [usize; 2] {
        [self.0.topic_count(), self.0.terms().len()]
    }

    fn terms(&self) -> &[String] {
        self.0.terms()
    }

    /// Counted again on each pass.
    fn documents_seen(&self) -> u64 {
        self.0.learner().documents_seen()
    }

    fn text_columns(&self) -> &[String] {
        self.0.text_columns()
    }

    fn prior(&self) -> &[f64] {
        self.0.topics().prior()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(|warning| in_python_terms(warning)).collect()
    }

    fn parameters<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        settings::parameters(py, &self.0)
    }

    #[staticmethod]
    fn census(py: Python<'_>, counts: Matrix<'_>) -> Result<Vec<u8>> {
        let (mut census, rows) = (Census::new(counts.width), counts.rows());
        py.detach(|| {
            rows.chunks(4096)
                .try_for_each(|chunk| Ok::<_, crate::error::Error>(census.add(&chunk?)?))?;
            Ok(CENSUS.to_bytes(&census))
        })
    }

    /// Plans passes over the counted corpus. Returns their number, and the size of a batch.
    fn begin(&mut self, py: Python<'_>, censuses: Vec<Vec<u8>>) -> Result<(usize, usize)> {
        let mut whole = Census::new(self.0.terms().len());
        for census in censuses {
            whole.merge(&CENSUS.from_bytes(&census)?);
        }
        run(py, 0, || {
            let plan = self.0.begin(whole)?;
            Ok((plan.passes(), plan.batch_size()))
        })?
    }

    fn statistics(&self, documents: Object, threads: usize) -> Result<NativeStatistics> {
        with_source(documents, threads, |source, _| {
            let rows = self.0.count(source)?.rows;
            let rows = rows.iter().filter(|row| !row.is_empty()).collect();
            Ok(NativeStatistics(self.0.learner().statistics(&rows)?))
        })
    }

    fn update(
        &mut self,
        py: Python<'_>,
        statistics: &NativeStatistics,
        threads: usize,
    ) -> Result<()> {
        run(py, threads, || self.0.learner_mut().update(&statistics.0))?.map_err(invalid)
    }
}
