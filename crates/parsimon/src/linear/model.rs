//! A linear model with its names, as it is saved.

use std::path::Path;

use formats::model_file::Kind;
use prox::online::{Estimator, Options, Target, Task, Tuning, Visit};
use serde::{Deserialize, Serialize};

use super::classes::{Classes, LARGEST_TARGET};
use super::features::{Features, Slots};
use super::numbered::Numbered;
use super::{Error, Losses, Predictor, Result};

const KIND: Kind = Kind::new("linear", 1);

/// A classifier or regressor, with all that it needs to go on learning.
///
/// Rows are `(index, value)` pairs with no index twice. Zeros may be given or left out, which
/// changes nothing, and memory follows the indices that occur. A model trained on named features
/// indexes them in the order of [`feature_names`](Self::feature_names).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    pub(super) estimator: Estimator,
    pub(super) features: Features,
    pub(super) classes: Classes,
    pub(super) losses: Losses,
    /// The width of arrays, as declared: their last columns may hold only zeros.
    width: usize,
    #[serde(skip)]
    pub(super) row: Numbered,
}

impl Model {
    /// An untrained model for rows of `width` columns. A regression has no `classes`.
    ///
    /// # Errors
    /// If an option is out of range or has no effect, or there are too many classes.
    pub fn new(
        options: Options,
        task: Task,
        width: usize,
        classes: &[impl ToString],
    ) -> Result<Self> {
        let classes = Classes::new(classes.iter().map(ToString::to_string).collect());
        if classes.names().is_empty() != (task == Task::Regression) {
            return Err(Error::invalid("a regression has no classes, and any other task has some"));
        }
        let mut slots = Slots::default();
        // A variable metric depends on every column, seen or not.
        if options.euclidean_share.is_some_and(|share| share < 1.0) {
            Estimator::new(options, task, width, classes.names().len())?;
            (0..width as u32).for_each(|index| _ = slots.add(index));
        }
        Ok(Self { width, ..Self::of_parts(options, task, Features::Indexed(slots), classes)? })
    }

    pub(super) fn of_parts(
        options: Options,
        task: Task,
        features: Features,
        classes: Classes,
    ) -> Result<Self> {
        let estimator = Estimator::new(options, task, features.len(), classes.names().len())?;
        let (losses, row) = Default::default();
        Ok(Self { estimator, features, classes, losses, width: 0, row })
    }

    /// Learns one row, at the cost of its entries. `weight` is how many rows it counts as.
    ///
    /// # Errors
    /// If a number is not finite, the weight is negative or the target does not fit the task.
    /// Nothing is learnt then.
    #[inline]
    pub fn learn(
        &mut self,
        entries: impl IntoIterator<Item = (u32, f32)>,
        target: Target<'_>,
        weight: f64,
    ) -> Result<()> {
        self.check(target, weight)?;
        if weight > 0.0 {
            let row = self.row.of_given(&mut self.features, entries)?;
            self.estimator.grow(self.features.len(), 0)?;
            self.losses.add(self.estimator.learn(row, target, weight, Visit::Only), weight);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn check(&self, target: Target<'_>, weight: f64) -> Result<()> {
        let classes = self.classes().len();
        let fits = match (self.task(), target) {
            (Task::Regression, Target::Value(value)) => value.abs() <= LARGEST_TARGET,
            (Task::Classification, Target::Class(class)) => class < classes,
            (Task::MultiLabel, Target::Labels(labels)) => {
                labels.iter().all(|&label| label < classes)
            }
            _ => false,
        };
        if !fits {
            let task = self.task();
            return Err(Error::invalid(format_args!("{target:?} is no target in this {task}")));
        }
        if !(0.0..=f32::MAX.into()).contains(&weight) {
            return Err(Error::invalid(format_args!(
                "a weight must be from 0 to 3.4e38, got {weight}"
            )));
        }
        Ok(())
    }

    /// Overwrites `scores`, one per output, with no preparation. For many rows, a
    /// [`predictor`](Self::predictor) gives the same numbers faster.
    pub fn scores(&self, entries: impl IntoIterator<Item = (u32, f32)>, scores: &mut [f64]) {
        scores.copy_from_slice(&self.intercepts());
        for (index, value) in entries {
            if let Some(number) = self.features.find(index) {
                for (output, score) in scores.iter_mut().enumerate() {
                    *score += self.coefficient(number as usize, output) * f64::from(value);
                }
            }
        }
    }

    /// The present weights, ready for many rows.
    pub fn predictor(&self) -> Predictor<'_> {
        Predictor::new(self)
    }

    /// A reader may have named features that no learnt row had.
    pub(super) fn coefficient(&self, number: usize, output: usize) -> f64 {
        if number < self.estimator.columns() {
            self.estimator.coefficient(number, output)
        } else {
            0.0
        }
    }

    /// Each weight that is not zero, as its output, its feature's index and its value in the units
    /// of the input.
    pub fn weights(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let of_output = move |output| {
            (0..self.features.len())
                .map(move |at| (output, self.features.index(at), self.coefficient(at, output)))
        };
        (0..self.outputs()).flat_map(of_output).filter(|&(.., weight)| weight != 0.0)
    }

    /// Each output's score for a row of zeros.
    pub fn intercepts(&self) -> Vec<f64> {
        (0..self.outputs()).map(|output| self.estimator.intercept(output)).collect()
    }

    /// The number of columns: as declared, or one more than the largest index seen.
    pub fn width(&self) -> usize {
        self.features.width().max(self.width)
    }

    /// The features seen: their names, or else their indices.
    pub fn feature_names(&self) -> impl ExactSizeIterator<Item = String> {
        (0..self.features.len()).map(|number| self.features.name(number))
    }

    /// The task.
    #[inline]
    pub fn task(&self) -> Task {
        self.estimator.task()
    }

    /// The classes or labels, as they were first written.
    #[inline]
    pub fn classes(&self) -> &[String] {
        self.classes.names()
    }

    /// The number of scores of a row; see [`Task::outputs`].
    pub fn outputs(&self) -> usize {
        self.estimator.outputs()
    }

    /// The options that it was made with.
    pub fn options(&self) -> &Options {
        self.estimator.options()
    }

    /// The step size and penalty that won the race.
    pub fn tuning(&self) -> Tuning {
        self.estimator.tuning()
    }

    /// The rows learnt, without repeats.
    pub fn rows(&self) -> u64 {
        self.estimator.rows()
    }

    /// The progressive losses.
    pub fn losses(&self) -> Losses {
        self.losses
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        KIND.to_bytes(self)
    }

    /// Saves the model atomically, unless `path` is one of `inputs`.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>, inputs: &[&Path]) -> Result<()> {
        Ok(KIND.save(path, inputs, self)?)
    }

    /// Loads a model from the bytes of its file.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        KIND.from_bytes::<Self>(bytes)?.checked("saved model")
    }

    /// Loads a model.
    ///
    /// # Errors
    /// If the file is unreadable, damaged, of another kind or of a newer version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        KIND.load::<Self>(&path)?.checked(path)
    }

    fn checked(self, name: impl AsRef<Path>) -> Result<Self> {
        let (task, classes) = (self.task(), self.classes().len());
        let is_sound = self.estimator.columns() <= self.features.len()
            && self.outputs() == task.outputs(classes)
            && (classes == 0) == (task == Task::Regression)
            && self.classes.chosen().is_none_or(|_| task == Task::Classification);
        let fault =
            || formats::Error::invalid(name, "the model is corrupt: its parts do not fit together");
        Ok(is_sound.then_some(self).ok_or_else(fault)?)
    }
}
