//! One interface to every published method.

use numerics::check::Check;
use numerics::sparse::{SparseRow, SparseRows};
use serde::{Deserialize, Serialize};

use super::flat::Flat;
use super::history::History;
use super::lazy::Lazy;
use super::{MAX_WINDOW, Method, Proportionate, Settings};
use crate::Error;

/// A row and what it should give.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    /// The features: finite, and no column twice.
    pub row: SparseRow<'a>,
    /// One finite target per output; ±1 for a class.
    pub targets: &'a [f64],
    /// How many samples this one counts as. At 0 it changes nothing.
    pub weight: f64,
}

impl<'a> Sample<'a> {
    /// A sample of weight 1.
    #[inline]
    pub fn new(row: SparseRow<'a>, targets: &'a [f64]) -> Self {
        Self { row, targets, weight: 1.0 }
    }
}

/// A linear model learnt by one [`Method`] at fixed settings, on the rows just as they are given.
///
/// Outputs are learnt independently: one for regression or two classes, or one per class or label.
/// A sample costs its non-zeros, except under Adam, which also moves the features of the last 256
/// samples, and under the variable metric of PDA and APFBS, which moves every weight.
///
/// ```
/// use prox::online::{Cost, Learner, Method, Settings};
///
/// let settings = Settings { l1: 0.1, ..Settings::new(Method::Pda, Cost::HalfSpace) };
/// let mut pda = Learner::new(settings, 3, 1)?;
/// for _ in 0..10 {
///     pda.learn_dense(&[1.0, 0.1, 0.0], &[1.0]);
///     pda.learn_dense(&[0.0, 0.1, 1.0], &[-1.0]);
/// }
/// let weights = pda.weights(0);
/// assert!(weights[0] > 0.9 && weights[1] == 0.0 && weights[2] < -0.9);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Learner {
    settings: Settings,
    columns: usize,
    state: State,
    history: History,
    scores: Vec<f64>,
    #[serde(skip)]
    compacted: SparseRows,
    #[serde(skip)]
    expanded: Vec<f64>,
}
numerics::checked_serde!(Learner);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum State {
    Lazy(Lazy),
    Flat(Vec<Flat>),
    Dense(Vec<Proportionate>),
}

impl Learner {
    /// Starts from zero weights.
    ///
    /// # Errors
    /// If the settings fail [`Settings::check`], or there are no outputs.
    pub fn new(settings: Settings, columns: usize, outputs: usize) -> Result<Self, Error> {
        settings.check()?;
        Error::check("the number of outputs", outputs as f64, outputs > 0, "at least 1")?;
        let len = columns + usize::from(settings.intercept != 0.0);
        let state = if settings.euclidean_share == 1.0 {
            let mut lazy = Lazy::new(settings.method, outputs);
            lazy.widen(columns)?;
            State::Lazy(lazy)
        } else if settings.method == Method::FlatPda && settings.window == 1 {
            State::Flat(vec![Flat::new(len); outputs])
        } else {
            State::Dense(vec![Proportionate::new(settings, len)?; outputs])
        };
        let (history, compacted, expanded) = Default::default();
        let scores = vec![0.0; outputs];
        Ok(Self { settings, columns, state, history, scores, compacted, expanded })
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The number of columns that a row may use.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.scores.len()
    }

    /// Allows at least this many columns.
    ///
    /// # Errors
    /// Under a variable metric, which depends on the number of columns.
    pub fn widen(&mut self, columns: usize) -> Result<(), Error> {
        if columns > self.columns {
            self.lazy()?.widen(columns)?;
            self.columns = columns;
        }
        Ok(())
    }

    /// Adds outputs with zero weights, so that there are `outputs` and the old ones start at `first`.
    ///
    /// # Errors
    /// Under a variable metric, or with a window of several samples.
    ///
    /// # Panics
    /// If the old outputs do not fit.
    pub fn regroup(&mut self, outputs: usize, first: usize) -> Result<(), Error> {
        assert!(first + self.outputs() <= outputs, "the old outputs fit among the new");
        if self.settings.window > 1 {
            return Err(Error::Unsupported("a window holds no targets for new outputs"));
        }
        self.lazy()?.regroup(outputs, first)?;
        self.scores.resize(outputs, 0.0);
        Ok(())
    }

    fn lazy(&mut self) -> Result<&mut Lazy, Error> {
        match &mut self.state {
            State::Lazy(lazy) => Ok(lazy),
            _ => Err(Error::Unsupported(
                "a variable metric needs all the features and classes to be known from the start",
            )),
        }
    }

    /// Learns one sample, and returns its scores from before the step.
    ///
    /// # Panics
    /// If a column is out of range, or there is not one target per output.
    #[inline]
    pub fn learn(&mut self, sample: Sample<'_>) -> &[f64] {
        assert_eq!(sample.targets.len(), self.outputs(), "one target per output");
        match &mut self.state {
            State::Lazy(lazy) if sample.weight > 0.0 && self.settings.window == 1 => {
                lazy.learn(&self.settings, sample, &mut self.scores);
            }
            _ => self.learn_slowly(sample),
        }
        &self.scores
    }

    /// Like [`learn`](Self::learn), for a row given in full. The model is the same to the bit.
    ///
    /// # Panics
    /// As for [`learn`](Self::learn).
    pub fn learn_dense(&mut self, row: &[f32], targets: &[f64]) -> &[f64] {
        let mut rows = std::mem::take(&mut self.compacted);
        rows.clear();
        rows.push_row((0..).zip(row.iter().copied()).filter(|&(_, value)| value != 0.0));
        self.learn(Sample::new(rows.row(0), targets));
        self.compacted = rows;
        &self.scores
    }

    fn learn_slowly(&mut self, sample: Sample<'_>) {
        let (settings, Sample { row, targets, weight }) = (&self.settings, sample);
        match &mut self.state {
            _ if weight <= 0.0 => {
                let mut scores = self.scores.clone();
                self.predict(row, &mut scores);
                self.scores = scores;
            }
            State::Lazy(lazy) => {
                self.history.push(sample, settings.window);
                lazy.learn_window(settings, &self.history, weight, &mut self.scores);
            }
            State::Flat(outputs) => {
                for ((output, score), &target) in
                    outputs.iter_mut().zip(&mut self.scores).zip(targets)
                {
                    *score = output.step(settings, row, target, weight);
                }
            }
            State::Dense(outputs) => {
                self.history.push(sample, settings.window);
                let (history, len) = (&self.history, outputs[0].weights().len());
                self.expanded.clear();
                for age in 0..history.len() {
                    self.expanded.resize(age * len + self.columns, 0.0);
                    let dense = &mut self.expanded[age * len..];
                    history
                        .row(age)
                        .iter()
                        .for_each(|(at, value)| dense[at as usize] = value.into());
                    self.expanded.resize((age + 1) * len, settings.intercept);
                }
                let targets = &mut [0.0; MAX_WINDOW][..history.len()];
                for (at, output) in outputs.iter_mut().enumerate() {
                    (0..history.len()).for_each(|age| targets[age] = history.targets(age)[at]);
                    let sample = |age: usize| &self.expanded[age * len..][..len];
                    self.scores[at] = output.weighted_step(sample, targets, weight);
                }
            }
        }
    }

    /// Overwrites `scores`, one per output.
    ///
    /// # Panics
    /// If a column is out of range, or there is not one score per output.
    pub fn predict(&self, row: SparseRow<'_>, scores: &mut [f64]) {
        if let State::Lazy(lazy) = &self.state {
            assert_eq!(scores.len(), self.outputs(), "one score per output");
            return lazy.predict(&self.settings, row, scores);
        }
        for (output, score) in scores.iter_mut().enumerate() {
            let term =
                |(at, value): (u32, f32)| self.weight(at as usize, output) * f64::from(value);
            *score = self.intercept(output) + row.iter().map(term).sum::<f64>();
        }
    }

    /// The weight of one column in one output.
    pub fn weight(&self, column: usize, output: usize) -> f64 {
        match &self.state {
            State::Lazy(lazy) => lazy.weight(&self.settings, column + 1, output),
            State::Flat(outputs) => outputs[output].weight(&self.settings, column),
            State::Dense(outputs) => outputs[output].weights()[column],
        }
    }

    /// The weights of one output, without the intercept.
    pub fn weights(&self, output: usize) -> Vec<f64> {
        (0..self.columns).map(|column| self.weight(column, output)).collect()
    }

    /// The score of an empty row.
    pub fn intercept(&self, output: usize) -> f64 {
        match (&self.state, self.settings.intercept) {
            (_, 0.0) => 0.0,
            (State::Lazy(lazy), value) => value * lazy.weight(&self.settings, 0, output),
            (_, value) => value * self.weight(self.columns, output),
        }
    }

    fn is_sound(&self) -> bool {
        let (settings, columns, outputs) = (&self.settings, self.columns, self.outputs());
        let len = columns.saturating_add(usize::from(settings.intercept != 0.0));
        let is_state_sound = match &self.state {
            State::Lazy(lazy) => lazy.is_sound(settings.method, columns, outputs),
            State::Flat(all) => all.len() == outputs && all.iter().all(|one| one.len() == len),
            State::Dense(all) => {
                let fits = |one: &Proportionate| one.is_sound(len) && one.settings() == settings;
                all.len() == outputs && all.iter().all(fits)
            }
        };
        is_state_sound
            && outputs > 0
            && settings.check().is_ok()
            && self.history.is_sound(settings.window, columns, outputs)
    }
}
