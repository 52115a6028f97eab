//! The model behind `parsimon.OnlineClassifier` and `parsimon.OnlineRegressor`.

mod options;
mod samples;

use std::num::NonZeroU32;
use std::path::PathBuf;

use numerics::sparse::SparseRows;
use parsimon::linear::{Model, Predictor, Schedule, Task, TrainingSet};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::prelude::*;

use self::samples::{PIECE, Samples};
use crate::arrays::{Array, Reals, field, shaped};
use crate::error::{Error, Result, choose};
use crate::matrix::Matrix;
use crate::pickle::{Reduced, reduce};
use crate::threads;
use crate::watch::Watch;

const TASKS: [(&str, Task); 3] = [
    ("regression", Task::Regression),
    ("classification", Task::Classification),
    ("multi-label", Task::MultiLabel),
];

/// What to tell of each row.
#[derive(Clone, Copy)]
enum Answer {
    Scores,
    Probabilities,
    Class,
}

#[pyclass(module = "parsimon._native")]
pub struct LinearModel(Model);

#[pymethods]
impl LinearModel {
    #[new]
    fn restore(py: Python<'_>, state: &[u8]) -> Result<Self> {
        Ok(Self(py.detach(|| Model::from_bytes(state))?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, || self.0.to_bytes())
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Self> {
        Ok(Self(py.detach(|| Model::load(path))?))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| self.0.save(path, &[]))?)
    }

    #[staticmethod]
    fn create(
        estimator: &Bound<'_, PyAny>,
        task: &str,
        width: usize,
        classes: Vec<String>,
    ) -> Result<Self> {
        Ok(Self(Model::new(
            options::read(estimator)?,
            choose("task", task, &TASKS)?,
            width,
            &classes,
        )?))
    }

    /// Returns the number of passes.
    fn fit(
        &mut self,
        estimator: &Bound<'_, PyAny>,
        shuffle: Option<u64>,
        rows: Matrix<'_>,
        targets: Reals<'_>,
        weights: Option<Reals<'_>>,
    ) -> Result<Option<u32>> {
        let schedule =
            Schedule { shuffle, passes: field::<Option<NonZeroU32>>(estimator, "max_iter")? };
        let (samples, watch) =
            (Samples::new(&self.0, &rows, &targets, weights.as_ref())?, Watch::new());
        watch.run(estimator.py(), || {
            let mut set = TrainingSet::new(&mut self.0);
            samples.for_each(&watch, |row, target, weight| set.push(row.iter(), target, weight))?;
            Ok(set.fit(schedule, |_| watch.poll())?)
        })?
    }

    fn learn(
        &mut self,
        py: Python<'_>,
        rows: Matrix<'_>,
        targets: Reals<'_>,
        weights: Option<Reals<'_>>,
    ) -> Result<()> {
        let (samples, watch) =
            (Samples::new(&self.0, &rows, &targets, weights.as_ref())?, Watch::new());
        watch.run(py, || {
            samples.for_each(&watch, |row, target, weight| self.0.learn(row.iter(), target, weight))
        })?
    }

    /// A row of "scores", of "probabilities", or with the "class" number, for each of `rows`.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        rows: Matrix<'py>,
        answer: &str,
        threads: usize,
    ) -> Result<Array<'py, f64>> {
        let (model, rows, watch) = (&self.0, rows.rows(), Watch::new());
        let mut chances = Vec::new();
        model.task().probabilities(&vec![0.0; model.outputs()], &mut chances);
        let answers = [
            ("scores", (Answer::Scores, model.outputs())),
            ("probabilities", (Answer::Probabilities, chances.len())),
            ("class", (Answer::Class, 1)),
        ];
        let (answer, width) = choose("answer", answer, &answers)?;
        let fill = |first: usize, out: &mut [f64], predictor: Option<&Predictor<'_>>| {
            let (piece, outputs) = (first..first + out.len() / width, model.outputs());
            let (mut scores, mut chances) = (vec![0.0; piece.len() * outputs], Vec::new());
            if let Some(predictor) = predictor {
                rows.score(piece, predictor, &mut scores)?;
            } else {
                let mut scratch = SparseRows::new();
                for (row, scores) in piece.zip(scores.chunks_mut(outputs)) {
                    model.scores(rows.read(row, &mut scratch)?.iter(), scores);
                }
            }
            let answers = out.chunks_mut(width).zip(scores.chunks(outputs));
            match answer {
                Answer::Scores => out.copy_from_slice(&scores),
                Answer::Class => {
                    answers.for_each(|(out, scores)| out[0] = Task::best_class(scores) as f64)
                }
                Answer::Probabilities => answers.for_each(|(out, scores)| {
                    model.task().probabilities(scores, &mut chances);
                    out.copy_from_slice(&chances);
                }),
            }
            Ok::<(), Error>(())
        };
        let mut all = vec![0.0; rows.height * width];
        // Few values do not repay a predictor's table of weights, nor few rows the threads.
        let repays = rows.height > 0 && rows.stored() > model.feature_names().len();
        if rows.height <= PIECE {
            py.detach(|| fill(0, &mut all, repays.then(|| model.predictor()).as_ref()))?;
        } else {
            let job = || {
                let predictor = model.predictor();
                let pieces = all.par_chunks_mut(PIECE * width).enumerate();
                let pieces = pieces.filter(|_| watch.flow().is_continue());
                pieces.try_for_each(|(number, out)| fill(number * PIECE, out, Some(&predictor)))
            };
            threads::run_fed(py, threads, &watch, || (), job)??;
        }
        Ok(shaped(py, all, &[rows.height, width])?)
    }

    fn coefficients<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, f64>> {
        let shape = [self.0.outputs(), self.0.width()];
        let mut all = vec![0.0; shape[0] * shape[1]];
        py.detach(|| {
            self.0
                .weights()
                .for_each(|(output, index, weight)| all[output * shape[1] + index] = weight)
        });
        shaped(py, all, &shape)
    }

    fn intercepts(&self) -> Vec<f64> {
        self.0.intercepts()
    }

    /// The task, the number of columns, the classes, and the names of the features seen.
    fn describe(&self) -> (Option<&str>, usize, &[String], Vec<String>) {
        let task = TASKS.iter().find(|(_, task)| *task == self.0.task()).map(|&(name, _)| name);
        (task, self.0.width(), self.0.classes(), self.0.feature_names().collect())
    }

    fn parameters<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        options::write(py, self.0.options())
    }
}
