//! Scores topics on words that they were not shown.

use eval::topics::{LogPredictive, TopicMatrix};
use numerics::sparse::SparseRows;

use crate::inference::{Inference, SmoothedEm, Variational};
use crate::{Error, Topics};

const ROUNDS: usize = 50;

/// How a test document's mixture is found from its observed part.
///
/// It is the same whichever method made the topics, so a score measures the topics alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldIn {
    /// 50 rounds of [`SmoothedEm`] with a prior of 0.1.
    SmoothedEm,
    /// 50 rounds of [`Variational`] Bayes under the model's prior, as GS-OPT's authors do.
    Authors,
}

/// Log predictive probability, over any number of batches.
#[derive(Clone, Debug)]
pub struct Predictor<'a> {
    topics: &'a Topics,
    matrix: TopicMatrix,
    fold_in: FoldIn,
    score: LogPredictive,
}

impl<'a> Predictor<'a> {
    /// Prepares to score `topics`.
    pub fn new(topics: &'a Topics, fold_in: FoldIn) -> Self {
        Self { topics, matrix: topics.to_matrix(), fold_in, score: LogPredictive::default() }
    }

    /// Scores each row of `held_out`, given the same row of `observed`.
    /// [`eval::topics::split_tokens`] makes such a pair.
    ///
    /// # Errors
    /// If an observed count is negative, too large or not a number.
    ///
    /// # Panics
    /// If the two differ in their number of rows.
    pub fn add(&mut self, observed: &SparseRows, held_out: &SparseRows) -> Result<(), Error> {
        assert_eq!(observed.len(), held_out.len(), "two parts of each document");
        let inference: &dyn Inference = match self.fold_in {
            FoldIn::SmoothedEm => &SmoothedEm { prior: 0.1, rounds: ROUNDS },
            FoldIn::Authors => &Variational::exactly(ROUNDS),
        };
        let mixtures = self.topics.infer_with(inference, observed, 0)?;
        for (mixture, held_out) in mixtures.chunks_exact(self.topics.topics()).zip(held_out.iter())
        {
            self.score.add(&self.matrix, mixture, held_out);
        }
        Ok(())
    }

    /// The score so far.
    pub fn score(&self) -> LogPredictive {
        self.score
    }

    /// The topics' probabilities.
    pub fn matrix(&self) -> &TopicMatrix {
        &self.matrix
    }
}
