//! A model's weights at one moment, laid out for prediction.

use super::Model;

/// Scores many rows. Features that the model has not seen count for nothing.
#[derive(Clone, Debug)]
pub struct Predictor<'a> {
    model: &'a Model,
    /// By feature, then output.
    weights: Vec<f64>,
    intercepts: Vec<f64>,
}

impl<'a> Predictor<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let of_feature =
            |number| (0..model.outputs()).map(move |output| model.coefficient(number, output));
        let weights = (0..model.features.len()).flat_map(of_feature).collect();
        Self { model, weights, intercepts: model.intercepts() }
    }

    /// Overwrites `scores`, one per output: the value of a regression, or else what
    /// [`Task::best_class`](super::Task::best_class) and
    /// [`Task::probabilities`](super::Task::probabilities) take.
    ///
    /// # Panics
    /// If there is not one score per output.
    #[inline]
    pub fn scores(&self, entries: impl IntoIterator<Item = (u32, f32)>, scores: &mut [f64]) {
        scores.copy_from_slice(&self.intercepts);
        let known =
            |(index, value)| Some((self.model.features.find(index)? as usize, f64::from(value)));
        let entries = entries.into_iter().filter_map(known);
        if let [score] = scores {
            *score =
                entries.fold(*score, |sum, (number, value)| sum + self.weights[number] * value);
            return;
        }
        for (number, value) in entries {
            let weights = &self.weights[number * scores.len()..];
            scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight * value);
        }
    }
}
