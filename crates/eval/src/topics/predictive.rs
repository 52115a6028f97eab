//! How well a model predicts the words that it was not shown.

use numerics::math::{exp, ln};
use numerics::random::Stream;
use numerics::sparse::{SparseRow, SparseRows, fingerprint};

use super::TopicMatrix;

/// Added to each probability, so that a term that a model rules out costs much but not everything.
const SMOOTHING: f64 = 1e-12;
/// A larger count is split in this many equal pieces, rather than token by token.
const MAX_PIECES: f32 = 1024.0;

/// Log predictive probability (LPP), summed over documents. It is in nats; higher is better.
///
/// A held-out token of term `j` scores `ln Σₖ θₖ βₖⱼ`, where the mixture `θ` was inferred from
/// the rest of its document.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LogPredictive {
    total: f64,
    tokens: f64,
    sum_of_means: f64,
    documents: u64,
}

impl LogPredictive {
    /// Scores the `held_out` part of one document. Terms that the model lacks are left out.
    ///
    /// # Panics
    /// Unless `mixture` has a share for each topic.
    pub fn add(&mut self, topics: &TopicMatrix, mixture: &[f32], held_out: SparseRow<'_>) {
        assert_eq!(mixture.len(), topics.topics(), "one share for each topic");
        let (mut total, mut tokens) = (0.0, 0.0);
        for (term, count) in held_out.iter().filter(|&(term, _)| (term as usize) < topics.terms()) {
            let pairs = topics.term(term as usize).iter().zip(mixture);
            let probability: f64 =
                pairs.map(|(&beta, &theta)| f64::from(beta) * f64::from(theta)).sum();
            total += f64::from(count) * ln(probability + SMOOTHING);
            tokens += f64::from(count);
        }
        self.total += total;
        self.tokens += tokens;
        self.sum_of_means += mean(total, tokens);
        self.documents += 1;
    }

    /// The held-out tokens scored so far.
    pub fn tokens(&self) -> f64 {
        self.tokens
    }

    /// The mean over all held-out tokens, or 0 if there were none.
    pub fn per_token(&self) -> f64 {
        mean(self.total, self.tokens)
    }

    /// LPP as GS-OPT's authors compute it: the plain mean over documents of each one's mean.
    /// A document with nothing held out counts as 0, which flatters a model.
    pub fn per_document(&self) -> f64 {
        mean(self.sum_of_means, self.documents as f64)
    }

    /// `exp(−per_token)`; lower is better.
    pub fn perplexity(&self) -> f64 {
        exp(-self.per_token())
    }
}

fn mean(total: f64, count: f64) -> f64 {
    if count > 0.0 { total / count } else { 0.0 }
}

/// Splits each document's tokens at random into an observed part and a held-out part.
///
/// A token is held out with probability `held_out_share`. The draws depend on `seed` and on the
/// document's content alone, so a document splits the same way wherever it stands.
pub fn split_tokens(
    documents: &SparseRows,
    held_out_share: f64,
    seed: u64,
) -> (SparseRows, SparseRows) {
    let (mut observed, mut held_out) = (SparseRows::new(), SparseRows::new());
    for document in documents.iter() {
        let mut stream = Stream::keyed(seed, &[fingerprint(document.iter())]);
        for (term, count) in document.iter() {
            let pieces = count.ceil().clamp(1.0, MAX_PIECES);
            let held =
                (0..pieces as u32).filter(|_| stream.bernoulli(held_out_share)).count() as f32;
            for (part, share) in [(&mut observed, pieces - held), (&mut held_out, held)] {
                if share > 0.0 {
                    part.push_entry(term, share * (count / pieces));
                }
            }
        }
        observed.end_row();
        held_out.end_row();
    }
    (observed, held_out)
}
