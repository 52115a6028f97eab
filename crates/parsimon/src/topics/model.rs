//! A topic model with its vocabulary, and its file.

use std::path::Path;
use std::sync::OnceLock;

use eval::topics::TopicMatrix;
use formats::Output;
use formats::model_file::Kind;
use lda::{Learner, Topics};
use serde::{Deserialize, Serialize};
use text::Vocabulary;

use super::Size;
use super::error::Result;
use super::terms::Terms;

const KIND: Kind = Kind::new("topics", 1);

/// Topics, the way from text to their terms, and all that is needed to go on learning.
#[derive(Clone, Debug)]
pub struct Model {
    pub(super) terms: Terms,
    pub(super) history: History,
    learner: Learner,
    /// Made when first asked for, and dropped when the learner changes.
    matrix: OnceLock<TopicMatrix>,
}

/// What is known of a model's training.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct History {
    pub(super) size: Size,
    pub(super) was_interrupted: bool,
    /// Each topic's NPMI in the corpus of the last training, unless it has learned since.
    pub(super) coherence: Option<Vec<f64>>,
    pub(super) curve: Vec<(u64, f64)>,
}

/// The file's payload.
#[derive(Deserialize)]
#[serde(try_from = "(Terms, History, Learner)")]
struct Saved(Model);

impl TryFrom<(Terms, History, Learner)> for Saved {
    type Error = &'static str;

    fn try_from((terms, history, learner): (Terms, History, Learner)) -> Result<Self, Self::Error> {
        let History { size, coherence, curve, .. } = &history;
        let scores = coherence.iter().flatten().chain(curve.iter().map(|(_, score)| score));
        let is_sound = !terms.names().is_empty()
            && terms.names().len() == learner.topics().terms()
            && coherence.as_ref().is_none_or(|scores| scores.len() == learner.settings().topics)
            && scores.chain([&size.words, &size.unseen_words]).all(|value| value.abs() < 1e30);
        is_sound
            .then(|| Self(Model::of_parts(terms, history, learner)))
            .ok_or("its parts do not fit together")
    }
}

impl Model {
    pub(super) fn of_parts(terms: Terms, history: History, learner: Learner) -> Self {
        Self { terms, history, learner, matrix: OnceLock::new() }
    }

    fn payload(&self) -> impl Serialize {
        (&self.terms, &self.history, &self.learner)
    }

    /// Loads the model at `path`.
    ///
    /// # Errors
    /// If the file is unreadable, damaged, of another kind or of a newer version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(KIND.load::<Saved>(path)?.0)
    }

    /// Loads a model from the bytes of its file.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(KIND.from_bytes::<Saved>(bytes)?.0)
    }

    /// Saves the model. What was at `path` stays until the new file is whole.
    ///
    /// # Errors
    /// If writing fails.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(KIND.save(path, &[], &self.payload())?)
    }

    /// Streams the model's file to `output`, which the caller then finishes.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write(&self, output: &mut Output) -> Result<()> {
        Ok(KIND.write(output, &self.payload())?)
    }

    /// The bytes of the model's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        KIND.to_bytes(&self.payload())
    }

    /// The learner, which knows terms only by their numbers.
    pub fn learner(&self) -> &Learner {
        &self.learner
    }

    /// The learner, for taking steps with it directly. Its number of terms must not change.
    pub fn learner_mut(&mut self) -> &mut Learner {
        (self.matrix, self.history.coherence) = Default::default();
        &mut self.learner
    }

    /// The settings of the learner.
    pub fn settings(&self) -> &lda::Settings {
        self.learner.settings()
    }

    /// The number of topics.
    pub fn topic_count(&self) -> usize {
        self.settings().topics
    }

    /// The terms, in the order of their numbers.
    pub fn terms(&self) -> &[String] {
        self.terms.names()
    }

    /// The terms, and how text is turned into them.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.terms.vocabulary
    }

    /// The columns that the training text came from, if it came from columns.
    pub fn text_columns(&self) -> &[String] {
        &self.terms.text_columns
    }

    /// The topics, ready for inference on counts.
    pub fn topics(&self) -> &Topics {
        self.learner.topics()
    }

    /// Each term's probability in each topic.
    pub fn matrix(&self) -> &TopicMatrix {
        self.matrix.get_or_init(|| self.topics().to_matrix())
    }

    /// Each topic's share of the training words. They add up to 1.
    pub fn topic_shares(&self) -> Vec<f64> {
        self.topics().sizes()
    }

    /// False if the last training was stopped early.
    pub fn is_finished(&self) -> bool {
        !self.history.was_interrupted
    }

    /// Documents seen, against the LPP of a sample of the last corpus that it was trained on.
    pub fn learning_curve(&self) -> &[(u64, f64)] {
        &self.history.curve
    }
}
