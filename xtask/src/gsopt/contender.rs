//! A learner, as the tables name it.

use std::fmt;

use lda::inference::Inference;
use lda::{Estimator, Learner, Method, Settings, SparseRows, Update};

/// A learner that takes part in an experiment.
#[derive(Clone, Copy)]
pub struct Contender {
    pub(super) name: &'static str,
    method: Method,
    pub(super) probability: Option<f64>,
    pub(super) mixing_weight: Option<f64>,
    inference: Option<&'static dyn Inference>,
}

impl Contender {
    /// One of the paper's updates over an inference of your own.
    pub fn new(name: &'static str, update: Update, inference: &'static dyn Inference) -> Self {
        // Any point estimate would do here: it sets only how the topics start.
        let method = Method::Pair(update, Estimator::Ope);
        Self { name, method, probability: None, mixing_weight: None, inference: Some(inference) }
    }

    /// The method of `lda` with this name.
    pub(super) fn named(name: &'static str) -> Self {
        let method = name.parse().expect("the name of a method");
        Self { name, method, probability: None, mixing_weight: None, inference: None }
    }

    /// With GS-OPT's `p` and `ν`.
    pub(super) fn mixed(self, probability: f64, mixing_weight: f64) -> Self {
        Self { probability: Some(probability), mixing_weight: Some(mixing_weight), ..self }
    }

    pub(super) fn settings(&self, topics: usize) -> Settings {
        let Self { method, probability, mixing_weight, .. } = *self;
        Settings { method, probability, mixing_weight, ..Settings::new(topics) }
    }

    pub(super) fn step(&self, learner: &mut Learner, batch: &SparseRows) -> Result<(), lda::Error> {
        match self.inference {
            Some(inference) => learner.step_with(inference, batch),
            None => learner.step(batch),
        }
    }
}

/// It keys the cache of runs.
impl fmt::Debug for Contender {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.name, self.probability, self.mixing_weight).fmt(formatter)
    }
}
