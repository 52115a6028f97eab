//! The learning curve: the fit to a fixed sample of the corpus, as training goes on.

use eval::topics::split_tokens;
use formats::spill::Order;
use numerics::sparse::SparseRows;

use super::Corpus;
use super::error::Result;
use super::evaluate::HELD_OUT_SHARE;

/// The sample is small, so that scoring it is no part of the training's time to speak of.
const SAMPLE_DOCUMENTS: usize = 200;
const SAMPLE_ENTRIES: usize = 10_000;

/// The points lie closer together at the start, where the fit changes fastest.
const POINTS: f64 = 16.0;

pub(super) struct Curve {
    observed: SparseRows,
    held_out: SparseRows,
    stage: f64,
    pub(super) points: Vec<(u64, f64)>,
}

impl Curve {
    pub(super) fn new(corpus: &Corpus) -> Result<Self> {
        let (mut pass, mut sample) =
            (corpus.rows.pass(Order::Shuffled { seed: 0 }), SparseRows::new());
        while sample.len() < SAMPLE_DOCUMENTS
            && sample.entries().len() < SAMPLE_ENTRIES
            && let Some((row, _)) = pass.next_row()?
        {
            sample.push(row);
        }
        let (observed, held_out) = split_tokens(&sample, HELD_OUT_SHARE, 0);
        Ok(Self { observed, held_out, stage: -1.0, points: Vec::new() })
    }

    /// Adds a point, if one is due once this share of the training is `done`.
    pub(super) fn record(&mut self, learner: &lda::Learner, done: f64) {
        let (stage, words, topics) =
            ((POINTS * done.sqrt()).floor(), self.held_out.entries().total(), learner.topics());
        // Counts that inference refuses will end the training too.
        if stage > self.stage
            && words > 0.0
            && let Ok(mixtures) = topics.infer(&self.observed)
        {
            let documents = mixtures.chunks(topics.topics()).zip(self.held_out.iter());
            let total: f64 =
                documents.map(|(mixture, row)| topics.log_probability(mixture, row)).sum();
            self.points.push((learner.documents_seen(), total / words));
            self.stage = stage;
        }
    }
}
