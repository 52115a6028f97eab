//! What the default learner chooses for itself, and how fast each term learns.

use numerics::math::{exp, pow};

use super::Effort;
use crate::Census;
use crate::settings::PRIOR_RANGE;
use crate::topics::Blend;

/// The mean of `α`, and `η`.
pub(crate) fn priors(topics: usize) -> (f64, f64) {
    ((2.0_f64 / topics as f64).min(0.1_f64), 0.01_f64)
}

/// The blocks of 16 topics in the list of a document with this many distinct terms.
#[inline]
pub(super) fn list_blocks(entries: usize) -> usize {
    (entries / 256).isqrt() + 1
}

pub(crate) fn effort(rounds: Option<usize>) -> Effort {
    Effort { spare_blocks: 0, rounds: rounds.unwrap_or(4) }
}

/// The entries in a batch. Each distinct term costs a row of topics, so more topics call for more.
pub(crate) fn batch_entries(topics: usize) -> usize {
    (80_000.0_f64 * (topics as f64 / 200.0).clamp(1.0, 8.0)) as usize
}

/// The documents in a batch: a pass has at least 16 batches where it can.
pub(crate) fn batch_size(census: &Census, topics: usize) -> usize {
    let documents = census.documents() as f64;
    let by_entries = batch_entries(topics) as f64 * documents / census.entries().max(1) as f64;
    by_entries.min(documents / 16.0_f64).max(16.0) as usize
}

/// A larger corpus needs fewer passes, since its later documents do the work of another pass.
pub(crate) fn passes(census: &Census) -> usize {
    (30.0 * pow(census.documents() as f64 / 20_000.0, -0.4)).clamp(3.0, 100.0).round() as usize
}

/// A term's row is the mean of its latest shares. This says how many tokens that mean covers.
///
/// A short window lets the topics move, and its noise shakes them out of poor optima; a long one
/// settles them. So the window grows through training.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    /// At most this share of the term's tokens in the corpus.
    share: f32,
    /// At most this many tokens.
    tokens: f32,
}

impl Window {
    /// The window when `progress` of the training, from 0 to 1, is done.
    pub(crate) fn at(progress: f64) -> Self {
        let between = |first: f64, last: f64| (first * pow(last / first, progress)) as f32;
        Self { share: between(0.05_f64, 0.3_f64), tokens: between(10.0_f64, 300.0_f64) }
    }

    /// For a term with `total` tokens in the corpus, of which the batch has `seen`.
    #[inline(always)]
    pub(crate) fn blend(self, total: f32, seen: f32) -> Blend {
        let (total, by_share) = (total.max(seen), self.share * total);
        let window = by_share * self.tokens / (by_share + self.tokens);
        let inverse = 1.0 / (seen + window);
        Blend { kept: window * inverse, gained: total * inverse, restored: seen * inverse }
    }
}

/// On a stream, a term's row grows by the `seen` tokens from its `mass`, and its window follows.
#[inline(always)]
pub(crate) fn stream_blend(mass: f32, seen: f32) -> Blend {
    let root = mass.sqrt();
    // Half the mass for a rare term, and this many times its root for a common one.
    let kept_share = 1.0 / (2.0 + root / 2.0);
    let growth = (mass + seen) / (kept_share * mass + seen);
    Blend { kept: kept_share * growth, gained: growth, restored: 0.0 }
}

/// Moves `prior` towards the shares of documents that use each topic, and keeps its sum.
pub(crate) fn learn_prior(prior: &mut [f64], users: &[f64], documents: u64, progress: f64) {
    if progress < 0.1_f64 {
        return;
    }
    let rate = 1.0 - exp(-(documents as f64) / (50.0_f64 * prior.len() as f64));
    let mean_users = users.iter().sum::<f64>() / users.len() as f64;
    if mean_users <= 0.0 {
        return;
    }
    let targets = users.iter().map(|users| pow(users / mean_users + 0.05_f64, 1.0_f64));
    let factor = prior.iter().sum::<f64>() / targets.clone().sum::<f64>();
    for (prior, target) in prior.iter_mut().zip(targets) {
        *prior = (*prior + rate * (target * factor - *prior)).clamp(PRIOR_RANGE.0, PRIOR_RANGE.1);
    }
}

/// The documents in a stream's next batch. Early ones are small, while the topics change fast.
pub(crate) fn stream_batch_size(seen: u64, documents_per_entry: f64, topics: usize) -> usize {
    (batch_entries(topics) as f64 * documents_per_entry).min(seen as f64 / 8.0).max(32.0) as usize
}
